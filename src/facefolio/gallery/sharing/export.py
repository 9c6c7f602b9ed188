"""Choosing what goes into a shared file, and writing it in its format."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from urllib.parse import quote, urlsplit

from facefolio.errors import BadInput, WrongCall
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.files import photo_content
from facefolio.gallery.exchange.outcomes import Exported
from facefolio.gallery.records.filters import matching_faces, matching_photos
from facefolio.gallery.search.groups import Group
from facefolio.gallery.search.suggestions.reasons import SuggestedFace
from facefolio.gallery.sharing.dublin_core import HEADER, write_catalogue
from facefolio.gallery.sharing.iiif import write_iiif
from facefolio.gallery.sharing.pages import QUESTIONS, photos_in, write_key, write_questions
from facefolio.gallery.sharing.public import Publisher
from facefolio.progress import Progress

_OWN_PAGE = re.compile('<meta name="facefolio"| · facefolio</title>')
_OTHER_KINDS = ".pdf", ".docx", ".xlsx", ".xls", ".ods"
_GROUPS_AT_ONCE = 200


@dataclass(frozen=True)
class Sharing:
    """The options of `Gallery.export` for these formats."""

    format: str
    where: Sequence[str]
    text: str | None
    base_url: str | None
    living: bool
    suggestions: bool
    limit: int | None
    progress: Progress


def share(
    database: Database,
    out: Path,
    request: Sharing,
    group: Callable[..., list[Group]],
    suggest: Callable[..., list[SuggestedFace]],
) -> list[Exported]:
    """`group` and `suggest` are the gallery's methods."""
    base_url = request.base_url and _checked_url(request.base_url)
    if request.limit is not None and request.limit < 1:
        raise WrongCall("A limit is at least 1.")
    if request.format != "iiif":
        _check_target(out, request.format == "catalogue")
    publisher = Publisher(database, request.living, request.progress)
    if request.format == "questions":
        groups = _most_photographed(database, request, group)
        return [write_questions(publisher, groups, out, suggest if request.suggestions else None)]
    with database.reading() as connection:
        ids = sorted(connection.scalars(matching_photos(connection, request.where, request.text)))
    if request.format != "catalogue" and out.exists():
        _check_within_reach(database, ids, out)
    if request.format == "key":
        return write_key(publisher, ids, out, request.limit)
    if request.format == "iiif":
        return write_iiif(publisher, ids[: request.limit], out, base_url)
    return [write_catalogue(publisher, ids[: request.limit], out, base_url)]


def _check_target(out: Path, is_catalogue: bool) -> None:
    """Only an earlier export is replaced. An archive's own sheet may well be called catalogue.csv."""
    if out.suffix.lower() in _OTHER_KINDS:
        raise WrongCall(f"This format writes {'.csv' if is_catalogue else '.html'}, not {out.suffix}.")
    if out.is_file():
        with out.open(encoding="utf-8", errors="replace") as file:
            start = file.read(1000)
        if start and not (HEADER.match(start) if is_catalogue else _OWN_PAGE.search(start)):
            raise WrongCall(f"{out} exists and is no earlier export, so it is not overwritten. Name another.")


def _check_within_reach(database: Database, ids: Sequence[int], out: Path) -> None:
    """A disk that is not plugged in must not empty what was published."""
    for number, photo_id in enumerate(ids, 1):
        try:
            photo_content(database, photo_id)
            return
        except BadInput as error:
            if number == len(ids):
                raise BadInput(f"No photo can be read, so {out} is left as it is. {error}") from error


def _most_photographed(
    database: Database, request: Sharing, group: Callable[..., list[Group]]
) -> list[Group]:
    """The groups with faces that fit in the most photos, each with only those."""
    with database.reading() as connection:
        fitting = set(connection.scalars(matching_faces(connection, request.where, request.text)))
    limit, best = request.limit or QUESTIONS, list[Group]()
    for offset in count(0, _GROUPS_AT_ONCE):
        some = group(min_size=1, limit=_GROUPS_AT_ONCE, offset=offset, progress=request.progress)
        best += [
            replace(each, faces=own)
            for each in some
            if (own := tuple(f for f in each.faces if f.id in fitting))
        ]
        best = sorted(best, key=lambda each: -photos_in(each))[:limit]
        # The largest come first, so none of the rest can do better.
        if not some or (len(best) == limit and photos_in(best[-1]) >= len(some[-1].faces)):
            break
    return best


def _checked_url(text: str) -> str:
    try:
        url = urlsplit(text := text.strip())
        is_plain = url.scheme in ("http", "https") and url.hostname and url.port != 0 and not url.username
    except ValueError:
        is_plain = False
    if not is_plain or "?" in text or "#" in text:
        raise WrongCall("The base URL is the folder's web address, as in https://example.org/photos.")
    return url._replace(path=quote(url.path.rstrip("/"), safe="/%~")).geturl()
