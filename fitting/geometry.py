"""Fits `geometry` on LFW, the London Set and CUFS, after printing its figures for held-out people.

Discriminant analysis gives a first code. Contrastive training then turns it into one whose cosine puts a
person's other photo first, and a regression leads from the code back to a shape that can be measured.
"""

from collections.abc import Collection

import numpy as np
from scipy.linalg import eigh

from facefolio.arrays import Floats, unit
from facefolio.faces.head import mean_head
from facefolio.matchers.geometry import MEASUREMENTS, Geometry
from facefolio.matchers.geometry.measurements import measure_shape
from facefolio.matchers.geometry.shape import PARAMETERS, ShapeModel
from facefolio.matchers.geometry.traits import class_indices
from fitting.shapes import Shapes, fit_shapes

COMPONENTS, DISCRIMINANTS, CODE = 200, 120, 64
FLOOR = 3e-4  # Square pixels, added to every variance.
PAIRS, FOLDS = 20_000, 3
STEPS, BATCH, RATE, TEMPERATURE, JITTER = 1200, 256, 4e-3, 0.1, 0.45


def scatter(rows: Floats) -> Floats:
    """In double precision: rounding would leak into the faintest directions, which whitening magnifies."""
    rows = rows.astype(np.float64)
    return rows.T @ rows / len(rows)


def smiles(shapes: Shapes) -> Floats:
    """What a smile adds to the features, for each London person and take."""
    return np.concatenate(shapes.view("smiling_front") - shapes.view("neutral_front"))


def discriminants(shapes: Shapes, random: np.random.Generator) -> Floats:
    """The directions in which people differ most and takes least, scaled so that noise is about 1."""
    one, other = shapes.pairs(PAIRS, random)
    total = scatter(one) + FLOOR * np.eye(one.shape[1])
    within = scatter(one - other) / 2 + 0.1 * scatter(smiles(shapes)) + FLOOR * np.eye(one.shape[1])
    ratios, directions = eigh(total, within)
    own = 1 - 1 / ratios[::-1][:DISCRIMINANTS]  # The share of each direction's variance that is the person's.
    return directions[:, ::-1][:, :DISCRIMINANTS] * np.sqrt(own.clip(0.1))


def contrastive_gradient(pairs: Floats, weights: Floats) -> Floats:
    """Of the cross-entropy of picking, by cosine, each take's partner out of the batch."""
    codes = pairs @ weights
    lengths = np.linalg.norm(codes, axis=2, keepdims=True)
    one, other = units = codes / lengths
    odds = np.exp((one @ other.T - 1) / TEMPERATURE)
    errors = (
        odds / odds.sum(axis=0) + odds / odds.sum(axis=1, keepdims=True) - 2 * np.eye(len(one), dtype="f4")
    )
    pulls = np.array([errors @ other, errors.T @ one])
    pulls = (pulls - units * np.vecdot(pulls, units)[..., None]) / lengths
    return np.concatenate(pairs).T @ np.concatenate(pulls)


def sharpened(shapes: Shapes, random: np.random.Generator) -> Floats:
    """(discriminants, CODE) weights, trained with Adam. Jitter keeps them from learning people by heart."""
    weights = np.eye(DISCRIMINANTS, CODE, dtype=np.float32)
    momentum, energy = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, STEPS + 1):
        pairs = shapes.pairs(BATCH, random, distinct=True)
        gradient = contrastive_gradient(pairs + JITTER * random.standard_normal(pairs.shape, "f4"), weights)
        momentum += 0.1 * (gradient - momentum)
        energy += 0.01 * (gradient**2 - energy)
        weights -= RATE * (1 - step / STEPS) * momentum / (np.sqrt(energy / (1 - 0.99**step)) + 1e-8)
    return weights


