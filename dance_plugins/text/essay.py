"""An essay: its text, and the sentences of it that can be judged."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Self

from dance_plugins.errors import DanceError
from dance_plugins.text.language import NOT_ENGLISH, is_foreign
from dance_plugins.text.normal_form import MAX_CLAUSE_CHARACTERS, SURROGATE
from dance_plugins.text.paragraphs import LINE, Block, find_paragraphs
from dance_plugins.text.prose import Prose, read_prose
from dance_plugins.text.segmentation import sentence_spans

_MOST_FOREIGN_SHARE = 0.8


class Essay:
    """Raises a `DanceError` for a text that is empty or not English."""

    def __init__(self, text: str, paragraphs: Iterable[Block]) -> None:
        if not text.replace("\ufeff", "").strip():
            raise DanceError("the text is empty")
        if SURROGATE.search(text):
            raise DanceError("the text holds half of a Unicode surrogate pair")
        self.text = text
        self.sentences: list[tuple[Prose | None, Prose]] = []
        """Each sentence, after the one before it in its paragraph."""
        self.notes: list[str] = []
        """The prose that is left alone, and why."""
        self._line_starts = [match.start() for match in LINE.finditer(text)]
        size = foreign = 0
        for prose in (read_prose(text, p.start, p.end, p.protected) for p in paragraphs):
            size += len(prose.text)
            if is_foreign(prose.text):
                foreign += len(prose.text)
                self._note(prose, "the paragraph does not look like English")
            else:
                self._add_sentences(prose)
        if foreign > _MOST_FOREIGN_SHARE * size:
            raise DanceError(NOT_ENGLISH)

    @classmethod
    def from_text(cls, text: str, markdown: bool = False) -> Self:
        return cls(text, find_paragraphs(text, markdown))

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column of an offset, both from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def _add_sentences(self, paragraph: Prose) -> None:
        previous = None
        for sentence in (paragraph.part(*span) for span in sentence_spans(paragraph.text)):
            if len(sentence.text) > MAX_CLAUSE_CHARACTERS:
                self._note(sentence, f"the sentence has over {MAX_CLAUSE_CHARACTERS:,} characters")
            else:
                self.sentences.append((previous, sentence))
            previous = sentence

    def _note(self, prose: Prose, cause: str) -> None:
        self.notes.append(f"line {self.position(prose.offsets[0])[0]}: left alone, as {cause}")
