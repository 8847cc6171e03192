"""Two sentences written as one: with a comma alone, or with an adverb such as "however"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from dance_plugins.advice.lexicon import CLAUSES
from dance_plugins.advice.parsed import Parsed
from dance_plugins.advice.site import Fault, Site, clause_pair
from dance_plugins.advice.splice_doubts import REPORTING, splice_level
from dance_plugins.discourse.inventory import (
    CLAUSE_CONNECTIVES,
    CONNECTIVES,
    COORDINATORS,
    OPENERS,
    SUBORDINATORS,
)
from dance_plugins.discourse.mentions import mention_at
from dance_plugins.syntax.casing import capitalize
from dance_plugins.syntax.independence import first_word, main_clauses
from dance_plugins.syntax.verbs import coordinate_clauses, heads_clause, subject_of, tensed_word
from dance_plugins.text.word_lists import words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_OFFERS = ("and", "but", "so", "because")
_COMPLEMENTS = words("dobj attr acomp xcomp oprd prep agent")
# "The more we ask, the less we get" and "Not only is it cheap, it is fast" are one sentence each.
_PAIRED = re.compile(
    r"\b(?:not (?:only|just|merely)|no sooner|no matter)\b"
    r"|^(?:even|in case)\b|^the (?:more|less|\w+er)\b",
    re.I,
)
_ASIDE = re.compile(
    r"(?:that is(?: to say)?|that said|it is true|what is more|what's more|that's to say|i\.e)\b",
    re.I,
)
_NEEDS_NO_COMMA = words("then also still later now")
_FEWEST_WORDS = 3


def run_ons(parsed: Parsed) -> Iterator[Fault]:
    doc = parsed.doc
    verbs = main_clauses(doc)
    if len(verbs) < 2 or doc[-1].text == "?":
        return
    start = 0
    for comma in (word for word in doc[1:-2] if word.text == "," and not parsed.is_protected(word)):
        start = max([start, *(word.i + 1 for word in doc[: comma.i] if word.text in ";:—–")])
        left = next((verb for verb in reversed(verbs) if start <= verb.i < comma.i), None)
        right = next((verb for verb in verbs if (subject_of(verb) or verb).i > comma.i), None)
        if left is None or right is None or not _are_apart(parsed, start, left, comma, right):
            continue
        adverb = _adverb_after(comma)
        if adverb is not None and _is_fronted(
            doc[adverb.end : (subject_of(right) or right).left_edge.i]
        ):
            fault = _adverb_as_conjunction(parsed, comma, adverb)
        elif _opens_clause(comma, right) and not _is_list(right, verbs):
            fault = _comma_splice(parsed, comma, splice_level(comma, left, right, verbs))
        else:
            continue
        if fault.choices:
            start = comma.i + 1
            yield fault


def _are_apart(parsed: Parsed, start: int, left: Token, comma: Token, right: Token) -> bool:
    """Whether each clause is whole without the other."""
    before, after = comma.doc[start : comma.i], comma.doc[comma.i + 1 :]
    if (
        not (heads_clause(left) and heads_clause(right))
        or tensed_word(right).i < (subject_of(right) or right).i
    ):
        return False
    if any(map(parsed.is_protected, (left, right, after[0]))) or not after[0].text[0].isalnum():
        return False
    if (
        len(before) < _FEWEST_WORDS
        or _PAIRED.search(before.text)
        or before.text.count("(") > before.text.count(")")
    ):
        return False
    if _ASIDE.match(after.text) or _ASIDE.fullmatch(before.text.rpartition(", ")[2]):
        return False
    if any(word.text in ";:—–" for word in comma.doc[comma.i : right.i]):
        return False
    return not (
        _leads_up(comma.doc[left.i + 1 : comma.i])
        or _may_be_relative(left, comma)
        or _reports(left, range(left.i, comma.i))
        or _reports(right, range(right.i, len(comma.doc)))
    )


def _leads_up(tail: Span) -> bool:
    """Whether the first clause has given way to words that open the second: "A, and if B, C"."""
    doc = tail.doc
    for word in tail:
        following = doc[word.i + 1 + (word.nbor().text == ",")]
        opens_with_so = word.lower_ == "so" and word.nbor(-1).text == ","
        opens_clause = word.lower_ in ("that", "because", "since") and following.lower_ != "of"
        if word.dep_ == "cc" or opens_clause or opens_with_so:
            opens = following.lower_ in SUBORDINATORS or following.tag_ in ("IN", "TO", "WRB")
            rest = doc[following.i : tail.end]
            is_phrase = following.tag_ in ("RB", "VBG", "VBN") and not any(map(heads_clause, rest))
            is_parallel = (
                word.dep_ == "cc"
                and following.dep_ == "conj"
                and following.head.tag_ == following.tag_
            )
            is_set_off = word.nbor(-1).is_punct or word.nbor().text == ","
            is_intro = not any(map(heads_clause, rest)) and (
                is_set_off or (is_phrase and len(rest) < 3)
            )
            if not is_parallel and (
                opens or is_intro or not rest or following.lower_ == "according"
            ):
                return True
        if (
            word.text == ","
            and _adverb_after(word)
            and not any(map(heads_clause, doc[word.i : tail.end]))
        ):
            return True
    return False


def _may_be_relative(verb: Token, comma: Token) -> bool:
    """As in "In a class I took, B", where the noun before the subject is the verb's object."""
    start = (subject_of(verb) or verb).left_edge
    if not start.i or any(c.dep_ in _COMPLEMENTS | {"ccomp"} for c in verb.rights if c.i < comma.i):
        return False
    noun = start.nbor(-1)
    return noun.tag_.startswith("NN") or noun.lower_ in ("everywhere", "anywhere")


