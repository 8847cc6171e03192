"""Students' slips that are not linking faults.

They go into correct and faulty text alike, or the tagger would take any error for a run-on.
"""

from __future__ import annotations

from itertools import pairwise
from random import Random
from typing import TYPE_CHECKING

from dance_plugins.syntax.verbs import subject_of, tensed_word
from dance_plugins.tasks.faults.draft import Chance, Draft, Word
from dance_plugins.tasks.faults.tags import Tag
from dance_plugins.text.word_lists import words

if TYPE_CHECKING:
    from spacy.tokens import Doc

_OMITTED = words("a an the to of is are be in it")
_CONFUSED = [
    group.split()
    for group in (
        *("their there they're", "your you're", "its it's", "to too", "then than", "were where"),
        *("a an", "is are", "was were", "has have", "this these", "do does", "in on", "know now"),
        *("the they", "may my", "if i", "and an", "will well", "who how", "when went", "us use"),
    )
]
_OTHER_SPELLINGS = {word: [w for w in group if w != word] for group in _CONFUSED for word in group}


_REPEATED_SUBJECT, _LONG_SUBJECT = 0.03, 3


def repeat_subject(doc: Doc, sentence: list[Word], chance: Chance) -> None:
    """Add a pronoun after a long subject, as in "Kids who stay at home they get bored"."""
    subject, verb = subject_of(root := doc[:].root), tensed_word(root)
    if subject is None or not subject.left_edge.i + _LONG_SUBJECT <= subject.right_edge.i:
        return
    is_untouched = not any(word.is_settled for word in sentence[subject.left_edge.i : verb.i + 1])
    if is_untouched and subject.right_edge.i + 1 == verb.i and chance(_REPEATED_SUBJECT):
        pronouns = ("they",) if subject.tag_.endswith("S") else ("it", "it", "that", "this")
        sentence[verb.i].inserted = Word(chance.generator.choice(pronouns), " ")
        if doc[verb.i - 1].is_alpha and chance.generator.random() < 0.4:
            sentence[verb.i - 1].space = ", "


def add_slips(draft: Draft, generator: Random, rate: float) -> None:
    """Give the paragraph's writer some habits, each of which shows in some of the words."""
    if generator.random() >= 0.6 * rate:
        return

    def habit(share_of_writers: float, highest_rate: float) -> float:
        return generator.uniform(0, highest_rate) * (generator.random() < share_of_writers)

    no_comma, stray_comma, no_space = habit(0.7, 1.2), habit(0.35, 0.05), habit(0.1, 0.5)
    small_letter, capital, no_apostrophe = habit(0.35, 0.9), habit(0.3, 0.04), habit(0.4, 1.2)
    misspelling, omission, false_start = habit(0.6, 0.05), habit(0.4, 0.1), habit(0.3, 0.02)
    for previous, word in pairwise([Word("", " "), *draft.words()]):
        text, draw = word.text, generator.random
        if word.space[:1] in (",", ".") and draw() < no_space:
            word.space = word.space.rstrip() if len(word.space) == 2 else word.space
        if text == "," and word.space and draw() < no_comma:
            word.text, previous.space = "", " "
        elif text in (",", ".") and draw() < no_space:
            previous.space, word.space = generator.choice(((" ", " "), ("", "")))
        elif not text[0].isalpha() and "'" not in text:
            continue
        elif "'" in text and draw() < no_apostrophe and word.tag == Tag.NONE:
            word.text = text.replace("'", "")
        elif (
            text == "I" or (text.istitle() and _ends_sentence(previous))
        ) and draw() < small_letter:
            word.text = text.lower()
        elif text.islower() and previous.space and draw() < capital:
            word.text = text.capitalize()
        elif (
            text in _OMITTED
            and _is_plain_gap(previous, word)
            and word.space == " "
            and draw() < omission
        ):
            word.text = ""
        elif text.isalpha() and _is_plain_gap(previous, word) and draw() < false_start:
            word.text = f"{text} {generator.choice((previous.text, 'it', 'the'))} {text}"
        elif text.isalpha() and draw() < misspelling:
            word.text = _misspell(text, generator)
        elif _is_plain_gap(previous, word) and draw() < stray_comma:
            previous.space = ", "


def _ends_sentence(word: Word) -> bool:
    return word.text in (".", "") or word.space.startswith(".")


def _is_plain_gap(previous: Word, word: Word) -> bool:
    return previous.text.isalpha() and previous.space == " " and word.tag == Tag.NONE


def _misspell(word: str, generator: Random) -> str:
    if word in _OTHER_SPELLINGS:
        return generator.choice(_OTHER_SPELLINGS[word])
    if len(word) < 4:
        return word
    at = generator.randrange(1, len(word) - 1)
    return generator.choice(
        (
            word[:at] + word[at + 1 :],
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
            word[:at] + generator.choice("aeiou") + word[at + 1 :],
            word[:at] + word[at] + word[at:],
            word[:-1] if word.endswith("s") else word + "s",
        )
    )
