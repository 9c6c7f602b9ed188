"""What people have entered that bears on suggestions, as arrays beside the rows of the graph."""

import math
import re
import zlib
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Connection, Table, case, func, select

from facefolio.arrays import Bools, Ints
from facefolio.gallery.db.rows import ids_in, is_among, number_columns, rows_among
from facefolio.gallery.db.tables import (
    appearances,
    changes,
    different_faces,
    faces,
    names,
    people,
    photo_links,
    photos,
    relations,
    ruled_out,
    settings,
    statements,
    steps,
)
from facefolio.gallery.names.name_parts import NameParts
from facefolio.gallery.records.fields import FOR_PAGE
from facefolio.gallery.records.journal import EDITS
from facefolio.gallery.records.lifetimes import BAPTISMS, BIRTHS, LIFESPANS, Days, picture_dates
from facefolio.gallery.records.naming import ACCEPTED
from facefolio.gallery.records.people import current_id
from facefolio.gallery.records.text import SURE, sureness
from facefolio.gallery.search.snapshot import Snapshot
from facefolio.gallery.search.suggestions.caption_text import CaptionText
from facefolio.gallery.search.suggestions.cluster_links import Graph
from facefolio.scoring.keys import (
    RowsByLabel,
    among,
    distinct,
    first_highest,
    matches,
    pair_keys,
    split_keys,
)

NOBODY = 0  # In place of a person's id.
FEWEST_PEOPLE = 20  # However few are known, a collection also shows strangers.
_OF_NAMING = {"names", "statements", "ruled_out", "different_faces", "claims", "people"}
_NOW = select(settings.c.value, select(func.coalesce(func.max(steps.c.id), 0)).scalar_subquery()).where(
    settings.c.key == "revision"
)
_WITHDRAWN = select(*statements.c["face_id", "person_id"]).filter_by(status="withdrawn", source=ACCEPTED)
_ABSENT = select(*changes.c["photo_id", "person_id"]).where(
    changes.c.step_id.in_(EDITS),
    changes.c.table_name == appearances.name,
    changes.c.after.is_(None),
)


@dataclass(frozen=True, eq=False)
class Context:
    """What stays as it is while faces are being named."""

    # One row per face.
    photos: Ints  # 0 if the face was removed since the graph was made.
    pictures: Ints  # Its page's number among all pages.
    prints: Ints  # The lowest photo id among its photo, the copies and the back.
    taken: Ints  # (n, 2) `Days`.
    peers: Ints  # How many faces of its photo, with itself, are not in the background beside it.
    # The rest.
    print_of: Ints  # By photo id.
    mounted: Ints  # Ascending keys of an album page and a print of it that has a copy, both ways round.
    lives: Ints  # (n, 2) `Days`, by person id. The last row stands for those added since.
    births: Ints  # Likewise, the days on which each may have been born ...
    baptisms: Ints  # ... and the first day of each baptism that stands in for a birth.
    mentions: Ints  # Ascending keys of a print and someone who is said to appear in it ...
    doubted: Bools  # ... and whether that was said with doubt.
    absent: Ints  # Ascending keys of a print and someone who was taken off those said to appear in it.
    caption_text: CaptionText
    paged: Ints  # Ascending keys of a photo and someone who is said to be on certain of its pages ...
    on_pages: Ints  # ... and of each such picture and that person.
    parents: Ints  # Ascending keys of a child and a parent ...
    siblings: Ints  # ... and of two siblings whose parents are not known, once for each pair.
    # By person id, a number for their surname, or 0. They are only read where there are mentions.
    surnames: Ints = field(default_factory=lambda: np.zeros(1, np.int64))

    def lives_of(self, person_ids: Ints) -> Ints:
        return self.lives.take(person_ids, axis=0, mode="clip")

    def born_in_time(self, rows: Ints, person_ids: Ints) -> Bools:
        return np.asarray(self.lives_of(person_ids)[:, 0] <= self.taken[rows, 1])

    def on_its_page(self, rows: Ints, person_ids: Ints) -> Bools:
        is_paged = among(pair_keys(self.photos[rows], person_ids), self.paged)
        return ~is_paged | among(pair_keys(self.pictures[rows], person_ids), self.on_pages)

    def relatives_of(self, person_ids: Ints) -> Ints:
        """Ascending keys of each of these people and a parent, child or sibling."""
        child, parent = split_keys(self.parents)
        by_parent, own = np.argsort(parent), np.isin(child, person_ids)
        left, right = matches(parent[own], parent[by_parent])
        siblings = pair_keys(child[own][left], child[by_parent][right])
        one, other = split_keys(np.r_[self.parents, self.siblings])
        linked = pair_keys(np.r_[one, other], np.r_[other, one])[np.isin(np.r_[one, other], person_ids)]
        keys = np.r_[linked, siblings]
        return distinct(keys[np.not_equal(*split_keys(keys))])


