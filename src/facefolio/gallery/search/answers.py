"""Answering one search: by a picture, by a description, or by both."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from sqlalchemy import Connection

from facefolio.arrays import Ints
from facefolio.description import codes
from facefolio.description.meaning import Description
from facefolio.gallery.records.anachronisms import a_life_apart, anachronism
from facefolio.gallery.records.lifetimes import Days, dates_of, days_of, lives_of
from facefolio.gallery.records.listing import FaceRecord, face_records
from facefolio.gallery.search.index.local import LocalIndex
from facefolio.gallery.search.index.postgres import ServerIndex
from facefolio.gallery.search.index.space import Pool, Scan
from facefolio.gallery.search.large_gallery.narrowing import narrowed
from facefolio.gallery.search.large_gallery.pooling import POOLED_DEPTH, pooled
from facefolio.gallery.search.ranking import Ranking, by_picture, leading, screened
from facefolio.gallery.search.request import SearchOptions, SearchResult
from facefolio.gallery.search.shortlist import SPARE, Exclusions, Hit, Shortlist, grouped, hits_of, shortlist
from facefolio.gallery.search.snapshot import Snapshot, cohort_of, people_of
from facefolio.gallery.search.suggestions.cluster_links import Graph
from facefolio.gallery.search.suggestions.graph import graph_at_hand
from facefolio.progress import Progress
from facefolio.scoring import (
    NEAREST,
    NO_EVIDENCE,
    STRONG,
    Chance,
    ChanceModel,
    Cohort,
    Fusion,
    Probe,
    verdict,
    wording,
)
from facefolio.scoring.chance import scores_by_style
from facefolio.scoring.clustering import cluster
from facefolio.scoring.keys import among_ids
from facefolio.scoring.linking import Linker, is_poor, linking_matcher

DEEPEST_JUDGED = 4_000  # Strong faces that a verdict looks through for a second named person.
COPY_MISSES = 10  # The search for duplicates ends when so many of the closest faces were none.
REORDERED = 2_000  # How far down a picture's ranking a description can reach.
MOST_FROM_WORDS = 3.0  # Nats that words can add to a picture's evidence, or take from it.

BY_WORDS = "Ranked by how well the measurements fit the description. Words alone make no candidate strong."
BY_RECORDS = "These records match exactly. No faces were compared."
ALSO_FORBIDDEN = "Another scores high too, but the dates rule that one out."
NOBODY = "There are no candidates: no stored face is left to list."


def answer_picture(
    snapshot: Snapshot,
    options: SearchOptions,
    probe: Probe,
    own_id: int | None,
    tagged: Days | None,
    progress: Progress,
) -> SearchResult:
    """`own_id` is the query face's id, if it is stored, and `tagged` the date in its file's tags."""
    description = options.description
    nobody = SearchResult(
        box=probe.face.box,
        page=probe.face.page,
        id=own_id,
        methods=probe.methods + (("description",) if description else ()),
        verdict="weak",
        summary=NOBODY,
    )
    pool = snapshot.pool(options.filters, options.text)
    if (space := snapshot.space(probe.matchers, probe.weights, progress)) is None:
        return scoped(nobody, options, 0)
    index = snapshot.index(space, progress)
    search = _PictureSearch(
        snapshot,
        options,
        probe,
        description,
        index,
        snapshot.cohort(index),
        Exclusions(own_id),
        Scan(pool),
        tagged,
        progress,
    )
    return scoped(search.answer(nobody, pool), options, index.count(None))


def scoped(result: SearchResult, options: SearchOptions, gallery_size: int) -> SearchResult:
    """The result with a statement of what was searched."""
    where, text = options.conditions, options.text or None
    scope = wording.of_scope(result.searched, gallery_size, where, text, len(result.ruled_out))
    return replace(result, gallery_size=gallery_size, where=where, text=text, scope=scope)


@dataclass(frozen=True)
class _PictureSearch:
    snapshot: Snapshot
    options: SearchOptions
    probe: Probe
    description: Description | None
    index: LocalIndex | ServerIndex
    cohort: Cohort
    exclusions: Exclusions
    scan: Scan
    tagged: Days | None
    progress: Progress
    picture_scores: dict[int, float] = field(default_factory=dict)  # Before a description is added in.
    seen: dict[int, Hit] = field(default_factory=dict)  # So that they are not read twice.

    def answer(self, result: SearchResult, pool: Pool | None) -> SearchResult:
        rank = partial(self._rank, pool)
        group = partial(self._grouped, graph_at_hand(self.snapshot) if self._linking else None)
        found = shortlist(self.snapshot, self.options, rank, self.exclusions, self._undecided, group)
        forbidden = self._forbidden(found)
        allowed = [hit for hit in found.people if hit.face_id not in forbidden]
        named = [hit for hit in allowed if hit.person_id and not hit.drawing]
        judged = allowed[:1] + sorted(named, key=lambda hit: -self.picture_scores[hit.face_id])[:2]
        odds, decisive = self._chances(found.shown), self._chances(judged)
        outcome = verdict(decisive, [hit.person_id for hit in judged])
        summary = wording.of_search(outcome) if found.shown else NOBODY
        scoring_high = [hit for hit, chance in zip(found.shown, odds, strict=True) if chance.value <= STRONG]
        if why_not := next(
            (forbidden[hit.face_id] for hit in scoring_high if hit.face_id in forbidden), None
        ):
            if outcome == "weak":
                summary = f"{wording.ONLY_FORBIDDEN} {why_not}"
            else:  # The verdict speaks of the first candidate.
                summary = f"{summary} {ALSO_FORBIDDEN} {why_not}"
                shown = [judged[0], *(hit for hit in found.shown if hit != judged[0])][: len(found.shown)]
                found = replace(found, shown=shown, records=self._records(judged[0]) | found.records)
                odds = self._chances(shown)
        return replace(
            result,
            verdict=outcome,
            summary=summary,
            caution=wording.CAUTION if any(chance.value <= STRONG for chance in odds + decisive) else None,
            searched=found.ranking.searched,
            extrapolated=any(chance.extrapolated for chance in odds),
            same_picture=tuple(found.records[i] for i in self.exclusions.copies if i in found.records),
            candidates=found.candidates(odds, self._chances(found.shown, found.ranking.searched), forbidden),
            ruled_out=tuple(found.records[hit.face_id] for hit in found.ruled_out),
            screening=found.ranking.screening,
            narrowed_to=found.ranking.narrowed_to,
        )

    def _records(self, hit: Hit) -> dict[int, FaceRecord]:
        with self.snapshot.database.reading() as connection:
            return face_records(connection, [hit.face_id])

    def _forbidden(self, found: Shortlist) -> dict[int, str]:
        """By face id: why the query's date does not allow that person, or its person that face's date."""
        own, typed = self.exclusions.itself, days_of(self.options.date)
        if not (own or typed or self.tagged):
            return {}
        hits = found.people + found.shown
        people = {hit.face_id: hit.person_id for hit in hits if hit.person_id}
        linked = {face_id: one.person_id for face_id, one in found.resembled.items()}
        with self.snapshot.database.reading() as connection:
            dates = dates_of(connection, [*own, *(hit.face_id for hit in hits)])
            known_as = [
                hit.person_id for hit in hits_of(connection, dict.fromkeys(own, 0.0)) if hit.person_id
            ]
            lives = lives_of(connection, {*known_as, *people.values(), *linked.values()})
        taken = typed or min(filter(None, map(dates.get, own)), default=self.tagged)
        # An unnamed face goes with the person it is linked to, unless its own date shows it to be another.
        people |= {i: one for i, one in linked.items() if not anachronism(dates.get(i), lives.get(one))}
        life = lives.get(known_as[0]) if known_as else None
        reasons = {
            hit.face_id: anachronism(taken, lives.get(people.get(hit.face_id, 0)))
            or anachronism(dates.get(hit.face_id), life, "This candidate's picture")
            or a_life_apart(taken, dates.get(hit.face_id))
            for hit in hits
        }
        return {face_id: reason for face_id, reason in reasons.items() if reason}

    @cached_property
    def _linking(self) -> str | None:
        """The method that groups faces, if this search uses it."""
        size = self._unfiltered.searched
        name = self.snapshot.remember(("linking", size), partial(linking_matcher, size)).name
        return name if name in self.index.space.names and len(self.cohort.people) else None

    def _grouped(
        self, graph: Graph | None, connection: Connection, ranking: Ranking, hits: list[Hit]
    ) -> list[Hit]:
        self.seen.update((hit.face_id, hit) for hit in hits)
        if not self._linking:
            return hits
        return grouped(
            connection, hits, partial(self._clusters_of, graph, connection, ranking, self._linking)
        )

    def _clusters_of(
        self, graph: Graph | None, connection: Connection, ranking: Ranking, method: str, hits: list[Hit]
    ) -> dict[int, int]:
        """By face id. They are whole and as `group` makes them, if the graph has all these faces."""
        ids, space, cohort = [hit.face_id for hit in hits], self.index.space, self.cohort
        if graph:
            rows, known = graph.rows_of(np.array(ids, np.int32))
            if known.all():
                rows = np.flatnonzero(among_ids(graph.clusters, graph.clusters[rows]))
                return dict(zip(graph.face_ids[rows].tolist(), graph.clusters[rows].tolist(), strict=True))
        loaded = dict(ranking.nearest)
        if rest := [face_id for face_id in ids if face_id not in loaded]:
            loaded.update(zip(rest, space.load(connection, rest), strict=True))
        descriptors = space.split(np.array([loaded[face_id] for face_id in ids]))[method]
        size = self._unfiltered.searched
        linker = self.snapshot.keep(
            ("linker", space), cohort, lambda: Linker(Fusion(method), cohort.descriptors[method], size)
        )
        vectors = linker.vectors(descriptors)
        thresholds = linker.thresholds(vectors, np.array([is_poor(hit.marks.split()) for hit in hits]))
        pictures = np.array([hit.photo_id << 32 | abs(hit.page) for hit in hits])
        labels = cluster(vectors, thresholds, linker.margins(descriptors), pictures).labels
        return dict(zip(ids, labels.tolist(), strict=True))

    @cached_property
    def _unfiltered(self) -> Ranking:
        """The chances rest on it, and what was decided about a duplicate holds whatever the filters say."""
        return self._nearest(None, self.options.top)

    @cached_property
    def _model(self) -> ChanceModel:
        ranking = self._unfiltered
        others = {i: row for i, row in ranking.nearest.items() if i not in self.exclusions.itself}
        hits = [*filter(None, map(self.seen.get, others))]
        if unseen := [face_id for face_id in others if face_id not in self.seen]:
            with self.snapshot.database.reading() as connection:
                hits += hits_of(connection, dict.fromkeys(unseen, 0.0))
        people = people_of((hit.face_id, hit.marks, hit.person_id) for hit in hits)
        return ChanceModel(
            self.probe, ranking.searched, self.cohort, cohort_of(self.index.space, others, people)
        )

    def _chances(self, hits: list[Hit], among: int | None = None) -> list[Chance]:
        odds = self._model.chances([self.picture_scores[hit.face_id] for hit in hits], among)
        by_style = (scores_by_style(self.probe.face, hit.marks.split()) for hit in hits)
        return [NO_EVIDENCE if is_void else chance for is_void, chance in zip(by_style, odds, strict=True)]

    def _rank(self, pool: Pool | None, wanted: int) -> Ranking:
        ranking = self._unfiltered
        if pool is not None or wanted != self.options.top:
            ranking = self._nearest(pool, wanted)
        if self.options.pools:
            ranking = pooled(self.snapshot, self.index.space, self.probe, ranking, self.exclusions.itself)
        self.picture_scores.update(ranking.by_face())
        if self.exclusions.itself:
            strong = [chance.value <= STRONG for chance in self._model.chances(ranking.scores.tolist())]
            self.exclusions.strong.update(ranking.face_ids[strong].tolist())
        if self.description is None:
            return ranking
        singly = self._model.chances(ranking.scores.tolist(), among=1)
        return reordered(ranking, singly, self.description, self.snapshot.codes(self.progress))

    def _nearest(self, pool: Pool | None, wanted: int) -> Ranking:
        """Enough faces for about `wanted` candidates. Duplicates among them are noted."""
        options, index, probe = self.options, self.index, self.probe
        depth = max(SPARE * wanted, REORDERED if self.description else NEAREST, POOLED_DEPTH * options.pools)
        if options.screens and isinstance(index, LocalIndex):
            ranking = screened(index, probe, pool, depth, wanted, options.why)
        elif options.narrow:
            part = narrowed(
                self.snapshot, options.narrow, index.space, probe, pool, SPARE * wanted, self.progress
            )
            ranking = by_picture(index, probe, part, depth).out_of(index.count(pool))
        else:
            ranking = by_picture(index, probe, pool, depth, self.scan)
        self.exclusions.find_copies(self.snapshot.database, probe, ranking, max(options.top, COPY_MISSES))
        return ranking

    def _undecided(self, people: list[Hit]) -> bool:
        """Whether a second named person, further down, could still make the verdict ambiguous."""
        named = sum(hit.person_id is not None and not hit.drawing for hit in people)
        if named > 1 or len(self.picture_scores) > DEEPEST_JUDGED:
            return False
        (last,) = self._model.chances([min(self.picture_scores.values())])
        return last.value <= STRONG


def answer_words(snapshot: Snapshot, options: SearchOptions, progress: Progress) -> SearchResult:
    """A description ranks. Filters and text alone give the records that match, in the order stored."""
    description = options.description
    pool = snapshot.pool(options.filters, options.text)

    def rank(wanted: int) -> Ranking:
        if description:
            return by_description(description, snapshot.codes(progress), pool, SPARE * wanted)
        assert isinstance(pool, Pool)
        return leading(pool.face_ids, np.ones(len(pool.face_ids)), SPARE * wanted, len(pool.face_ids))

    found = shortlist(snapshot, options, rank, Exclusions(None))
    summary = BY_WORDS if description else BY_RECORDS
    result = SearchResult(
        query=options.describe or options.text or " ".join(options.conditions),
        methods=("description",) if description else ("records",),
        verdict="weak",
        summary=summary if found.shown else NOBODY,
        searched=found.ranking.searched,
        candidates=found.candidates(),
    )
    return scoped(result, options, snapshot.size())


def by_description(
    description: Description, stored: tuple[Ints, codes.Codes], pool: Pool | None, depth: int
) -> Ranking:
    face_ids, packed = stored
    kept = slice(None) if pool is None else among_ids(face_ids, pool.face_ids)
    scores = description.score(packed[kept])
    return leading(face_ids[kept], scores, depth, len(scores))


def reordered(
    ranking: Ranking, singly: list[Chance], description: Description, stored: tuple[Ints, codes.Codes]
) -> Ranking:
    """A picture's ranking, reordered by the evidence of picture and words together.

    `singly` holds each face's chance as if it alone had been searched.
    """
    face_ids, packed = stored
    rows = np.searchsorted(face_ids, ranking.face_ids).clip(max=len(face_ids) - 1)
    of_picture = -np.log(np.maximum([chance.value for chance in singly], 1e-300))
    scores = of_picture + MOST_FROM_WORDS * np.tanh(description.score(packed[rows]) / MOST_FROM_WORDS)
    order = np.argsort(-scores, kind="stable")
    return replace(ranking, face_ids=ranking.face_ids[order], scores=scores[order])
