"""The DatasetReader that turns clean text into training data for the fault tagger."""

import glob
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, cast

import torch
from allennlp.data import DatasetReader, Field, Instance
from allennlp.data.fields import TensorField
from more_itertools import chunked, flatten
from overrides import overrides

from dance_plugins.data.pretrained import load_fast_tokenizer
from dance_plugins.data.teacher import load_teacher
from dance_plugins.errors import DanceError, input_error
from dance_plugins.jobs.workers import start_workers
from dance_plugins.mining.inputs import Inputs
from dance_plugins.settings import MODERN_BERT
from dance_plugins.tasks.faults.corruption import corrupt_paragraphs
from dance_plugins.tasks.faults.draft import TaggedText
from dance_plugins.tasks.faults.marks import read_marks
from dance_plugins.tasks.faults.tags import TAGS, Tag
from dance_plugins.tasks.pieces import PieceSplitter
from dance_plugins.text.normal_form import plain_form

IGNORED = -100
"""The tag of positions that the loss ignores."""
_PARAGRAPHS_AT_ONCE, _SORTED_AT_ONCE, _TAUGHT_AT_ONCE = 64, 8192, 128


@DatasetReader.register("linking_faults")
class FaultReader(DatasetReader):
    """Reads clean paragraphs, inserts synthetic linking faults, and tags their positions.

    A data path is a file or a folder in any format that `dance mine` reads. A file's suffix is
    optional. The faults are run-ons, fragments, a dropped "and", and wrong connectives and commas.
    The reader also adds slips, which are untagged errors such as misspellings. A fault that the
    text already has can be marked with its tag, as in "It rained {{fused}}we left."

    For distillation, a data path is an object with such a `path` and the archive of a `teacher`.
    The teacher's probabilities are then the targets, so the text may have faults that are not
    marked. The teacher must be a fault tagger with the same word pieces.

    It also takes the arguments of AllenNLP's `DatasetReader`.

    Registered as a `DatasetReader` with the name "linking_faults".

    # Parameters

    model_name : `str`, optional (default = `"answerdotai/ModernBERT-base"`)
        The transformer whose word pieces are tagged: a name on huggingface.co, or a folder.
    copies : `int`, optional (default = `1`)
        The number of versions to generate of each paragraph, each with different faults.
    fault_rate : `float`, optional (default = `1.0`)
        Scales the probability of a fault. At 1, about 45% of sentence boundaries become run-ons.
    slip_rate : `float`, optional (default = `1.0`)
        Scales the probability that a paragraph gets slips. At 1, that probability is 60%.
    max_pieces : `int`, optional (default = `256`)
        The maximum number of word pieces in an instance. The reader splits a longer paragraph into
        overlapping instances.
    seed : `int`, optional (default = `0`)
        The random seed for the faults and the slips.
    workers : `int`, optional (default = `1`)
        The number of processes that parse the text and plant the faults. It does not affect them.
    """

    def __init__(
        self,
        model_name: str = MODERN_BERT,
        copies: int = 1,
        fault_rate: float = 1.0,
        slip_rate: float = 1.0,
        max_pieces: int = 256,
        seed: int = 0,
        workers: int = 1,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        tokenizer, limit = load_fast_tokenizer(model_name, self.serialization_dir)
        self.splitter = PieceSplitter(tokenizer.backend_tokenizer, min(max_pieces, limit))
        self._amounts, self._seed, self._workers = (copies, fault_rate, slip_rate), seed, workers

    @overrides(check_signature=False)
    def _read(self, file_path: Any) -> Iterator[Instance]:
        paths = file_path if isinstance(file_path, dict) else {"path": file_path}
        if paths.keys() - {"teacher"} != {"path"}:
            raise DanceError('a data path has the key "path", and may have the key "teacher"')
        made = flatten(self.text_to_instances(*t) for t in self.read_tagged(str(paths["path"])))
        return self._taught(made, paths["teacher"]) if "teacher" in paths else made

    def _taught(self, instances: Iterator[Instance], archive: str) -> Iterator[Instance]:
        teacher = load_teacher(archive)
        if not hasattr(teacher, "batch_probabilities"):
            raise input_error(archive, None, "the teacher must be a fault tagger")
        if teacher.splitter.tokenizer.get_vocab() != self.splitter.tokenizer.get_vocab():
            raise input_error(archive, None, "the teacher has other word pieces than the model")
        for chunk in chunked(instances, _SORTED_AT_ONCE):
            # Windows of similar length need little padding.
            for batch in chunked(sorted(chunk, key=lambda each: len(each["ids"])), _TAUGHT_AT_ONCE):
                windows = [cast(TensorField, each["ids"]).tensor for each in batch]
                for instance, rows in zip(batch, teacher.batch_probabilities(windows), strict=True):
                    instance.add_field("soft_tags", TensorField(rows.half()))
                    yield instance

    def read_tagged(self, path: str) -> Iterator[TaggedText]:
        inputs = Inputs(_find(path))
        texts = (plain_form(each.text) for batch in inputs.batches() for each in batch.paragraphs)
        chunks = chunked(map(read_marks, filter(None, texts)), _PARAGRAPHS_AT_ONCE)
        with start_workers(self._workers, None) as pool:
            yield from flatten(
                pool.map(
                    partial(corrupt_paragraphs, chunk, f"{self._seed} {number}", *self._amounts)
                    for number, chunk in enumerate(chunks)
                )
            )
        if inputs.faults or not inputs.characters:
            raise DanceError("\n  ".join(inputs.faults or [f"{path}: there is no text in it"]))

    def text_to_instances(
        self, text: str, tags: dict[int, Tag] | None = None
    ) -> Iterator[Instance]:
        """Yield an instance per window of a paragraph. `tags` is keyed by character offset."""
        ids, starts = self.splitter.split(text)
        numbers = {start: TAGS.index(tag) for start, tag in (tags or {}).items()}
        by_piece = (numbers.get(start, 0) for start in starts)
        for window in self.splitter.windows(ids):
            fields: dict[str, Field] = {
                "ids": TensorField(torch.tensor(window.ids)),
                "mask": TensorField(torch.ones(len(window.ids), dtype=torch.bool)),
            }
            if tags is not None:
                gold = torch.full((len(window.ids),), IGNORED)
                gold[window.kept] = torch.tensor([next(by_piece) for _ in window.ids[window.kept]])
                fields["tags"] = TensorField(gold, padding_value=IGNORED)
            yield Instance(fields)


def _find(path: str) -> list[Path]:
    given = Path(path).expanduser()
    found = [given] if given.exists() else sorted(given.parent.glob(f"{glob.escape(given.name)}.*"))
    if not found:
        raise input_error(path, None, "no such file or folder, with or without a suffix")
    return found
