"""The callback through which long calls report their progress."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]  # (task, done, total)


def silent(task: str, done: int, total: int) -> None:
    """A progress callback that does nothing."""
