import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dance_plugins import DanceError
from dance_plugins.text.essay import Essay
from tests.advising import revised, sure_advisor

FAULT, MENDED = "We left and it was early", "We left, but it was early"


@pytest.mark.parametrize(
    "frame",
    [
        "# {}",
        "{}\n===",
        "```\n{}.\n```",
        "> A quote.\n{}.",
        "He typed `{}` again.",
        "See [{}](https://example.org/a_(b)).",
        "See [[{}]] for more.",
        "[{0}]\n\n[{0}]: https://example.org",
        'See <a href="x">{}</a>.',
        "| a | b |\n|---|---|\n| {}. | c |",
        "---\ntitle: {}.\n\nmore: 1\n---",
        "+++\ntitle = 'x'\n\n{}.\n+++",
        "$$\n{}.\n$$",
        "{{{{< highlight text >}}}}\n\n{}.\n{{{{< /highlight >}}}}",
        "{{% raw %}}\n{}.\n{{% endraw %}}",
    ],
)
def test_what_is_left_alone_is_counted(frame):
    essay = Essay.from_text(frame.format(FAULT) + f"\n\n{FAULT}.", markdown=True)
    assert revised(essay) == frame.format(FAULT) + f"\n\n{MENDED}."
    assert essay.left_alone.total() >= 6


@pytest.mark.parametrize(
    "frame",
    [
        "!!! note\n\n    {}.",
        ":::tip\n{}.\n:::",
        "{{{{% note %}}}}\n{}.\n{{{{% /note %}}}}",
        "- [x] {}.",
        "A claim.[^a]\n\n[^a]: {}.",
        "It cost $5. {}. It cost $6.",
        "We know that $a * b$ is even. {}.",
        "".join(f"{'  ' * n}- item\n" for n in range(30)) + "\n{}.",
        "".join(f"{'  ' * n}- item\n" for n in range(12)) + "  " * 12 + "- {}.",
    ],
)
def test_what_is_prose(frame):
    assert revised(Essay.from_text(frame.format(FAULT), True)) == frame.format(MENDED)


def test_entities_are_read_and_kept():
    text = "We left Bogot&aacute; and it was early.&nbsp;Therefore, we slept."
    mended = revised(Essay.from_text(text, True), sure_advisor("because", "however"))
    assert mended == "We left Bogot&aacute; because it was early.&nbsp;However, we slept."


def test_nesting_past_the_limit_is_refused():
    with pytest.raises(DanceError, match="nested over 59 deep"):
        Essay.from_text(">" * 200 + " Deep.\n\nWe left.", markdown=True)


WRAPS = ["{}"] * 6 + [
    "*{}*",
    "**{}**",
    "_{}_",
    "~~{}~~",
    "`{}`",
    "[{}](u)",
    "<b>{}</b>",
    "{}<!-- c -->",
]
TEXTS = [
    "We left because it was early.",
    "The bus was late, we walked home.",
    "I was tired, however I went.",
    "Although it rained, but we went out.",
    "We stayed in. Because it rained.",
    "It rained. Even so, we left.",
]


@st.composite
def marked_up(draw):
    words = draw(st.sampled_from(TEXTS)).split()
    start = draw(st.integers(0, len(words) - 1))
    end = draw(st.integers(start + 1, len(words)))
    words[start:end] = [draw(st.sampled_from(WRAPS)).format(" ".join(words[start:end]))]
    spaces = draw(st.lists(st.sampled_from([" ", " ", "\n", "&#32;"]), min_size=9, max_size=9))
    return draw(st.sampled_from(["", "- ", "1. "])) + "".join(
        map("".join, zip(words, spaces, strict=False))
    )


def structure(text):
    tokens = MarkdownIt().enable("strikethrough").parse(text)
    inline = [child for token in tokens for child in token.children or ()]
    words = ("text", "softbreak")
    return [t.type for t in tokens], [
        (t.type, t.content, t.attrs) for t in inline if t.type not in words
    ]


@settings(max_examples=150)
@given(marked_up())
def test_an_edit_keeps_to_its_place_and_leaves_the_markup_as_it_was(paragraph):
    text = f"# One\n\n{paragraph}\n\n# Two\n"
    for advice in sure_advisor("but", "therefore").suggest(text, "eager", markdown=True):
        for suggestion in advice.suggestions:
            changed = suggestion.edit.apply(text)
            assert changed.startswith("# One\n\n") and changed.endswith("\n\n# Two\n")
            assert structure(changed) == structure(text)
