"""A paragraph as a reader sees it, with a way back to the essay's own characters."""

import re
import unicodedata
from array import array
from collections.abc import Sequence
from dataclasses import dataclass

Stretch = tuple[int, int]

# Each pattern's repeats are bounded, or stop at its own opening mark, so the scan is linear.
_MARKUP = re.compile(
    r"""\\(?P<escaped>[^\w\s])
    | (?P<ticks>`{1,3})(?P<code>[^`]+)(?P=ticks)
    | \[\^?\d{1,4}\] | \[\^[\w-]{1,40}\]
    | !?\[(?P<link>[^\[\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])
    | <(?P<tag>a|code|kbd|pre|q|blockquote|script|style|h[1-6])\b[^<>]*>(?P<inner>[^<]*)</(?P=tag)>
    | <!--.{0,2000}?--> | </?[a-z][^<>]*>
    | (?P<address>\b(?:https?://|www\.)[^\s<>]*[\w/])
    | \*+ | ~~ | (?<![^\W_])_+ | (?<!_)_+(?![^\W])""",
    re.VERBOSE | re.DOTALL,
)
_KEPT_GROUPS = ("escaped", "code", "link", "inner", "address")
# A quotation that is not closed runs to the end of its paragraph.
_QUOTATION = re.compile(
    r"""“[^”"]*[”"]? | (?<!\w)"[^"”]*["”]? | «[^»]*»? | „[^“”]*[“”]?
    | ‘(?:[^‘’']|['’](?=\w))*['’]? | (?<![\w.,!?])'(?=\w)(?:[^']|(?<=\w)'(?=\w))*'(?!\w)""",
    re.VERBOSE,
)
_UNSEEN_CATEGORIES = frozenset({"So", "Sk", "Cf", "Cc", "Cs", "Me"})


@dataclass(frozen=True)
class Prose:
    text: str
    """With single spaces, and with no markup or emoji."""
    offsets: Sequence[int]
    """Where each character of `text` stands in the essay."""
    protected: Sequence[bool]
    """Whether it is in code, a link or a quotation."""

    def part(self, start: int, end: int) -> "Prose":
        return Prose(self.text[start:end], self.offsets[start:end], self.protected[start:end])

    def span(self, start: int, end: int) -> Stretch:
        """The essay's offsets for a stretch of `text`."""
        return self.offsets[start], self.offsets[end - 1] + 1

    def is_editable(self, start: int, end: int) -> bool:
        """Whether a stretch is free of protected text, and has no markup inside a word."""
        words_whole = all(
            self.offsets[i + 1] == self.offsets[i] + 1 or self.text[i] == " "
            for i in range(start, end - 1)
        )
        return words_whole and not any(self.protected[start:end])


def read_prose(essay: str, start: int, end: int, protected: Sequence[Stretch] = ()) -> Prose:
    """Read the paragraph between two offsets. `protected` adds to what its markup protects."""
    shown, guarded = [True] * (end - start), [False] * (end - start)

    def mark(flags: list[bool], span: Stretch, value: bool) -> None:
        flags[span[0] - start : span[1] - start] = [value] * (span[1] - span[0])

    for span in protected:
        mark(guarded, span, True)
    for match in _MARKUP.finditer(essay, start, end):
        mark(shown, match.span(), False)
        mark(guarded, match.span(), True)
        if group := next((name for name in _KEPT_GROUPS if match[name] is not None), None):
            mark(shown, match.span(group), True)
    characters: list[str] = []
    offsets = array("q")
    for offset in range(start, end):
        character = " " if essay[offset].isspace() else essay[offset]
        repeats_space = character == " " and (not characters or characters[-1] == " ")
        if shown[offset - start] and not repeats_space and not _is_unseen(character):
            characters.append(character)
            offsets.append(offset)
    text = "".join(characters).rstrip()
    flags = [guarded[offset - start] for offset in offsets[: len(text)]]
    for quotation in _QUOTATION.finditer(text):
        flags[quotation.start() : quotation.end()] = [True] * len(quotation[0])
    return Prose(text, offsets[: len(text)], flags)


def _is_unseen(character: str) -> bool:
    return unicodedata.category(character) in _UNSEEN_CATEGORIES or character in "\ufe0e\ufe0f"
