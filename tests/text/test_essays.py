import codecs
from itertools import product

import docx
import pytest
from docx.oxml import OxmlElement

from dance_plugins import DanceError
from dance_plugins.text.essay import Essay
from dance_plugins.text.files import parse_essay
from tests.advising import revised, sites, sure_advisor

FAULT, MENDED = "We left and it was early", "We left, but it was early"


@pytest.mark.parametrize("markdown", [False, True])
@pytest.mark.parametrize(
    "frame",
    [
        "She said, “{}.”",
        'She said, "{}."',
        "She said, ‘It’s true. {}.’",
        "She said, “It rained. {}.",
        "She wrote, ‘The girls’ trip was off. {}.’",
        "She wrote, “He said “no” to us. {}.”",
        'She wrote, "It was a 5" nail. {}."',
    ],
)
def test_a_quotation_is_left_alone_and_counted(frame, markdown):
    essay = Essay.from_text(frame.format(FAULT) + f"\n\n{FAULT}.", markdown)
    assert revised(essay) == frame.format(FAULT) + f"\n\n{MENDED}."
    assert (essay.words_read, list(essay.left_alone)) == (8, ["quotations, links and code"])


@pytest.mark.parametrize(
    "frame",
    [
        "It was the ‘90s. {}. The girls’ kites stayed in.",
        "It was the summer of '98. {}. The boys' kites stayed in.",
        'We had a 5" nail. {}. We had a 6" one too.',
        "She said “no” to us. {}. He said ‘yes’ to us.",
        "# {}.",
        "{}.\n---\nWorks cited",
        "~~~\n\n{}.",
        "<Title>\n{}.",
        "We found p<a for most. {}. Then x>b held.",
        "---\ntitle: x\n\n{}.\n---",
    ],
)
def test_plain_text_hides_nothing(frame):
    assert revised(Essay.from_text(frame.format(FAULT))) == frame.format(MENDED)


@pytest.mark.parametrize("written", ["be-\ncause", "be-\r\n  cause", "be\xadcause"])
def test_a_broken_word_is_replaced_whole(written):
    assert revised(Essay.from_text(f"We left {written} it was early.")) == f"{MENDED}."


@pytest.mark.parametrize("stop", [".[1, 2] ", ".12 ", ".¹² ", "."])
def test_a_citation_or_a_missing_space_hides_no_link(stop):
    text = f"The bridge was shut all winter{stop}Therefore, drivers used it."
    mended = revised(Essay.from_text(text), sure_advisor(sentences="however"))
    assert mended == text.replace("Therefore", "However")


@pytest.mark.parametrize(
    "frame", ["- {}.", "1. {}.", "<b>Then</b> it was John’s turn. {}.", "\t{}."]
)
def test_what_is_prose(frame):
    assert [site.observed for site in sites(frame.format(FAULT)) if site.observed] == ["and"]


def test_an_indent_is_code_in_markdown_only():
    assert sites(f"    {FAULT}.", markdown=True) == []


def test_lines_and_paragraphs():
    def sentences(text):
        return [
            (None if s.opens_paragraph else s.previous.text, s.prose.text)
            for s in Essay.from_text(text).sentences
        ]

    assert sentences("A Title\nIt rained.\nWe left.") == [
        (None, line) for line in ("A Title", "It rained.", "We left.")
    ]
    first, second = "The rain fell all day on the roofs of the old town.", "We left."
    wrapped = "The rain fell all day on\r\nthe roofs of the old town.\r\nWe left.\r\n"
    assert sentences(wrapped) == [(None, first), (first, second)]


# Lines that end in CR alone are an old Mac's, and are taken as a sign of Mac Roman.
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [
        *product(["utf-8", "utf-8-sig", "utf-16"], ["\n", "\r\n", "\r"]),
        *[("cp1252", "\n"), ("cp1252", "\r\n"), ("mac-roman", "\n"), ("mac-roman", "\r")],
    ],
)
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


def test_an_accent_of_its_own_does_not_split_a_word():
    assert Essay.from_text("We read the re\u0301sume\u0301 and left.").words_read == 6
