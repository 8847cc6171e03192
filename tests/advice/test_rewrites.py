import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.advising import sites, sure_advisor


def rewritten(text, observed, offer):
    (site,) = [site for site in sites(text) if site.observed == observed]
    return site.edits[offer].apply(text) if offer in site.edits else None


@pytest.mark.parametrize(
    ("text", "observed", "offer", "expected"),
    [
        ("We left, and it was late.", "and", "because", "We left because it was late."),
        ("We left because it was early.", "because", "but", "We left, but it was early."),
        ("I was tired and I kept going.", "and", "but", "I was tired, but I kept going."),
        ("I was tired so I kept going.", "so", "but", "I was tired, but I kept going."),
        ("We left; and it was late.", "and", "but", "We left; but it was late."),
        ("We left; and it was late.", "and", "because", "We left because it was late."),
        ("We left,\r\nand it was late.", "and", "when", "We left\r\nwhen it was late."),
        ("We *left* because it was early.", "because", "but", "We *left*, but it was early."),
        ("We left **because** it was early.", "because", "but", "We left, **but** it was early."),
        ("When it rained, we left.", "when", "because", "Because it rained, we left."),
        ("Even though it rained, we left.", "even though", "if", "If it rained, we left."),
        (
            "She met Tom, the baker, and she needed bread.",
            *("and", "because"),
            "She met Tom, the baker, because she needed bread.",
        ),
        ("It rained. However, we left.", "however", "therefore", "It rained. Therefore, we left."),
        ("It rained. But we left.", "but", "for example", "It rained. For example, we left."),
        ("It rained. However, we left.", "however", "none", "It rained. We left."),
        ("It rained. But iPhones sold well.", "but", "none", "It rained. iPhones sold well."),
        ("It rained; however, we left.", "however", "therefore", "It rained; therefore, we left."),
        (
            "It rained. We, however, left.",
            "however",
            "therefore",
            "It rained. We, therefore, left.",
        ),
        ("It rained. Students left.", None, "however", "It rained. However, students left."),
        ("It rained. A dog left.", None, "however", "It rained. However, a dog left."),
        ("It rained. I left.", None, "however", "It rained. However, I left."),
        ("It rained. Mary left.", None, "however", "It rained. However, Mary left."),
        ("It rained. French cooks left.", None, "then", "It rained. Then, French cooks left."),
        ("It rained. Mom said no.", None, "however", "It rained. However, Mom said no."),
        ("It rained. NASA left.", None, "however", "It rained. However, NASA left."),
        # Not grammatical there, and so not offered.
        ("When it rained, we left.", "when", "but", None),
        ("If we had left, we would be home.", "if", "because", None),
        ("The man who left because it rained was my uncle.", "because", "so", None),
        ("We left, but if it clears, we will return.", "but", "when", None),
        ("It rained. We, however, left.", "however", "none", None),
    ],
)
def test_rewrites(text, observed, offer, expected):
    assert rewritten(text, observed, offer) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Apples and oranges are cheap.",
        "She sang and danced.",
        "I asked him if he was tired.",
        "We left because of the rain.",
        "We stay even if it rains.",
        "Not only did it rain, but it also snowed.",
        "It rained, and yet we left.",
        "We stood so we could see.",
        "If it rains, then we stay.",
        "It is because they are human.",
        "It rained. So many people left.",
        "It rained. The wind was also strong.",
        "It rained. Did you leave?",
    ],
)
def test_what_is_no_place_for_advice(text):
    assert sites(text) == []


def test_the_model_sees_neither_the_word_nor_its_comma():
    texts = ["We left, and it was late.", "We left because it was late.", "If it was late, We left"]
    assert {(s.pair.first, s.pair.second.rstrip(".")) for t in texts for s in sites(t)} == {
        ("We left", "it was late")
    }


SPACES = st.sampled_from([" ", "  ", "\r\n", "\n", "\xa0", " 👩‍🔬 ", " \t"])


@settings(max_examples=25)
@given(
    st.lists(SPACES, min_size=3, max_size=3), st.sampled_from(["", "😀 “Hi.”\r\n\r\n", "\ufeff"])
)
def test_accepting_changes_only_that_place(spaces, opening):
    frame = opening + "Zoë’s{}team was tired{}{}{}they played on. 🎉\r\n"
    text = frame.format(spaces[0], "", f"{spaces[1]}because", spaces[2])
    (advice,) = sure_advisor("but").suggest(text)
    assert text[advice.start : advice.end] == advice.observed == "because"
    expected = frame.format(spaces[0], ",", f"{spaces[1]}but", spaces[2])
    assert advice.suggestions[0].edit.apply(text) == expected
