"""The workbench: an HTTP API that is thin over the Python API, and the page that uses it."""

from facefolio.web.server import Address, print_link, serve

__all__ = ["Address", "print_link", "serve"]
