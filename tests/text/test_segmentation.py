import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dance_plugins.text.segmentation import sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["The kiln cooled.", "Nobody opened it."],
        ["Prof. J. K. Okafor met Mrs. Lind at St. Olave.", "They talked."],
        ["She joined the U.S. Navy in May.", "It suited her."],
        ["She moved to the U.S.", "However, she came back."],
        ["It is No. 4 in vol. 2, c. 1850.", "Few copies survive."],
        ["It cost Rs. 400 in all.", "We paid."],
        ["He said no.", "We left."],
        ["They sold nails, rope, etc.", "The shop closed."],
        ["Some trees, e.g. The Old Oak, remain.", "Most fell."],
        ["It cost 3.50 a day.", "1920 was worse."],
        ["“Run!” cried the cook.", "“Where?”", "Nobody knew."],
        ["He served in World War I.", "Peace bored him."],
        ["It was _late._", "_Very_ late."],
        ["The road ends.", "Évora lies beyond."],
        ["It is short for approx. équivalent."],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.sampled_from(["Dr.", "A.", "It", "ran", ".", "?", "”", "“", " ", " ", "(", "4"]))
)
def test_only_white_space_is_lost(parts):
    text = "".join(parts)
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    assert "".join("".join(sentences).split()) == "".join(text.split())
