"""Which web pages and browser add-ons may call the routes for editors."""

from collections.abc import Sequence

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from dance_plugins.web.languagetool.routes import PREFIX

_EXTENSIONS = r"(?:chrome|moz|safari-web)-extension://[\w.-]+"


class EditorOrigins:
    """Applies CORS to the routes for editors, and to no others."""

    def __init__(self, app: ASGIApp, origins: Sequence[str]) -> None:
        self._app = app
        self._cors = CORSMiddleware(
            app,
            [origin.rstrip("/") for origin in origins],
            allow_methods=("GET", "POST"),
            allow_headers=("*",),
            allow_origin_regex=_EXTENSIONS,
            allow_private_network=True,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith(f"{PREFIX}/"):
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        own = f"{scope['scheme']}://{headers.get('host')}"
        # Any page can post a form without a preflight, so hiding the answer is not enough.
        if (origin := headers.get("origin", own)) != own and not self._cors.is_allowed_origin(
            origin
        ):
            message = "Error: this origin is not allowed; see `dance serve --allow-origin`"
            return await PlainTextResponse(message, 403)(scope, receive, send)
        await self._cors(scope, receive, send)
