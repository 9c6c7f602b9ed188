"""The 1993 paper's experiment, and the tests of expression and pose that it lacks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from facefolio.arrays import Bools, Floats
from facefolio.errors import NotFound
from facefolio.evaluation.metrics import Rate, rank_of
from facefolio.evaluation.protocols import gallery_probes
from facefolio.evaluation.results import Table
from facefolio.evaluation.samples import Sample, copies, read_samples
from facefolio.faces.alignment import CORNERS, POINT_NAMES, invert, transform
from facefolio.faces.entered import face_from_points
from facefolio.faces.face import Face
from facefolio.matchers import Matcher
from facefolio.matchers.geometry import Geometry
from facefolio.matchers.geometry_1993 import Geometry1993, screen
from facefolio.pictures import read_picture
from facefolio.progress import Progress, silent

PLACES = 1, 2, 4, 10
PUBLISHED = 66, 86, 95, 100
YAWS, PITCHES = range(-45, 46, 15), range(-30, 31, 15)
METHODS: Mapping[str, Matcher] = {
    "geometry-1993": Geometry1993(),
    "geometry-1993, text rule": Geometry1993(rule="text"),
    "geometry-1993, no yaw correction": Geometry1993(rule="none"),
    "geometry-1993, split normalisation": Geometry1993(split=True),
    "geometry": Geometry(),
}


def run(data: Path, out: Path | None = None, progress: Progress = silent) -> list[Table]:
    """`data` holds orl/, imm/, london/ and pointing04/, or some of them. `out` gets the plot."""
    experiments = {"orl": _orl, "imm": _imm, "london": _london, "pointing04": _pointing}
    present = [name for name in experiments if (data / name).is_dir()]
    if not present:
        raise NotFound(f"{data} holds none of the folders {', '.join(experiments)}.")
    tables = [table for name in present for table in experiments[name](data / name, out, progress)]
    if absent := [name for name in experiments if name not in present]:
        tables[-1] = replace(tables[-1], notes=[*tables[-1].notes, f"Not in {data}: {', '.join(absent)}."])
    return tables


def _orl(folder: Path, out: Path | None, progress: Progress) -> Iterator[Table]:
    patterns = [f"s{person}/[1-4].pgm" for person in range(1, 22)]
    samples = _read(folder, patterns, progress)
    paper = ["The paper (its own photos, an operator's points)", *(f"{share}%" for share in PUBLISHED)]
    yield _against_the_rest(f"ORL, {len(samples)} photos", samples, [paper])


def _imm(folder: Path, out: Path | None, progress: Progress) -> Iterator[Table]:
    samples, placed = _read(folder, ["*.jpg"], progress, digits=2), []
    for sample in samples:
        picture = read_picture(sample.path)
        placed.append(replace(sample, face=face_from_points(picture, imm_points(sample.path, picture.size))))
    yield _against_the_rest(f"IMM, {len(samples)} photos, automatic points", samples)
    yield _against_the_rest(f"IMM, {len(samples)} photos, the set's own points", placed)
    found = [
        (ours.face, own.face.points)
        for ours, own in zip(samples, placed, strict=True)
        if ours.face and own.face
    ]
    centred = {name: each - each.mean(axis=0) for name, each in _offsets(found).items()}
    yield _point_errors(
        "IMM's points", centred, "IMM defines them otherwise, so each mean offset is taken off."
    )


def _london(folder: Path, out: Path | None, progress: Progress) -> Iterator[Table]:
    neutral, smiling = (
        _read(folder, [f"{view}_front/*.jpg"], progress, digits=3) for view in ("neutral", "smiling")
    )
    seen = "These people shaped the shipped parameters. For held-out figures, run `python -m fitting.{}`."
    yield Table(
        f"London Set, smiling against neutral, {len(neutral)} people",
        ["Method", "First place"],
        [[name, str(first)] for name, first in _first_places(neutral, smiling).items()],
        [seen.format("geometry")],
    )

    found = [(sample.face, london_points(sample.path)) for sample in neutral if sample.face]
    yield _point_errors("the London Set's points", _offsets(found), seen.format("corners"))


def _offsets(found: Sequence[tuple[Face, Floats]]) -> dict[str, Floats]:
    """(faces, 7, 2) from a set's points to the mesh's and the refined ones, in outer eye distances."""
    offsets: dict[str, list[Floats]] = {"mesh": [], "refined": []}
    for face, points in found:
        truth = transform(invert(face.to_picture), points)
        for name, ours in (("mesh", face.mesh[CORNERS, :2]), ("refined", face.corners)):
            offsets[name].append((ours - truth) / np.linalg.norm(truth[3] - truth[0]))
    return {name: np.array(each) for name, each in offsets.items()}


def _point_errors(whose: str, offsets: Mapping[str, Floats], note: str) -> Table:
    errors = {name: np.linalg.norm(each, axis=2).mean(axis=0) for name, each in offsets.items()}
    return Table(
        f"Distance from {whose}, as a share of the outer eye distance",
        ["Points", *POINT_NAMES, "Mean"],
        [[name, *(f"{error:.2%}" for error in (*each, each.mean()))] for name, each in errors.items()],
        [note],
    )


def _pointing(folder: Path, out: Path | None, progress: Progress) -> Iterator[Table]:
    def view(yaw: int, pitch: int) -> list[Sample]:
        return _read(folder, [f"*/pitch{pitch:+}_yaw{yaw:+}.jpg"], progress)

    frontal = view(0, 0)
    by_angle = {
        "yaw": {yaw: _first_places(frontal, view(yaw, 0)) for yaw in YAWS if yaw},
        "pitch": {pitch: _first_places(frontal, view(0, pitch)) for pitch in PITCHES if pitch},
    }
    either_way = {
        f"{axis} ±{angle}°": (rates[angle], rates[-angle])
        for axis, rates in by_angle.items()
        for angle in rates
        if angle > 0
    }
    rows = [
        [name, *(_pooled([side[name] for side in sides]) for sides in either_way.values())]
        for name in METHODS
    ]
    if out:
        plot_poses(by_angle, plot := out.absolute() / "pose.png")
    note = f"Plotted in {plot}." if out else "To plot these, give --out FOLDER."
    title = f"Pointing'04, turned against frontal, first place among {len(frontal)} people"
    yield Table(title, ["Method", *either_way], rows, [note])


def _read(folder: Path, patterns: Sequence[str], progress: Progress, digits: int = 0) -> list[Sample]:
    """A file's person is the first digits of its name, or else its folder."""
    paths = [path for pattern in patterns for path in sorted(folder.glob(pattern))]
    if not paths:
        raise NotFound(f"There is no picture such as {patterns[0]} in {folder}.")
    return read_samples([(path.name[:digits] or path.parent.name, path) for path in paths], progress)


