"""Registrable methods for finding the anchor (the main verb phrase) of a clause."""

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
    """Derives the anchor from the dependency tree, so it needs no second parse.

    Registered as an `AnchorSource` with the name "dependency".
    """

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
    """Uses the top verb phrase of benepar's constituency parse, as in Gao et al. (2021).

    Registered as an `AnchorSource` with the name "benepar".

    # Parameters

    model : `str`, optional (default = `"benepar_en3"`)
        The name or path of the benepar model. A local model is copied into the archive.
    serialization_dir : `str`, optional (default = `None`)
        The directory of the training run or of the unpacked archive. AllenNLP supplies it.
    """

    def __init__(
        self, model: str = DEFAULT_BENEPAR_MODEL, serialization_dir: str | None = None
    ) -> None:
        self.finder = BeneparAnchors(keep_in_archive(model, serialization_dir))
