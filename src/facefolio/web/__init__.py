"""The workbench: an HTTP API that is thin over the Python API, and the page that uses it."""

from facefolio.web.server import serve

__all__ = ["serve"]
