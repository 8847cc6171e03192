import pytest
from hypothesis import given
from hypothesis import strategies as st

from dance_plugins.errors import DanceError
from dance_plugins.text.normal_form import MAX_CLAUSE_CHARACTERS, check_clause, normalize_clause


@pytest.mark.parametrize(
    "text",
    [
        "It rained.",
        "it rained",
        "  it  rained ,",
        "It\r\nrained?",
        "“It rained!”",
        '"it rained',
        "\ufeffIt\u00a0rained…",
        "— it rained; ",
    ],
)
def test_every_source_gives_one_form(text):
    assert normalize_clause(text) == "It rained."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("he said “no.”", 'He said "no".'),
        ("it’s Rene\u0301’s", "It's René's."),
        ("(or so they say)", "(Or so they say)."),
        ("they came from the boys'", "They came from the boys."),
        ("🙂", "🙂."),
        ("?!", "?!"),
    ],
)
def test_the_inside_is_kept(text, expected):
    assert normalize_clause(text) == expected


@given(st.text(alphabet="ab .,?\"'“”(\n-é🙂", max_size=12))
def test_normalizing_twice_changes_nothing(text):
    once = normalize_clause(text)
    assert normalize_clause(once) == once


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" \n\u200b", "empty"), ("a" * (MAX_CLAUSE_CHARACTERS + 1), "limit"), ("\ud83d", "surrogate")],
    ids=["empty", "long", "surrogate"],
)
def test_bad_clauses_are_refused(text, cause):
    with pytest.raises(DanceError, match=cause):
        check_clause(text)
