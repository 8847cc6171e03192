"""Advice against the labelled faults of students' essays.

CoNLL-2013 has a teacher's corrections. A linking correction replaces at most four words by at most
five, and either changes which connectives stand there, or mends a run-on or a fragment. Advice
agrees if its place is within two characters of one. The first 25 essays are for development, and
the other 25 are the test.

The faults of the ELLIPSE essays are model-labelled. Advice is at a fault if it is within three
characters of it. Precision counts every label, and recall counts only the sure ones. For
development, `ellipse_labels.tsv` adds model-labelled faults for the first 140 unlabelled essays.

The labels cover neither style nor commas, so that advice is left out.
"""

import csv
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dance_plugins.advice.advisor import Advisor
from dance_plugins.advice.finding import ERROR
from dance_plugins.errors import DanceError
from dance_plugins.settings import data_dir
from dance_plugins.storage.reading import decode, open_text
from dance_plugins.text.word_lists import any_of

# A list of its own, so that the measure does not move with the advisor's inventory.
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
_DEVELOPMENT_ESSAYS, _FURTHER_ESSAYS = 25, 140


class Fault(NamedTuple):
    start: int
    end: int
    kind: str
    tolerance: int
    is_sure: bool = True

    def is_near(self, start: int, end: int) -> bool:
        return start <= self.end + self.tolerance and self.start <= end + self.tolerance


LabelledEssay = tuple[str, list[Fault]]


def _data(name: str) -> Path:
    if (folder := data_dir()) is None or not (folder / "learners" / name).exists():
        raise DanceError(f"set DANCE_DATA_DIR to a folder with learners/{name}")
    return folder / "learners" / name


def ellipse_essays(split: str) -> Iterator[LabelledEssay]:
    folder = _data("ellipse") / ("test" if split == "test" else "tune")
    with open_text(folder / "labels.jsonl") as file:
        labels = list(map(json.loads, file))
    for path in sorted(folder.glob("*.txt")):
        own = [each for each in labels if each["file"] == path.name]
        faults = [Fault(f["offset"], f["offset"], f["kind"], 3, f["sure"]) for f in own]
        yield path.read_bytes().decode(), faults
    if split != "test":
        yield from _further_essays()


def _further_essays() -> Iterator[LabelledEssay]:
    with open_text(Path(__file__).with_name("ellipse_labels.tsv")) as file:
        rows = list(csv.DictReader(file, dialect="excel-tab"))
    for number, text in enumerate(unlabelled_essays()[:_FURTHER_ESSAYS]):
        own = [(int(row["offset"]), row) for row in rows if row["essay"] == str(number)]
        yield text, [Fault(at, at, row["kind"], 3, row["sure"] == "1") for at, row in own]


def unlabelled_essays() -> list[str]:
    with open_text(_data("ellipse/unlabelled.jsonl")) as file:
        return [json.loads(line)["text"] for line in file]


def university_paragraphs() -> list[str]:
    """Return the paragraphs of ArgRewrite's first drafts, in a fixed random order."""
    texts = (decode(path.read_bytes(), str(path)) for path in _data("argrewrite").glob("*.txt"))
    found = {line.strip() for text in texts for line in text.splitlines() if len(line) > 200}
    return sorted(found, key=lambda text: zlib.crc32(text.encode()))


def corrected_essays(split: str) -> Iterator[LabelledEssay]:
    with open_text(_data("conll2013/official.sgml")) as file:
        documents = file.read().split("</DOC>")[:-1]
    cut = _DEVELOPMENT_ESSAYS
    for document in documents[cut:] if split == "test" else documents[:cut]:
        paragraphs = [found[2] for found in _PARAGRAPH.finditer(document)]
        starts = [sum(len(p) + 2 for p in paragraphs[:n]) for n in range(len(paragraphs))]
        text = "\n\n".join(paragraphs)
        corrections = [
            (Fault(starts[int(a)] + int(b), starts[int(c)] + int(d), kind, 2), new)
            for a, b, c, d, kind, new in _MISTAKE.findall(document)
        ]
        yield text, [fault for fault, new in corrections if _is_linking(text, fault, new.lower())]


def _is_linking(text: str, fault: Fault, new: str) -> bool:
    old = text[fault.start : fault.end].lower()
    if len(old.split()) > 4 or len(new.split()) > 5:
        return False
    changes = sorted(_CONNECTIVE.findall(old)) != sorted(_CONNECTIVE.findall(new))
    return changes or fault.kind in ("Srun", "Sfrag")


@dataclass
class Agreement:
    """The pieces of advice are counted by rule, and the sure faults by kind."""

    pieces: Counter[str] = field(default_factory=Counter)
    agreeing: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)
    found: Counter[str] = field(default_factory=Counter)


def agreement(
    advisor: Advisor, essays: Iterable[LabelledEssay], eagerness: str, without: Iterable[str] = ()
) -> Agreement:
    counts = Agreement()
    for text, faults in essays:
        found = advisor.suggest(text, eagerness, without=without)
        advice = [piece for piece in found if piece.category == ERROR]
        counts.pieces.update(piece.rule for piece in advice)
        counts.agreeing.update(
            a.rule for a in advice if any(f.is_near(a.start, a.end) for f in faults)
        )
        sure = [fault for fault in faults if fault.is_sure]
        counts.faults.update(fault.kind for fault in sure)
        counts.found.update(f.kind for f in sure if any(f.is_near(a.start, a.end) for a in advice))
    return counts


def print_agreement(counts: Agreement) -> None:
    for title, part, whole in (
        ("pieces at a fault", counts.agreeing, counts.pieces),
        ("faults found", counts.found, counts.faults),
    ):
        share = part.total() / max(whole.total(), 1)
        print(f"  {title}: {part.total()} of {whole.total()} ({share:.1%})")
        for name, count in whole.most_common():
            print(f"    {name}: {part[name]} of {count} ({part[name] / count:.0%})", flush=True)


def print_sentences(advisor: Advisor, folder: Path, eagerness: str) -> None:
    """Each paragraph of correct.txt and of faulty.txt is an item, which is judged by itself."""
    for name in ("correct", "faulty"):
        with open_text(folder / f"{name}.txt") as file:
            items = file.read().strip().split("\n\n")
        advice = [advisor.suggest(item, eagerness) for item in items]
        by_rule = Counter(piece.rule for each in advice for piece in each)
        print(f"  {name} items with advice: {sum(map(bool, advice))} of {len(items)}")
        print(*(f"    {rule}: {count}\n" for rule, count in by_rule.most_common()), sep="", end="")
