"""The fields that a stored `report.json` must contain in order to be rendered again."""

from typing import Any, Literal

from pydantic import BaseModel, model_validator

from dance_plugins.experiments.grid import BASELINE
from dance_plugins.experiments.records import Curves
from dance_plugins.experiments.run_scores import Calibration

_Matrix = list[list[float]]


class _Interval(BaseModel):
    value: float
    low: float
    high: float


class _Score(_Interval):
    mean: float
    deviation: float


class _Comparison(_Interval):
    first: str
    second: str
    p: float


class _Run(BaseModel):
    seconds: float
    best_epoch: int
    macro_f1: float
    curves: Curves


class _Baseline(BaseModel, extra="forbid"):
    validation_macro_f1: float
    accuracy: _Score
    macro_f1: _Score
    at_mix: _Interval | None = None
    f1: list[float]
    confusion: _Matrix


class _Trained(_Baseline, extra="ignore"):
    calibration: Calibration
    runs: list[_Run]
    examples: list[dict[str, Any]]


class _Pairs(BaseModel):
    train: int
    validation: int
    test: int


class _Dataset(BaseModel):
    labels: list[str]
    equal_labels: bool
    pairs: _Pairs
    documents: int
    majority_label: str
    best: str
    models: dict[str, _Trained | _Baseline]
    comparisons: list[_Comparison]

    @model_validator(mode="after")
    def _check_models(self) -> "_Dataset":
        if BASELINE not in self.models:
            raise ValueError(f"the baseline {BASELINE} is missing")
        if any({len(m.f1), len(m.confusion)} != {len(self.labels)} for m in self.models.values()):
            raise ValueError("the scores do not match the number of labels")
        return self


class _Transfer(BaseModel):
    model: str
    data: str
    pairs: int
    labels: list[str]
    orders: dict[Literal["as_written", "reversed"], _Matrix]


class _Setting(BaseModel):
    items: int
    raters: dict[str, float] | None
    model: dict[str, float] | None


class _Settings(BaseModel):
    A: _Setting


class _Raters(BaseModel):
    answers: int
    items: int
    majority: int
    unanimous: int
    kappa: float | None
    agreement: float | None
    settings: _Settings
    labels: list[str]
    confusion: _Matrix


class Report(BaseModel):
    split: Literal["test", "validation"]
    datasets: dict[str, _Dataset]
    seeds: Literal["averaged", "pooled"] = "pooled"
    unfinished: list[str]
    compared: list[tuple[str, str]]
    published: dict[str, dict[str, float]]
    transfers: list[_Transfer]
    raters: _Raters | None
