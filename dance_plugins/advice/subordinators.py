"""A subordinate clause that lacks its main clause, or is linked to it twice."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from dance_plugins.advice.parsed import Parsed
from dance_plugins.advice.site import Choice, Fault
from dance_plugins.discourse.inventory import CONNECTIVES
from dance_plugins.discourse.mentions import may_open_with_connective
from dance_plugins.syntax.casing import capitalize, in_case_of
from dance_plugins.syntax.verbs import (
    FINITE_TAGS,
    heads_clause,
    is_verb,
    subject_of,
    tensed_word,
    verb_of_next_clause,
)
from dance_plugins.text.word_lists import any_of

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_CONCEDING = ("although", "though", "even though", "even if", "while", "whereas", "despite")
_EXPLAINING = ("because", "since", "as", "due to")
# The second word that repeats each first one.
_DOUBLES = {
    **dict.fromkeys(
        _CONCEDING, re.compile(r", (but|yet|however(?= (?!much|many|long|little|hard|well))),? ")
    ),
    **dict.fromkeys(
        _EXPLAINING, re.compile(r", (so|therefore|thus|hence),? (?!that |as |far |long )")
    ),
}
_LEAD_IN = r"(?:(?:And|But|[A-Z][a-z]+(?: [a-z]+){0,3},) )?"
_FIRST_LINK = re.compile(rf"{_LEAD_IN}(?P<word>{any_of(_DOUBLES)}) ", re.I)
_ALONE = re.compile(
    r"(?:^|(?<=; ))(Although|Though|Whereas|While|Even though|Because|Unless|Since), ", re.I
)
_LOOKS_BACK = (
    "because",
    "although",
    "though",
    "even though",
    "whereas",
    "since",
    "unless",
    "so that",
    "while",
)
_LOOKS_AHEAD = ("if", "when", "even if", "as soon as", "as long as", "whenever")
_FRAGMENT = re.compile(
    rf"(?:Especially |Just |Mainly )?(?P<word>{any_of((*_LOOKS_BACK, *_LOOKS_AHEAD))}) ", re.I
)
_PHRASE_FRAGMENT = re.compile(r"(Which|Such as) ")


def subordinator_faults(parsed: Parsed) -> Iterator[Fault]:
    for rule in (_doubled_link, _standing_alone, _fragment):
        if (fault := rule(parsed)) and fault.choices:
            yield fault


def _words(parsed: Parsed, match: re.Match[str], group: int | str) -> Span | None:
    words = parsed.doc.char_span(*match.span(group))
    return None if words is None or parsed.is_protected(words[0]) else words


def _later_clauses(words: Span) -> list[Token]:
    """The verbs of the clauses after `words` that are not a part of another one there."""
    return [
        verb
        for verb in words.doc[words.end :]
        if (heads_clause(verb) or verb.dep_ == "ROOT") and not _hangs_inside(verb, words)
    ]


def _hangs_inside(verb: Token, words: Span) -> bool:
    subject, head = subject_of(verb), verb.head
    if head.i < words.end or head == verb:
        return False
    start = min(verb.left_edge.i, subject.left_edge.i if subject else verb.i)
    opens_with_link = any(
        c.dep_ == "mark" or c.tag_.startswith("W") for c in verb.lefts if c.i >= words.end
    )
    after_comma = verb.doc[start - 1].text == "," or verb.doc[start].text == ","
    is_coordinate = verb.dep_ == "conj" and any(w.dep_ == "cc" for w in verb.doc[head.i : verb.i])
    return (
        opens_with_link
        or is_coordinate
        or (head.i < verb.i and not after_comma)
        or verb.dep_ in ("relcl", "csubj")
    )


def _doubled_link(parsed: Parsed) -> Fault | None:
    text = parsed.prose.text
    if not (first := _FIRST_LINK.match(text)) or not (opening := _words(parsed, first, "word")):
        return None
    name = first["word"].lower()
    second = _DOUBLES[name].search(text, first.end())
    if (
        second is None
        or not (double := _words(parsed, second, 1))
        or re.search(r"not only|[;:]", text[: second.start()])
    ):
        return None
    earlier = [verb for verb in _later_clauses(opening) if verb.i < double.start and is_verb(verb)]
    rest = next(word for word in parsed.doc[double.end :] if word.idx >= second.end())
    has_subject = any(
        heads_clause(verb) and (subject_of(verb) or verb).i >= rest.i
        for verb in parsed.doc[rest.i :]
    )
    takes_noun = name in ("despite", "due to") or parsed.doc[opening.end].lower_ == "of"
    # In "Although A, B, but C", the first link has its main clause.
    if (
        len(earlier) != (0 if takes_noun else 1)
        or not has_subject
        or (name == "as" and not (opening[0].dep_ == "mark" and heads_clause(opening[0].head)))
    ):
        return None
    if (
        (verb := verb_of_next_clause(parsed.doc[rest.i - 1])) is not None
        and verb.dep_ == "advcl"
        and verb.head.i > verb.i
    ):
        return None
    word = second[1]
    choices = parsed.choice(f"no “{word}”", (parsed.prose, second.start(1), second.end(), ""))
    if word in ("but", "so", "yet") and not takes_noun:
        next_word = parsed.doc[opening.end]
        letter = capitalize(next_word.text)[0] if first["word"][0].isupper() else next_word.text[0]
        change = parsed.prose, opening.start_char, next_word.idx + 1, letter
        choices += parsed.choice(f"no “{name}”", change, connective=word)
    message = f"“{capitalize(name)}” already makes this link, so “{word}” makes it twice. Keep one."
    return Fault(
        "doubled-link", parsed.span(double), parsed.sentence, message, choices, kind="remove"
    )


def _standing_alone(parsed: Parsed) -> Fault | None:
    if not (match := _ALONE.search(parsed.prose.text)) or not (word := _words(parsed, match, 1)):
        return None
    clauses, name = _later_clauses(word), match[1].lower()
    subject = subject_of(clauses[0]) if clauses else None
    # In "Although, as we saw, A, B", the comma opens an aside.
    if subject is None or subject.left_edge.i != word.end + 1:
        return None
    comma = parsed.doc[word.end : word.end + 1]
    if len(clauses) > 1:
        choices = parsed.choice("no comma", parsed.change(comma, ""), connective=name)
        message = f"“{capitalize(name)}” opens the clause after it, so it takes no comma."
    elif name in _CONCEDING:
        change = parsed.change(word, in_case_of(match[1], "however"))
        choices = parsed.choice("however", change, connective="however")
        message = (
            f"“{capitalize(name)}” joins two clauses, and cannot stand alone as “however” can."
        )
    else:
        return None
    span = parsed.span(parsed.doc[word.start : comma.end])
    return Fault("conjunction-as-adverb", span, parsed.sentence, message, choices)


def _fragment(parsed: Parsed) -> Fault | None:
    text, doc, sentence = parsed.prose.text, parsed.doc, parsed.sentence
    match = _FRAGMENT.match(text) or _PHRASE_FRAGMENT.match(text)
    if not match or not text.endswith(".") or not (opening := _words(parsed, match, 1)):
        return None
    name, clauses = match[1].lower(), _later_clauses(opening)
    if re.search(r"[;:—–]|\.\.", text) or doc[opening.end].lower_ in ("of", "only", "so", "not"):
        return None
    if name == "such as":
        is_fragment = not any(map(heads_clause, clauses))
    else:
        is_fragment = len(clauses) == 1 and heads_clause(clauses[0]) and _opens(opening, clauses[0])
        # Any other clause may be the main one, unless a word ties it to the first.
        is_fragment = is_fragment and all(
            _is_tied(verb) and "," not in text
            for verb in doc
            if verb != clauses[0]
            and verb.dep_[:3] != "aux"
            and tensed_word(verb).tag_ in FINITE_TAGS
        )
    previous = None if sentence.opens_paragraph else sentence.previous
    if not is_fragment or (previous and previous.text.endswith("?")):
        return None
    back, ahead = _join_back(parsed, name), _join_ahead(parsed, name)
    choices = ahead + back if name in _LOOKS_AHEAD and match.start(1) == 0 else back + ahead
    message = (
        f"A clause that opens with “{name}” is not a sentence by itself. "
        "Join it to the one that it belongs to."
    )
    if name == "such as":
        message = "This has no verb of its own, so it is not a sentence. Join it to the one before."
    return Fault("fragment", parsed.span(opening), sentence, message, choices)


def _is_tied(verb: Token) -> bool:
    has_link = any(child.dep_ == "mark" or child.tag_.startswith("W") for child in verb.lefts)
    return has_link or (verb.dep_ == "conj" and any(c.dep_ == "cc" for c in verb.head.rights))


def _opens(opening: Span, verb: Token) -> bool:
    subject = subject_of(verb) or verb
    is_next = subject.left_edge.i == opening.end and not subject.left_edge.like_num
    has_pause = any(word.text == "," for word in verb.doc[opening.end : verb.i])
    return (
        opening[-1].head == verb and is_next and subject.i < tensed_word(verb).i and not has_pause
    )


def _join_back(parsed: Parsed, name: str) -> list[Choice]:
    previous = parsed.sentence.previous
    if (
        parsed.sentence.opens_paragraph
        or previous is None
        or not re.search(r"[a-z\d)]\.$", previous.text)
    ):
        return []
    takes_comma = (
        name not in CONNECTIVES or CONNECTIVES[name].comma_before or name in ("while", "since")
    )
    comma = "," if takes_comma or parsed.prose.text.startswith("Especially") else ""
    end = len(previous.text)
    space = " " if previous.ends[-1] == parsed.prose.offsets[0] else ""
    changes = (
        (previous, end - 1, end, comma + space),
        (parsed.prose, 0, 1, parsed.prose.text[0].lower()),
    )
    return parsed.choice("joined to the sentence before", *changes, connective=name)


def _join_ahead(parsed: Parsed, name: str) -> list[Choice]:
    following, doc = parsed.sentence.following, parsed.following
    if (
        following is None
        or doc is None
        or name not in CONNECTIVES
        or name in ("so that", "whereas")
    ):
        return []
    if may_open_with_connective(following.text) or not following.text[0].isalpha():
        return []
    end = len(parsed.prose.text)
    space = " " if parsed.prose.ends[-1] == following.offsets[0] else ""
    changes = (parsed.prose, end - 1, end, f",{space}"), (following, 0, 1, parsed.lowered(doc[0]))
    return parsed.choice("joined to the next sentence", *changes, connective=name)
