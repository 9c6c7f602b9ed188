"""A catalogue: one row per photo under Dublin Core headers, for Omeka and CollectionBuilder."""

import calendar
import csv
import io
import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from facefolio.gallery.exchange.outcomes import Exported, replacing
from facefolio.gallery.exchange.sheet_rows import escape_formula
from facefolio.gallery.records.dates import EARLIEST, LATEST, Span, parse_date
from facefolio.gallery.sharing.iiif import picture_path
from facefolio.gallery.sharing.public import PublicPhoto, Publisher

COLUMNS = (
    "objectid",
    "identifier",
    "title",
    "description",
    "date",
    "date_as_written",
    "coverage",
    "location",
    "subject",
    "creator",
    "rights",
    "type",
    "filename",
)
PICTURE_COLUMNS = "object_location", "image_small", "image_thumb"
_WITH_PICTURES = *PICTURE_COLUMNS, "display_template", "format"
HEADER = re.compile(f"{','.join(COLUMNS)}(,{','.join(_WITH_PICTURES)})?\n")

_UNCERTAIN = re.compile(r"\?|probably|possibly", re.IGNORECASE)
_DECADE_OR_CENTURY = re.compile(r"(\d{3})0/(?:\1)9|(\d\d)00/(?:\2)99")


def write_catalogue(publisher: Publisher, ids: Sequence[int], out: Path, base_url: str | None) -> Exported:
    """With `base_url`, rows link to the pictures of the IIIF folder at that address."""
    columns = [*COLUMNS, *(_WITH_PICTURES if base_url else ())]
    with replacing(out) as file:
        # Without a byte order mark, which would become part of the first header.
        stream = io.TextIOWrapper(file, "utf-8", errors="replace", newline="")
        writer, count = csv.writer(stream), 0
        writer.writerow(columns)
        for photo in publisher.photos(ids):
            row = _row(photo, base_url)
            writer.writerow(escape_formula(row.get(column, "")) for column in columns)
            count += 1
        stream.detach()
    return publisher.written(out, count)


def _row(photo: PublicPhoto, base_url: str | None) -> dict[str, str]:
    written, place = (photo.fields.get(name, "") for name in ("date", "place"))
    return photo.fields | {
        "objectid": photo.key,
        "identifier": photo.identifier,
        "title": photo.title,
        "description": _description(photo),
        "date": edtf(written),
        "date_as_written": written,
        "coverage": place,  # Dublin Core's name for it.
        "location": place,  # CollectionBuilder's.
        "subject": "; ".join(person.replace(";", ",") for person in photo.people),
        "type": "Image",
        "filename": photo.file or "",
        "display_template": "image",
        "format": "image/jpeg",
        **dict.fromkeys(PICTURE_COLUMNS, f"{base_url}/{picture_path(photo, 1)}"),
    }


def _description(photo: PublicPhoto) -> str:
    """The caption, and then what each page has of its own."""
    pages = (
        f"Page {page}: {'; '.join(own.values())}" for page, own in sorted(photo.page_fields.items()) if own
    )
    return "\n".join(filter(None, (photo.fields.get("caption"), *pages)))


def edtf(text: str) -> str:
    """A date as typed, in the Extended Date/Time Format, level 1. Empty if it is no date."""
    if (span := parse_date(text)) is None:
        return ""
    # "c. 1880" stands for some years round 1880. What is left without the "c." is the date to write.
    bare = re.sub(r"[\[\]()?~%]", "", text).strip()
    for core in (bare, re.sub(r"^[^\W\d]+\.? ?", "", bare), re.sub(r" ?[^\W\d]+\.?$", "", bare)):
        if (exact := parse_date(core)) and exact != span and parse_date(f"c. {core}") == span:
            mark = "%" if "%" in text else "?" if _UNCERTAIN.search(text) else "~"
            return "/".join(end + mark for end in _ends(exact))
    ends = _ends(span)
    if _DECADE_OR_CENTURY.fullmatch("/".join(ends)):
        return "".join(a if a == b else "X" for a, b in zip(*ends, strict=True))
    return "/".join(ends)


def _ends(span: Span) -> list[str]:
    """Its first and last year, month or day, whichever is coarsest; only one if they are the same."""
    first, last = map(date.fromordinal, span[:2])
    whole_months = first.day == 1 and last.day == calendar.monthrange(last.year, last.month)[1]
    length = 10 if not whole_months else 4 if (first.month, last.month) == (1, 12) else 7
    ends = (
        ".." if day.toordinal() in (EARLIEST, LATEST) else day.isoformat()[:length] for day in (first, last)
    )
    return list(dict.fromkeys(ends))
