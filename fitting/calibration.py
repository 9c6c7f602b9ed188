"""The weights of `best`, and how strangers score with every method. Run it after any other fit.

Every score here is between two people whom the method's own fit has not seen.
"""

from collections.abc import Iterator, Mapping
from dataclasses import astuple, dataclass, replace
from functools import partial
from itertools import groupby, islice
from operator import attrgetter
from statistics import NormalDist

import numpy as np

from facefolio.arrays import Bools, Floats
from facefolio.matchers import METHODS, matcher_named
from facefolio.scoring import STRONG
from facefolio.scoring.calibration import DEVIATES, FUSED, PARAMETERS, Strangers, bulk_of, key_of
from facefolio.scoring.face_types import FaceTypes
from facefolio.scoring.normalisation import unbounded
from fitting import ageing
from fitting.data import Sample, samples
from fitting.face_types import Faces, TypeFit, Weights
from fitting.held_out import FOLDS, fold_of, restyled, unseen_matchers

MOST_PHOTOS = 4  # Of one person, so that a few much-photographed people do not make the tail.
LEAST_EVENTS = 15  # A rate counts as measured if this many pairs reach it.
CLEARLY = 2.33  # Standard errors of a paired difference: a one-sided test at 1%.
MARGIN = 1.5  # On the chances of methods without the embedding, whose tails differ more between draws.
SKETCH_MARGIN = 2  # On those of drawings, of which there are too few to measure the far tail.
NORMAL = NormalDist()


@dataclass(frozen=True, eq=False)
class Described:
    """The faces of one set that belong to one fold."""

    paths: list[str]
    faces: Faces


@dataclass(frozen=True, eq=False)
class Meeting:
    """The (queries, gallery) scores of one fold, by method."""

    alone: dict[str, Floats]
    in_best: dict[str, Floats]
    strangers: Bools
    same_person: Bools
    queries: Faces
    gallery: Faces

    def levels(self, method: str | Weights) -> Floats:
        if isinstance(method, str):
            return unbounded(matcher_named(method), self.alone[method])
        fused = sum(weight * self.in_best[name] for name, weight in method.items())
        return unbounded(matcher_named("edges"), fused)

    def of_strangers(self, method: str | Weights) -> np.ma.MaskedArray:
        return np.ma.array(self.levels(method), mask=~self.strangers)


def describe_folds(found: list[Sample], means: Mapping[str, Floats]) -> list[Described]:
    folds = []
    for fold, matchers in enumerate(unseen_matchers()):
        own = [sample for sample in found if sample.face and fold_of(sample.person) == fold]
        folds.append(Described([str(sample.path) for sample in own], Faces.of(own, matchers, means)))
    return folds


def meet(queries: list[Described], galleries: list[Described]) -> list[Meeting]:
    def in_fold(query: Described, gallery: Described) -> Meeting:
        def scores(vectors: dict[str, Floats]) -> dict[str, Floats]:
            stored = gallery.faces.stored
            return {n: np.array([matcher_named(n).score(v, stored[n]) for v in vectors[n]]) for n in vectors}

        person = query.faces.people[:, None] == gallery.faces.people
        path = np.array(query.paths)[:, None] == gallery.paths
        alone, in_best = scores(query.faces.stored), scores(query.faces.as_best)
        return Meeting(alone, in_best, ~person, person & ~path, query.faces, gallery.faces)

    return [in_fold(*parts) for parts in zip(queries, galleries, strict=True)]


def few_of_each(found: list[Sample]) -> list[Sample]:
    return [s for _, own in groupby(found, attrgetter("person")) for s in islice(own, MOST_PHOTOS)]


def by_artist() -> list[Sample]:
    """The CUHK sketches as drawn, in ink and as line art."""
    styles = np.copy, ageing.inked, partial(ageing.line_art, rng=np.random.default_rng(3))
    return [s for style in styles for s in restyled(samples("cufs/sketches"), style, sketch=True)]


