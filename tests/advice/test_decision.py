"""The model that decides whether a connective is wrong."""

from itertools import product

import pytest

from dance_plugins.advice.decision import Decision, Evidence
from dance_plugins.advice.lexicon import CLAUSES, MEANINGS, SENTENCES
from dance_plugins.inference.loading import shipped_calibration


@pytest.mark.parametrize(("unit", "doubt"), list(product((CLAUSES, SENTENCES), (0, 0.03, 0.9))))
def test_no_answer_of_the_connective_model_exceeds_the_highest(unit, doubt):
    decision = Decision(shipped_calibration()["decision"])
    for written in MEANINGS:
        answers = product((0, 1, 50, 1e12), (False, True), MEANINGS)
        reached = max(
            decision.log_odds(Evidence(unit, odds, doubt, comma, written, expected))
            for odds, comma, expected in answers
        )
        assert reached == decision.highest(unit, doubt, written)