def back_to_shape(codes: Shapes, shapes: Shapes, random: np.random.Generator) -> Floats:
    """Least squares from a take's code to its own shape, with a penalty on whatever a smile would change."""
    rows = shapes.photo_pairs(PAIRS // 4, random)[0]
    seen, wanted = np.concatenate(codes.takes[rows]), np.concatenate(shapes.takes[rows])
    return np.linalg.solve(scatter(seen) + scatter(smiles(codes)) / 2, seen.T @ wanted / len(seen))


def fit(shapes: Shapes) -> ShapeModel:
    random = np.random.default_rng(0)
    drawn = shapes.pairs(PAIRS // 4, random)[0]
    centre = drawn.mean(axis=0)
    size = len(centre)
    components = eigh(scatter(drawn - centre), subset_by_index=(size - COMPONENTS, size - 1))[1]
    reduced = shapes.mapped(components, centre)

    first = discriminants(reduced, random)
    to_code = first @ sharpened(reduced.mapped(first), random)
    to_shape = back_to_shape(reduced.mapped(to_code), reduced, random) @ components[: mean_head().size].T
    return ShapeModel(centre, (components @ to_code).astype(np.float32), to_shape.astype(np.float32))


def fitted_without(people: Collection[str]) -> Geometry:
    """The method as it would be had these people not been in the data."""
    return Geometry(fit(fit_shapes().without(people)))


def measured(model: ShapeModel, features: Floats) -> Floats:
    return np.array([measure_shape(model.shape(code)) for code in model.code(features)])


def correlations(one: Floats, other: Floats) -> Floats:
    return np.vecdot(unit((one - one.mean(axis=0)).T), unit((other - other.mean(axis=0)).T))


def cross_validate(shapes: Shapes) -> Floats:
    """Print first places for people whom the fit has not seen, and return the measurements' repeatability."""
    random = np.random.default_rng(0)
    photos, neutral = shapes.takes[:, 0], shapes.views == "neutral_front"
    values, first = np.zeros((len(photos), len(MEASUREMENTS))), np.zeros(len(photos), bool)
    for people in np.array_split(random.permutation(np.unique(shapes.people)), FOLDS):
        model, unseen = fit(shapes.without(people)), np.isin(shapes.people, people)
        values[unseen] = measured(model, photos[unseen])
        scores = unit(model.code(photos[unseen])) @ unit(model.code(photos[neutral])).T
        first[unseen] = shapes.people[neutral][scores.argmax(axis=1)] == shapes.people[unseen]
    for view in "smiling", "3quarter":
        hits = first[np.char.find(shapes.views, view) >= 0]
        print(f"London, {view} against neutral, held-out people: {hits.sum()} of {len(hits)} first")

    one, other = shapes.photo_pairs(PAIRS, random)
    repeatability = correlations(values[one[one != other]], values[other[one != other]])
    smiling = correlations(values[neutral], values[shapes.views == "smiling_front"])
    print(f"\n{'Repeatability':20} any two photos  London, smiling against neutral")
    for name, anywhere, in_studio in zip(MEASUREMENTS, repeatability, smiling, strict=True):
        print(f"{name:20} {anywhere:14.2f}  {in_studio:.2f}")
    return repeatability


def main() -> None:
    shapes = fit_shapes()
    repeatability, model = cross_validate(shapes), fit(shapes)
    rows = shapes.photo_pairs(PAIRS, np.random.default_rng(0))[0]
    values = measured(model, shapes.takes[:, 0])[rows]
    norms = {
        "mean": values.mean(axis=0),
        "spread": values.std(axis=0),
        "repeatability": repeatability,
        "quantiles": np.quantile(values, np.arange(1, 200) / 200, axis=0).T,
        "class_limits": np.quantile([class_indices(row) for row in values], [1 / 3, 2 / 3], axis=0).T,
    }
    np.savez(PARAMETERS, **vars(model), **{name: array.astype(np.float32) for name, array in norms.items()})


if __name__ == "__main__":
    main()
