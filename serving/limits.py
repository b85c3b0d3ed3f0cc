"""The cap on a request's size."""

from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from serving.problems import problem

MAX_REQUEST_BYTES = 64 * 2**20


class BodyLimit:
    """Starlette counts the bytes. Its refusal of a stated length is plain text, so that one is made here."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = RequestBodyLimitMiddleware(app, MAX_REQUEST_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app: ASGIApp = self._app
        if scope["type"] == "http" and int(Headers(scope=scope).get("content-length", 0)) > MAX_REQUEST_BYTES:
            app = problem(413, f"a request can be {MAX_REQUEST_BYTES // 2**20} MiB at most")
        await app(scope, receive, send)
