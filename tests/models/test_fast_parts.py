"""Each fast part against the plain one that it stands for."""

import pytest
import torch
from allennlp.modules.seq2seq_encoders import LstmSeq2SeqEncoder
from allennlp.training import gradient_descent_trainer
from allennlp.training.moving_average import ExponentialMovingAverage

import dance_plugins.plugin  # noqa: F401
from dance_plugins.encoders.lstm import FusedLstm
from dance_plugins.nn.dropout import Dropout
from dance_plugins.nn.row_lookup import RowTable
from dance_plugins.training.lazy_adam import LazyAdam
from dance_plugins.training.periodic_average import PeriodicAverage


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


@pytest.mark.parametrize("rows", [1, 5, 70])
def test_the_fused_lstm_has_the_outputs_and_gradients_of_the_packed_one(rows):
    fused, plain = (kind(6, 4, bidirectional=True) for kind in (FusedLstm, LstmSeq2SeqEncoder))
    plain.load_state_dict(fused.state_dict())
    words, mask = (
        torch.randn(rows, 9, 6, requires_grad=True),
        torch.arange(9) < torch.randint(1, 9, (rows, 1)),
    )
    results = [
        (
            output := lstm(words, mask),
            torch.autograd.grad(output.sin().sum(), [words, *lstm.parameters()]),
        )
        for lstm in (fused, plain)
    ]
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)


def test_lazy_adam_is_adam_on_the_rows_of_the_batch_and_leaves_the_others():
    start = torch.randn(5, 3)
    lazy, dense = RowTable(start.clone()), RowTable(start.clone())
    optimizers = LazyAdam([("table", lazy)], lr=0.1), torch.optim.Adam([dense], lr=0.1)

    def step(ids):
        for table, optimizer in zip((lazy, dense), optimizers, strict=True):
            optimizer.zero_grad()
            table.rows(torch.tensor(ids)).square().sum().backward()
            assert table.grad.is_sparse == (table is lazy)
            gradient_descent_trainer.clip_grad_norm_([table], 0.5)
            assert table.grad.to_dense().norm() == pytest.approx(0.5, abs=1e-4)
            optimizer.step()

    for _ in range(3):
        step([1, 2, 2])
    torch.testing.assert_close(lazy.data, dense.data)
    before = lazy.data.clone()
    step([1])
    assert (lazy.data != before).any(dim=1).tolist() == [False, True, False, False, False]


def test_the_periodic_average_follows_the_exponential_one():
    weight = torch.nn.Parameter(torch.zeros(1))
    averages = [
        kind([("w", weight)], decay=0.99) for kind in (PeriodicAverage, ExponentialMovingAverage)
    ]
    for step in range(1, 1001):
        weight.data += 0.001
        for average in averages:
            average.apply(step)
    periodic, exponential = (average._shadows["w"].item() for average in averages)
    assert periodic == pytest.approx(exponential, abs=0.01) and periodic < 0.95


def test_dropout_drops_its_share_and_keeps_the_mean():
    dropped = Dropout(0.3)(torch.ones(301, 333))
    assert (dropped == 0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.01)
    assert Dropout(0.3).eval()(torch.ones(9)).tolist() == [1] * 9