@dataclass(frozen=True, eq=False)
class Evidence:
    """The graph, the context, and what was decided about faces."""

    graph: Graph
    context: Context
    people: Ints  # For each face, whom it is named as ...
    doubted: Bools  # ... and whether with doubt.
    refused: Ints  # Ascending keys of a face's row and someone it is not.
    withdrawn: Ints  # Likewise, someone whose name was accepted for it, and then taken off.
    different: Ints  # (2, n) rows of faces that were told apart, both ways round.
    apart: Ints  # For each face, above 0 if it was told apart from others of its cluster.

    @cached_property
    def named(self) -> Ints:
        return np.flatnonzero(self.people)

    @cached_property
    def unnamed(self) -> Ints:
        return np.flatnonzero((self.people == NOBODY) & (self.context.photos > 0))

    @cached_property
    def faces_of(self) -> RowsByLabel:
        """Each person's named faces."""
        return RowsByLabel(self.people, self.named)

    @cached_property
    def members(self) -> RowsByLabel:
        """Each cluster's unnamed faces."""
        return RowsByLabel(self.graph.clusters, self.unnamed)

    @cached_property
    def anchors(self) -> Ints:
        """Ascending keys of a cluster and someone who has a named face in it."""
        return self.named_in(self.graph.clusters)

    @cached_property
    def anchors_in_doubt(self) -> Ints:
        """Those of `anchors` whose every face there has the name with doubt."""
        return self._anchors_only_by(self.doubted[self.named])

    @cached_property
    def weak_anchors(self) -> Ints:
        """Those whose every face there has the name with doubt, or dates from before their birth."""
        too_early = ~self.context.born_in_time(self.named, self.people[self.named])
        return self._anchors_only_by(self.doubted[self.named] | too_early)

    def _anchors_only_by(self, chosen: Bools) -> Ints:
        """`chosen` is for each of the named faces."""
        if not chosen.any():
            return self.anchors[:0]
        return self.anchors[~among(self.anchors, self.named_in(self.graph.clusters, self.named[~chosen]))]

    @cached_property
    def prior(self) -> float:
        """The log odds of any one person, before a face has been looked at. One may have several clusters."""
        known = np.bincount(np.r_[self.people[self.named], split_keys(self.context.mentions)[1]])
        return -math.log(max(int(np.count_nonzero(known)), len(self.graph.alike) / 4, FEWEST_PEOPLE))

    def named_in(self, places: Ints, rows: Ints | None = None) -> Ints:
        """Ascending keys of a place and someone named there. `places` has each face's, such as its photo."""
        rows = self.named if rows is None else rows
        return distinct(pair_keys(places[rows], self.people[rows]))

    def allows(self, rows: Ints, people: Ints) -> Bools:
        """For each face and person, that no decision rules them out, and no birth after the picture."""
        return np.asarray(self.context.born_in_time(rows, people) & ~self._refuses(rows, people))

    def forbids_by_birth(self, rows: Ints, people: Ints) -> Bools:
        """For each face and person, that they were born after the picture, and no decision rules them out."""
        return np.asarray(~self.context.born_in_time(rows, people) & ~self._refuses(rows, people))

    def _refuses(self, rows: Ints, people: Ints) -> Bools:
        return among(pair_keys(rows, people), self.refused)


