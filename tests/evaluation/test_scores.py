import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.utils.class_weight import compute_sample_weight

from dance_plugins.evaluation import scores
from dance_plugins.evaluation.calibration import calibration

LABELS = ["and", "but", "if", "none", "so"]
ANSWERS = st.lists(st.tuples(*[st.sampled_from(LABELS)] * 2), min_size=1, max_size=40)


@pytest.mark.filterwarnings("ignore:A single label")
@given(ANSWERS, st.booleans())
def test_scores_are_scikit_learns(answers, equal_labels):
    gold, predicted = map(list, zip(*answers, strict=True))
    confusion = scores.confusion_matrix(gold, predicted, LABELS)
    assert (confusion == metrics.confusion_matrix(gold, predicted, labels=LABELS)).all()
    weights = {"sample_weight": compute_sample_weight("balanced", gold) if equal_labels else None}
    confusion = scores.equalize(confusion) if equal_labels else confusion

    def f1(**options):
        return pytest.approx(
            metrics.f1_score(gold, predicted, zero_division=0, **options, **weights)
        )

    assert scores.macro_f1(confusion) == f1(average="macro")
    assert scores.f1_by_label(confusion) == f1(average=None, labels=LABELS)
    accuracy = metrics.accuracy_score(gold, predicted, **weights)
    assert scores.accuracy(confusion) == pytest.approx(accuracy)


def test_calibration_is_scikit_learns():
    random = np.random.default_rng(0)
    probabilities, gold = random.dirichlet([0.5] * 4, 500), random.integers(4, size=500)
    ours = calibration(probabilities, gold, np.ones(500))
    right, said = calibration_curve(
        probabilities.argmax(1) == gold, probabilities.max(1), n_bins=10
    )
    assert [point["accuracy"] for point in ours["bins"]] == pytest.approx(right)
    assert [point["confidence"] for point in ours["bins"]] == pytest.approx(said)
    shares = np.array([point["share"] for point in ours["bins"]])
    assert ours["error"] == pytest.approx(shares @ abs(right - said))
    assert ours["brier"] == pytest.approx(metrics.brier_score_loss(gold, probabilities))


def test_a_certain_answer_falls_into_the_last_bin():
    ours = calibration(np.array([[1.0, 0], [1.0, 0]]), np.array([0, 1]), np.array([3, 1]))
    assert ours["bins"] == [{"share": 1, "confidence": 1, "accuracy": 0.75}]
