"""Advice against a teacher's corrections of the essays of CoNLL-2013.

A linking correction replaces at most four words by at most five, and either changes which
connectives stand there, or mends a run-on or a fragment. Advice agrees if its place is within two
characters of one. The first 25 essays are for development, and the other 25 are the test.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from dance_plugins.advice.advisor import Advisor
from dance_plugins.storage.reading import open_text
from dance_plugins.text.word_lists import any_of

# A list of its own, so that the measure does not move with the adviser's inventory.
_CONNECTIVES = """and, but, or, so, yet, because, since, as, if, unless, when, while, whereas,
    although, though, even though, even if, before, after, until, once, so that, despite, however,
    therefore, thus, hence, moreover, furthermore, besides, also, then, nevertheless, nonetheless,
    meanwhile, instead, otherwise, consequently, finally, indeed, in addition, in fact, in contrast,
    as a result, for example, for instance, on the other hand, on the contrary"""
_CONNECTIVE = re.compile(rf"\b(?:{any_of(map(str.strip, _CONNECTIVES.split(',')))})\b")
_PARAGRAPH = re.compile(r"<(P|TITLE)>\n(.*?)\n</\1>", re.S)
_MISTAKE = re.compile(
    r"""start_par="(\d+)" start_off="(\d+)" end_par="(\d+)" end_off="(\d+)">\s*"""
    r"<TYPE>(.*?)</TYPE>\s*<CORRECTION>(.*?)</CORRECTION>",
    re.S,
)
_DEVELOPMENT_ESSAYS = 25
_NEAR = 2


class Correction(NamedTuple):
    start: int
    end: int
    kind: str
    text: str

    def is_near(self, start: int, end: int) -> bool:
        return start <= self.end + _NEAR and self.start <= end + _NEAR


def corrected_essays(path: Path, split: str) -> Iterator[tuple[str, list[Correction]]]:
    with open_text(path) as file:
        documents = file.read().split("</DOC>")[:-1]
    cut = _DEVELOPMENT_ESSAYS
    for document in documents[cut:] if split == "test" else documents[:cut]:
        paragraphs = [found[2] for found in _PARAGRAPH.finditer(document)]
        starts = [sum(len(p) + 2 for p in paragraphs[:n]) for n in range(len(paragraphs))]
        text = "\n\n".join(paragraphs)
        corrections = [
            Correction(starts[int(a)] + int(b), starts[int(c)] + int(d), kind, new)
            for a, b, c, d, kind, new in _MISTAKE.findall(document)
        ]
        yield text, [each for each in corrections if _is_linking(text, each)]


def _is_linking(text: str, correction: Correction) -> bool:
    old, new = text[correction.start : correction.end].lower(), correction.text.lower()
    if len(old.split()) > 4 or len(new.split()) > 5:
        return False
    changes = sorted(_CONNECTIVE.findall(old)) != sorted(_CONNECTIVE.findall(new))
    return changes or correction.kind in ("Srun", "Sfrag")


def print_agreement(advisor: Advisor, path: Path, split: str, eagerness: str) -> None:
    pieces: Counter[str] = Counter()
    agreeing: Counter[str] = Counter()
    places = found = 0
    for text, corrections in corrected_essays(path, split):
        advice = advisor.suggest(text, eagerness)
        for piece in advice:
            agrees = any(each.is_near(piece.start, piece.end) for each in corrections)
            pieces.update([piece.rule, "all"])
            agreeing.update([piece.rule, "all"] if agrees else [])
        places += len(corrections)
        found += sum(any(c.is_near(a.start, a.end) for a in advice) for c in corrections)
    for rule, count in pieces.most_common():
        print(f"  {rule}: {agreeing[rule]} of {count} agree ({agreeing[rule] / count:.0%})")
    print(f"  the teacher's places found: {found} of {places} ({found / places:.1%})", flush=True)
