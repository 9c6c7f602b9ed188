"""Keeps the workers from all decoding huge scans at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

ORDINARY = 32_000_000  # Pixels that every worker may hold at any time.


class PixelBudget:
    """Larger pictures share what the workers would hold if each had an ordinary one."""

    def __init__(self, workers: int) -> None:
        self._limit = ORDINARY * workers
        self._in_use = 0
        self._changed = threading.Condition()

    @contextmanager
    def holding(self, pixels: int) -> Iterator[None]:
        """Wait for room. A picture larger than the whole budget waits until it has it alone."""
        share = min(pixels, self._limit) if pixels > ORDINARY else 0
        with self._changed:
            self._changed.wait_for(lambda: self._in_use + share <= self._limit)
            self._in_use += share
        try:
            yield
        finally:
            with self._changed:
                self._in_use -= share
                self._changed.notify_all()
