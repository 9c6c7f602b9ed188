"""Results, errors and warnings as HTTP responses. The JSON is the command line's own."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from textwrap import shorten
from typing import Any
from urllib.parse import quote, unquote

from fastapi import Request, Response
from fastapi.dependencies.utils import get_flat_params
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.routing import APIRoute
from pydantic import TypeAdapter
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from facefolio import AlreadyNamed, BadInput, FacefolioError, NotFound, WrongCall, deciding, to_json
from facefolio.web.seen import Outdated, as_seen

# The first that fits. What is left is the gallery or a model being out of order, which no caller can mend.
_STATUS = {NotFound: 404, AlreadyNamed: 409, WrongCall: 400, BadInput: 400, FacefolioError: 503}


@dataclass(frozen=True)
class Refusal:
    detail: str  # The cause and, where there is one, the cure.


class JpegResponse(Response):
    media_type = "image/jpeg"


class ResultRoute(APIRoute):
    """A route whose return type documents the answer, and `to_json` writes it.

    Results are trusted, so they are not validated again; and a path need not be valid Unicode.
    If the request says what it has `seen`, that is checked first.
    """

    def __init__(self, path: str, endpoint: Callable[..., object], **options: Any) -> None:
        @wraps(endpoint)
        def answering(**arguments: Any) -> Response:
            seen = [one for given in arguments.values() for one in getattr(given, "seen", ())]
            with as_seen(arguments["gallery"], seen) if seen else nullcontext():
                result = endpoint(**arguments)
            return result if isinstance(result, Response) else _json(result)

        super().__init__(path, answering, **options)


async def refuse_unknown_query(request: Request) -> None:
    """A `dry_run` that is misspelt, or belongs in the body, must not let a call write."""
    if request.method != "GET":
        known = {parameter.alias for parameter in get_flat_params(request.scope["route"].dependant)}
        if unknown := sorted(set(request.query_params) - known):
            raise WrongCall(f"This route takes no {unknown[0]!r} in its address.")


def _json(result: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(to_json(result), status, headers, "application/json")


def refusal(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    return _json(Refusal(detail), status, headers)


def documented_refusal(description: str) -> dict[str, Any]:
    """For the schema. A refusal is JSON also where the answer would have been a picture."""
    content = {"application/json": {"schema": TypeAdapter(Refusal).json_schema()}}
    return {"description": description, "content": content}


def report_download(html: str, name: str) -> HTMLResponse:
    """A report for the browser to save. The paths in it need not be valid Unicode."""
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HTMLResponse(html.encode(errors="replace"), headers=disposition)


async def explain_error(request: Request, error: FacefolioError) -> Response:
    return refusal(next(status for kind, status in _STATUS.items() if isinstance(error, kind)), str(error))


async def explain_outdated(request: Request, error: Outdated) -> Response:
    return _json(error, 409)


async def explain_invalid(request: Request, error: RequestValidationError) -> Response:
    faults = (f"{'.'.join(map(str, fault['loc'][1:])) or 'body'}: {fault['msg']}" for fault in error.errors())
    return refusal(422, "; ".join(faults))


_LONGEST = 600  # Characters. Proxies limit the size of headers.
_listening: ContextVar[list[str]] = ContextVar("listening")


class NoticeHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _listening.get([]).append(record.getMessage())


@contextmanager
def collected_notices() -> Iterator[list[str]]:
    """The warnings that this thread or request gives from now on."""
    notices: list[str] = []
    token = _listening.set(notices)
    try:
        yield notices
    finally:
        _listening.reset(token)


@dataclass
class OwnHeaders:
    """Takes who decides from Facefolio-By. Answers with the history steps that a request made in
    Facefolio-Steps, and with its warnings in Facefolio-Notice. Texts are percent-encoded."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if notices:
                    headers["Facefolio-Notice"] = quote(
                        shorten(" ".join(notices), _LONGEST), errors="replace"
                    )
                if steps:
                    headers["Facefolio-Steps"] = ",".join(map(str, steps))
            await send(message)

        by = Headers(scope=scope).get("Facefolio-By", "") if scope["type"] == "http" else ""
        with collected_notices() as notices, deciding(unquote(by)) as steps:
            await self.app(scope, receive, send_with_headers)
