import io
import zipfile

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from dance_plugins.text.differences import differences
from dance_plugins.text.word import read_word
from dance_plugins.text.word_changes import UntrackableError, track_changes

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
EXTRA = f"""<w:p {W}><w:ins w:id="0" w:author="Ann">
<w:r><w:t>She wrote this later</w:t></w:r></w:ins>
<w:hyperlink><w:r><w:t xml:space="preserve"> at home</w:t>
<w:footnoteRef/><w:t>.</w:t></w:r></w:hyperlink>
</w:p>""".replace("\n", "")


def document(extra=EXTRA):
    made = docx.Document()
    made.add_heading("A title")
    paragraph = made.add_paragraph("We left ")
    paragraph.add_run("and it\twas").bold = True
    paragraph.add_run(" early.\nIt rained.")
    made.add_paragraph()._p.addnext(etree.fromstring(extra))
    made.save(buffer := io.BytesIO())
    return buffer.getvalue()


def body(content):
    return etree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml"))


def rejected(content):
    """The text once DAnCE's changes are rejected."""
    text = []
    for paragraph in body(content).iter("{*}p"):
        ours = [each for each in paragraph.iter("{*}ins") if "DAnCE" in each.attrib.values()]
        for node in paragraph.iter("{*}t", "{*}delText", "{*}tab", "{*}br"):
            if not {*node.iterancestors()} & {*ours}:
                text.append(node.text or {"tab": "\t", "br": "\n"}[etree.QName(node).localname])
        text.append("" if any(each.getparent().tag.endswith("rPr") for each in ours) else "\n")
    return "".join(text)


CONTENT = document()
TEXT = read_word(CONTENT).text


def test_a_rewrite_keeps_the_formatting_and_marks_only_its_words():
    changed = body(track_changes(CONTENT, TEXT.replace(" and", ", but")))
    (insertion,) = (each for each in changed.iter("{*}ins") if "DAnCE" in each.attrib.values())
    assert "".join(changed.itertext("{*}delText")) == " and"
    assert "".join(insertion.itertext()) == ", but" and insertion.find(".//{*}b") is not None
    assert "".join(changed.itertext("{*}t")).count("We left, but it") == 1


EDITS = st.tuples(
    st.integers(0, len(TEXT) - 1), st.integers(0, 25), st.text("ab \n\t😀<", max_size=6)
)


@settings(max_examples=60)
@given(st.lists(EDITS, max_size=3))
def test_accepting_gives_the_new_text_and_rejecting_the_old(edits):
    revised = TEXT[:-1]
    for start, length, text in edits:
        revised = revised[:start] + text + revised[start + length :]
    content = track_changes(CONTENT, revised + "\n")
    assert (read_word(content).text, rejected(content)) == (revised + "\n", TEXT)
    root = body(content)
    ids = root.xpath("//@*[local-name() = 'id']")
    assert len(ids) == len(set(ids)) and root.find(".//{*}ins//{*}ins") is None
    assert (
        root.find(".//{*}footnoteRef") is not None
        and root.find(".//{*}del//{*}footnoteRef") is None
    )


def test_an_unchanged_text_leaves_the_file_as_it_is():
    assert track_changes(CONTENT, TEXT) == CONTENT


def test_a_change_in_an_equation_is_refused():
    math = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
    content = document(f"<w:p {W} {math}><m:oMath><m:r><m:t>x+y</m:t></m:r></m:oMath></w:p>")
    with pytest.raises(UntrackableError):
        track_changes(content, read_word(content).text.replace("x+y", "x+z"))


def test_two_long_unlike_paragraphs_are_one_difference():
    assert list(differences("go " + "a b " * 5000, "go " + "c d " * 5000)) == [
        (3, 20002, ("c d " * 5000)[:-1])
    ]
