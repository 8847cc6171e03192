"""The DatasetReader for DISRPT's discourse relations."""

from typing import Any, Optional

from allennlp.data import DatasetReader
from overrides import overrides

from dance_plugins.corpora.disrpt import read_relations
from dance_plugins.corpora.pair import Pair
from dance_plugins.data.cloze_reader import ClozeReader
from dance_plugins.data.pair_reader import PairReader


@DatasetReader.register("disrpt")
class DisrptReader(PairReader):
    """Reads a `.rels` file as `pairs` reads a pair file. See `corpora.disrpt.read_relations`."""

    def __init__(
        self,
        relation_types: Optional[list[str]] = None,
        level: int | None = None,
        direction: str = "text",
        rename: Optional[dict[str, str]] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._settings = relation_types, level, direction, rename

    @overrides
    def read_pairs(self, data_path: Any) -> list[Pair]:
        return read_relations(data_path, *self._settings)


@DatasetReader.register("disrpt_cloze")
class DisrptClozeReader(ClozeReader):
    """The same relations for the model `cloze_transformer`."""

    def __init__(
        self,
        relation_types: Optional[list[str]] = None,
        level: int | None = None,
        direction: str = "text",
        rename: Optional[dict[str, str]] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._settings = relation_types, level, direction, rename

    @overrides
    def read_pairs(self, data_path: Any) -> list[Pair]:
        return read_relations(data_path, *self._settings)