def _first_places(gallery: Sequence[Sample], probes: Sequence[Sample]) -> dict[str, Rate]:
    hidden = copies(probes, gallery)
    return {
        name: gallery_probes(gallery, probes, method, hidden=hidden).top(1)
        for name, method in METHODS.items()
    }


def _pooled(rates: Sequence[Rate]) -> str:
    count, total = sum(rate.count for rate in rates), sum(rate.total for rate in rates)
    return f"{count / total:.0%} ({count}/{total})"


def _against_the_rest(title: str, samples: Sequence[Sample], above: Sequence[list[str]] = ()) -> Table:
    """The paper's protocol: each photo ranks all the others, and the person's best one counts."""
    hidden = copies(samples, samples)
    ranks = {"geometry-1993, screened": screened_ranks(samples, hidden)} | {
        name: gallery_probes(samples, samples, method, by="face", hidden=hidden).ranks
        for name, method in METHODS.items()
    }
    rows = [[name, *(f"{np.mean(each <= place):.1%}" for place in PLACES)] for name, each in ranks.items()]
    return Table(
        f"{title}, each against the rest", ["Method", *(f"Top {n}" for n in PLACES)], [*above, *rows]
    )


def screened_ranks(samples: Sequence[Sample], hidden: Bools) -> Floats:
    """Ranks within the resemblance class. A person who is screened out, or missed, has none."""
    found = [row for row, sample in enumerate(samples) if sample.face]
    vectors = np.array([Geometry1993().describe(sample.face) for sample in samples if sample.face])
    people = np.unique([sample.person for sample in samples], return_inverse=True)[1][found]
    ranks = np.full(len(samples), np.inf)
    for row, query, person in zip(found, vectors, people, strict=True):
        others = ~hidden[row, found]
        screening = screen(query, vectors[others], wanted=max(PLACES))
        scores = np.where(screening.mask, -screening.distances, -np.inf)
        ranks[row] = rank_of(scores, people[others], person, by_person=False)
    return ranks


_LONDON_ROWS = [18, 22, 23, 27, 55, 87, 93]
_IMM_ROWS = [16, 20, 28, 24, 39, 46, 52]


def london_points(photo: Path) -> Floats:
    """From the .tem file beside a photo: a count, then x and y on each line."""
    return np.loadtxt(photo.with_suffix(".tem"), skiprows=1, max_rows=max(_LONDON_ROWS) + 1)[_LONDON_ROWS]


def imm_points(photo: Path, size: tuple[int, int]) -> Floats:
    """From the photo's .asf file, whose third and fourth columns are shares of the picture's size."""
    lines = (photo.parent / "asf" / f"{photo.stem}.asf").read_text(encoding="latin-1").splitlines()
    rows = [fields for line in lines if not line.startswith("#") and len(fields := line.split()) >= 7]
    return np.asarray(np.array([rows[row][2:4] for row in _IMM_ROWS], float) * size)


def plot_poses(by_angle: Mapping[str, Mapping[int, Mapping[str, Rate]]], path: Path) -> None:
    """One panel for each axis, and a line for each method, from rates by axis, angle and method."""
    figure = Figure(figsize=(9, 4), dpi=100, layout="constrained")
    for place, (axis, rates) in enumerate(by_angle.items(), 1):
        panel = figure.add_subplot(1, len(by_angle), place, ylim=(0, 1.03), xticks=list(rates))
        for method, mark in zip(next(iter(rates.values())), "os^vD", strict=False):
            panel.plot(list(rates), [at[method].value for at in rates.values()], marker=mark, label=method)
        panel.set(xlabel=f"Nominal {axis} of the query, in degrees", ylabel="First place")
        panel.yaxis.set_major_formatter(PercentFormatter(1))
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.3)
    figure.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)
