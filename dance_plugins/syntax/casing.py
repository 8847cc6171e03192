"""Adjusts capitalization when a word moves to or from the start of a sentence."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dance_plugins.syntax.pipelines import borrowed_parser
from dance_plugins.text.word_lists import words

if TYPE_CHECKING:
    from spacy.tokens import Token

# These words are always capitalized, but are tagged as ordinary adjectives and nouns.
_PROPER_ADJECTIVES = words(
    """Afghan African Albanian Algerian American Anglican Anglo Arab Arabian Arabic Argentine
    Armenian Asian Athenian Australian Austrian Aztec Baptist Belgian Brazilian British Buddhist
    Bulgarian Byzantine Canadian Caribbean Catholic Caucasian Celtic Chilean Chinese Christian
    Colombian Confederate Confucian Croatian Cuban Czech Danish Darwinian Dominican Dutch Egyptian
    Elizabethan English Ethiopian European Filipino Finnish French Freudian Georgian German Germanic
    Ghanaian Gothic Greek Haitian Hawaiian Hebrew Hindu Hispanic Hungarian Icelandic Indian
    Indonesian Iranian Iraqi Irish Islamic Israeli Italian Jamaican Japanese Jew Jewish Kenyan
    Korean Kurdish Latin Latino Lebanese Lutheran Marxist Mayan Mediterranean Methodist Mexican
    Mongol Mormon Moroccan Muslim Nazi Newtonian Nigerian Nordic Norman Norse Norwegian Olympic
    Ottoman Pakistani Palestinian Persian Peruvian Polish Portuguese Protestant Prussian Republican
    Roman Romanian Russian Saudi Saxon Scandinavian Scottish Serbian Shakespearean Sikh Slavic
    Somali Soviet Spanish Spartan Swedish Swiss Syrian Taiwanese Thai Tibetan Turkish Ukrainian
    Venezuelan Victorian Vietnamese Viking Welsh"""
)
# These words are names when no other word precedes them.
_FAMILY = words(
    "Mom Mum Mommy Mummy Mama Mother Dad Daddy Papa Father Grandma Grandpa Granny Nana God"
)


def capitalize(text: str) -> str:
    """Uppercase the first letter, except in a mixed-case word such as "iPhone"."""
    word = text.split(" ", 1)[0]
    return text if word[1:] != word[1:].lower() else text[:1].upper() + text[1:]


def in_case_of(written: str, connective: str) -> str:
    if written.isupper():
        return connective.upper()
    return capitalize(connective) if written[0].isupper() else connective


def in_mid_sentence(word: Token) -> str:
    """Return the first letter of a sentence-initial word, cased for use in mid-sentence."""
    text, letter = word.text, word.text[0]
    single_letter = len(text) == 1 and not (text == "A" and word.tag_ == "DT")
    is_name = (
        word.tag_.startswith("NNP")
        or text in _FAMILY
        or not _PROPER_ADJECTIVES.isdisjoint({text, text.removesuffix("s")})
    )
    return letter if is_name or single_letter or text[1:] != text[1:].lower() else letter.lower()


def opens_with_name(sentence: str) -> bool:
    """Whether the first word would keep its capital inside a sentence, as "Bill" does."""
    from spacy.lang.en.stop_words import STOP_WORDS

    if sentence.partition(" ")[0].lower() in STOP_WORDS - {"will", "may"}:
        return False
    with borrowed_parser() as nlp:
        return in_mid_sentence(nlp(sentence[:200], disable=["parser"])[0]).isupper()
