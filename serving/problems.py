"""Errors as RFC 9457 problem details."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from bowlsight.errors import Conflict, Invalid, NotFound, TooLarge
from bowlsight.households.outages import OUTAGES

logger = logging.getLogger(__name__)

RETRY_SOON = {"Retry-After": "1"}
STATUSES = {TooLarge: 413, Invalid: 422, NotFound: 404, Conflict: 409}


class Problem(BaseModel):
    title: str
    status: int
    detail: str


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {
        "description": "As in RFC 9457",
        "content": {"application/problem+json": {"schema": Problem.model_json_schema()}},
    }
    for status in ("4XX", "5XX")
}


def install(app: FastAPI) -> None:
    for kind in (*STATUSES, *OUTAGES, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _explain)


def _explain(_request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return problem(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        return problem(422, "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()))
    if isinstance(error, OUTAGES):
        logger.error("the catalog or the object store failed", exc_info=error)
        return problem(503, "the catalog or the object store cannot be reached", RETRY_SOON)
    status = next((status for kind, status in STATUSES.items() if isinstance(error, kind)), None)
    return problem(status, str(error)) if status else problem(500, "the cause is in the server's log")


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    return JSONResponse(body.model_dump(), status, headers, "application/problem+json")
