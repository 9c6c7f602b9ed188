"""Ranking by a description, alone or beside a picture."""

from dataclasses import replace

import numpy as np
from sqlalchemy import select

from facefolio.arrays import Ints
from facefolio.enrolment.completing import complete_descriptors
from facefolio.matchers import matcher_named
from facefolio.profiles import codes
from facefolio.profiles.description import Description
from facefolio.progress import Progress
from facefolio.scoring import Chance
from facefolio.search.index.space import Pool
from facefolio.search.ranking import Ranking, leading
from facefolio.search.snapshot import Snapshot
from facefolio.store.tables.computed import measurements

# The most that words can add to a picture's evidence, or take from it, in nats. Measurements never exclude.
SWAY = 3.0


def stored_codes(snapshot: Snapshot, progress: Progress) -> tuple[Ints, codes.Codes]:
    """Every face's id, ascending, and its mixed-mode code."""

    def read() -> tuple[Ints, codes.Codes]:
        complete_descriptors(snapshot.database, [matcher_named("geometry")], progress)
        query = select(measurements.c.face_id, measurements.c.code).order_by(measurements.c.face_id)
        ids, packed = [np.empty(0, np.int32)], [codes.stack([])]
        with snapshot.database.reading() as connection:
            for rows in connection.execute(query).partitions(10_000):
                ids.append(np.array([row[0] for row in rows], np.int32))
                packed.append(codes.stack([row[1] for row in rows]))
        return np.concatenate(ids), np.concatenate(packed)

    return snapshot.remember("codes", read)


def by_description(
    description: Description, stored: tuple[Ints, codes.Codes], pool: Pool | None, depth: int
) -> Ranking:
    face_ids, packed = stored
    kept = slice(None) if pool is None else np.isin(face_ids, pool.face_ids)
    scores = description.score(packed[kept])
    return leading(face_ids[kept], scores, depth, len(scores))


def swayed(
    ranking: Ranking, singly: list[Chance], description: Description, stored: tuple[Ints, codes.Codes]
) -> Ranking:
    """A picture's ranking, reordered by the evidence of picture and words together.

    `singly` holds each face's chance as if it alone had been searched.
    """
    face_ids, packed = stored
    rows = np.searchsorted(face_ids, ranking.face_ids).clip(max=len(face_ids) - 1)
    of_picture = -np.log(np.maximum([chance.value for chance in singly], 1e-300))
    scores = of_picture + SWAY * np.tanh(description.score(packed[rows]) / SWAY)
    order = np.argsort(-scores, kind="stable")
    return replace(ranking, face_ids=ranking.face_ids[order], scores=scores[order])
