"""Where a clause's anchor comes from."""

from allennlp.common import Registrable

from dance_plugins.settings import DEFAULT_BENEPAR_MODEL
from dance_plugins.storage.archive_files import keep_in_archive
from dance_plugins.syntax.anchors import AnchorFinder, DependencyAnchors, RandomAnchors
from dance_plugins.syntax.benepar_anchors import BeneparAnchors


class AnchorSource(Registrable):
    default_implementation = "dependency"
    finder: AnchorFinder


@AnchorSource.register("dependency")
class DependencySource(AnchorSource):
    """The verb phrase as the dependency tree implies it. It costs no second parse."""

    def __init__(self) -> None:
        self.finder = DependencyAnchors()


@AnchorSource.register("random")
class RandomSource(AnchorSource):
    """A control for experiments: a random set of words, as large as the dependency anchor.

    Registered as an `AnchorSource` with the name "random".
    """

    def __init__(self) -> None:
        self.finder = RandomAnchors()


@AnchorSource.register("benepar")
class BeneparSource(AnchorSource):
    """The top VP of benepar's parse, as in the paper. A local `model` goes into the archive."""

    def __init__(
        self, model: str = DEFAULT_BENEPAR_MODEL, serialization_dir: str | None = None
    ) -> None:
        self.finder = BeneparAnchors(keep_in_archive(model, serialization_dir))
