"""Files that must be read rightly or refused, and never misread in silence."""

import numpy as np
import pytest

from dance_plugins import DanceError
from dance_plugins.corpora.disrpt import read_relations
from dance_plugins.corpora.pair_files import read_pair_file
from dance_plugins.corpora.ratings import read_ratings
from dance_plugins.corpora.vector_files import read_vector_file
from dance_plugins.text.normal_form import normalize_clause


@pytest.fixture
def file(tmp_path):
    def write(content, name="a.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "row", ["We left, at six.,It rained.,because", "We left, at six,it rained,so"]
)
def test_an_unquoted_comma_is_refused(file, row):
    with pytest.raises(DanceError, match=r"a\.csv:2: the label .* looks like a clause"):
        read_pair_file(file(f"first,second,label,source\n{row}\n"))


def test_a_second_header_in_another_order_is_followed(file):
    pairs = read_pair_file(
        file("first,second,label\nA b.,C d.,so\nSecond,first,label\nG h.,E f.,if\n")
    )
    assert [(p.first, p.second) for p in pairs] == [("A b.", "C d."), ("E f.", "G h.")]


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "utf-8", "utf-16"])
def test_accents_and_quotes_are_intact(file, encoding):
    first, second = "He said “CAFÉ” twice at the café.", "It’s “late” now, and René didn’t come."
    (pair,) = read_pair_file(file(f'first,second,label\n{first},"{second}",so\n'.encode(encoding)))
    assert (pair.first, pair.second) == (first, second)


@pytest.mark.parametrize(
    "text",
    [
        "1,then,however\n",
        "item,rater,answer,gold\n1,Ann,then,however\n",
        "example_id,gold_connective,predicted_connective\n1,however,then\n",
        "Our study\n\nitem,rater_answer,gold_label\n1,then,however\n",
    ],
)
def test_ratings_are_taken_by_their_headers(file, text):
    ((name, item),) = read_ratings(file(text)).items()
    assert (name, item.answers, item.gold) == ("1", ["then"], "however")


@pytest.mark.parametrize(
    "text", ["1,Ann,then,however\n", "item,choice,truth\n1,then,then\n", "no,x,y\n1,then,then\n"]
)
def test_ratings_in_an_unknown_layout_are_refused(file, text):
    with pytest.raises(DanceError, match=r"a\.csv:1: "):
        read_ratings(file(text))


@pytest.mark.parametrize("end", [b"", b"\n"])
@pytest.mark.parametrize("words", [["the", "ice cream", "cat"], ["the", "cat", "a b"]])
def test_binary_vectors_with_a_space_in_a_word_are_refused(file, words, end):
    entries = (word.encode() + b" " + np.full(3, 0.5, "<f4").tobytes() + end for word in words)
    with pytest.raises(DanceError, match=r"a\.bin: .* contains a space"):
        read_vector_file(file(b"3 3\n" + b"".join(entries), "a.bin"))


@pytest.mark.parametrize(
    ("start", "message"), [(b"PK\x03\x04", "unpack it"), (b"\xba\x16O/", r"\.vec file")]
)
def test_other_vector_formats_are_named(file, start, message):
    with pytest.raises(DanceError, match=message):
        read_vector_file(file(start + bytes(40), "a.bin"))


def test_a_word_with_an_inner_capital_keeps_its_case():
    assert [normalize_clause(text) for text in ("dBm is a unit", "it is")] == [
        "dBm is a unit.",
        "It is.",
    ]


OLD = "doc\tunit1_txt\tunit2_txt\tdir\trel_type\tlabel\n"
ROWS = (
    "d1\t\" We left ,\tit <*> did n't rain .\t1>2\timplicit\tcontingency.cause\n"
    "d2\tA b\tC d\t1<2\texplicit\ttemporal\n"
)


def test_disrpt_relations(file):
    path = file(OLD + ROWS, "a.rels")
    (pair,) = read_relations(path, ["implicit"], level=1)
    assert (pair.first, pair.second.split(), pair.label, pair.source) == (
        *('" We left,', ["it", "didn't", "rain."]),
        *("contingency", "d1"),
    )
    assert read_relations(path, direction="arguments")[0].second == '" We left,'
    assert [p.label for p in read_relations(path, direction="label")] == [
        "contingency.cause 1>2",
        "temporal 1<2",
    ]
    renamed = read_relations(path, level=1, rename={"temporal": "time"})
    assert [p.label for p in renamed] == ["contingency", "time"]
    newer = (
        OLD.replace("dir", "u1_raw\tu2_raw\tdir") + "d\tA - b\tC d\tA-b\tC d\t1<2\timplicit\tx\n"
    )
    assert read_relations(file(newer, "b.rels"))[0].first == "A-b"
    with pytest.raises(DanceError, match="its types are explicit, implicit"):
        read_relations(path, ["implict"])
    with pytest.raises(DanceError, match=r"c\.rels:2: 2 cells"):
        read_relations(file(OLD + "a\tb\n", "c.rels"))
