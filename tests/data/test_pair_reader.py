import pytest
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, DatasetReader, Instance, Vocabulary
from allennlp.data.fields import TextField

from tests.training import write_pairs


def reader_with(graph, tokenizer="parsed_clause", kind="pairs"):
    indexers = {"words": "word_vectors", "graph": graph}
    params = {"type": kind, "tokenizer": tokenizer, "token_indexers": indexers}
    return DatasetReader.from_params(Params(params))


def tensors(instances):
    vocab, batch = Vocabulary.from_instances(instances), Batch(instances)
    batch.index_instances(vocab)
    return batch.as_tensor_dict(), vocab


@pytest.fixture
def path(tmp_path):
    pairs = [("the baker opened the shop", "Yes", "so"), ("Shut it!", "We left.", "and")]
    return write_pairs(tmp_path / "pairs.jsonl", pairs)


def test_the_anchor_graph_reaches_the_batch(path):
    batch, vocab = tensors(list(reader_with("anchor_graph").read(path)))
    graph = batch["first"]["graph"]
    assert graph["subject"].int().tolist() == [[0, 1, 0, 0, 0, 0], [0] * 6]
    assert graph["anchor"].int().tolist() == [[0, 0, 1, 1, 1, 0], [1, 1, 0, 0, 0, 0]]
    assert graph["heads"][0, 2:5].tolist() == [2, 4, 2]
    relations = [vocab.get_token_from_index(i, "relations") for i in graph["relations"][0].tolist()]
    assert relations[3:5] == ["det", "dobj"]


def test_the_tree_reaches_the_batch(path):
    graph = tensors(list(reader_with("dependency_tree").read(path)))[0]["first"]["graph"]
    assert graph["heads"][0].tolist() == [1, 2, 2, 4, 2, 2]
    assert graph["depths"][0].tolist() == [2, 1, 0, 2, 1, 1]


def test_padding_by_batch_equals_allennlps_own(path):
    fields = [instance["first"] for instance in reader_with("anchor_graph").read(path)]
    ours = [Instance({"text": field}) for field in fields]
    stock = [Instance({"text": TextField(field.tokens, field.token_indexers)}) for field in fields]
    torch.testing.assert_close(tensors(ours)[0], tensors(stock)[0])


def test_a_graph_indexer_asks_for_a_parse(path):
    with pytest.raises(ConfigurationError, match="parsed_clause"):
        tensors(list(reader_with("anchor_graph", tokenizer="words").read(path)))


@pytest.mark.parametrize("count", [5, 8])
def test_the_desse_readers(tmp_path, monkeypatch, count):
    path = tmp_path / "desse" / f"ANNESE_test_fix_{count}.csv"
    path.parent.mkdir()
    path.write_text('4_1, it  rained,"We left, wet.",Nan\n')
    monkeypatch.setenv("DANCE_DATA_DIR", str(tmp_path))
    reader = reader_with("anchor_graph", kind=f"desse{count}")
    for data_path in ("test", f"desse{count}/test", str(path)):
        (instance,) = reader.read(data_path)
        assert [token.text for token in instance["first"]] == ["It", "rained", "."]
        assert instance["label"].label == "none"
