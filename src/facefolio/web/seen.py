"""A write says what its sender saw of the records, and is refused if they now say otherwise."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from textwrap import shorten
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from facefolio import FaceRecord, Gallery, NotFound, found_face, to_json, wording

_TOLD = 3  # So many differences are put in words.
# So that no other request that says what it saw comes between a check and its write.
_writing = threading.Lock()


class Seen(BaseModel):
    """One value of one record."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    of: Literal["face", "points", "conflict", "person", "photo", "missing"]
    """Points and a conflict are those of a face. "missing" has one key, "photos": how many are."""
    id: int = Field(1, ge=1, lt=2**31)
    key: str
    """As in the record's JSON. A dot leads into a part of it: fields.born."""
    value: Any = None
    """null for a value that was not there."""


@dataclass
class Outdated(Exception):
    detail: str
    now: list[dict[str, Any]]  # What differs, as a `Seen` with the present value.


@contextmanager
def as_seen(gallery: Gallery, seen: Sequence[Seen]) -> Iterator[None]:
    with _writing:
        faces = {face.id: face for face in gallery.records(one.id for one in seen if one.of == "face")}
        records = {key: _record(gallery, *key, faces) for key in {(one.of, one.id) for one in seen}}
        now = [
            one.model_copy(update={"value": value})
            for one in seen
            if (value := _value(records[one.of, one.id], one.key)) != one.value
        ]
        if now:
            told = dict.fromkeys(_in_words(gallery, one) for one in now[:_TOLD])
            more = f"; and {len(now) - _TOLD:,} more" if len(now) > _TOLD else ""
            detail = f"Nothing was changed, because you had not seen this: {'; '.join(told)}{more}."
            raise Outdated(detail, [one.model_dump() for one in now])
        yield


def _record(gallery: Gallery, of: str, id: int, faces: dict[int, FaceRecord]) -> Any:
    record: object
    match of:
        case "face":
            if not (record := faces.get(id)):
                raise NotFound(f"There is no face {id}.")
        case "points":
            record = found_face(gallery.face(id))
        case "conflict":
            record = next((conflict for conflict in gallery.conflicts() if conflict.id == id), None)
        case "missing":
            record = {"photos": len(gallery.forget(missing=True, dry_run=True).photos)}
        case _:
            record = gallery.person(id) if of == "person" else gallery.photo(id)
    return json.loads(to_json(record))


def _value(record: Any, key: str) -> Any:
    """A field's name may itself hold a dot."""
    if not isinstance(record, dict):
        return None
    part, _, rest = key.partition(".")
    return record[key] if key in record else _value(record.get(part), rest)


def _in_words(gallery: Gallery, now: Seen) -> str:
    if now.of == "missing":
        return f"the number of missing photos is now {now.value}"
    if now.of in ("person", "photo"):
        owner = gallery.person(now.id).person if now.of == "person" else gallery.photo(now.id).path.name
        match now.key.split(".", 1 + now.key.startswith("page_fields")):
            case ["person" | "person_id"]:
                return f"this person is now called {owner}"
            case [*_, name] if name == "aliases" or "." in now.key:
                text = "; ".join(map(str, now.value)) if isinstance(now.value, list) else str(now.value or "")
                value = f"“{shorten(text, 200, placeholder='...')}”" if text else "empty"
                return f"for {owner}, “{'other names' if now.key == 'aliases' else name}” is now {value}"
        return f"the record or the faces of {owner} have changed"
    if now.of == "conflict":
        return "this conflict has been settled, or the file now gives another name"
    (face,) = gallery.records([now.id])
    if now.of == "face":
        named = f"named {face.person}{wording.of_doubt(face.provisional, face.certainty)}"
        return f"the face in {face.path.name} is now {named if face.person else 'unnamed'}"
    return f"the points or values of the face in {face.path.name} have been set anew"
