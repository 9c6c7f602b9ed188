"""Moved to `records.name_words` and `records.name_lists`."""

from facefolio.gallery.records.name_lists import without_role
from facefolio.gallery.records.name_words import is_title

__all__ = ["is_title", "without_role"]
