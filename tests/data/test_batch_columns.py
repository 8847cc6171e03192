"""The loader's batches against AllenNLP's own collation of the same instances."""

import pytest
import torch
from allennlp.common import Params
from allennlp.data import DatasetReader, Vocabulary
from allennlp.data.data_loaders.data_collator import allennlp_collate
from allennlp.data.fields import SequenceLabelField, TensorField, TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer, TokenCharactersIndexer
from torch.utils._pytree import tree_flatten_with_path

from dance_plugins.data.pair_loader import PairLoader
from dance_plugins.data.pair_reader import PairReader
from dance_plugins.errors import DanceError
from dance_plugins.nn.uploads import PackedBatch, prefetch
from tests.training import CONFIGS, ROOT, load_config

DATA = str(ROOT / "fixtures/sample/validation.jsonl")


def assert_equal(actual, expected):
    ours, theirs = (dict(tree_flatten_with_path(batch)[0]) for batch in (actual, expected))
    assert ours.keys() == theirs.keys()
    for path, value in theirs.items():
        if isinstance(value, torch.Tensor):
            torch.testing.assert_close(ours[path], value, atol=0, rtol=0)
        else:
            assert ours[path] == value


def compare_with_allennlp(reader, vocabulary=None):
    loader = PairLoader(reader, DATA, batch_size=7, shuffle=True)
    vocab = Vocabulary.from_params(Params(vocabulary or {}), instances=loader.iter_instances())
    loader.index_with(vocab)
    instance_at = {instance["place"].metadata: instance for instance in reader.read(DATA)}
    for batch in loader:
        instances = [instance_at.pop(place) for place in batch["place"]]
        for instance in instances:
            instance.index_fields(vocab)
        assert_equal(batch, allennlp_collate(instances))
    assert not instance_at
    return batch


@pytest.mark.parametrize("name", CONFIGS)
def test_every_config_gets_allennlps_tensors(name, tiny_transformer, tiny_benepar):
    variables = {"DANCE_TRANSFORMER": tiny_transformer, "DANCE_BENEPAR_MODEL": tiny_benepar}
    config = load_config(name, "sample", **variables)
    reader = DatasetReader.from_params(config["dataset_reader"])
    compare_with_allennlp(reader, config.params.get("vocabulary"))


class ShiftedText(TextField):
    def __init__(self, tokens, shift):
        super().__init__(tokens)
        self.shift = shift

    def as_tensor(self, padding_lengths):
        return {"ids": {"tokens": super().as_tensor(padding_lengths)["ids"]["tokens"] + self.shift}}


class OwnPadding(SingleIdTokenIndexer):
    def as_padded_tensor_dict(self, tokens, padding_lengths):
        padding = [-7] * (padding_lengths["tokens"] - len(tokens["tokens"]))
        return {"tokens": torch.tensor(tokens["tokens"] + padding)}


class OwnFields(PairReader):
    def _pair_fields(self, pairs, cached):
        for fields in super()._pair_fields(pairs, cached):
            first = fields["first"]
            yield fields | {
                "plain": TextField(first.tokens),
                "shifted": ShiftedText(first.tokens, len(first)),
                "tags": SequenceLabelField([token.text[0] for token in first], first, "tags"),
                "sizes": TensorField(torch.tensor([float(len(token.text)) for token in first])),
            }


def test_a_users_own_fields_and_indexers_work():
    indexers = {
        "ids": SingleIdTokenIndexer(),
        "wide": SingleIdTokenIndexer(token_min_padding_length=40),
        "own": OwnPadding(),
        "characters": TokenCharactersIndexer(min_padding_length=3),
    }
    batch = compare_with_allennlp(OwnFields(token_indexers=indexers))
    assert batch["plain"]["wide"]["tokens"].size(1) == 40


def test_each_clause_is_indexed_once_however_many_epochs_there_are():
    class Counting(SingleIdTokenIndexer):
        calls = 0

        def tokens_to_indices(self, tokens, vocabulary):
            self.calls += 1
            return super().tokens_to_indices(tokens, vocabulary)

    loader = PairLoader(PairReader(token_indexers={"ids": (indexer := Counting())}), DATA, 8)
    loader.index_with(Vocabulary.from_instances(loader.iter_instances()))
    pairs = [sum(len(batch["label"]) for batch in loader) for _ in range(3)]
    assert indexer.calls == 2 * pairs[0] == 2 * pairs[2]


def test_a_field_that_only_some_instances_have_is_named():
    class Uneven(PairReader):
        def _pair_fields(self, pairs, cached):
            for number, fields in enumerate(super()._pair_fields(pairs, cached)):
                yield fields | ({"extra": TensorField(torch.ones(1))} if number == 2 else {})

    with pytest.raises(DanceError, match=r'validation\.jsonl:3: .* the field "extra"'):
        PairLoader(Uneven(), DATA, 8)


def test_a_packed_batch_unpacks_to_the_same_values_in_one_buffer():
    batch = compare_with_allennlp(PairReader()) | {"empty": torch.zeros(7, 0)}
    unpacked = PackedBatch(batch, pin=False).to(torch.device("cpu"))
    assert_equal(unpacked, batch)
    tensors = unpacked["label"], unpacked["label_share"], unpacked["first"]["words"]["mask"]
    assert len({tensor.untyped_storage().data_ptr() for tensor in tensors}) == 1


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_prefetching_keeps_the_order_and_passes_errors_on(device):
    def make(number):
        return {"share": torch.tensor([12 / (12 - number)])}

    batches = prefetch(make, range(13), torch.device(device))
    assert [next(batches)["share"].item() for _ in range(12)] == pytest.approx(
        [12 / n for n in range(12, 0, -1)]
    )
    with pytest.raises(ZeroDivisionError):
        next(batches)
