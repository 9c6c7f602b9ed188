"""Starting and stopping the server."""

import logging
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import uvicorn

from facefolio.api.gallery import Gallery
from facefolio.errors import NotFound, WrongCall
from facefolio.web.app import create_app
from facefolio.web.guards import guarded

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8093


@dataclass(frozen=True)
class Address:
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
) -> None:
    """Serve a gallery on loopback until Ctrl-C, and add `paths` to it meanwhile.

    The token is FACEFOLIO_TOKEN, or else made anew. `public_url` is the address of a TLS proxy in front.
    """
    public_origin = _origin(public_url) if public_url else None
    for path in paths:
        if not path.exists():
            raise NotFound(f"There is no file or folder {path}.")
    token = os.environ.get("FACEFOLIO_TOKEN") or secrets.token_urlsafe(24)
    with _listen(port) as listener:
        if not gallery.database.exists:
            gallery.database.create()
            logging.getLogger("facefolio").warning("Started a new gallery: %s", gallery.database.label)
        bound = listener.getsockname()[1]
        local_origin, entry = f"http://{LOOPBACK}:{bound}", "/?" + urlencode({"token": token})
        announce(Address((public_origin or local_origin) + entry, bound))
        if browser:
            threading.Thread(target=webbrowser.open, args=[local_origin + entry], daemon=True).start()
        config = uvicorn.Config(
            guarded(create_app(gallery, paths), token, public_origin),
            log_level="warning",
            access_log=False,  # It would hold the token and people's names.
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=2,
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _origin(url: str) -> str:
    parts = urlsplit(url.lower())
    if parts.scheme != "https" or not parts.netloc or parts.path.strip("/"):
        raise WrongCall(f"The public URL must look like https://faces.example.org, and {url} does not.")
    return f"https://{parts.netloc.removesuffix(':443')}"


def _listen(port: int | None) -> socket.socket:
    """Listen before the link is opened, so that the browser waits for the server instead of failing."""
    try:
        listener = socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise WrongCall(f"Port {port} cannot be used ({error.strerror}). Choose another.") from error
    # Connections inherit this. Without it an answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
