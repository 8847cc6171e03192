"""Scores the finder against the annotation in DISRPT's `.tok` files. Spans must match exactly."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.tokens import Doc

import dance_plugins.discourse.component  # noqa: F401 (registers it)
from dance_plugins.settings import DEFAULT_SPACY_MODEL
from dance_plugins.storage.reading import open_text


def read_documents(path: Path) -> Iterator[tuple[list[str], set[tuple[int, int]]]]:
    """Yield each document's tokens and connectives, except for Reddit's, whose text is blanked."""
    with open_text(path) as file:
        documents = file.read().split("# newdoc")[1:]
    for header, *lines in map(str.splitlines, documents):
        rows = [line.split("\t") for line in lines if "\t" in line]
        spans: list[tuple[int, int]] = []
        for at, row in enumerate(rows):
            if "B-conn" in row[9]:
                spans.append((at, at + 1))
            elif "I-conn" in row[9]:
                spans[-1] = spans[-1][0], at + 1
        if "reddit" not in header:
            yield [row[1] for row in rows], set(spans)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.finder", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    nlp = spacy.load(DEFAULT_SPACY_MODEL, exclude=["ner", "lemmatizer"])
    nlp.add_pipe("dance_connectives")
    for path in parser.parse_args().files:
        right = found = marked = 0
        for tokens, gold in read_documents(path):
            doc = nlp(Doc(nlp.vocab, tokens))
            spans = {(span.start, span.end) for span in doc.spans["connectives"]}
            right, found, marked = right + len(spans & gold), found + len(spans), marked + len(gold)
        print(
            f"{path.name}: {marked:,} connectives; precision {right / found:.1%}, "
            f"recall {right / marked:.1%}, F1 {2 * right / (found + marked):.1%}"
        )


if __name__ == "__main__":
    main()
