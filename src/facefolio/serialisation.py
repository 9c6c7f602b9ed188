"""Writes result records as JSON. A record's fields are its JSON keys."""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any


def to_json(result: object) -> str:
    """A result record as one line of JSON, as `--json` prints it."""
    return json.dumps(result, default=_plain, allow_nan=False)


def _plain(value: Any) -> object:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Path):
        return str(value)
    raise TypeError(f"a result cannot hold a {type(value).__name__}")
