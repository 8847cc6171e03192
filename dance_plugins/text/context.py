"""The little of a paragraph that a model reads around a pair."""

WORDS_BEFORE = 30
WORDS_AFTER = 12
# No more of the paragraph is searched for those words.
_CHARACTERS_A_WORD = 30


def surroundings(paragraph: str, start: int, end: int) -> tuple[str, str]:
    """The words before offset `start`, and those after offset `end`."""
    before = paragraph[max(0, start - _CHARACTERS_A_WORD * WORDS_BEFORE) : start]
    after = paragraph[end : end + _CHARACTERS_A_WORD * WORDS_AFTER]
    return " ".join(before.split()[-WORDS_BEFORE:]), " ".join(after.split()[:WORDS_AFTER])
