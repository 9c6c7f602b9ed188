"""What every request passes before a route sees it. Each guard decides from the headers alone."""

import hashlib
import hmac
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from facefolio.web.responses import refusal

STATIC = Path(__file__).with_name("static")
LOOPBACK_NAMES = {"127.0.0.1", "localhost"}
MAX_UPLOAD = 256 * 2**20
# Thumbnails come by the hundred and cost little; anything else may hold a whole picture.
MAX_AT_ONCE = {"reading": 256, "working": 16}

SAFETY_HEADERS = {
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
class SafetyHeaders:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(SAFETY_HEADERS)
            await send(message)

        await self.app(scope, receive, send_with_headers)


@dataclass
class OwnOrigin:
    """Refuses other sites' pages, other local servers' pages, and names rebound to this machine."""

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
    """Programs send the token as a bearer; a browser trades the link that holds it for a cookie."""

    app: ASGIApp
    token: str
    public_url: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._answer(Request(scope))(scope, receive, send)

    def _answer(self, request: Request) -> ASGIApp:
        # Browsers share cookies between the ports of a host, and two galleries may be open at once.
        cookie = f"facefolio-{request.scope['server'][1]}"
        key = _digest(self.token)
        at_door = request.scope["path"] == "/"
        if at_door and _same(request.query_params.get("token", ""), self.token):
            welcome = RedirectResponse("/", 303)
            behind_tls = self.public_url is not None and request.url.hostname not in LOOPBACK_NAMES
            welcome.set_cookie(cookie, key, httponly=True, samesite="strict", secure=behind_tls)
            return welcome
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if (scheme.lower() == "bearer" and _same(bearer, self.token)) or _same(
            request.cookies.get(cookie, ""), key
        ):
            return self.app
        challenge = {"WWW-Authenticate": "Bearer"}
        if at_door:
            return FileResponse(STATIC / "locked.html", 401, challenge)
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
    """Says 503 at once, instead of letting a queue grow."""

    app: ASGIApp
    running: Counter[str] = field(default_factory=Counter)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        lane = "reading" if scope["method"] == "GET" else "working"
        if self.running[lane] >= MAX_AT_ONCE[lane]:
            busy = refusal(503, "facefolio is busy. Try again in a moment.", {"Retry-After": "1"})
            await busy(scope, receive, send)
            return
        self.running[lane] += 1
        try:
            await self.app(scope, receive, send)
        finally:
            self.running[lane] -= 1


def guarded(app: ASGIApp, token: str, public_url: str | None) -> ASGIApp:
    """The app behind all the guards, outermost first."""
    guards = SafetyHeaders(OwnOrigin(TokenRequired(SizeLimit(LoadLimit(app)), token, public_url), public_url))

    async def requests_only(scope: Scope, receive: Receive, send: Send) -> None:
        await (app if scope["type"] == "lifespan" else guards)(scope, receive, send)

    return requests_only
