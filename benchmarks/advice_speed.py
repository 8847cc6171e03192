"""The advisor's speed, and what 8-bit integers cost it."""

import statistics
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.data import Batch
from allennlp.predictors import Predictor
from fastapi.testclient import TestClient
from more_itertools import chunked

from benchmarks.timing import report, seconds, speed_ratios
from dance_plugins.advice.advisor import Advisor
from dance_plugins.advice.finding import find_sites
from dance_plugins.corpora.datasets import read_pairs
from dance_plugins.corpora.pair import Pair
from dance_plugins.inference.scorer import Scorer
from dance_plugins.storage.bundled import pretrained_archive
from dance_plugins.text.essay import Essay
from dance_plugins.text.essay_files import read_essay
from dance_plugins.web.app import create_app

ESSAY = Path(__file__).parent.parent / "examples" / "essay.txt"
_PLAIN_BATCH_SIZE = 16


def _in_fp32(unit: str) -> Any:
    overrides = {"model.int8": False}
    return Predictor.from_path(pretrained_archive(unit), import_plugins=False, overrides=overrides)


def _forget(advisor: Advisor) -> None:
    for scorer in advisor.scorers.values():
        scorer.forget()


def _scored(advisor: Advisor) -> int:
    return sum(scorer.pairs_scored for scorer in advisor.scorers.values())


def _ready_batches(predictor: Any, pairs: Sequence[Pair]) -> list[dict[str, torch.Tensor]]:
    reader, batches = predictor.reader, []
    for instances in chunked(reader.pairs_to_instances(pairs), _PLAIN_BATCH_SIZE):
        for instance in instances:
            reader.apply_token_indexers(instance)
        batch: Any = Batch(instances)
        batch.index_instances(predictor.model.vocab)
        batches.append(batch.as_tensor_dict()["text"]["pieces"])
    return batches


def essay_speed(advisor: Advisor, rounds: int) -> None:
    """A whole request against the transformer alone, on ready tensors in the essay's order."""
    text, client = ESSAY.read_text(encoding="utf-8"), TestClient(create_app(advisor, None))
    sites = [site for batch, _ in find_sites(Essay.from_text(text)) for site in batch]
    work = [
        (predictor.model.encoder.transformer, batch)
        for unit, predictor in ((unit, _in_fp32(unit)) for unit in advisor.scorers)
        for batch in _ready_batches(
            predictor, [Pair(s.first, s.second) for s in sites if s.unit == unit]
        )
    ]
    times = []

    def ask(essay: str) -> Any:
        return client.post("/api/suggest", json={"text": essay}).raise_for_status().json()

    def ours() -> float:
        _forget(advisor)
        times.append(seconds(partial(ask, text)))
        return times[-1]

    @torch.no_grad()
    def plain() -> None:
        for transformer, batch in work:
            transformer(batch["ids"], attention_mask=batch["mask"].long())

    ratios = speed_ratios(ours, partial(seconds, plain), rounds)
    report("A request's speed over a plain batched fp32 pass", ratios, 1.5)
    print(f"{len(text.split())} words, {len(sites)} places, {statistics.median(times[1:]):.2f} s")
    again = []
    for advice in advisor.suggest(text):
        before = _scored(advisor)
        ask(advice.suggestions[0].edit.apply(text))
        again.append(_scored(advisor) - before)
    print(f"Places scored again after accepting each piece of advice: {again}")


def _probabilities(scorer: Scorer, pairs: Sequence[Pair]) -> np.ndarray:
    rows = scorer.score([(pair.first, pair.second) for pair in pairs])
    return np.array([[row[label] for label in scorer.labels] for row in rows])


def int8_cost(advisor: Advisor, count: int) -> None:
    for unit, scorer in advisor.scorers.items():
        pairs = read_pairs(f"corpora/advice_{unit}/validation")[:count]
        gold = np.array([scorer.labels.index(str(pair.label)) for pair in pairs])
        int8 = _probabilities(scorer, pairs)
        fp32 = _probabilities(Scorer(_in_fp32(unit), scorer.calibration), pairs)
        for name, scores in {"int8": int8, "fp32": fp32}.items():
            right, loss = scores.argmax(1) == gold, -np.log(scores[np.arange(len(gold)), gold])
            print(f"{unit}, {name}: accuracy {right.mean():.1%}, log loss {loss.mean():.3f}")
        same, change = int8.argmax(1) == fp32.argmax(1), abs(int8 - fp32).max(axis=1)
        print(f"{unit}: {same.mean():.1%} of {len(pairs)} first choices agree")
        print(f"{unit}: a pair's largest change of probability is {change.mean():.3f} on average")


def growth(advisor: Advisor, novel: Path) -> None:
    whole = read_essay(novel).text
    advisor.join("We stayed in.", "It was raining.")  # The first call packs the weights.
    for text in (whole[: len(whole) // 8], whole):
        _forget(advisor)
        before = _scored(advisor)
        time, places = seconds(partial(advisor.suggest, text)), _scored(advisor) - before
        size = f"{len(text.split()):,} words, {places:,} places"
        print(f"{size}: {time:.1f} s, {1000 * time / places:.0f} ms a place")
