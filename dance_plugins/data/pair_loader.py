"""The DataLoader for training and evaluation."""

from typing import Any, cast

from allennlp.common.util import is_distributed
from allennlp.data import DataLoader, DatasetReader, Instance, Vocabulary
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.nn.util import dist_reduce
from overrides import overrides
from torch.distributed import ReduceOp

from dance_plugins.data.fields import place_of
from dance_plugins.data.pair_sampler import PairSampler
from dance_plugins.errors import DanceError


@DataLoader.register("pairs")
class PairLoader(MultiProcessDataLoader):
    """AllenNLP's loader over labelled pairs, which loses none of them and repeats exactly.

    The order does not depend on `num_workers`. In distributed training every process gets the
    same number of batches; AllenNLP would drop the batches that one has more than another.
    """

    _instances: list[Instance]
    data_path: Any

    def __init__(
        self,
        reader: DatasetReader,
        data_path: Any,
        batch_size: int,
        shuffle: bool = False,
        balance_labels: bool = False,
        batches_per_epoch: int | None = None,
        num_workers: int = 0,
        start_method: str = "fork",
    ) -> None:
        if batch_size < 1:
            raise DanceError("batch_size must be at least 1")
        self._sampler = PairSampler(batch_size, shuffle, balance_labels)
        super().__init__(
            reader,
            data_path,
            batch_sampler=self._sampler,
            batches_per_epoch=cast(int, batches_per_epoch),
            num_workers=num_workers,
            start_method=start_method,
        )
        self._instances.sort(key=place_of)
        for instance in self._instances:
            if "label" not in instance.fields:
                cause = '"label" is missing or empty; training and evaluation need it'
                raise place_of(instance).error(cause)

    @overrides
    def index_with(self, vocab: Vocabulary) -> None:
        super().index_with(vocab)
        if is_distributed():
            most = dist_reduce(self._sampler.get_num_batches(self._instances), ReduceOp.MAX)
            if len(self._instances) < most:
                raise DanceError(
                    f"{self.data_path}: the pairs cannot be shared out in equally many batches; "
                    "raise batch_size, or use fewer processes"
                )
            self._sampler.min_batches = most