class _Read(NamedTuple):
    """Evidence, and the point in the gallery's history at which it was read."""

    evidence: Evidence
    revision: int
    step: int


def read_evidence(snapshot: Snapshot, graph: Graph) -> Evidence:
    """After mere decisions on faces, the context is kept, and only those faces' names are read."""
    with snapshot.database.reading() as connection:
        revision, step = map(int, connection.execute(_NOW).one())
        last: _Read | None = snapshot.kept.get("evidence", (None, None))[1]
        if last and last.evidence.graph is graph and _only_named_since(connection, last, revision, step):
            decided = select(changes.c.face_id).where(changes.c.step_id > last.step, changes.c.face_id > 0)
            known = last.evidence.people.copy(), last.evidence.doubted.copy()
            context = _with_new_names(connection, last.evidence.context, last.step)
            _read_names(connection, graph, *known, ids_in(connection, decided))
        else:
            context = _read_context(connection, graph)
            known = np.zeros(len(graph.face_ids), np.int64), np.zeros(len(graph.face_ids), bool)
            _read_names(connection, graph, *known)
        evidence = _with_decisions(connection, graph, context, *known)
    snapshot.kept["evidence"] = None, _Read(evidence, revision, step)
    return evidence


def _only_named_since(connection: Connection, last: _Read, revision: int, step: int) -> bool:
    """Whether each write since then was a step of the history, and each of those a decision on faces."""
    tables = select(changes.c.table_name).where(changes.c.step_id > last.step).distinct()
    return revision - last.revision == step - last.step and _OF_NAMING.issuperset(connection.scalars(tables))


def _with_new_names(connection: Connection, context: Context, step: int) -> Context:
    """A caption may have the name of someone who was made or renamed since that step."""
    concerned = select(changes.c.person_id).where(changes.c.step_id > step, changes.c.person_id > 0)
    changed = ids_in(connection, concerned.distinct())
    caption_text = context.caption_text.with_people(connection, context.print_of, changed)
    surnames = (
        _with_surnames(connection, context.surnames, changed) if len(context.mentions) else context.surnames
    )
    return replace(context, caption_text=caption_text, surnames=surnames)


def _with_surnames(connection: Connection, known: Ints, person_ids: Ints) -> Ints:
    surnames = np.pad(known, (0, max(int(person_ids.max(initial=0)) + 2 - len(known), 0)))
    for person_id, name in rows_among(
        connection, select(*people.c["id", "name"]), people.c.id, person_ids.tolist()
    ):
        parts = NameParts.of(name)
        if len(parts.words) > 1 or parts.titles:
            surnames[person_id] = zlib.crc32(parts.words[-1].encode()) >> 1
    return surnames


def _read_names(
    connection: Connection, graph: Graph, named: Ints, doubted: Bools, only: Ints | None = None
) -> None:
    """Into `named` and `doubted`: of all faces, or `only` of those with these ids."""
    wanted = [] if only is None else [is_among(names.c.face_id, ids=only.tolist())]
    if only is not None:
        rows = graph.rows_of(only)[0]
        named[rows], doubted[rows] = NOBODY, False
    said = select(*names.c["face_id", "person_id"], _in_doubt(connection, names, *wanted)).where(*wanted)
    face_ids, *columns = number_columns(connection, said)
    rows, known = graph.rows_of(face_ids)
    named[rows], doubted[rows] = (column[known] for column in columns)


