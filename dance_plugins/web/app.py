"""The routes. No text of a request is stored or logged."""

import json
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.middleware.trustedhost import TrustedHostMiddleware

from dance_plugins.advice.advisor import Advisor
from dance_plugins.advice.results import Joining
from dance_plugins.errors import DanceError
from dance_plugins.settings import VERSION
from dance_plugins.text.essay import Essay
from dance_plugins.web.guards import MAX_BODY_BYTES, Guards
from dance_plugins.web.schemas import EssayAnswer, EssayRequest, PairRequest, Prediction, Problem

_STATIC = Path(__file__).parent / "static"
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_PROBLEMS: Any = {
    413: {"model": Problem, "description": f"The body has over {MAX_BODY_BYTES:,} bytes."},
    422: {"model": Problem, "description": "The body is malformed, or its text is not usable."},
}


def create_app(advisor: Advisor, clause_predictor: Any, hosts: Sequence[str] = ("*",)) -> FastAPI:
    """`hosts` are the names under which the server answers."""
    # FastAPI's own documentation pages load their scripts from another site.
    app = FastAPI(title="DAnCE", version=VERSION, docs_url=None, redoc_url=None)
    app.add_middleware(Guards)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts)
    for kind in (DanceError, RequestValidationError, 400):
        app.add_exception_handler(kind, _unusable)
    app.include_router(_api(advisor, clause_predictor))
    for path in _STATIC.iterdir():
        _serve_file(app, path)

    @app.get("/api/health")
    async def health() -> dict[str, str]:
        """Answers at once, however busy the models are."""
        return {"status": "ok", "version": VERSION}

    return app


def _api(advisor: Advisor, clause_predictor: Any) -> APIRouter:
    """These routes are not `async`, so they run in threads and leave the server free."""
    api, lock = APIRouter(prefix="/api", responses=_PROBLEMS), threading.Lock()

    @api.post("/suggest")
    def suggest(request: EssayRequest) -> EssayAnswer:
        """Advice on an essay's connectives."""
        review = advisor.review(Essay.from_text(request.text, request.markdown), request.eagerness)
        return EssayAnswer(advice=review.advice, notes=review.notes)

    @api.post("/join")
    def join(request: PairRequest) -> Joining:
        """The best ways to link two sentences."""
        return advisor.join(request.first, request.second)

    @api.post("/predict")
    def predict(request: PairRequest) -> Prediction:
        """The DAnCE model's probabilities for two clauses, with their anchor graphs."""
        with lock:
            return Prediction(**clause_predictor.predict(request.first, request.second))

    return api


def _serve_file(app: FastAPI, path: Path) -> None:
    content = path.read_bytes()

    @app.get("/" + path.name.removesuffix("index.html"), include_in_schema=False)
    async def file() -> Response:
        return Response(content, media_type=_MEDIA_TYPES[path.suffix])


async def _unusable(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):  # Its own message would quote the essay.
        detail = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
    else:
        detail = str(error) if isinstance(error, DanceError) else "the body is not JSON in UTF-8"
    return Response(json.dumps({"detail": detail}), 422, media_type="application/json")