def collections(lfw: list[Sample], means: Mapping[str, Floats]) -> dict[bool, list[list[Meeting]]]:
    """The meetings for photo queries and for sketches, the largest first."""
    rng = np.random.default_rng(1)
    fade, trace = partial(ageing.faded_print, rng=rng), partial(ageing.line_art, rng=rng)
    describe = partial(describe_folds, means=means)
    news, london, students = describe(lfw), describe(samples("london")), describe(samples("cufs/photos"))
    faded_news, faded_london = describe(restyled(lfw[::5], fade)), describe(restyled(samples("london"), fade))
    drawn = describe(by_artist())
    fronts = [sample for sample in samples("london") if "front" in sample.path.parent.name]
    traced = describe(restyled(fronts, trace, sketch=True))
    photos = [(news, news), (faded_news, news), (faded_news, faded_news), (london, london)]
    photos += [(faded_london, faded_london), (students, students)]
    sketches = [(drawn, news), (traced, news), (drawn, students), (traced, london)]
    return {False: [meet(*pair) for pair in photos], True: [meet(*pair) for pair in sketches]}


def merits(sets: list[list[Meeting]], weights: Weights) -> list[Floats]:
    """By collection, for each query whose person is in it: how nearly they are strong among 500, 0 to 1."""

    def standardised(meeting: Meeting) -> Floats:
        others = meeting.of_strangers(weights)
        return (others.data - others.mean(axis=1).data[:, None]) / others.std(axis=1).data[:, None]

    scored = [[(meeting, standardised(meeting)) for meeting in folds] for folds in sets]
    of_strangers = np.concatenate([above[m.strangers] for folds in scored for m, above in folds])
    bar = np.quantile(of_strangers, 1 - STRONG / 500)

    def merit(meeting: Meeting, above: Floats) -> Floats:
        own = np.ma.array(0.5 + np.tanh(2 * (above - bar)) / 2, mask=~meeting.same_person)
        return own.mean(axis=1).compressed()

    return [np.concatenate([merit(*fold) for fold in folds]) for folds in scored]


def additions(weights: Weights, methods: tuple[str, ...]) -> Iterator[Weights]:
    """One more method, in tenths that sum to 1."""
    for name in (name for name in methods if name not in weights):
        for share in (0.1, 0.2, 0.3, 0.4, 0.5):
            mixed = {old: round(weight * (1 - share), 1) for old, weight in weights.items()}
            yield mixed | {name: round(1 - sum(mixed.values()), 1)}


def errors_above_zero(gains: Floats) -> float:
    return float(gains.mean() * np.sqrt(len(gains)) / (gains.std() + 1e-9))


def fit_weights(sets: list[list[Meeting]], methods: tuple[str, ...]) -> Weights:
    """Start from the best method. Add another only while that clearly helps, and harms no collection."""
    weights = max(({name: 1.0} for name in methods), key=lambda one: np.concatenate(merits(sets, one)).mean())
    while True:
        so_far, helpful = merits(sets, weights), []
        for wider in additions(weights, methods):
            gains = [new - old for new, old in zip(merits(sets, wider), so_far, strict=True) if len(old)]
            overall = np.concatenate(gains)
            if errors_above_zero(overall) > CLEARLY and min(map(errors_above_zero, gains)) > -CLEARLY:
                helpful.append((overall.mean(), wider))
        if not helpful:
            return weights
        _, weights = max(helpful, key=lambda found: found[0])


def fit_strangers(sets: list[list[Meeting]], method: str | Weights) -> Strangers:
    """What to expect of a collection that may be like any of these."""
    rows = [[meeting.of_strangers(method) for meeting in folds] for folds in sets]
    means = [np.concatenate([scores.mean(axis=1) for scores in folds]) for folds in rows]
    spreads = [np.concatenate([scores.std(axis=1, ddof=1) for scores in folds]) for folds in rows]
    mean = np.mean([each.mean() for each in means])
    mean_doubt = np.mean([np.mean((each - mean) ** 2) for each in means])
    variances = np.array([np.mean(each**2) for each in spreads])
    # Between collections, and between the queries of the one that is large enough to show it.
    spread_doubt = np.var(np.log(variances) / 2) + np.var(np.log(spreads[0]))
    return Strangers(mean, np.sqrt(variances.mean()), variances.mean() / mean_doubt, 1 / (2 * spread_doubt))


