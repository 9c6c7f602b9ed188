"""How long jobs tell their caller how far they are."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]  # (what is being done, done, total)


def silent(task: str, done: int, total: int) -> None:
    """The progress callback for callers who do not want any."""
