"""Builds the web application from its routes and page, and runs the server."""

import asyncio
import logging
import mimetypes
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import uvicorn
from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.formparsers import MultiPartParser
from starlette.types import ASGIApp

from facefolio import FacefolioError, Gallery, NotFound, WrongCall, start_runtime
from facefolio.web import (
    exchange_routes,
    face_routes,
    gallery_routes,
    person_routes,
    photo_routes,
    review_routes,
    search_routes,
    study_routes,
)
from facefolio.web.background import BackgroundAdd
from facefolio.web.forms import TURNS
from facefolio.web.guards import MAX_UPLOAD, STATIC, guarded
from facefolio.web.responses import (
    NoticeHandler,
    OwnHeaders,
    documented_refusal,
    explain_error,
    explain_invalid,
    explain_outdated,
    refuse_unknown_query,
)
from facefolio.web.seen import Outdated

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8093

# Windows takes this from its registry, where it may be text/plain, and browsers then refuse the modules.
mimetypes.add_type("text/javascript", ".js")
# No upload goes through a temporary file, which is slow and puts a query on the disk.
MultiPartParser.spool_max_size = MAX_UPLOAD


def create_app(gallery: Gallery, paths: Sequence[Path], sample: Path | None = None) -> FastAPI:
    """The app without its guards. `paths` are added in the background once it starts."""
    background = BackgroundAdd(gallery, paths)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, object]]:
        log, handler = logging.getLogger("facefolio"), NoticeHandler(logging.WARNING)
        log.addHandler(handler)
        background.start()
        turns = {work: asyncio.Semaphore(count) for work, count in TURNS.items()}
        yield {"gallery": gallery, "background": background, "turns": turns, "sample": sample}
        background.cancel()
        log.removeHandler(handler)

    app = FastAPI(
        title="facefolio",
        version=version("facefolio"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # These two pages load scripts from elsewhere.
        redoc_url=None,
        lifespan=lifespan,
        # The bearer is for the schema. The guards check it.
        dependencies=[Depends(HTTPBearer(auto_error=False)), Depends(refuse_unknown_query)],
        responses={
            "4XX": documented_refusal("The request was refused."),
            503: documented_refusal("The server is busy, or the gallery is out of reach."),
        },
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={
            FacefolioError: explain_error,
            RequestValidationError: explain_invalid,
            Outdated: explain_outdated,
        },
    )
    app.add_middleware(OwnHeaders)
    for routes in (
        review_routes,
        search_routes,
        study_routes,
        face_routes,
        person_routes,
        photo_routes,
        gallery_routes,
        exchange_routes,
    ):
        app.include_router(routes.router)
    app.add_route("/", lambda request: FileResponse(STATIC / "index.html"), include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


@dataclass(frozen=True)
class Address:
    """Where a running server can be reached."""

    url: str  # With the token.
    port: int  # On loopback.


def print_link(address: Address) -> None:
    print(f"The workbench is at {address.url}\nPress Ctrl-C to stop it.", flush=True)


def serve(
    gallery: Gallery,
    paths: Sequence[Path] = (),
    port: int | None = None,
    browser: bool = True,
    public_url: str | None = None,
    announce: Callable[[Address], None] = print_link,
    sample: Path | None = None,
) -> None:
    """Serve a gallery on loopback until Ctrl-C, and add `paths` to it meanwhile.

    The token is FACEFOLIO_TOKEN, or else a random one. `public_url` is the address of a TLS proxy in front.
    `sample` is a picture that the page offers to search with.
    """
    public_origin = _origin(public_url) if public_url else None
    for path in paths:
        if not path.exists():
            raise NotFound(f"There is no file or folder {path}.")
    token = os.environ.get("FACEFOLIO_TOKEN") or secrets.token_urlsafe(24)
    start_runtime()  # Before any thread that may write to standard error.
    with listen(port) as listener:
        if gallery.create():
            logging.getLogger("facefolio").warning("Started a new gallery: %s", gallery.location)
        bound = listener.getsockname()[1]
        local_origin, entry = f"http://{LOOPBACK}:{bound}", "/?" + urlencode({"token": token})
        announce(Address((public_origin or local_origin) + entry, bound))
        if browser:
            threading.Thread(target=webbrowser.open, args=[local_origin + entry], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server_of(guarded(create_app(gallery, paths, sample), token, public_origin)).run([listener])


def server_of(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,  # It would hold the token and people's names.
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def _origin(url: str) -> str:
    parts = urlsplit(url.lower())
    if parts.scheme != "https" or not parts.netloc or parts.path.strip("/"):
        raise WrongCall(f"The public URL must look like https://faces.example.org, and {url} does not.")
    return f"https://{parts.netloc.removesuffix(':443')}"


def listen(port: int | None) -> socket.socket:
    """Open the listening socket. A browser that connects before the server runs then waits for it."""
    try:
        listener = socket.create_server((LOOPBACK, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise WrongCall(f"Port {port} cannot be used ({error.strerror}). Choose another.") from error
    # Connections inherit this. Without it a response's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
