import pytest

from dance_plugins import DanceError, load_advisor
from dance_plugins.advice.decisions import EAGERNESS, decide
from dance_plugins.inference import scorer as scoring
from dance_plugins.inference.scorer import Calibration
from research.recipes.ship import fit_calibration
from tests.advising import sites, sure_advisor


@pytest.mark.parametrize(
    ("text", "opinion", "expected"),
    [
        ("We left and it was early.", {"clauses": "but"}, [("replace", "but", "contrast")]),
        ("We left, yet it was early.", {"clauses": "although"}, []),
        ("We left since it was late.", {"clauses": "because"}, []),
        ("It rained. We left.", {"sentences": "therefore"}, [("insert", "therefore", "result")]),
        ("It rained. We left.", {"sentences": "none"}, []),
        ("It rained.\n\nWe left.", {"sentences": "therefore"}, []),
        ("It rained. Thus, we left.", {"sentences": "therefore"}, []),
        (
            "It rained. Thus, we left.",
            {"sentences": "instead"},
            [("replace", "instead", "contrast")],
        ),
        ("It rained. Thus, we left.", {"sentences": "none"}, [("remove", "none", None)]),
    ],
)
def test_the_kinds_of_advice(text, opinion, expected):
    advice = sure_advisor(**opinion).suggest(text)
    assert [(a.kind, s.connective, s.relation) for a in advice for s in a.suggestions] == expected


def test_more_eagerness_never_means_less_advice():
    (site,) = sites("We left and it was early.")
    shares = [i / 1000 for i in range(1, 1000)]
    cautious, normal, eager = (
        {p for p in shares if decide(site, {"but": p, "and": 1 - p}, thresholds)}
        for thresholds in EAGERNESS.values()
    )
    assert set() < cautious < normal < eager
    assert min(eager) > 0.6


def test_suggestions_are_ranked_and_at_most_three():
    (site,) = sites("We left and it was early.")
    scores = {"and": 0.001, "although": 0.2, "but": 0.599, "so": 0.11, "if": 0.09}
    assert [k for k, _ in decide(site, scores, EAGERNESS["normal"]).ranked] == [
        "but",
        "although",
        "so",
    ]


def test_an_edit_has_only_the_places_that_read_it_scored_again():
    advisor = sure_advisor()
    text = " ".join(f"We left town {n} and it was early." for n in range(20))
    advice = advisor.suggest(text)
    assert [scorer.pairs_scored for scorer in advisor.scorers.values()] == [20, 19]
    assert len(advisor.suggest(advice[7].suggestions[0].edit.apply(text))) == 19
    assert [scorer.pairs_scored for scorer in advisor.scorers.values()] == [20, 21]


def test_the_memory_of_scores_is_bounded_and_holds_no_text(monkeypatch):
    monkeypatch.setattr(scoring, "_REMEMBERED_PAIRS", 3)
    scorer = sure_advisor().scorers["clauses"]
    assert len(scorer.score([("secret", str(n)) for n in range(10)])) == 10
    assert len(scorer._known) == 3
    assert "secret" not in repr(scorer._known)


def test_joining():
    joining = sure_advisor("because", "none").join("i stayed in", "It was raining.")
    assert joining.needs_link
    assert joining.links[0].rewrite == "I stayed in because it was raining."
    assert len({link.relation for link in joining.links}) == 3
    asked = sure_advisor("because", "however").join("Did it rain?", "Moreover, Mary left.")
    assert asked.links[0].rewrite == "Did it rain? However, Mary left."
    assert not sure_advisor("and", "none").join("It rained.", "We left.").needs_link


@pytest.mark.parametrize(
    ("second", "message"),
    [(" ", "empty"), ("...", "no words"), ("Nous sommes restés à la maison.", "English")],
)
def test_what_cannot_be_joined(second, message):
    with pytest.raises(DanceError, match=message):
        sure_advisor().join("Il pleuvait.", second)


def test_any_trained_model_can_advise(trained_archive, tmp_path):
    advisor = load_advisor(trained_archive)
    assert list(advisor.scorers) == ["clauses"]
    advisor.suggest("It rained. We left and it was early.")
    assert advisor.scorers["clauses"].pairs_scored == 1
    assert len(advisor.join("It rained.", "We left.").links) == 3
    with pytest.raises(DanceError, match="judges clauses already"):
        load_advisor(trained_archive, trained_archive)
    with pytest.raises(DanceError, match="no such model archive"):
        load_advisor(tmp_path / "missing.tar.gz")


def test_calibration_finds_the_true_shares():
    def rows(said, true):
        probabilities = {"and": said, "but": 1 - said}
        golds = ["and"] * round(1000 * true) + ["but"] * round(1000 * (1 - true))
        return [{"probabilities": probabilities, "gold": gold} for gold in golds]

    fitted = fit_calibration(rows(0.5, 0.8) + rows(0.1, 0.5))
    assert fitted.apply({"and": 0.5, "but": 0.5})["and"] == pytest.approx(0.8, abs=0.01)
    assert fitted.apply({"and": 0.1, "but": 0.9})["and"] == pytest.approx(0.5, abs=0.01)
    assert Calibration().apply({"and": 0.3, "but": 0.7}) == pytest.approx({"and": 0.3, "but": 0.7})
