"""The tables. What was computed can be made again; what a person entered is kept apart from it."""

from facefolio.store.tables import computed, entered
from facefolio.store.tables.columns import metadata

__all__ = ["computed", "entered", "metadata"]