def _reports(verb: Token, own: range) -> bool:
    if tensed_word(verb).lower_ == "should":
        return False
    complements = [c for c in verb.rights if c.i in own and c.dep_ in _COMPLEMENTS | {"ccomp"}]
    following = verb.doc[verb.i + 1 : verb.i + 2].text
    if verb.lower_ in ("is", "was") or following == "," == verb.doc[verb.i - 2].text:
        return not complements
    if infinitive := next((each for each in complements if each.dep_ == "xcomp"), None):
        return _reports(infinitive, own)  # "We have to agree, ..."
    has_no_object = all(each.dep_ == "prep" or each.tag_ == "PRP" for each in complements)
    return verb.lower_ in REPORTING and has_no_object


def _adverb_after(comma: Token) -> Span | None:
    doc, start = comma.doc, comma.nbor().idx
    mention = mention_at(doc.text, start)
    if mention is None or mention.label not in OPENERS or mention.label in CLAUSE_CONNECTIVES:
        return None
    adverb = doc.char_span(start, mention.end)
    if (
        adverb is None
        or adverb.end == len(doc)
        or doc[adverb.end].lower_ in ("of", "to", "than", "with")
    ):
        return None
    is_set_off = doc[adverb.end].text == ","
    in_phrase = adverb.root.dep_ in ("amod", "nsubj", "det") or adverb.root.head.tag_.startswith(
        ("JJ", "RB")
    )
    return adverb if is_set_off or not in_phrase else None


def _is_fronted(words_before_subject: Span) -> bool:
    """Whether the words between an adverb and the next subject can open that subject's clause."""
    found = [word for word in words_before_subject if not word.is_punct]
    if any(_is_coordinator(word) and word.nbor(-1).text == "," for word in found):
        return False
    return not found or found[0].tag_ in ("IN", "WRB", "RB", "TO")


def _is_coordinator(word: Token) -> bool:
    return word.lower_ in COORDINATORS and word.lower_ != "for"


def _opens_clause(comma: Token, verb: Token) -> bool:
    opening, subject = comma.nbor(), subject_of(verb) or verb
    if _is_coordinator(opening):
        return False
    between = comma.doc[opening.i : subject.left_edge.i]
    if any(word.dep_ == "cc" and word.head.i < comma.i for word in comma.doc[opening.i : verb.i]):
        return False
    if subject.conjuncts and "," in comma.doc[opening.i : verb.i].text:
        return False
    if not between:
        # "..., each of them armed" is a phrase, whose participle is taken for a past tense.
        if (
            subject.tag_ in ("DT", "CD", "JJ")
            and verb == tensed_word(verb)
            and verb.text.endswith("ed")
        ):
            return False
        return subject.left_edge == opening and subject.tag_ != "VBG"
    return first_word(verb) == opening and opening.lower_ != "for" and _is_fronted(between)


def _is_list(verb: Token, verbs: Sequence[Token]) -> bool:
    """As in "A, B, and C"."""
    later = next((other for other in coordinate_clauses(verb) if other in verbs), None)
    if later is None:
        return False
    return any(
        w.lower_ in ("and", "or") and w.nbor(-1).text == "," for w in verb.doc[verb.i : later.i]
    )


def _comma_splice(parsed: Parsed, comma: Token, level: str) -> Fault:
    mark, word, text = parsed.doc[comma.i : comma.i + 1], comma.nbor(), parsed.prose.text
    space = "" if comma.whitespace_ else " "
    capital = parsed.prose, word.idx, word.idx + 1, capitalize(word.text)[0]
    choices = [
        *parsed.choice("a full stop", parsed.change(mark, f".{space}"), capital),
        *parsed.choice("a semicolon", parsed.change(mark, f";{space}")),
    ]
    edits = {
        offer: edit
        for offer in _OFFERS
        if word.lower_ not in CLAUSE_CONNECTIVES
        and (
            edit := parsed.edit(
                parsed.change(mark, f"{',' * CONNECTIVES[offer].comma_before} {offer}{space}")
            )
        )
    }
    pair = clause_pair(
        parsed.sentence, (text[: comma.idx], text[word.idx :]), comma.idx, comma.idx + 1
    )
    site = Site("comma-splice", CLAUSES, None, parsed.span(mark), parsed.sentence, pair, edits)
    message = "Each side of this comma is a whole sentence, and a comma alone cannot join them."
    return Fault("comma-splice", site.span, parsed.sentence, message, choices, level, site=site)


def _adverb_as_conjunction(parsed: Parsed, comma: Token, adverb: Span) -> Fault:
    mark, name = parsed.doc[comma.i : comma.i + 1], adverb.text.lower()
    space = "" if comma.whitespace_ else " "
    pause = "" if parsed.doc[adverb.end].text == "," or name in _NEEDS_NO_COMMA else ","
    choices = [
        *parsed.choice(
            "a semicolon", parsed.change(mark, f";{space}"), parsed.change(adverb, name + pause)
        ),
        *parsed.choice(
            "a full stop",
            parsed.change(mark, f".{space}"),
            parsed.change(adverb, capitalize(name) + pause),
        ),
    ]
    message = (
        f"“{capitalize(name)}” cannot join two clauses as “and” or “but” can. "
        "It needs a semicolon or a full stop before it."
    )
    span = parsed.span(parsed.doc[comma.i : adverb.end])
    return Fault("adverb-as-conjunction", span, parsed.sentence, message, choices)
