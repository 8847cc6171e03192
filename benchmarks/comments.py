"""How the time to write comments into a Word document grows with their number.

python -m benchmarks.comments
"""

import argparse
import io
import re
from collections.abc import Sequence
from functools import partial

import docx

from benchmarks.timing import report, seconds, speed_ratios
from dance_plugins.text.word import read_word
from dance_plugins.text.word_comments import Comment, add_comments

_SENTENCE = "We left and it was early. "


def _time_to_comment(count: int, sentences_a_paragraph: int) -> float:
    document = docx.Document()
    for _ in range(count // sentences_a_paragraph):
        document.add_paragraph(_SENTENCE * sentences_a_paragraph)
    document.save(saved := io.BytesIO())
    places = (found.span() for found in re.finditer("and", read_word(saved.getvalue()).text))
    comments = [Comment(start, end, ["A message.", "1. A rewrite."]) for start, end in places]
    return seconds(lambda: add_comments(saved.getvalue(), comments))


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--comments", type=int, default=2000, help="the smaller number")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args(argv)
    few, many = arguments.comments, 10 * arguments.comments
    for layout, sizes in {
        "paragraphs of 5 sentences": (5, 5),
        "one paragraph": (few, many),
    }.items():
        jobs = (partial(_time_to_comment, *each) for each in zip((few, many), sizes, strict=True))
        ratios = speed_ratios(next(jobs), next(jobs), arguments.rounds)
        report(f"Time for {many:,} comments over that for {few:,}, in {layout}", ratios)


if __name__ == "__main__":
    main()
