import codecs

import docx
import pytest
from docx.oxml import OxmlElement

from dance_plugins import DanceError
from dance_plugins.text.essay import Essay
from dance_plugins.text.essay_files import parse_essay
from tests.advising import sites, sure_advisor

FAULT = "We left and it was early"


@pytest.mark.parametrize("markdown", [False, True])
@pytest.mark.parametrize(
    "frame",
    [
        "# {}",
        "{}\n===",
        "```\n{}.\n```",
        "> {}.",
        "> A quote.\n{}.",
        "He typed `{}` again.",
        "See [{}](https://example.org/a_(b)).",
        'See <a href="x">{}</a>.',
        "She said, “{}.”",
        'She said, "{}."',
        "She said, ‘It’s true. {}.’",
        "She said, “It rained. {}.",
        "| a | b |\n|---|---|\n| {}. | c |",
        "---\ntitle: {}.\n\nmore: 1\n---",
    ],
)
def test_what_is_left_alone(frame, markdown):
    assert sites(frame.format(FAULT), markdown) == []
    after = sites(frame.format(FAULT) + f"\n\n{FAULT}.", markdown)
    assert [site.observed for site in after] == ["and"]


@pytest.mark.parametrize(
    "frame", ["- {}.", "1. {}.", "<b>Then</b> it was John’s turn. {}.", "\t{}."]
)
def test_what_is_prose(frame):
    assert [site.observed for site in sites(frame.format(FAULT)) if site.observed] == ["and"]


def test_an_indent_is_code_in_markdown_only():
    assert sites(f"    {FAULT}.", markdown=True) == []


def test_lines_and_paragraphs():
    def sentences(text):
        return [(a and a.text, b.text) for a, b in Essay.from_text(text).sentences]

    assert sentences("A Title\nIt rained.\nWe left.") == [
        (None, line) for line in ("A Title", "It rained.", "We left.")
    ]
    first, second = "The rain fell all day on the roofs of the old town.", "We left."
    wrapped = "The rain fell all day on\r\nthe roofs of the old town.\r\nWe left.\r\n"
    assert sentences(wrapped) == [(None, first), (first, second)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(encoding, line_end):
    text = f"Zoë’s essay{line_end}{line_end}{FAULT}.{line_end}"
    essay = parse_essay(text.encode(encoding), "essay.txt")
    (advice,) = sure_advisor().review(essay).advice
    assert essay.text == text
    assert (advice.line, advice.column, advice.start) == (3, 9, text.index("and"))


def test_a_word_document(tmp_path):
    document = docx.Document()
    document.add_heading(FAULT)
    document.add_paragraph(f"{FAULT}.", style="Quote")
    paragraph = document.add_paragraph("We left a")
    paragraph.add_run("nd it was early.").bold = True
    for tag in ("w:hyperlink", "w:ins", "w:del"):
        paragraph = document.add_paragraph()
        wrapper = OxmlElement(tag)
        wrapper.append(paragraph.add_run(f"{FAULT}.")._r)
        paragraph._p.append(wrapper)
    document.add_table(1, 1).cell(0, 0).text = f"{FAULT}."
    document.save(tmp_path / "essay.docx")
    advice = sure_advisor().suggest(tmp_path / "essay.docx")
    assert [(each.line, each.column) for each in advice] == [(3, 9), (5, 9), (7, 9)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "the text is empty"),
        (codecs.BOM_UTF8 + b" \r\n", "the text is empty"),
        (bytes(range(256)), "not a text file"),
        (bytes(range(1, 120)), "not a text file"),
        (b"%PDF-1.7", "this is a PDF"),
        (b"PK\x03\x04 and no more", "not a .docx document"),
        ("Il pleuvait, donc nous sommes restés à la maison.".encode(), "not look like English"),
        ("Es regnete, also blieben wir in der Wohnung.".encode(), "not look like English"),  # noqa: UP012
        ("今天下雨了，所以我们待在家里。".encode(), "not look like English"),
    ],
)
def test_what_is_no_essay(content, message):
    with pytest.raises(DanceError, match=f"^essay.txt: .*{message}"):
        parse_essay(content, "essay.txt")


def test_prose_that_is_not_judged_gets_a_note():
    french = "Il pleuvait, donc nous sommes restés à la maison."
    assert Essay.from_text(f"{FAULT}.\n\n{french}\n\n{'The word ' * 600}.").notes == [
        "line 3: left alone, as the paragraph does not look like English",
        "line 5: left alone, as the sentence has over 5,000 characters",
    ]
