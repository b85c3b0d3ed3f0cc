"""Caps on a request's size, on each key's rate, and on how many photos may wait for the models."""

import math
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Lock
from typing import Any

from anyio import Semaphore
from fastapi import Depends, HTTPException, Request
from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from bowlsight.settings import Settings
from serving.problems import RETRY_SOON, problem

MAX_REQUEST_BYTES = 64 * 2**20
AT_ONCE = 2
"""Requests at work on photos, so that one can use the core while another waits for the catalog."""


class BodyLimit:
    """Starlette counts the bytes. Its refusal of a stated length is plain text, so that one is made here."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = RequestBodyLimitMiddleware(app, MAX_REQUEST_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app: ASGIApp = self._app
        if scope["type"] == "http" and int(Headers(scope=scope).get("content-length", 0)) > MAX_REQUEST_BYTES:
            app = problem(413, f"a request can be {MAX_REQUEST_BYTES // 2**20} MiB at most")
        await app(scope, receive, send)


class Rates:
    """Each replica counts for itself, and starts afresh each second."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._lock = settings, Lock()
        self._since, self._spent = -math.inf, Counter[str]()

    def spend(self, key: str, is_bowl: bool) -> None:
        allowed = self._settings.bowl_rate if is_bowl else self._settings.owner_rate
        with self._lock:
            if (now := time.monotonic()) >= self._since + 1:
                self._since, self._spent = now, Counter()
            self._spent[key] += 1
            if self._spent[key] > allowed:
                raise HTTPException(429, f"this key can make {allowed} requests a second", RETRY_SOON)


class Queue:
    def __init__(self, length: int) -> None:
        self._length, self._turns, self.taken = length, Semaphore(AT_ONCE), 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self.taken >= AT_ONCE + self._length:
            raise HTTPException(503, f"{self._length} requests are waiting for the models already", RETRY_SOON)
        self.taken += 1
        try:
            async with self._turns:
                yield
        finally:
            self.taken -= 1


async def _turn(request: Request) -> AsyncIterator[None]:
    async with request.app.state.queue.turn():
        yield


TURN: Any = Depends(_turn, scope="function")
"""A route's last parameter, so that a caller with no key, or with a slow upload, holds no place."""
