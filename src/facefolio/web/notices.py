"""Warnings go to the log, which nobody at the page reads. This hands them to whoever caused them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LONGEST = 300  # Characters. Proxies limit the size of headers.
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
class NoticeHeader:
    """Adds a request's warnings to its answer, percent-encoded, as Facefolio-Notice."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_notices(message: Message) -> None:
            if message["type"] == "http.response.start" and notices:
                text = " ".join(notices)[:_LONGEST]
                MutableHeaders(scope=message)["Facefolio-Notice"] = quote(text, errors="replace")
            await send(message)

        with collected_notices() as notices:
            await self.app(scope, receive, send_with_notices)
