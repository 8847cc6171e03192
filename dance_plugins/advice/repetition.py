"""The same opener again and again."""

from collections import defaultdict

from dance_plugins.advice.parsed import Parsed
from dance_plugins.advice.site import Fault
from dance_plugins.discourse.inventory import CONNECTIVES, Position
from dance_plugins.syntax.casing import capitalize

_SENTENCES = 6
_USES = 3
# Openers that can take each other's place.
_ALIKE = (
    ("however", "nevertheless", "even so", "but"),
    ("in addition", "moreover", "furthermore", "also", "additionally", "besides", "and"),
    ("therefore", "as a result", "consequently", "thus", "hence", "so"),
    ("for example", "for instance"),
    ("next", "afterwards", "then"),
)


class Openers:
    """Is shown the sentences of an essay in their order."""

    def __init__(self) -> None:
        self._uses: dict[str, list[int]] = defaultdict(list)
        self._count = 0

    def repeated(self, parsed: Parsed) -> list[Fault]:
        self._count += 1
        link = next((each for each in parsed.connections if each.position == Position.OPENER), None)
        if link is None or link.words.start or parsed.is_protected(link.words[0]):
            return []
        uses = self._uses[link.label]
        uses[:] = [*(number for number in uses if number > self._count - _SENTENCES), self._count]
        if len(uses) < _USES:
            return []
        uses.clear()
        comma = "" if parsed.doc[link.words.end].text == "," else ","
        alike = next((group for group in _ALIKE if link.label in group), ())
        choices = [
            choice
            for other in [k for k in alike if k != link.label and not CONNECTIVES[k].joins_clauses][
                :2
            ]
            for choice in parsed.choice(
                other, parsed.change(link.words, capitalize(other) + comma), connective=other
            )
        ]
        message = f"This is the third sentence in a few that opens with “{link.label}”."
        fault = Fault("repeated-opener", parsed.span(link.words), parsed.sentence, message, choices)
        return [fault] if choices else []
