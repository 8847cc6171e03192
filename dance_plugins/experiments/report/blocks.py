"""The parts of a document, and the same document as Markdown or as one HTML page."""

import base64
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    draw: Callable[[], bytes]

    @cached_property
    def svg(self) -> bytes:
        return self.draw()

    @property
    def path(self) -> str:
        return f"figures/{self.name}.svg"


Block = Heading | Table | Picture | str

# An underscore between two letters is no emphasis, and model names have many.
_MARKUP = re.compile(r"[\\`*<>\[\]|&~$]|(?<![^\W_])_|_(?![^\W_])")
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem;
  color: #1c2128; background: #fff }
h2 { margin-top: 3rem; border-bottom: 1px solid #d0d7de }
nav a { margin-right: 1rem }
.table { overflow-x: auto; margin: 1rem 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: .9rem }
th, td { padding: .25rem .7rem; border-bottom: 1px solid #d0d7de; text-align: right }
td { white-space: nowrap }
th:first-child, td:first-child { text-align: left }
figure { display: inline-block; vertical-align: top; margin: .5rem 1rem 1rem 0; max-width: 100% }
img { max-width: 100% }
figcaption { width: 0; min-width: 100%; font-size: .85rem; color: #505963 }
"""


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def to_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_markdown, blocks)) + "\n"


def _markdown(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {_text(block.text)}"
    if isinstance(block, Picture):
        return f"![{_text(block.caption)}]({block.path})"
    if isinstance(block, Table):
        header, *rows = ([_text(cell) for cell in row] for row in (block.header, *block.rows))
        rule = ["---", *["--:"] * (len(header) - 1)]
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    return _text(block)


def to_html(title: str, blocks: Sequence[Block]) -> str:
    sections = [(i, b) for i, b in enumerate(blocks) if isinstance(b, Heading) and b.level == 2]
    links = " ".join(f'<a href="#part-{i}">{escape(block.text)}</a>' for i, block in sections)
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n"
        f"<h1>{escape(title)}</h1>\n<nav>{links}</nav>\n"
        + "\n".join(_html(block, f"part-{i}") for i, block in enumerate(blocks))
        + "\n</html>\n"
    )


def _html(block: Block, anchor: str) -> str:
    if isinstance(block, Heading):
        return f'<h{block.level} id="{anchor}">{escape(block.text)}</h{block.level}>'
    if isinstance(block, Picture):
        caption, data = escape(block.caption), base64.b64encode(block.svg).decode()
        image = f'<img alt="{caption}" src="data:image/svg+xml;base64,{data}">'
        return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"
    if isinstance(block, Table):
        rows = [_cells("th", block.header), *(_cells("td", row) for row in block.rows)]
        return f'<div class="table"><table>{"".join(rows)}</table></div>'
    return f"<p>{escape(block)}</p>"


def _cells(tag: str, row: Sequence[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in row)}</tr>"
