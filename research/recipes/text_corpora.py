"""Collect the training text of the tagger and the annotators.

python -m research.recipes.text_corpora

The tagger's reader plants other faults in each copy of a paragraph, so a source is weighted by
repeating it.
"""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence

from benchmarks.documents import TRAINING_SENTENCES, paragraphs, ranked_student_sentences
from dance_plugins.errors import DanceError
from dance_plugins.storage.writing import atomic_write
from dance_plugins.syntax.pipelines import borrowed_parser, parse_sentences
from dance_plugins.tasks.faults.marks import read_marks
from research.recipes.written import mistakes, written_paragraphs

_COPIES = 3
_ONE_IN_VALIDATION, _ONE_IN_THE_SECOND_ROUND = 20, 70
_FOR_THE_TEACHER = {"wikipedia": 14_000, "novels": 6000}
_FOR_THE_TAGGER = {"wikipedia": 19_000, "novels": 7000}
_FOR_THE_ANNOTATORS = {"wikipedia": 6000, "novels": 3500}


def _without_run_ons(sentences: Sequence[str]) -> list[str]:
    """Drop likely run-ons, in which the parser attaches the first clause as a complement."""
    with borrowed_parser() as nlp:
        return [
            doc.text
            for doc in parse_sentences(nlp, sentences)
            if not any(token.dep_ == "ccomp" and token.i < token.head.i for token in doc)
        ]


def _edited(sizes: Mapping[str, int]) -> Iterator[str]:
    return (p.text for genre, size in sizes.items() for p in paragraphs(genre)["train"][:size])


def _write(name: str, texts: Iterable[str]) -> None:
    with atomic_write(f"corpora/{name}.txt") as file:
        file.writelines(f"{text}\n\n" for text in texts)


def main() -> None:
    written = list(written_paragraphs())
    train = [text for number, text in enumerate(written) if number % _ONE_IN_VALIDATION]
    for text, wrong, right in mistakes()[0]:
        train += text.replace("_", right), text.replace("_", "{{swapped}}" + wrong)
    unchecked = ranked_student_sentences()[:TRAINING_SENTENCES]
    students = _without_run_ons(unchecked)
    first = [*train * _COPIES, *students, *_edited(_FOR_THE_TEACHER)]
    _write("tagger/train", first)
    _write("tagger/validation", written[::_ONE_IN_VALIDATION])
    # A teacher tags this text, so it keeps the students' own run-ons.
    _write("tagger/taught", [*train * _COPIES, *unchecked * 2, *_edited(_FOR_THE_TAGGER)])
    # The second round adds the constructions that the first got wrong to a part of the same text.
    second = list(written_paragraphs("second_round/*"))
    _write("tagger/second_round", [*second * _COPIES, *first[::_ONE_IN_THE_SECOND_ROUND]])
    informal = [read_marks(text).text for text in written]
    _write("unannotated", [*informal, *students, *_edited(_FOR_THE_ANNOTATORS)])


if __name__ == "__main__":
    try:
        main()
    except DanceError as error:
        sys.exit(f"error: {error}")
