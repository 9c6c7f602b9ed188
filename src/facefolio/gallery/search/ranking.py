"""The leading faces for a picture, a description or a filter. Filters apply before any list is cut."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from facefolio.arrays import Floats, Ints, spans
from facefolio.errors import NotFound
from facefolio.gallery.search.index.local import LocalIndex
from facefolio.gallery.search.index.postgres import ServerIndex
from facefolio.gallery.search.index.space import Pool, Scan
from facefolio.gallery.search.request import ScreeningReport
from facefolio.matchers import geometry_1993
from facefolio.scoring import NEAREST, Probe
from facefolio.scoring.keys import among


@dataclass(frozen=True, eq=False)
class Ranking:
    """Faces, best first."""

    face_ids: Ints
    scores: Floats
    searched: int
    complete: bool  # Asking for more would give no more.
    screening: ScreeningReport | None = None
    narrowed_to: int | None = None
    nearest: Mapping[int, Floats] = field(default_factory=dict)  # The descriptors of the first few, in order.

    def out_of(self, searched: int) -> "Ranking":
        """For a ranking of the likeliest part of so many faces. Strangers had all of them to resemble."""
        complete = self.complete and self.searched >= searched
        return replace(self, searched=searched, complete=complete, narrowed_to=self.searched)

    def with_nearest(self, face_ids: Ints, read: Callable[[Ints], Floats]) -> "Ranking":
        """`read` gives the descriptors at some places in `face_ids`, which are the faces that were scored."""
        first = self.face_ids[:NEAREST]
        places = np.flatnonzero(among(face_ids, np.sort(first)))
        rows = dict(zip(face_ids[places].tolist(), read(places), strict=True))
        return replace(self, nearest={face_id: rows[face_id] for face_id in first.tolist()})

    def by_face(self) -> dict[int, float]:
        return dict(zip(self.face_ids.tolist(), self.scores.tolist(), strict=True))


def leading(face_ids: Ints, scores: Floats, depth: int, searched: int) -> Ranking:
    """The best `depth` of some scored faces. Ties go to the lower id, so every database gives one order."""
    if len(scores) > depth:
        contenders = np.flatnonzero(scores >= np.partition(scores, -depth)[-depth])
        face_ids, scores = face_ids[contenders], scores[contenders]
    order = np.lexsort((face_ids, -scores))[:depth]
    return Ranking(face_ids[order], scores[order], searched, complete=depth >= searched)


def by_picture(
    index: LocalIndex | ServerIndex, probe: Probe, pool: Pool | None, depth: int, scan: Scan | None = None
) -> Ranking:
    """Codes and the server only choose which faces to score. The scores are always exact."""
    space = index.space
    found = index.nearest(space.join(probe.vectors), depth, pool, scan) if space.linear else None
    if found is not None:
        face_ids, rows = found
        ranking = leading(face_ids, probe.score(space.split(rows)), depth, index.count(pool))
        return ranking.with_nearest(face_ids, rows.__getitem__)
    assert isinstance(index, LocalIndex)
    return exactly(index, probe, pool, depth)


def exactly(index: LocalIndex, probe: Probe, pool: Pool | None, depth: int) -> Ranking:
    """Score every face, a block at a time."""
    allowed = np.flatnonzero(index.allowed(pool))
    name, early_exit = probe.methods[0], getattr(probe.matchers[0], "best", None)
    rows, scores = [allowed[:0]], [np.empty(0, np.float32)]
    for span in spans(len(allowed), 2**22 // index.space.width):
        block = index.read(allowed[span])
        kept = early_exit(probe.vectors[name], block, depth)[0] if early_exit else slice(None)
        rows.append(allowed[span][kept])
        scores.append(probe.score(index.space.split(block[kept])))
    scored = np.concatenate(rows)
    ranking = leading(index.face_ids[scored], np.concatenate(scores), depth, len(allowed))
    scored.sort()
    return ranking.with_nearest(index.face_ids[scored], lambda places: index.read(scored[places]))


def screened(
    index: LocalIndex, probe: Probe, pool: Pool | None, depth: int, wanted: int, why: Sequence[int]
) -> Ranking:
    """The 1993 way: rank only the resemblance class, which is widened until it holds `wanted` faces."""
    rows = np.flatnonzero(index.allowed(pool))
    face_ids, stored = index.face_ids[rows], index.read(rows)
    if unknown := [face_id for face_id in why if face_id not in face_ids]:
        raise NotFound(f"Face {unknown[0]} is not among the faces searched.")
    if not len(rows):
        return exactly(index, probe, pool, depth)
    query = probe.vectors[probe.methods[0]]
    screening = geometry_1993.screen(query, stored, wanted, nostrils="nostrils" in probe.face.traits)
    nearest = screening.ranking(depth)
    report = ScreeningReport(
        p=screening.p,
        subgroups=screening.sizes,
        kept=int(np.count_nonzero(screening.mask)),
        removed_by={face_id: screening.removed_by(int(np.argmax(face_ids == face_id))) for face_id in why},
    )
    ranking = leading(face_ids[nearest], probe.score(index.space.split(stored[nearest])), depth, len(rows))
    ranking = ranking.with_nearest(face_ids, stored.__getitem__)
    return replace(ranking, complete=screening.p >= len(rows) and report.kept <= depth, screening=report)