def deviations_in(
    meeting: Meeting, method: str | Weights, shipped: Strangers, types: FaceTypes | None
) -> Floats:
    """Of all pairs of strangers, as a search of that collection would work them out."""
    scores = meeting.of_strangers(method)
    expected = Strangers(*bulk_of(scores.compressed()), shipped.mean_weight, shipped.spread_weight)
    floors = np.full((len(scores), 2), -np.inf)
    if types:
        sides = meeting.queries, meeting.gallery.rows(scores.argmax(axis=1))
        floors = np.mean([types.strangers_like(s.vectors(method), np.array(False)) for s in sides], axis=0).T
    rows = zip(map(np.ma.compressed, scores), floors, strict=True)
    return np.concatenate([expected.among(row).at_least(*floor).deviations(row) for row, floor in rows])


def fit_tail(deviations: Floats, margin: float) -> Floats:
    """The deviation at each of DEVIATES. A parabola steadies the far tail, and a line continues it."""

    def observed(deviates: Floats) -> Floats:
        return np.quantile(
            deviations, [1 - NORMAL.cdf(-deviate) / margin ** (deviate > 0) for deviate in deviates]
        )

    furthest = -NORMAL.inv_cdf(margin * LEAST_EVENTS / len(deviations))
    upper = np.linspace(1, furthest, 12)
    parabola = np.polynomial.Polynomial.fit(upper, observed(upper), 2)
    slope = max(parabola.deriv()(furthest), parabola(furthest) - parabola(furthest - 1))
    tail = parabola(np.minimum(DEVIATES, furthest)) + slope * np.maximum(DEVIATES - furthest, 0)
    table = np.where(DEVIATES < 1, observed(DEVIATES), tail)
    return np.maximum.accumulate(table)


def calibrate(
    sets: list[list[Meeting]], method: str | Weights, type_fit: TypeFit, sketch: bool
) -> dict[str, object]:
    parts = [method] if isinstance(method, str) else list(method)
    drawn = [meeting.queries for meeting in sets[0]] if sketch else None
    linear, strangers = parts[0] in FUSED, fit_strangers(sets, method)
    unseen = [type_fit.types(method, drawn, without=fold) if linear else None for fold in range(FOLDS)]

    def pooled(by_fold: list[FaceTypes | None]) -> Floats:
        pairs = (pair for folds in sets for pair in zip(folds, by_fold, strict=True))
        return np.concatenate([deviations_in(each, method, strangers, types) for each, types in pairs])

    deviations = pooled(unseen)
    # The types lower all deviations a little, and the tail with them. Where the shipped mean counts, as in
    # `compare`, it lies above most types', so it has to make up for that.
    lift = np.quantile(pooled([None] * FOLDS), 1 - STRONG) - np.quantile(deviations, 1 - STRONG)
    margin = (1 if "embedding" in parts else MARGIN) * (SKETCH_MARGIN if sketch else 1)
    fitted = {
        "strangers": astuple(replace(strangers, mean=float(strangers.scores_at(lift)))),
        "tail": fit_tail(deviations, margin),
        "measured_to": int(float(f"{STRONG * len(deviations) / LEAST_EVENTS:.1g}")),
    }
    if linear:
        fitted |= {name: v for name, v in vars(type_fit.types(method, drawn)).items() if name != "averages"}
    return fitted


def fit(meetings: Mapping[bool, list[list[Meeting]]], type_fit: TypeFit) -> dict[str, object]:
    arrays: dict[str, object] = {"versions": [f"{name} {matcher_named(name).version}" for name in FUSED]}
    arrays |= {f"averages.{name}": rows.astype(np.float16) for name, rows in type_fit.averages().items()}
    for sketch, sets in meetings.items():
        fusions = {"best-hub": fit_weights(sets, FUSED), "best-base": fit_weights(sets, FUSED[1:])}
        for name, method in ({name: name for name in METHODS} | fusions).items():
            key, fitted = key_of(name, sketch), calibrate(sets, method, type_fit, sketch)
            if name in fusions:
                fitted["weights"] = [method.get(part, 0.0) for part in FUSED]
            arrays |= {f"{key}.{field}": value for field, value in fitted.items()}
            print(key, method)
    return arrays


def main() -> None:
    lfw = few_of_each(samples("lfw"))
    embeddings = [matcher_named("embedding").describe(sample.face) for sample in lfw[::3] if sample.face]
    means = {"embedding": np.mean(embeddings, axis=0)}
    fitted = fit(collections(lfw, means), TypeFit(means))
    np.savez_compressed(PARAMETERS, mean_embedding=means["embedding"], **fitted)


if __name__ == "__main__":
    main()
