"""The routes of the API."""

import threading
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from fastapi import APIRouter, Request, Response

from dance_plugins.advice.advisor import Advisor
from dance_plugins.advice.handing_back import commented, suffix_for
from dance_plugins.advice.printing import overview
from dance_plugins.advice.results import Joining
from dance_plugins.advice.rules import RULES
from dance_plugins.errors import DanceError
from dance_plugins.text.document import TooLargeError
from dance_plugins.text.essay import Essay
from dance_plugins.text.files import read_document
from dance_plugins.text.formats import MARKDOWN, format_by_name
from dance_plugins.text.normal_form import count_tokens
from dance_plugins.text.prose import visible_document
from dance_plugins.web import schemas
from dance_plugins.web.guards import BODY_SECONDS, MAX_BODY_BYTES
from dance_plugins.web.work import Check, Lane

MAX_CLAUSE_TOKENS = 200
MAX_FILE_TEXT_BYTES = 180_000  # So that the text of any file that opens fits into a request.
_LONG_CHARACTERS = 10_000
_PROBLEMS: Any = {
    408: {"model": schemas.Problem, "description": f"The body took over {BODY_SECONDS} seconds."},
    413: {"model": schemas.Problem, "description": f"The body has over {MAX_BODY_BYTES:,} bytes."},
    422: {"model": schemas.Problem, "description": "The body is malformed, or not usable."},
}
_MEDIA_TYPES = {
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".html": "text/html",
}


def api(advisor: Advisor, clause_predictor: Any, stopping: threading.Event) -> APIRouter:
    router, predictor_lock = APIRouter(prefix="/api", responses=_PROBLEMS), threading.Lock()
    # Long essays take their turns in a lane of their own, and so never hold up a short one.
    short, long = Lane(4, stopping), Lane(1, stopping)

    def lane(text: str) -> Lane:
        return long if len(text) > _LONG_CHARACTERS else short

    @router.post("/suggest")
    async def suggest(body: schemas.EssayRequest, request: Request) -> schemas.EssayAnswer:
        """Advice on an essay's connectives."""

        def work(check: Check) -> schemas.EssayAnswer:
            review = advisor.review(_essay(body), body.eagerness, check, body.without)
            return schemas.EssayAnswer(
                advice=review.advice,
                notes=review.notes,
                overview=overview(review),
                checked={name: RULES[name].finds for name in review.rules},
                words_read=review.words_read,
                left_alone=review.left_alone,
                used=review.used,
            )

        return await lane(body.text).run(request, work)

    @router.post("/open")
    async def open_file(body: schemas.File, request: Request) -> schemas.OpenedFile:
        """The text of a document in any format that `dance suggest` reads."""
        essay = await short.run(request, _opener(body))
        markdown = format_by_name(body.name) is MARKDOWN
        blocks = () if markdown else essay.document.blocks
        protected = [
            stretch
            for block in blocks
            for stretch in ([(block.start, block.end)] if block.left_alone_as else block.protected)
        ]
        return schemas.OpenedFile(text=essay.text, markdown=markdown, protected=protected)

    @router.post("/comments", response_class=Response)
    async def comments(body: schemas.CommentsRequest, request: Request) -> Response:
        """A .docx with its advice as comments, or any other essay as a page to print."""
        if body.file is None and len(body.text.encode(errors="replace")) > MAX_BODY_BYTES:
            raise DanceError(f"the text has over {MAX_BODY_BYTES:,} bytes")
        essay = await short.run(
            request, _opener(body.file) if body.file else lambda _: _essay(body)
        )

        def work(check: Check) -> bytes:
            review = advisor.review(essay, body.eagerness, check, body.without)
            dismissed = {(each.rule, each.sentence, each.observed) for each in body.dismissed}
            review.advice = [
                a for a in review.advice if (a.rule, a.sentence, a.observed) not in dismissed
            ]
            return commented(essay, review, PurePath(body.title).name)

        content = await lane(essay.text).run(request, work)
        return Response(content, media_type=_MEDIA_TYPES[suffix_for(essay)])

    @router.post("/join")
    async def join(body: schemas.PairRequest, request: Request) -> Joining:
        """The best ways to link two sentences."""
        return await short.run(request, lambda _: advisor.join(*_sides(body)))

    @router.post("/predict")
    async def predict(body: schemas.PairRequest, request: Request) -> schemas.Prediction:
        """The DAnCE model's probabilities for two clauses, with their anchor graphs."""

        def work(_: Check) -> schemas.Prediction:
            sides = _sides(body)
            with predictor_lock:
                return schemas.Prediction(**clause_predictor.predict(*sides))

        return await short.run(request, work)

    return router


def _essay(body: schemas.EssayRequest) -> Essay:
    return Essay.from_text(body.text, body.markdown, [(a, b) for a, b in body.protected])


def _opener(file: schemas.File) -> Callable[[Check], Essay]:
    def work(_: Check) -> Essay:
        limit = f"its text has over {MAX_FILE_TEXT_BYTES:,} bytes; `dance suggest` takes any size"
        try:
            document = read_document(file.content, file.name, MAX_FILE_TEXT_BYTES)
        except TooLargeError:
            raise DanceError(limit) from None
        if document.has_markup:  # The page's editor shows text, not source.
            document = visible_document(document)
        if len(document.text.encode(errors="replace")) > MAX_FILE_TEXT_BYTES:
            raise DanceError(limit)
        return Essay(document)

    return work


def _sides(body: schemas.PairRequest) -> tuple[str, str]:
    for name, text in (("first", body.first), ("second", body.second)):
        if count_tokens(text) > MAX_CLAUSE_TOKENS:
            raise DanceError(f'"{name}": the clause has over {MAX_CLAUSE_TOKENS} words and marks')
    return body.first, body.second
