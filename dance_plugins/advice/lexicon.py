"""What each connective means, and where it can stand."""

from collections.abc import Mapping
from dataclasses import dataclass

CLAUSES, SENTENCES = "clauses", "sentences"


@dataclass(frozen=True)
class Lexicon:
    senses: Mapping[str, tuple[str, ...]]
    """The relations that a connective can express."""
    stand_ins: Mapping[str, str]
    """For each connective, the one that the default model has as a label in its place."""

    def shares_a_sense(self, connective: str, other: str) -> bool:
        return not set(self.senses[connective]).isdisjoint(self.senses[other])


def _lexicon(table: Mapping[str, str]) -> Lexicon:
    """In `table`, commas part the labels, and slashes the near-synonyms that go with a label."""
    senses: dict[str, tuple[str, ...]] = {}
    stand_ins: dict[str, str] = {}
    for relations, groups in table.items():
        for group in groups.split(","):
            synonyms = [" ".join(synonym.split()) for synonym in group.split("/")]
            senses |= dict.fromkeys(synonyms, tuple(relations.split()))
            stand_ins |= dict.fromkeys(synonyms, synonyms[0])
    return Lexicon(senses, stand_ins)


LEXICONS = {
    CLAUSES: _lexicon(
        {
            "addition": "and",
            "contrast": "but/yet, although/though/even though/whereas",
            "cause": "because/for",
            "result": "so",
            "condition": "if/as long as, unless",
            "time": "when/whenever/once/as soon as, before, after, until",
            "contrast time": "while",
            "cause time": "as, since",
        }
    ),
    SENTENCES: _lexicon(
        {
            "addition": """and, moreover/furthermore/in addition/additionally/also/besides/
                similarly/likewise, indeed/in fact, overall/in general, in other words""",
            "contrast": """however/but, nevertheless/nonetheless/yet/even so/still, instead,
                rather/on the contrary, on the other hand/alternatively,
                by contrast/in contrast/conversely/by comparison""",
            "result": "therefore/thus/so/hence/consequently/as a result/accordingly",
            "condition": "otherwise",
            "time": """then/next/later/afterward/afterwards/subsequently, by then,
                finally/eventually/ultimately/in the end/at last, meanwhile/in the meantime""",
            "example": "for example/for instance, in particular/specifically/notably",
        }
    ),
}

# These are offered. They have one sense each, and suit an essay.
OFFERED_COORDINATORS = ("and", "but", "so")
OFFERED_SUBORDINATORS = (
    *("because", "although", "though", "if", "unless", "when", "before", "after", "until"),
)
OFFERED_OPENERS = tuple(
    dict.fromkeys(v for v in LEXICONS[SENTENCES].stand_ins.values() if v != "and")
)
# These can also stand between commas, after the subject.
PARENTHETICALS = (
    *("however", "therefore", "moreover", "nevertheless", "meanwhile", "for example"),
    *("for instance", "on the other hand", "by contrast", "in contrast"),
)
# Between two clauses, these follow a comma. The others do not.
AFTER_COMMA = frozenset(
    {"and", "but", "so", "yet", "for", "although", "though", "even though", "whereas"}
)
