"""How large a picture may be. Pillow has a lower limit of its own, which belongs to the whole process."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from PIL import Image

MAX_PIXELS = 600_000_000

_lock = Lock()
_found: list[int | None] = []  # Pillow's limit as each present user found it. The first is the true one.


@contextmanager
def lifted_limit() -> Iterator[None]:
    """Pillow checks its limit in a header, and again when it loads. Threads may overlap here."""
    with _lock:
        _found.append(Image.MAX_IMAGE_PIXELS)
        Image.MAX_IMAGE_PIXELS = MAX_PIXELS
    try:
        yield
    finally:
        with _lock:
            Image.MAX_IMAGE_PIXELS = _found.pop()
