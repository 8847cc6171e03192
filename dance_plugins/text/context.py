"""Extracts the short context that a model reads before and after a pair."""

WORDS_BEFORE = 30
WORDS_AFTER = 12
# Limits how many characters are searched for each word of context.
_CHARACTERS_PER_WORD = 30


def surroundings(paragraph: str, start: int, end: int) -> tuple[str, str]:
    """Return the context words before offset `start` and after offset `end`."""
    before = paragraph[max(0, start - _CHARACTERS_PER_WORD * WORDS_BEFORE) : start]
    after = paragraph[end : end + _CHARACTERS_PER_WORD * WORDS_AFTER]
    return " ".join(before.split()[-WORDS_BEFORE:]), " ".join(after.split()[:WORDS_AFTER])
