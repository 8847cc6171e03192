from itertools import product

import numpy as np
import pytest
from sklearn.metrics import f1_score

from dance_plugins.evaluation.scores import accuracy, macro_f1
from dance_plugins.evaluation.statistics import Answers, compare, estimate, paper_protocol


def answers(documents, gold, *predicted):
    return Answers(np.array(documents), np.array(gold), np.array(predicted), 3)


def width(score):
    return score["high"] - score["low"]


def test_the_interval_of_independent_pairs_is_the_binomial_one():
    score = estimate(answers(range(400), [0] * 400, [0, 1] * 200), accuracy)
    assert score["value"] == 0.5
    assert width(score) == pytest.approx(2 * 1.96 * 0.5 / 20, rel=0.1)


def test_copies_within_a_document_do_not_narrow_the_interval():
    once = answers(range(40), [0] * 40, [0, 1] * 20)
    tenfold = answers(*(np.repeat(x, 10) for x in (range(40), [0] * 40, [0, 1] * 20)))
    assert estimate(tenfold, accuracy) == pytest.approx(estimate(once, accuracy))


def test_the_papers_protocol_samples_without_replacement():
    result = paper_protocol(answers(range(3600), [0] * 3600, [0, 1] * 1800), accuracy)
    assert result["mean"] == pytest.approx(0.5, abs=0.003)
    assert result["deviation"] == pytest.approx(0.5 / 60 / 3, rel=0.4)


def seeds_with_accuracy(*shares):
    """Every document is alike, so that resampling documents changes nothing."""
    rows = [np.tile(np.arange(100) >= share, 20).astype(int) for share in shares]
    return answers(np.repeat(range(20), 100), [0] * 2000, *rows)


def test_a_score_is_the_mean_over_seeds():
    seeds = [0, 1], [0, 2]
    expected = np.mean([f1_score([0, 1], seed, average="macro") for seed in seeds])
    assert estimate(answers([0, 1], [0, 1], *seeds), macro_f1)["value"] == pytest.approx(expected)


def test_a_difference_in_one_document_is_not_significant_with_several_seeds():
    """Both seeds score 1/3, but their averaged confusion matrix would score 1/2."""
    documents, gold = [0, 0], [0, 1]
    seeds, perfect = answers(documents, gold, [0, 0], [1, 1]), answers(documents, gold, [0, 1])
    assert compare(perfect, seeds, macro_f1)["p"] == 1


def test_the_interval_of_seeds_alone_is_students():
    score = estimate(seeds_with_accuracy(48, 50, 52), accuracy)
    assert width(score) == pytest.approx(2 * 4.303 * 0.02 / np.sqrt(3), rel=0.1)


def test_a_gap_is_significant_only_if_it_is_large_beside_that_between_seeds():
    other = seeds_with_accuracy(50, 50, 50)
    steady, erratic = (seeds_with_accuracy(*s) for s in ((52, 52, 52), (46, 52, 58)))
    assert compare(steady, other, accuracy)["p"] < 0.001
    result = compare(erratic, other, accuracy)
    assert result["value"] == pytest.approx(0.02) and result["low"] < 0
    assert result["p"] == pytest.approx(0.62, abs=0.05)  # That of Student's t-test.


def test_the_paired_test_agrees_with_trying_every_swap():
    random = np.random.default_rng(1)
    documents, gold = np.repeat(range(6), 8), random.integers(3, size=48)
    first, second = (np.where(random.random(48) < p, gold, (gold + 1) % 3) for p in (0.7, 0.5))

    def gap(swapped):
        sides = (
            np.where(np.array(swapped)[documents], *p) for p in ((second, first), (first, second))
        )
        return np.subtract(*(f1_score(gold, side, average="macro") for side in sides))

    gaps = np.array([gap(swapped) for swapped in product([False, True], repeat=6)])
    result = compare(answers(documents, gold, first), answers(documents, gold, second), macro_f1)
    assert result["value"] == pytest.approx(gaps[0])
    assert result["p"] == pytest.approx((abs(gaps) >= abs(gaps[0]) - 1e-12).mean(), abs=0.03)
    assert result["low"] < result["value"] < result["high"]


def test_a_model_does_not_differ_from_itself():
    model = answers(range(9), [0, 1, 2] * 3, [0, 1, 1] * 3)
    assert compare(model, model, macro_f1) == {"value": 0, "low": 0, "high": 0, "p": 1}
