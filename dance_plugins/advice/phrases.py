"""Linking phrases with the wrong form, or with the wrong kind of words after them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from dance_plugins.advice.parsed import Parsed
from dance_plugins.advice.site import Fault
from dance_plugins.syntax.casing import in_case_of
from dance_plugins.syntax.verbs import heads_clause, is_verb, subject_of, tensed_word
from dance_plugins.text.word_lists import any_of

if TYPE_CHECKING:
    from spacy.tokens import Span

# Each phrase, with the forms that learners give it before a comma.
_FORMS = {
    "after all": "afterall",
    "as a result": "as result, in result, in a result, as the result, as a results, as results",
    "besides": "beside, beside that, beside this",
    "for example": "for examples, for an example, as example",
    "for instance": "for instances, for an instance",
    "furthermore": "further more, futhermore",
    "in addition": "in additional, in additions, in addiction, on addition",
    "in conclusion": "in conclude, as conclusion, to conclusion, for conclusion, in a conclusion",
    "in contrast": "on contrast, in the contrast, on the contrast",
    "in other words": "in other word, in another word, in another words, "
    "in the other words, with other words",
    "in summary": "in summery, to summary, to sum it",
    "moreover": "more over",
    "on the contrary": "in contrary, in the contrary, on contrary, at the contrary",
    "on the one hand": "in one hand, in the one hand, at one hand, from one hand",
    "on the other hand": "in the other hand, in other hand, on other hand, on another hand, "
    "at the other hand, from the other hand, on the other hands",
}
_RIGHT_FORM = {wrong: right for right, forms in _FORMS.items() for wrong in forms.split(", ")}
# These are wrong with no comma after them too.
_NEVER_RIGHT = ("afterall", "futhermore", "in other hand", "on other hand")
_MISFORMED = re.compile(
    rf"(?:^|(?<=[;,] ))(?:(?:{any_of(_RIGHT_FORM)})(?=,)|(?:{any_of(_NEVER_RIGHT)})(?= ))", re.I
)
# These take a noun, and the second of each takes a clause.
_BEFORE_A_CLAUSE = {
    **dict.fromkeys(
        ("despite", "despite of", "despite that", "in spite of", "inspite of"), "although"
    ),
    **dict.fromkeys(("because of", "due to", "owing to"), "because"),
    "during": "while",
}
_TAKES_A_NOUN = re.compile(rf"\b(?:{any_of(_BEFORE_A_CLAUSE)})(?= )", re.I)
_BEFORE_A_NOUN = {"although": "despite", "even though": "despite", "because": "because of"}
_TAKES_A_CLAUSE = re.compile(
    rf"({any_of(_BEFORE_A_NOUN)}) (?:the|its|their|his|her|our|my|this|these) [^,;]+,", re.I
)
_EVEN = re.compile(r"\beven(?= (?:I|he|she|we|they|it|there|you) )", re.I)
_LONGEST_SUBJECT = 6
_PRONOUNS = ("i", "he", "she", "we", "they", "there")
_DENIAL = re.compile(
    r"n['’]t\b|\b(?:no|not|never|nothing|none|nobody|neither|nor|cannot|hardly|scarcely|little|few"
    r"|far from|without|den(?:y|ies|ied)|fail\w*|wrong|false|think|thought|believe\w*|claim\w*"
    r"|argue\w*|say|said|seem\w*|expect\w*|suppose\w*|assume\w*)\b|\?",
    re.I,
)
_ON_THE_CONTRARY = re.compile(r"On the contrary(?=,)")


def phrase_faults(parsed: Parsed) -> Iterator[Fault]:
    rules = _misformed, _clause_after_preposition, _noun_after_conjunction, _bare_even, _no_denial
    return (fault for rule in rules for fault in rule(parsed) if fault.choices)


def _found(parsed: Parsed, pattern: re.Pattern[str]) -> Iterator[Span]:
    spans = (parsed.doc.char_span(*match.span()) for match in pattern.finditer(parsed.prose.text))
    return (words for words in spans if words is not None and words.end < len(parsed.doc))


def _swap(
    parsed: Parsed, rule: str, words: Span, message: str, *offers: str, **more: bool
) -> Fault:
    choices = [
        choice
        for offer in offers
        for choice in parsed.choice(
            offer, parsed.change(words, in_case_of(words.text, offer)), connective=offer
        )
    ]
    return Fault(rule, parsed.span(words), parsed.sentence, message, choices, links_back=bool(more))


def _misformed(parsed: Parsed) -> Iterator[Fault]:
    for words in _found(parsed, _MISFORMED):
        right = _RIGHT_FORM[words.text.lower()]
        yield _swap(parsed, "misformed-phrase", words, f"The usual form is “{right}”.", right)


def _has_clause_after(words: Span) -> bool:
    """Whether the next words are a subject and its verb, in a sentence with another clause."""
    doc, word = words.doc, words.doc[words.end]
    subject = next(
        (w for w in (word, *word.ancestors) if w.dep_.startswith(("nsubj", "expl"))), None
    )
    if subject is None or subject.left_edge != word or not heads_clause(verb := subject.head):
        return False
    lead = doc[word.i : tensed_word(verb).i]
    if len(lead) > _LONGEST_SUBJECT or any(w.text == "," or w.tag_.startswith("W") for w in lead):
        return False
    others = (
        w for w in doc if w != verb and heads_clause(w) and (subject_of(w) or w).i != subject.i
    )
    if word.lower_ in _PRONOUNS:
        return any(others)
    # In "During the war many left", the parser may take the noun for the subject.
    is_marked = any(each.head == verb and each.dep_ == "mark" for each in words)
    stands_apart = any(
        other.i < words.start or doc[(subject_of(other) or other).left_edge.i - 1].text == ","
        for other in others
    )
    return stands_apart and (is_marked or verb.dep_ == "pcomp" or word.lower_ == "it")


def _clause_after_preposition(parsed: Parsed) -> Iterator[Fault]:
    for words in _found(parsed, _TAKES_A_NOUN):
        name, right = words.text.lower(), _BEFORE_A_CLAUSE[words.text.lower()]
        is_predicate = (
            name == "due to"
            and words.start
            and words[0].nbor(-1).lower_ in ("is", "was", "are", "were", "be")
        )
        if _has_clause_after(words) and not is_predicate:
            message = f"“{name.capitalize()}” takes a noun. Before a clause, English has “{right}”."
            yield _swap(parsed, "wrong-complement", words, message, right)
        elif name in ("despite of", "inspite of"):
            message = "English has “despite” and “in spite of”."
            yield _swap(parsed, "misformed-phrase", words, message, "despite", "in spite of")


def _noun_after_conjunction(parsed: Parsed) -> Iterator[Fault]:
    match = _TAKES_A_CLAUSE.match(parsed.prose.text)
    phrase = parsed.doc.char_span(*match.span()) if match else None
    words = parsed.doc.char_span(*match.span(1)) if match else None
    if (
        phrase is None
        or words is None
        or any(map(is_verb, phrase))
        or phrase.end == len(parsed.doc)
    ):
        return
    if parsed.doc[phrase.end].lower_ in (*_PRONOUNS, "it") and phrase[-2].tag_.startswith("NN"):
        name, right = words.text.lower(), _BEFORE_A_NOUN[words.text.lower()]
        message = f"“{name.capitalize()}” takes a clause. Before a noun, English has “{right}”."
        yield _swap(parsed, "wrong-complement", words, message, right)


def _bare_even(parsed: Parsed) -> Iterator[Fault]:
    for words in _found(parsed, _EVEN):
        before = words[0].nbor(-1) if words.start else None
        # "Even I could see that" has one clause, and so has "He knew that even I could see".
        if before is None:
            needs_link = "," in parsed.prose.text and not re.search(
                ", (?:and|but|so|who|which)", parsed.prose.text
            )
        else:
            needs_link = before.dep_ not in ("mark", "cc", "neg") and before.tag_ not in (
                "IN",
                "WRB",
                "WDT",
                ":",
            )
        if needs_link and _has_clause_after(words):
            message = "“Even” cannot join two clauses by itself. It needs “if” or “though”."
            yield _swap(parsed, "wrong-complement", words, message, "even if", "even though")


def _no_denial(parsed: Parsed) -> Iterator[Fault]:
    previous = parsed.sentence.previous
    for words in _found(parsed, _ON_THE_CONTRARY):
        if not words.start and previous and not _DENIAL.search(previous.text):
            message = (
                "“On the contrary” says that what came before is false. "
                "To compare two things, use another phrase."
            )
            offers = "in contrast", "on the other hand"
            yield _swap(parsed, "misused-phrase", words, message, *offers, links_back=True)