def _read_context(connection: Connection, graph: Graph) -> Context:
    photo_of, pages, widths = np.zeros((3, len(graph.face_ids)), np.int64)
    face_ids, *place = number_columns(connection, select(*faces.c["id", "photo_id", "page", "w"]))
    rows, known = graph.rows_of(face_ids)
    photo_of[rows], pages[rows], widths[rows] = (column[known] for column in place)
    sizes = np.sort(pair_keys(photo_of, widths))
    peers = sizes.searchsorted(photo_of + 1 << 32) - sizes.searchsorted(pair_keys(photo_of, widths // 2))

    taken = np.tile(np.array(Days(), np.int32), (len(photo_of), 1))
    face_ids, *days = number_columns(connection, picture_dates())
    rows, known = graph.rows_of(face_ids)
    taken[rows] = np.stack(days, 1)[known]

    last_person = connection.scalar(select(func.max(people.c.id))) or 0
    lives, births = np.tile(np.array(Days(), np.int32), (2, last_person + 2, 1))
    for spans, query in ((lives, LIFESPANS), (births, BIRTHS)):
        person_ids, *days = number_columns(connection, query)
        spans[person_ids] = np.stack(days, 1)
    baptisms = np.full(len(lives), Days().first, np.int32)
    person_ids, first_days = number_columns(connection, BAPTISMS)
    baptisms[person_ids] = first_days

    said = select(*appearances.c["photo_id", "person_id"], _in_doubt(connection, appearances))
    photo_ids, person_ids, doubted = number_columns(connection, said)
    print_of, mounted = _prints(connection, photo_of)
    surest_first = np.argsort(doubted)
    mentions, first = np.unique(pair_keys(print_of[photo_ids], person_ids)[surest_first], return_index=True)

    places, pictures = np.unique(pair_keys(photo_of, np.abs(pages)), return_inverse=True)
    for_pages = select(*appearances.c["photo_id", "person_id", "source"])
    listed = [
        (photo_id, person_id, int(page))
        for photo_id, person_id, source in connection.execute(
            for_pages.where(appearances.c.source.contains(FOR_PAGE))
        )
        for page in re.findall(rf"{FOR_PAGE}(\d{{1,6}})", source)
    ]
    photo_ids, person_ids, numbers = np.array(listed, np.int64).reshape(-1, 3).T
    has_faces = among(meant := pair_keys(photo_ids, numbers), places)

    related = select(*relations.c["person_id", "relative_id"])
    parents, siblings = (
        np.sort(pair_keys(*number_columns(connection, related.filter_by(kind=kind))))
        for kind in ("parent", "sibling")
    )
    pictured = ids_in(connection, select(names.c.person_id).distinct()) if len(mentions) else mentions
    pictured = distinct(np.r_[pictured, split_keys(mentions)[1]])
    return Context(
        photos=photo_of,
        pictures=pictures,
        prints=print_of[photo_of],
        taken=taken,
        peers=peers,
        print_of=print_of,
        mounted=mounted,
        lives=lives,
        births=births,
        baptisms=baptisms,
        mentions=mentions,
        doubted=doubted[surest_first][first] > 0,
        absent=np.setdiff1d(_taken_off(connection, print_of), mentions),
        caption_text=CaptionText.read(connection, print_of, places),
        paged=np.unique(pair_keys(photo_ids, person_ids)),
        on_pages=np.unique(pair_keys(np.searchsorted(places, meant), person_ids)[has_faces]),
        parents=parents,
        siblings=siblings,
        surnames=_with_surnames(connection, np.zeros(1, np.int64), pictured),
    )


def _taken_off(connection: Connection, print_of: Ints) -> Ints:
    """Keys of a print and someone whom an edit took off its "appears". Only the history knows them."""
    kept = [
        (print_of[photo_id], current_id(connection, person_id) or NOBODY)
        for photo_id, person_id in connection.execute(_ABSENT).all()
        if photo_id < len(print_of)
    ]
    return pair_keys(*np.array(kept, np.int64).reshape(-1, 2).T)


def _prints(connection: Connection, photo_of: Ints) -> tuple[Ints, Ints]:
    """For each photo id, the lowest among its copies and its back; and `Context.mounted`.

    `photo_of` has each face's. A photo with several copies that have fewer faces is taken for an album page.
    It is left by itself, or it would make all its prints one.
    """
    is_copy = case((photo_links.c.kind == "copy", 1), else_=0)
    first, second, copies = number_columns(
        connection, select(*photo_links.c["photo_id", "other_id"], is_copy)
    )
    sizes = np.bincount(photo_of, minlength=(connection.scalar(select(func.max(photos.c.id))) or 0) + 1)
    larger, partial = (
        np.where(sizes[first] > sizes[second], first, second),
        copies * (sizes[first] != sizes[second]),
    )
    kept = partial * np.bincount(larger, partial)[larger] < 2
    mounted = np.r_[first[~kept], second[~kept]], np.r_[second[~kept], first[~kept]]
    first, second, lowest = first[kept], second[kept], np.arange(len(sizes))
    while (lowest[first] != lowest[second]).any():
        np.minimum.at(lowest, first, lowest[second])
        np.minimum.at(lowest, second, lowest[first])
    return lowest, distinct(pair_keys(*(lowest[side] for side in mounted)))


def _with_decisions(
    connection: Connection, graph: Graph, context: Context, named: Ints, doubted: Bools
) -> Evidence:
    face_ids, person_ids = number_columns(connection, select(*ruled_out.c["face_id", "person_id"]))
    rows, known = graph.rows_of(face_ids)
    pairs = np.stack(number_columns(connection, select(*different_faces.c["face_id", "other_id"])))
    one, other = graph.face_ids.searchsorted(pairs[:, np.isin(pairs, graph.face_ids).all(axis=0)])
    refused = np.r_[pair_keys(rows, person_ids[known]), pair_keys(one, named[other])[named[other] != NOBODY]]
    within = (graph.clusters[one] == graph.clusters[other]) & (named[one] + named[other] == NOBODY)
    apart = _set_apart(len(named), one[within], other[within])
    refused = _with_copies(graph, context, refused)
    face_ids, person_ids = number_columns(connection, _WITHDRAWN)
    rows, known = graph.rows_of(face_ids)
    withdrawn = _with_copies(graph, context, pair_keys(rows, person_ids[known]))
    return Evidence(graph, context, named, doubted, refused, withdrawn, np.stack([one, other]), apart)


def _with_copies(graph: Graph, context: Context, keys: Ints) -> Ints:
    """Keys of a face's row and a person, with those of the same face in each copy of its photo. Ascending."""
    rows, person_ids = split_keys(keys)
    ours, theirs = split_keys(context.mounted)
    places, found = matches(context.prints[rows], ours)
    places, prints = np.r_[np.arange(len(rows)), places], np.r_[context.prints[rows], theirs[found]]
    others = np.flatnonzero(np.isin(context.prints, prints))
    others = others[np.lexsort((context.photos[others], context.prints[others]))]
    searched, found = matches(prints, context.prints[others])
    own, other = rows[places[searched]], others[found]
    is_alike = (graph.clusters[own] == graph.clusters[other]) & (context.photos[own] != context.photos[other])
    searched, own, other = searched[is_alike], own[is_alike], other[is_alike]
    # An album page may have the person in other prints too, so only the most alike face of a photo counts.
    scores = (graph.vectors[own] * graph.vectors[other]).sum(axis=1)
    best = first_highest(pair_keys(searched, context.photos[other]), scores)
    return distinct(np.r_[keys, pair_keys(other[best], person_ids[places[searched[best]]])])


def _set_apart(count: int, one: Ints, other: Ints) -> Ints:
    """Numbers that differ for the two faces of each pair. Those in the fewest pairs keep their 0."""
    partners = defaultdict(list)
    for row, partner in zip(one.tolist(), other.tolist(), strict=True):
        partners[row].append(partner)
    numbers, given = np.zeros(count, np.int64), dict[int, int]()
    for row in sorted(partners, key=lambda row: (len(partners[row]), row)):
        taken = {given.get(partner) for partner in partners[row]}
        numbers[row] = given[row] = min(set(range(len(taken) + 1)) - taken)
    return numbers


def _in_doubt(connection: Connection, table: Table, *wanted: ColumnElement[bool]) -> Any:
    stated = connection.scalars(
        select(table.c.certainty).where(table.c.certainty.is_not(None), *wanted).distinct()
    )
    return case((table.c.certainty.in_([each for each in stated if sureness(each) < SURE]), 1), else_=0)
