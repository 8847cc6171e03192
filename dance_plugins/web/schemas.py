"""The bodies of requests and answers, from which the OpenAPI description is made."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from dance_plugins.advice.results import ADVICE_FORMAT_VERSION, Advice


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class EssayRequest(_Request):
    text: str
    eagerness: Literal["cautious", "normal", "eager"] = "normal"
    markdown: bool = False


class PairRequest(_Request):
    first: str
    second: str


class EssayAnswer(BaseModel):
    advice: list[Advice] = Field(description="Offsets count Unicode code points.")
    notes: list[str] = Field(description="The prose that could not be judged.")
    format_version: int = ADVICE_FORMAT_VERSION


class Prediction(BaseModel):
    label: str
    probabilities: dict[str, float]
    explanation: dict[str, Any] = Field(description="Each clause's anchor graph and attention.")
    format_version: int


class Problem(BaseModel):
    detail: str
