"""The DatasetReader for documents with discourse relations."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from allennlp.data import DatasetReader, Field, Instance
from allennlp.data.fields import MetadataField
from more_itertools import chunked, flatten
from overrides import overrides

from dance_plugins.corpora.standoff import IMPLICIT, AnnotatedText, read_annotated
from dance_plugins.data.pretrained import load_fast_tokenizer
from dance_plugins.data.teacher import load_teacher
from dance_plugins.errors import DanceError, input_error
from dance_plugins.jobs.workers import start_workers
from dance_plugins.settings import MODERN_BERT
from dance_plugins.storage.folders import raise_fault, walk_files
from dance_plugins.tasks.pieces import PieceSplitter
from dance_plugins.tasks.relations.features import FeatureExtractor, Features, extract_for
from dance_plugins.tasks.relations.passages import Passage, pair_passage, read_passages
from dance_plugins.tasks.relations.targets import gold_by_candidate, make_targets, taught_targets
from dance_plugins.text.files import read_documents
from dance_plugins.text.formats.plain import read_plain

logger = logging.getLogger(__name__)

_PASSAGES_A_TASK, _PASSAGES_A_BATCH = 128, 32


@DatasetReader.register("discourse_relations")
class RelationReader(DatasetReader):
    """Reads documents with PDTB-3 standoff annotation, one passage of a few sentences at a time.

    A data path is a split of GDTB, such as `gdtb/train` or `gdtb_free/train`, or a folder in which
    each `.txt` file has a `.pipe` file of the same name. For distillation, it is an object with
    such a `path`, a file or folder of `unlabelled` documents, and the archive of a `teacher`
    whose probabilities for those documents are the targets.

    It also takes the arguments of AllenNLP's `DatasetReader`.

    Registered as a `DatasetReader` with the name "discourse_relations".

    # Parameters

    model_name : `str`, optional (default = `"answerdotai/ModernBERT-base"`)
        The model's transformer: a name on huggingface.co, or a folder. It is `null` for a model
        without one.
    argument_pairs : `bool`, optional (default = `True`)
        If true, the two arguments of each implicit relation also form a separate instance.
        The model then learns to classify the sense of given arguments, as in a DISRPT file.
    workers : `int`, optional (default = `1`)
        The number of processes that parse unlabelled documents.
    """

    def __init__(
        self,
        model_name: str | None = MODERN_BERT,
        argument_pairs: bool = True,
        workers: int = 1,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._argument_pairs, self._workers = argument_pairs, workers
        self.extractor = FeatureExtractor()
        if model_name is not None:
            tokenizer, limit = load_fast_tokenizer(model_name, self.serialization_dir)
            splitter = PieceSplitter(tokenizer.backend_tokenizer, limit)
            self.extractor = FeatureExtractor(splitter, tokenizer.mask_token_id)

    @overrides(check_signature=False)
    def _read(self, file_path: Any) -> Iterator[Instance]:
        paths = file_path if isinstance(file_path, dict) else {"path": file_path}
        if paths.keys() not in ({"path"}, {"path", "unlabelled", "teacher"}):
            raise DanceError('a data path has the keys "path", "unlabelled" and "teacher"')
        for document in read_annotated(str(paths["path"])):
            passages = list(read_passages(read_plain(document.text)))
            for features in filter(lambda f: f.connectives, self.extractor.extract(passages)):
                gold = gold_by_candidate(features, document.relations)
                yield self.text_to_instance(features, make_targets(features, gold))
            yield from self._pairs(document) if self._argument_pairs else ()
        if "teacher" in paths:
            yield from self._taught(Path(paths["unlabelled"]).expanduser(), paths["teacher"])

    def _taught(self, path: Path, archive: str) -> Iterator[Instance]:
        teacher = load_teacher(archive)
        if not hasattr(teacher, "extractor"):
            raise input_error(archive, None, "the teacher must be an annotator of relations")
        chunks = chunked(
            flatten(map(_passages_in, walk_files(path, raise_fault))), _PASSAGES_A_TASK
        )
        extract = partial(extract_for, [self.extractor, teacher.extractor])
        with start_workers(self._workers, None) as pool:
            extracted = flatten(pool.map(partial(extract, chunk) for chunk in chunks))
            for batch in chunked((e for e in extracted if e[0].connectives), _PASSAGES_A_BATCH):
                own, theirs = zip(*batch, strict=True)
                for features, scores in zip(own, teacher.scores(theirs), strict=True):
                    yield self.text_to_instance(features, taught_targets(features, scores))

    def _pairs(self, document: AnnotatedText) -> Iterator[Instance]:
        gold = [relation for relation in document.relations if relation.type == IMPLICIT]
        passages = [pair_passage(*document.arguments(relation)) for relation in gold]
        for relation, features in zip(gold, self.extractor.extract(passages), strict=True):
            targets = make_targets(features, [relation], with_arguments=False)
            if not targets["senses"][0, -1]:
                yield self.text_to_instance(features, targets, is_pair=True)

    @overrides(check_signature=False)
    def text_to_instance(
        self,
        features: Features,
        targets: dict[str, np.ndarray] | None = None,
        is_pair: bool = False,
    ) -> Instance:
        """Store the arrays as unpadded metadata, since their shapes vary along several axes."""
        fields: dict[str, Field] = {
            "features": MetadataField(features),
            "is_pair": MetadataField(is_pair),
        }
        return Instance(fields | ({} if targets is None else {"targets": MetadataField(targets)}))


def _passages_in(file: Path) -> Iterator[Passage]:
    def warn(offset: int, cause: str) -> None:
        logger.warning("%s: the text at offset %d is skipped, because %s", file, offset, cause)

    return flatten(read_passages(each, warn) for each in read_documents(file, raise_fault))
