import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from dance_plugins.errors import DanceError
from dance_plugins.syntax.anchors import DependencyAnchors
from dance_plugins.syntax.cache import ParseCache
from dance_plugins.syntax.parser import ClauseParser
from dance_plugins.text.normal_form import normalize_clause

TEXTS = ["The baker opened the shop.", "We have lost the map.", "Shut the gate."]


class CountingAnchors(DependencyAnchors):
    parsed = 0

    def find_anchors(self, trees):
        self.parsed += len(trees)
        return super().find_anchors(trees)


def parse_and_count(cache, version="dependency"):
    anchors = CountingAnchors()
    anchors.version = version
    return ClauseParser(anchors).parse_corpus(TEXTS * 2, cache), anchors.parsed


@pytest.fixture
def cache(tmp_path):
    return ParseCache(tmp_path / "parses.sqlite")


def test_a_clause_gets_its_subject_and_anchor():
    (clause,) = ClauseParser().parse(["The old bridge was closed by the council."])
    words = clause.tree.words
    assert words[clause.subject] == "bridge"
    assert " ".join(words[word] for word in clause.anchor) == "was closed by the council"


@pytest.mark.parametrize("text", ["Did the bus leave?", "did the bus leave"])
def test_a_question_keeps_its_subject_in_the_normal_form(text):
    (clause,) = ClauseParser().parse([normalize_clause(text)])
    assert (clause.subject, clause.anchor) == (2, [0, 3])


def test_any_text_is_one_tree_with_an_anchor():
    generator = random.Random(0)
    parts = [*'I left was tired the who and Did . . ? , : " ( ) 🙂'.split(), "\n"]  # noqa: SIM905
    texts = ["x " + " ".join(generator.choices(parts, k=k % 14)) for k in range(150)]
    for clause in ClauseParser().parse([normalize_clause(text) for text in texts]):
        assert clause.tree.subtree(clause.tree.root) == set(range(len(clause.tree.words)))
        assert clause.anchor and clause.subject not in clause.anchor


def test_each_text_is_parsed_once_for_a_parser_version(cache):
    first, parsed = parse_and_count(cache)
    assert parsed == 3
    assert parse_and_count(cache) == (first, 0)
    assert parse_and_count(cache, "another version") == (first, 3)


@pytest.mark.parametrize("damage", [lambda data: b"rubbish" * 999, lambda data: data[:5000]])
def test_a_damaged_cache_is_rebuilt(cache, damage):
    expected, _ = parse_and_count(cache)
    cache.path.write_bytes(damage(cache.path.read_bytes()))
    assert parse_and_count(cache) == (expected, 3)
    assert parse_and_count(cache) == (expected, 0)


def test_an_altered_row_is_parsed_again(cache):
    expected, _ = parse_and_count(cache)
    with closing(sqlite3.connect(cache.path)) as database, database:
        database.execute("UPDATE parses SET value = CAST(replace(value, 'map', 'cap') AS BLOB)")
    assert parse_and_count(cache) == (expected, 1)


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, caplog):
    (tmp_path / "file").touch()
    clauses, parsed = parse_and_count(ParseCache(tmp_path / "file" / "parses.sqlite"))
    assert (list(clauses), parsed) == (TEXTS, 3)
    assert "cannot use the cache" in caplog.text


def test_writers_can_share_a_cache(cache):
    (clause,) = ClauseParser().parse(TEXTS[:1])
    texts = [str(number) for number in range(80)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda text: ParseCache(cache.path).save("v", {text: clause}), texts))
    assert cache.load("v", texts) == dict.fromkeys(texts, clause)


def test_a_missing_spacy_model_names_the_command():
    with pytest.raises(DanceError, match="dance setup --spacy-model en_no_such"):
        ClauseParser(spacy_model="en_no_such").parse(TEXTS)
