"""The link from one sentence to the next: an opening connective, or the lack of one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from dance_plugins.advice.casing import capitalize, in_case_of, in_mid_sentence
from dance_plugins.advice.lexicon import LEXICONS, OFFERED_OPENERS, PARENTHETICALS, SENTENCES
from dance_plugins.advice.results import Edit
from dance_plugins.advice.site import Site, nearest_words
from dance_plugins.corpora.pair import NO_CONNECTIVE
from dance_plugins.mining.clauses import heads_clause, heads_command
from dance_plugins.mining.connectives import SUBORDINATORS, may_open_with_connective
from dance_plugins.text.prose import Prose
from dance_plugins.text.word_lists import any_of, words
from dance_plugins.text.wrapping import ends_sentence

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_ANY = any_of(LEXICONS[SENTENCES].senses)
_OPENER = re.compile(rf"(?P<word>(?a:{_ANY}))(?P<comma>,)? (?=\S)", re.I)
_AFTER_SEMICOLON = re.compile(rf"; (?P<word>{_ANY}), ")
_PARENTHETICAL = re.compile(rf", (?P<word>{any_of(PARENTHETICALS)}), ")
_SUBORDINATOR = re.compile(rf"(?:{any_of(SUBORDINATORS)}) ", re.I)
_LINKING_WORD = re.compile(
    rf"\b(?:{any_of(PARENTHETICALS)}|also|thus|instead|nonetheless|then|as a result)\b"
)
_CLOSING_LINK = re.compile(r"(?:, (?:too|though|however)| instead| as well)[.!]$")
_CODE = re.compile(r"[{}=<>\\|]")
# With no comma after them, the others may be something else: "So many", "Still water".
_NEED_NO_COMMA = words(
    "and but therefore moreover furthermore nevertheless nonetheless consequently meanwhile"
) | {"for example", "for instance"}
_SUBJECT_TAGS = words("PRP PRP$ DT EX NNP NNPS")


def boundary_sites(essay: str, previous: Prose | None, sentence: Prose, doc: Doc) -> Iterator[Site]:
    """`previous` is the sentence before this one in its paragraph."""
    yield from _after_semicolons(sentence)
    if previous is None or not _are_prose(previous, sentence, doc):
        return
    if (match := _OPENER.match(sentence.text)) and (rest := _word_after_opener(match, doc)):
        site = _opener(essay, previous, sentence, match, rest)
    elif match := _PARENTHETICAL.search(sentence.text):
        site = _parenthetical(previous, sentence, match, doc)
    else:
        site = _gap(essay, previous, sentence, doc)
    if site is not None:
        yield site


def _are_prose(previous: Prose, sentence: Prose, doc: Doc) -> bool:
    if not all(ends_sentence(s.text) and " " in s.text for s in (previous, sentence)):
        return False
    has_clause = any(heads_clause(token) or heads_command(token) for token in doc)
    return has_clause and not _CODE.search(previous.text + sentence.text)


def _opens_with_link(text: str) -> bool:
    """A sentence that opens with "When B," has no link to the one before it yet."""
    return not _SUBORDINATOR.match(text) and may_open_with_connective(text)


def _word_after_opener(match: re.Match[str], doc: Doc) -> Token | None:
    rest = next((token for token in doc if token.idx == match.end()), None)
    if rest is None or match["comma"] or match["word"].lower() in _NEED_NO_COMMA:
        return rest
    return rest if rest.tag_ in _SUBJECT_TAGS and rest.lower_ != "another" else None


def _site(
    sentence: Prose, match: re.Match[str], first: str, second: str, edits: dict[str, Edit]
) -> Site | None:
    first, second = nearest_words(first, second)
    if not (sentence.is_editable(*match.span("word")) and first and second):
        return None
    spans = sentence.span(*match.span("word")), sentence.span(0, len(sentence.text))
    return Site(SENTENCES, match["word"].lower(), *spans, first, second, edits)


def _swaps(
    sentence: Prose, match: re.Match[str], offers: tuple[str, ...], comma: str = ""
) -> dict[str, Edit]:
    span = sentence.span(*match.span("word"))
    return {offer: Edit(*span, in_case_of(match["word"], offer) + comma) for offer in offers}


def _opener(
    essay: str, previous: Prose, sentence: Prose, match: re.Match[str], rest: Token
) -> Site | None:
    second = sentence.text[match.end() :]
    if _opens_with_link(second) or _OPENER.match(second):  # "And yet", "But then again".
        return None
    edits = _swaps(sentence, match, OFFERED_OPENERS, "" if match["comma"] else ",")
    start, end = sentence.span(0, match.end() + 1)
    if sentence.is_editable(0, match.end() + 1) and not essay[start - 1].strip():
        between = essay[sentence.span(*match.span("word"))[1] : end - 1]
        if not between.strip(", \t\r\n\xa0") and rest.text[0].isalpha():
            edits[NO_CONNECTIVE] = Edit(start, end, capitalize(rest.text)[0])
    return _site(sentence, match, previous.text, second, edits)


def _parenthetical(previous: Prose, sentence: Prose, match: re.Match[str], doc: Doc) -> Site | None:
    # After the verb, "for example" is more often about one noun than about the sentence.
    if doc[:].root.idx < match.start() or _opens_with_link(sentence.text):
        return None
    second = f"{sentence.text[: match.start()]} {sentence.text[match.end() :]}"
    return _site(sentence, match, previous.text, second, _swaps(sentence, match, PARENTHETICALS))


def _after_semicolons(sentence: Prose) -> Iterator[Site]:
    for match in _AFTER_SEMICOLON.finditer(sentence.text):
        first, second = sentence.text[: match.start()], sentence.text[match.end() :]
        if site := _site(sentence, match, first, second, _swaps(sentence, match, OFFERED_OPENERS)):
            yield site


def _has_linking_word(doc: Doc) -> bool:
    """Whether the main clause has one up to its verb, as in "He also left"."""
    main = next(token for token in doc if heads_clause(token) or heads_command(token))
    end = max(main.i, doc[:].root.i) + 2
    return bool(_LINKING_WORD.search(doc[:end].text) or _CLOSING_LINK.search(doc.text))


def _gap(essay: str, previous: Prose, sentence: Prose, doc: Doc) -> Site | None:
    text, start = sentence.text, sentence.offsets[0]
    if _opens_with_link(text) or _OPENER.match(text) or _has_linking_word(doc):
        return None
    # Before a quotation, a link or an emphasis, the edit would have to reach inside it.
    if not text[0].isalnum() or sentence.protected[0] or essay[start - 1].strip():
        return None
    if "?" in (text[-1], previous.text[-1]):
        return None
    letter = in_mid_sentence(doc[0])
    edits = {
        offer: Edit(start, start + 1, f"{capitalize(offer)}, {letter}") for offer in OFFERED_OPENERS
    }
    whole = sentence.span(0, len(text))
    return Site(SENTENCES, None, (start, start), whole, *nearest_words(previous.text, text), edits)
