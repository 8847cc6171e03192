"""The bodies of requests and answers, from which the OpenAPI description is made."""

from typing import Annotated, Any, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from dance_plugins.advice.results import ADVICE_FORMAT_VERSION, Advice


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class EssayRequest(_Request):
    text: str
    eagerness: Literal["cautious", "normal", "eager"] = "normal"
    markdown: bool = False
    without: list[str] = Field([], description="The rules to switch off.")
    protected: list[Annotated[list[int], Field(min_length=2, max_length=2)]] = Field(
        [], description="The start and the end of each further stretch to leave alone."
    )


class File(_Request):
    name: str
    content: Base64Bytes = Field(strict=False)


class OpenedFile(BaseModel):
    text: str
    markdown: bool
    protected: list[tuple[int, int]]


class Dismissed(_Request):
    rule: str
    sentence: str
    observed: str | None


class CommentsRequest(EssayRequest):
    text: str = ""
    file: File | None = Field(None, description="In place of `text`.")
    title: str = Field("Essay", max_length=500)
    dismissed: list[Dismissed] = Field([], description="The pieces of advice to leave out.")


class PairRequest(_Request):
    first: str
    second: str


class EssayAnswer(BaseModel):
    advice: list[Advice] = Field(description="Offsets count Unicode code points.")
    notes: list[str] = Field(description="The prose that could not be judged.")
    overview: list[str] = Field(description="The next three fields in words.")
    words_read: int
    left_alone: dict[str, int] = Field(description="The other words, by what they are in.")
    used: dict[str, int] = Field(description="How often the essay has each connective.")
    checked: dict[str, str] = Field(description="The rules that were applied, and what each finds.")
    format_version: int = ADVICE_FORMAT_VERSION


class Prediction(BaseModel):
    label: str
    probabilities: dict[str, float]
    explanation: dict[str, Any] = Field(description="Each clause's anchor graph and attention.")
    format_version: int


class Problem(BaseModel):
    detail: str
