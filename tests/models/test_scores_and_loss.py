import pytest
import torch
from allennlp.data import Vocabulary
from sklearn.metrics import accuracy_score, f1_score
from sklearn.utils.class_weight import compute_class_weight
from torch.nn.functional import cross_entropy

from dance_plugins.models.connective_model import ConnectiveModel
from dance_plugins.models.metrics import ConnectiveScores

LABELS = ["and", "but", "so"]


def test_scores_equal_scikit_learns():
    torch.manual_seed(0)
    # "if" is never gold, and "as" is neither gold nor predicted.
    logits, gold = torch.randn(90, 5).index_fill(1, torch.tensor(4), -99), torch.randint(3, (90,))
    metric = ConnectiveScores([*LABELS, "if", "as"])
    for batch in zip(logits.split(32), gold.split(32), strict=True):
        metric(*batch)
    scores, predicted = metric.get_metric(reset=True), logits.argmax(1)
    assert scores["accuracy"] == pytest.approx(accuracy_score(gold, predicted))
    assert scores["macro_f1"] == pytest.approx(f1_score(gold, predicted, average="macro"))
    assert scores["f1_but"] == pytest.approx(f1_score(gold, predicted, average=None)[1])
    assert metric.get_metric()["accuracy"] == 0


@pytest.mark.parametrize("class_weights", [None, {"so": 3}, "balanced"])
def test_class_weights_weigh_the_training_loss_only(class_weights):
    torch.manual_seed(0)
    logits, gold = torch.randn(6, 3), torch.tensor([0, 0, 0, 1, 1, 2])
    shares = (gold.bincount() / 6)[gold].tolist()
    weights = [1, 1, 3 if class_weights else 1]
    if class_weights == "balanced":
        weights = compute_class_weight("balanced", classes=gold.unique().numpy(), y=gold.numpy())
    model = ConnectiveModel(Vocabulary(tokens_to_add={"labels": LABELS}), class_weights)
    expected = cross_entropy(logits, gold, torch.tensor(weights).float(), reduction="sum") / 6
    torch.testing.assert_close(model._output(logits, gold, shares)["loss"], expected)
    unweighted = model.eval()._output(logits, gold, shares)["loss"]
    torch.testing.assert_close(unweighted, cross_entropy(logits, gold))


def test_the_prior_correction_lifts_rare_labels_outside_training_and_is_saved():
    vocab = Vocabulary(tokens_to_add={"labels": LABELS})
    logits, gold, shares = torch.zeros(3, 3), torch.tensor([0, 1, 2]), [0.64, 0.32, 0.04]
    trained, loaded = (ConnectiveModel(vocab, prior_correction=0.5) for _ in range(2))
    assert trained._output(logits, gold, shares)["probabilities"].unique().numel() == 1
    loaded.load_state_dict(trained.state_dict())
    odds = torch.tensor(shares) ** -0.5
    probabilities = loaded.eval()._output(logits, None, None)["probabilities"]
    torch.testing.assert_close(probabilities[0], odds / odds.sum())
