"""Middleware that checks each request's origin, token and size, and limits the load on the server."""

import asyncio
import hashlib
import hmac
from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from facefolio.web.responses import refusal

STATIC = Path(__file__).with_name("static")
LOOPBACK_NAMES = {"127.0.0.1", "localhost"}
MAX_UPLOAD = 256 * 2**20
# GET requests are many and cheap, as for thumbnails. Any other request may hold a whole picture.
MAX_AT_ONCE = {"reading": 256, "working": 16}
# Uploads are held in memory, so larger ones than this wait unread while so many are at work.
LARGE_UPLOAD, LARGE_AT_ONCE = 32 * 2**20, 4
# They hold nothing of the collection.
_LOCKED_PAGE_FILES = {
    f"/static/{name}"
    for name in ("icon.svg", "css/theme.css", "css/layout.css", "css/controls.css", "css/feedback.css")
}

SECURITY_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class SecurityHeaders:
    """Adds the security headers to every response."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(SECURITY_HEADERS)
            await send(message)

        await self.app(scope, receive, send_with_headers)


@dataclass
class OwnOrigin:
    """Refuses cross-origin requests, also from other local ports, and unknown hosts (DNS rebinding)."""

    app: ASGIApp
    public_url: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Request(scope).headers
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        name, _, port = host.partition(":")
        local = name in LOOPBACK_NAMES and (not port or port.isdecimal())
        answer = self.app
        if not local and not (self.public_url and host == urlsplit(self.public_url).netloc):
            answer = refusal(403, "This host name is not served. Behind a proxy, start with --public-url.")
        elif origin not in (None, self.public_url, f"http://{host}" if local else None):
            answer = refusal(403, "Requests from other sites are refused.")
        await answer(scope, receive, send)


@dataclass
class TokenRequired:
    """Requires the token as a bearer, or the cookie that a browser gets from the link with the token."""

    app: ASGIApp
    token: str
    public_url: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._answer(Request(scope))(scope, receive, send)

    def _answer(self, request: Request) -> ASGIApp:
        # Browsers share cookies between the ports of a host, and two galleries may be open at once.
        cookie = f"facefolio-{request.scope['server'][1]}"
        key = _digest(self.token)
        is_home_page = request.scope["path"] == "/"
        if is_home_page and _same(request.query_params.get("token", ""), self.token):
            redirect = RedirectResponse("/", 303)
            behind_tls = self.public_url is not None and request.url.hostname not in LOOPBACK_NAMES
            redirect.set_cookie(cookie, key, httponly=True, samesite="strict", secure=behind_tls)
            return redirect
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        has_token = scheme.lower() == "bearer" and _same(bearer, self.token)
        if (
            has_token
            or _same(request.cookies.get(cookie, ""), key)
            or request.scope["path"] in _LOCKED_PAGE_FILES
        ):
            return self.app
        challenge = {"WWW-Authenticate": "Bearer"}
        if is_home_page:
            page = (STATIC / "locked.html").read_text(encoding="utf-8")
            if "token" in request.query_params:
                page = page.replace('role="alert" hidden', 'role="alert"')
            return HTMLResponse(page, 401, challenge)
        return refusal(401, "The token is missing or wrong. Open the link that facefolio printed.", challenge)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


@dataclass
class SizeLimit:
    """Refuses a body by its declared length, or as soon as an undeclared one passes the limit."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        too_large = (
            f"An upload may be at most {MAX_UPLOAD // 2**20} MiB. Use the command line for larger files."
        )
        received = 0

        async def receive_counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_UPLOAD:
                raise HTTPException(413, too_large)
            return message

        declared = int(Request(scope).headers.get("content-length", 0))
        answer = refusal(413, too_large) if declared > MAX_UPLOAD else self.app
        await answer(scope, receive_counted, send)


@dataclass
class LoadLimit:
    """Answers 503 when too many requests are running, instead of queueing more."""

    app: ASGIApp
    running: Counter[str] = field(default_factory=Counter)
    large: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(LARGE_AT_ONCE))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        kind = "reading" if scope["method"] == "GET" else "working"
        if self.running[kind] >= MAX_AT_ONCE[kind]:
            busy = refusal(503, "facefolio is busy. Try again in a moment.", {"Retry-After": "1"})
            await busy(scope, receive, send)
            return
        headers = Request(scope).headers
        is_large = "transfer-encoding" in headers or int(headers.get("content-length", 0)) > LARGE_UPLOAD
        self.running[kind] += 1
        try:
            async with self.large if is_large else nullcontext():
                await self.app(scope, receive, send)
        finally:
            self.running[kind] -= 1


def guarded(app: ASGIApp, token: str, public_url: str | None) -> ASGIApp:
    """The app wrapped in all the guards."""
    guards = SecurityHeaders(
        OwnOrigin(TokenRequired(SizeLimit(LoadLimit(app)), token, public_url), public_url)
    )

    async def requests_only(scope: Scope, receive: Receive, send: Send) -> None:
        await (app if scope["type"] == "lifespan" else guards)(scope, receive, send)

    return requests_only
