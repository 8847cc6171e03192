import pytest
import torch
from allennlp.data import Token, Vocabulary

from dance_plugins.data.word_vectors import WordVectorEmbedder, WordVectorIndexer
from dance_plugins.errors import DanceError
from dance_plugins.settings import DEFAULT_VECTORS
from dance_plugins.syntax.pipelines import load_spacy
from tests.training import train


def embed(embedder, words, vocab=None):
    columns = WordVectorIndexer().tokens_to_indices(list(map(Token, words)), vocab or Vocabulary())
    return embedder(**{name: torch.tensor([column]) for name, column in columns.items()})[0]


@pytest.fixture
def glove(tmp_path):
    path = tmp_path / "glove.txt"
    path.write_text("rain 1 2\nBill 3 4\nbill 5 6\n")
    return path


def test_unseen_words_get_spacys_vectors():
    words = ["harbour", "Paris", "number", "agent"]  # The last two are symbols to spaCy.
    expected = torch.stack(
        [torch.tensor(load_spacy(DEFAULT_VECTORS).vocab[word].vector) for word in words]
    )
    assert expected.norm(dim=1).min() > 0
    torch.testing.assert_close(embed(WordVectorEmbedder(Vocabulary()), words), expected)


def test_common_words_have_distinct_vectors():
    words = ["but", "never", "they", "cold", "increase", "decrease", "because", "although", "when"]
    assert len(embed(WordVectorEmbedder(Vocabulary()), words).unique(dim=0)) == len(words)


@pytest.mark.parametrize("source", ["en_core_web_md", DEFAULT_VECTORS])
def test_training_on_a_pruned_table_warns(tmp_path, small_dataset, source):
    train(
        "cnn",
        tmp_path,
        small_dataset,
        f"vectors+:: {{ source: '{source}' }}, trainer+: {{ num_epochs: 1 }}",
    )
    assert (tmp_path / "out.log").read_text().count("is pruned") == (source != DEFAULT_VECTORS)


def test_a_word_is_looked_up_as_written_and_then_in_lower_case(glove):
    vectors = embed(WordVectorEmbedder(Vocabulary(), str(glove)), ["Bill", "BILL", "Rain", "fog"])
    assert vectors.tolist() == [[3, 4], [5, 6], [1, 2], [0, 0]]


def test_training_moves_seen_words_only(glove):
    vocab = Vocabulary(tokens_to_add={"tokens": ["rain"]})
    embedder = WordVectorEmbedder(vocab, str(glove), trainable=True)
    embed(embedder, ["rain"], vocab).sum().backward()
    torch.optim.SGD(embedder.parameters(), lr=1).step()
    assert embed(embedder, ["rain", "bill"], vocab).tolist() == [[0, 1], [5, 6]]


def test_changed_vectors_are_noticed(glove):
    state = WordVectorEmbedder(Vocabulary(), str(glove)).state_dict()
    glove.write_text("rain 1 2\nBill 3 4\nbill 5 7\n")
    with pytest.raises(DanceError, match="not those that this model was trained with"):
        WordVectorEmbedder(Vocabulary(), str(glove)).load_state_dict(state)


def test_a_missing_file_is_named():
    with pytest.raises(DanceError, match=r"glove\.txt: there is no such file"):
        WordVectorEmbedder(Vocabulary(), "no/glove.txt")
