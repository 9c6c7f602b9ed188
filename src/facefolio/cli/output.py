"""Prints results to standard output, and progress and warnings to standard error."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from facefolio import Progress, silent, to_json

if TYPE_CHECKING:
    from facefolio import FaceRecord, Mention, PersonRecord, PhotoRecord, Statement, Suggestion

UNDO_HINT = "`facefolio name --undo` takes it back."
# Control codes in a name would act on the terminal, and undecodable bytes in a path cannot be printed.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(value: object) -> str:
    """The value as text that is safe to print. None becomes the empty string."""
    return "" if value is None else _UNPRINTABLE.sub("\ufffd", str(value))


def print_json(results: Iterable[object]) -> None:
    for result in results:
        print(to_json(result))


def say(text: str = "") -> None:
    print(printable(text))


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    if title:
        say(title)
    columns = (Column(printable(heading), overflow="fold") for heading in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*map(printable, row))
    # Output that is piped keeps each row on one line.
    width = None if sys.stdout.isatty() else 10_000
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A progress callback that draws one bar per task, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    tasks: dict[str, progress.TaskID] = {}
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bars:

        def advance(task: str, done: int, total: int) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(task)
            bars.update(tasks[task], completed=done, total=total)

        yield advance


def tally(statuses: Iterable[str]) -> str:
    """How often each status occurs, as in "3 added, 1 failed"."""
    return ", ".join(f"{count} {status}" for status, count in Counter(statuses).items())


def called(record: "FaceRecord | PersonRecord | Mention | Statement | Suggestion") -> str:
    """The person's name and id, as in "Ada (#7)". Empty for an unnamed face."""
    return f"{record.person} (#{record.person_id})" if record.person else ""


def show_faces(faces: Sequence["FaceRecord"]) -> None:
    rows = [
        (
            face.id,
            _who(face),
            _age(face),
            f"{face.path}{' (missing)' * face.missing}",
            f"{list(face.box)}{f' page {face.page}' * (face.page > 1)}",
            _fields(face.profile),
        )
        for face in faces
    ]
    table = [("Face", "Person", "Age", "Photo", "Box", "Record"), *rows]
    headings, *cells = table if any(map(_age, faces)) else [(*row[:2], *row[3:]) for row in table]
    print_table(list(map(str, headings)), cells)


def _age(face: "FaceRecord") -> str:
    return " to ".join(map(str, dict.fromkeys(face.age_bounds or ())))


def show_people(people: Sequence["PersonRecord"]) -> None:
    rows = [
        (
            p.person_id,
            p.person + ", provisional" * p.provisional,
            p.faces,
            "; ".join(p.aliases),
            _fields(p.fields),
            "; ".join(f"{one.relation}: {one.person} (#{one.person_id})" for one in p.relatives),
        )
        for p in people
    ]
    headings = ("Id", "Person", "Faces", "Aliases", "Record", "Relatives")
    shown = None if any(p.relatives for p in people) else -1
    print_table(headings[:shown], (row[:shown] for row in rows))


def show_photos(photos: Sequence["PhotoRecord"]) -> None:
    rows = [
        (
            p.photo_id,
            f"{p.path}{' (missing)' * p.missing}{' (drawing)' * p.drawing}"
            + f" (copies: {' '.join(map(str, p.copies))})" * bool(p.copies),
            " / ".join(" ".join(map(str, row)) for row in p.rows),
            "; ".join(map(_mentioned, p.appears)),
            _fields(
                p.fields
                | _inferred(p)
                | {f"page {n} {name}": v for n, own in p.page_fields.items() for name, v in own.items()}
            ),
        )
        for p in photos
    ]
    print_table(("Id", "Photo", "Faces", "Also appears", "Record"), rows)


def _inferred(photo: "PhotoRecord") -> dict[str, str]:
    ends = (
        f"{word} {year}"
        for word, year in zip(("from", "until"), photo.date_bounds or (), strict=False)
        if year
    )
    return {"date, inferred": " ".join(ends)} if photo.date_bounds else {}


def _mentioned(mention: "Mention") -> str:
    return f"{called(mention)} ({mention.certainty})" if mention.certainty else called(mention)


def _who(face: "FaceRecord") -> str:
    if face.person:
        return ", ".join(filter(None, (called(face), "provisional" * face.provisional, face.certainty)))
    offered = [_mentioned(mention) for mention in face.appears if mention not in face.ruled_out]
    return f"unnamed; in this photo: {', '.join(offered)}" if offered else "unnamed"


def _fields(fields: Mapping[str, str]) -> str:
    return "; ".join(f"{name}: {' '.join(value.split())}" for name, value in fields.items())
