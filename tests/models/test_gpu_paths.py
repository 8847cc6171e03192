"""The code that runs only on a GPU, tried on the CPU."""

import multiprocessing
import sys
from unittest import mock

import pytest
import torch

from benchmarks.waits import count_waits, waits_in_a_step
from dance_plugins import devices
from dance_plugins.data import pair_loader
from dance_plugins.data.pretrained import loading
from dance_plugins.jobs import workers
from dance_plugins.nn.grouped_lstm import grouped_bilstm, padded_bilstm
from tests.training import load_config


def test_the_count_sees_each_kind_of_wait():
    values = torch.arange(3)
    counts = count_waits(lambda: (values.sum().item(), values.tolist(), values[values > 1]))
    assert counts == {"_local_scalar_dense": 1, "tolist": 1, "index": 1}


@pytest.mark.parametrize("name", ["dance_ga", "dance_fa", "dissent"])
def test_a_step_waits_for_the_device_at_most_twice(small_dataset, name):
    config = load_config(name, small_dataset, "trainer+: { cuda_device: -1 }")
    assert (waits := waits_in_a_step(config)).total() <= 2, waits


def test_the_padded_lstm_equals_the_grouped_one():
    torch.manual_seed(0)
    lstm = torch.nn.LSTM(5, 3, batch_first=True, bidirectional=True)
    words, mask = torch.randn(6, 7, 5), torch.arange(7) < torch.tensor([[7, 1, 3, 6, 2, 7]]).T
    torch.testing.assert_close(padded_bilstm(lstm, words, mask), grouped_bilstm(lstm, words, mask))


def test_modernbert_never_gets_flash_attention(tmp_path):
    from transformers import ModernBertConfig

    ModernBertConfig().save_pretrained(tmp_path)
    with loading(str(tmp_path), None) as pretrained:
        assert pretrained.model_options()["attn_implementation"] == "sdpa"


def test_parts_without_a_device_argument_follow_the_chosen_one(monkeypatch):
    monkeypatch.setattr(devices, "_fault", lambda gpu: None)
    with devices.default_device(1):
        assert devices.choose_device() == 1


def test_the_parent_of_a_grid_computes_nothing_on_a_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(devices, "_fault", mock.Mock(side_effect=AssertionError))
    monkeypatch.setattr(devices, "ProcessPoolExecutor", pool := mock.MagicMock())
    pool.return_value.__enter__.return_value.submit.return_value.result.return_value = 0
    assert devices.usable_gpus() == [0, 1]


def test_windows_gets_no_fork_and_at_most_61_workers(monkeypatch):
    monkeypatch.setattr(multiprocessing, "get_all_start_methods", lambda: ["spawn"])
    assert pair_loader._default_start_method() == "spawn"
    monkeypatch.setattr(workers, "ProcessPoolExecutor", mock.Mock())
    with mock.patch.object(sys, "platform", "win32"):
        starting = workers.start_workers(128, None)
    with starting as pool:
        assert pool.capacity() == 61
