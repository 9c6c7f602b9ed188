"""A gallery's clusters, saved beside its indexes until its faces change."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sqlalchemy import func, select

from facefolio.arrays import Ints
from facefolio.matchers import Matcher, installed, matcher_named
from facefolio.models import own_embedding
from facefolio.progress import Progress
from facefolio.scoring.cohort import ENOUGH_PEOPLE
from facefolio.search.grouping.clustering import cluster
from facefolio.search.grouping.threshold import joining_scores
from facefolio.search.index.files import read_arrays, spans, write_arrays
from facefolio.search.index.space import Space
from facefolio.search.index.upkeep import FOLDER
from facefolio.search.reading import all_face_ids, count_faces
from facefolio.search.snapshot import Snapshot
from facefolio.store.database import Database
from facefolio.store.faces import load_face
from facefolio.store.tables.computed import descriptors, faces

FILE = "clusters.npz"


@dataclass(frozen=True, eq=False)
class Clusters:
    face_ids: Ints  # Ascending.
    labels: Ints  # For each of them, the row of its cluster's first face.
    made_from: str = ""


def last_clusters(snapshot: Snapshot) -> Clusters | None:
    """As the last grouping left them, whatever was added since."""
    saved = read_arrays(snapshot.database.folder / FOLDER / FILE)
    if not saved or str(saved.get("lineage")) != snapshot.lineage:
        return None
    return Clusters(saved["face_ids"], saved["labels"], str(saved["made_from"]))


def current_clusters(snapshot: Snapshot, progress: Progress) -> Clusters:
    database = snapshot.database
    with database.reading() as connection:
        count = count_faces(connection)
    matcher = _matcher_for(count)
    space = snapshot.space([matcher], {matcher.name: 1}, progress)
    if space is None:
        return Clusters(np.empty(0, np.int32), np.empty(0, np.int32))
    with database.reading() as connection:
        made_from = f"{matcher.version} {count} {connection.scalar(select(func.max(descriptors.c.id)))}"
    if (last := last_clusters(snapshot)) and last.made_from == made_from:
        return last

    clusters = Clusters(*_clustered(database, space, progress), made_from)
    with suppress(OSError):  # A gallery that cannot be written can still be looked at.
        write_arrays(database.own_folder(FOLDER) / FILE, {"lineage": snapshot.lineage, **vars(clusters)})
    return clusters


def _matcher_for(count: int) -> Matcher:
    """How strangers score with a user's own network is learnt from the gallery, which takes some faces."""
    trusted = "embedding" in installed() and (count >= ENOUGH_PEOPLE or not own_embedding())
    return matcher_named("embedding" if trusted else "edges")


def _clustered(database: Database, space: Space, progress: Progress) -> tuple[Ints, Ints]:
    with database.reading() as connection:
        face_ids = all_face_ids(connection)
        any_face = load_face(connection, int(face_ids[0]))
    vectors = np.empty((len(face_ids), space.width), np.float32)
    pages, grades = np.empty((2, len(face_ids)), np.int64)
    grade_of: dict[tuple[Any, float], int] = {}  # The few distinct qualities, numbered.
    query = select(faces.c.photo_id, faces.c.page, faces.c.marks, faces.c.presence).order_by(faces.c.id)
    for span in spans(len(face_ids)):
        with database.reading() as connection:
            vectors[span] = space.load(connection, face_ids[span])
            rows = connection.execute(
                query.where(faces.c.id.between(*face_ids[span][[0, -1]].tolist()))
            ).all()
        pages[span] = [photo_id << 32 | page for photo_id, page, _, _ in rows]
        grades[span] = [
            grade_of.setdefault((marks, seen // 0.25 / 4), len(grade_of)) for *_, marks, seen in rows
        ]
        progress("Reading faces", span.stop, len(face_ids))

    qualities = [
        replace(any_face.quality, marks=tuple(marks.split()), presence=seen) for marks, seen in grade_of
    ]
    needed = joining_scores(space.names[0], vectors, any_face, qualities)
    # Scaled like this, two faces reach 1 at the geometric mean of the scores that each needs.
    vectors /= np.sqrt(needed, dtype=np.float32)[grades, None]
    return face_ids, cluster(vectors, np.unique(pages, return_inverse=True)[1], 1, progress)
