"""How much of a collection is named, by folder and by decade, and who is photographed with whom."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from pathlib import PurePath
from typing import Any

import numpy as np
from sqlalchemy import (
    Connection,
    Integer,
    Select,
    Text,
    case,
    cast,
    func,
    select,
    type_coerce,
    union,
)

from facefolio.arrays import Ints
from facefolio.gallery.db.rows import joined, number_columns, numbers_in
from facefolio.gallery.db.tables import (
    PathText,
    appearances,
    faces,
    files,
    folders,
    names,
    page_fields,
    people,
    photo_fields,
)
from facefolio.gallery.records.filters import ITS_PAGE
from facefolio.gallery.records.lifetimes import has_date
from facefolio.gallery.records.listing import person_records
from facefolio.gallery.records.sorting import middle_day

MOST_FOLDERS = 100
_WIDEST = 21 * 366  # Days that a date may span and still count for a decade.
_VAGUE, _UNDATED = 1_000, 1_001  # In place of a decade, and after them all.
_NO_DECADE = {_VAGUE: ("vaguer", "date!="), _UNDATED: ("undated", "date=")}


@dataclass(frozen=True)
class Share:
    name: str
    where: str  # A filter that finds them. It also takes in subfolders, and dates that overlap.
    faces: int
    named: int  # A provisional name does not count.


@dataclass(frozen=True)
class Coverage:
    faces: int
    named: int
    provisional: int
    folders: int
    by_folder: tuple[Share, ...]  # The hundred with the most faces left to name.
    by_decade: tuple[Share, ...]  # Oldest first, by a date's middle. Then "vaguer" and "undated".


@dataclass(frozen=True)
class Companion:
    person: str
    person_id: int
    photos: int  # Those that show both.
    face_id: int | None  # One face to show.


def coverage_of(connection: Connection, matching: Select[Any]) -> Coverage:
    """`matching` selects the ids of faces. Whole columns are read and joined here, which is the quickest."""
    face_ids, photo_ids = number_columns(connection, matching.add_columns(faces.c.photo_id))
    if not len(face_ids):
        return Coverage(0, 0, 0, 0, (), ())
    named_ids, confirmed = number_columns(
        connection, select(names.c.face_id, cast(names.c.confirmed, Integer))
    )
    state = _looked_up(face_ids, named_ids, confirmed + 1)
    is_named = state == 2

    def counts(groups: Ints) -> list[tuple[int, int, int]]:
        totals, named = np.bincount(groups), np.bincount(groups, is_named)
        return [(group, int(totals[group]), int(named[group])) for group in np.flatnonzero(totals).tolist()]

    paths, in_folder = _folders(connection, photo_ids)
    by_folder = sorted(counts(in_folder), key=lambda c: (c[2] - c[1], paths[c[0]]))
    roots = dict(connection.execute(select(folders.c.id, folders.c.path)).all())

    def folder_share(folder: int, total: int, named: int) -> Share:
        root_id, _, below = paths[folder].partition("/")
        name = PurePath(PurePath(roots[int(root_id)]).name, below).as_posix()
        return Share(name, f"folder={name}", total, named)

    by_decade = [
        Share(*_NO_DECADE.get(decade, (f"{decade}0s", f"date={decade}0..{decade}9")), total, named)
        for decade, total, named in counts(_decades(connection, face_ids, photo_ids))
    ]
    return Coverage(
        faces=len(face_ids),
        named=int(is_named.sum()),
        provisional=int((state == 1).sum()),
        folders=len(by_folder),
        by_folder=tuple(folder_share(*counted) for counted in by_folder[:MOST_FOLDERS]),
        by_decade=tuple(by_decade),
    )


def _looked_up(wanted: Ints, ids: Ints, values: Ints) -> Ints:
    """Zero for an id that has no value. Of several, the last counts."""
    by_id = np.zeros(max(wanted.max(), ids.max(initial=0)) + 1, np.int32)
    by_id[ids] = values
    return by_id[wanted]


def _folders(connection: Connection, photo_ids: Ints) -> tuple[list[str], Ints]:
    """Folders as "id of the added folder/path below it", and the place among them of each photo's."""
    rank = case(
        (files.c.missing, files.c.id), else_=files.c.id - (2**31 - 1)
    )  # The first is the photo's path.
    listed = type_coerce(
        joined(cast(files.c.folder_id, Text) + "/" + cast(files.c.path, Text), "//"), PathText
    )
    *numbers, paths = connection.execute(select(joined(files.c.photo_id), joined(rank), listed)).one()
    owners, ranks = map(numbers_in, numbers)
    places: dict[str, int] = defaultdict(count().__next__)
    found = np.array([places[path.rpartition("/")[0]] for path in paths.split("//")])
    first_last = np.argsort(-ranks, kind="stable")
    return list(places), _looked_up(photo_ids, owners[first_last], found[first_last])


def _decades(connection: Connection, face_ids: Ints, photo_ids: Ints) -> Ints:
    """186 for the 1860s."""
    of_photos, of_pages = (
        select(
            key, case((table.c.last_day - table.c.first_day > _WIDEST, -1), else_=middle_day(table))
        ).where(has_date(table))
        for key, table in ((photo_fields.c.photo_id, photo_fields), (faces.c.id, page_fields))
    )
    days = _looked_up(face_ids, *number_columns(connection, of_pages.where(ITS_PAGE)))
    days = np.where(days, days, _looked_up(photo_ids, *number_columns(connection, of_photos)))
    years = (np.datetime64("0000-12-31") + days.astype("timedelta64[D]")).astype("datetime64[Y]").astype(int)
    return np.select([days < 0, days == 0], [_VAGUE, _UNDATED], (years + 1970) // 10)


def seen_with(connection: Connection, person_id: int) -> list[Companion]:
    """Most often first. A confirmed face counts, and so does a mention, but not on another page."""
    on_faces = select(faces.c.photo_id, faces.c.page, names.c.person_id).join(names).where(names.c.confirmed)
    said = select(*appearances.c["photo_id", "page", "person_id"])
    theirs = union(
        on_faces.where(names.c.person_id == person_id), said.where(appearances.c.person_id == person_id)
    ).cte()
    present = union(
        on_faces.where(faces.c.photo_id.in_(select(theirs.c.photo_id))),
        said.where(appearances.c.photo_id.in_(select(theirs.c.photo_id))),
    ).subquery()
    same_page = func.coalesce(theirs.c.page == present.c.page, True)  # A mention may name no page.
    shared = func.count(present.c.photo_id.distinct())
    query = (
        select(people.c.name, people.c.id, shared)
        .join_from(present, people, people.c.id == present.c.person_id)
        .join(theirs, theirs.c.photo_id == present.c.photo_id)
        .where(people.c.id != person_id, same_page)
        .group_by(people.c.id)
        .order_by(shared.desc(), people.c.id)
    )
    rows = connection.execute(query).all()
    records = person_records(connection, (person_id for _, person_id, _ in rows))
    shown = {person_id: one.face_id for person_id, one in records.items() if not one.provisional}
    return [Companion(name, person_id, photos, shown.get(person_id)) for name, person_id, photos in rows]
