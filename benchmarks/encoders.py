"""Clause encoders against their references: forward and backward, on the same real parses."""

import tempfile
from collections.abc import Callable, Sequence
from typing import Any

import torch
import treelstm
from allennlp.modules.seq2seq_encoders import LstmSeq2SeqEncoder
from torch import Tensor
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from benchmarks.runs import build_run, load_config
from benchmarks.timing import Settings, report, seconds, speed_ratios
from dance_plugins.encoders.anchor_gcn import AnchorGcnEncoder
from dance_plugins.encoders.tree_lstm import TreeLstmEncoder
from dance_plugins.models.stacking import stack_sides
from dance_plugins.nn.pooling import masked_max

INPUT_DIM, HIDDEN_DIM = 300, 256
_MAX_BATCHES = 20

Batch = tuple[Tensor, Tensor, dict[str, Tensor]]


def tree_lstm(settings: Settings) -> None:
    batches, _ = _batches("tree_lstm", settings)
    ours = TreeLstmEncoder(INPUT_DIM, HIDDEN_DIM).to(settings.device)
    package = treelstm.TreeLSTM(INPUT_DIM, HIDDEN_DIM).to(settings.device)
    layer = ours.tree_lstm
    # With the same weights, the two must give the same vectors.
    package.W_iou, package.W_f = layer.word_gates, layer.word_forget
    package.U_iou, package.U_f = layer.child_gates, layer.child_forget

    def reference(roots: Tensor, *forest: Tensor) -> Tensor:
        return package(*forest)[0][roots]

    forests = [_forest(*batch) for batch in batches]
    torch.testing.assert_close(ours(*batches[0]), reference(*forests[0]), atol=1e-3, rtol=1e-3)
    ratios = speed_ratios(_passes(ours, batches), _passes(reference, forests), settings.rounds)
    report("Tree-LSTM, speed over pytorch-tree-lstm's", ratios)


def anchor_gcn(settings: Settings) -> None:
    batches, vocab = _batches("dance_ga", settings)
    contextualizer = LstmSeq2SeqEncoder(INPUT_DIM, HIDDEN_DIM, bidirectional=True)
    ours = AnchorGcnEncoder(vocab, contextualizer).to(settings.device)
    bilstm = torch.nn.LSTM(INPUT_DIM, HIDDEN_DIM, bidirectional=True).to(settings.device)

    def reference(words: Tensor, mask: Tensor, _: Any) -> Tensor:
        packed = pack_padded_sequence(words, mask.sum(1).cpu(), True, enforce_sorted=False)
        return masked_max(pad_packed_sequence(bilstm(packed)[0], batch_first=True)[0], mask)

    ratios = speed_ratios(_passes(ours, batches), _passes(reference, batches), settings.rounds)
    times = [1 / ratio for ratio in ratios]
    report("DAnCE-GA's encoder, time over a packed BiLSTM-max's", times)


def _batches(config: str, settings: Settings) -> tuple[list[Batch], Any]:
    """Return the inputs of a config's encoder during training, and the vocabulary."""
    with tempfile.TemporaryDirectory() as folder:
        run: Any = build_run(load_config(config, settings), folder)
    batches = []
    for pairs in list(run.trainer.data_loader)[:_MAX_BATCHES]:
        clauses = stack_sides(pairs["first"], pairs["second"])
        words = run.model.text_field_embedder({"words": clauses["words"]}).detach()
        batches.append((words, clauses["words"]["mask"], clauses["graph"]))
    return batches, run.model.vocab


def _passes(encoder: Callable[..., Tensor], batches: Sequence[tuple]) -> Callable[[], float]:
    return lambda: seconds(lambda: [encoder(*batch).sum().backward() for batch in batches])


def _forest(words: Tensor, mask: Tensor, graph: dict[str, Tensor]) -> tuple[Tensor, ...]:
    """Convert a batch for `pytorch-tree-lstm`, whose evaluation order is computed untimed."""
    starts = mask.sum(1).cumsum(0) - mask.sum(1)
    heads = (graph["heads"] + starts.unsqueeze(1))[mask].tolist()
    roots = [word for word, head in enumerate(heads) if head == word]
    arcs = sorted((head, word) for word, head in enumerate(heads) if head != word)
    node_order, edge_order = treelstm.calculate_evaluation_orders(arcs, len(heads))
    on_device = (torch.tensor(x, device=words.device) for x in (node_order, arcs, edge_order))
    return torch.tensor(roots, device=words.device), words[mask], *on_device
