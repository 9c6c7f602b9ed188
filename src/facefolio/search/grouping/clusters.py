"""A gallery's clusters, saved beside its indexes until its faces change."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection, func, select

from facefolio.arrays import Floats, Ints
from facefolio.matchers import installed, matcher_named
from facefolio.progress import Progress
from facefolio.search.grouping.clustering import cluster
from facefolio.search.grouping.threshold import joining_score
from facefolio.search.index.files import read_arrays, spans, write_arrays
from facefolio.search.index.space import Space
from facefolio.search.index.upkeep import FOLDER
from facefolio.search.reading import all_face_ids, count_faces
from facefolio.search.snapshot import Snapshot
from facefolio.store.database import Database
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
    matcher = matcher_named("embedding" if "embedding" in installed() else "edges")
    space = snapshot.space([matcher], {matcher.name: 1}, progress)
    if space is None:
        return Clusters(np.empty(0, np.int32), np.empty(0, np.int32))
    with database.reading() as connection:
        count = count_faces(connection)
        made_from = f"{matcher.version} {count} {connection.scalar(select(func.max(descriptors.c.id)))}"
    if (last := last_clusters(snapshot)) and last.made_from == made_from:
        return last

    face_ids, vectors, pictures = _faces(database, space, progress)
    threshold = joining_score(matcher.name, vectors)
    clusters = Clusters(face_ids, cluster(vectors, pictures, threshold, progress), made_from)
    with suppress(OSError):  # A gallery that cannot be written can still be looked at.
        write_arrays(database.own_folder(FOLDER) / FILE, {"lineage": snapshot.lineage, **vars(clusters)})
    return clusters


def _faces(database: Database, space: Space, progress: Progress) -> tuple[Ints, Floats, Ints]:
    """Each face's id and descriptor, and a number that it shares with the others on its page."""
    with database.reading() as connection:
        face_ids = all_face_ids(connection)
    vectors = np.empty((len(face_ids), space.width), np.float32)
    pages = np.empty(len(face_ids), np.int64)
    for span in spans(len(face_ids)):
        with database.reading() as connection:
            vectors[span] = space.load(connection, face_ids[span])
            pages[span] = _pages(connection, face_ids[span])
        progress("Reading faces", span.stop, len(face_ids))
    return face_ids, vectors, np.unique(pages, return_inverse=True)[1]


def _pages(connection: Connection, face_ids: Ints) -> list[int]:
    query = select(faces.c.photo_id, faces.c.page).where(faces.c.id.in_(face_ids.tolist()))
    return [photo_id << 32 | page for photo_id, page in connection.execute(query.order_by(faces.c.id))]
