"""The 2004 paper's experiment on the Yale faces, for our methods and its three baselines."""

import filecmp
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from facefolio.drawing.stages import stage_sheet
from facefolio.errors import NotFound
from facefolio.evaluation.baselines import EdgeMap, Eigenfaces, LineEdgeMap
from facefolio.evaluation.protocols import Method, Trials, gallery_probes
from facefolio.evaluation.results import Table
from facefolio.evaluation.samples import Sample, pictures_by_person, read_samples
from facefolio.matchers import installed_methods
from facefolio.matchers.curves_2004 import Curves2004
from facefolio.progress import Progress, silent

EXPRESSIONS = "happy", "sad", "sleepy", "surprised", "wink"
LIGHTS = "centerlight", "leftlight", "rightlight"
TRAINING_FACES = 400

# Recognition rates in percent, for smiling and for angry faces.
PUBLISHED = {
    "eigenfaces-20": (87.85, 78.57),
    "eigenfaces-60": (94.64, 84.82),
    "eigenfaces-112": (93.97, 87.50),
    "edge-map": (52.68, 81.25),
    "line-edge-map": (78.57, 92.86),
    "curves-2004": (100.0, 100.0),
}
CAVEATS = (
    "The paper enrols neutral faces in its method, but all three expressions in its experiment, where "
    "100% would be trivial. Here only the normal faces are enrolled.",
    "The published figures are no fair comparison. Yale has no angry face, and eight of the ten baseline "
    "rates are multiples of 1/112 while none is a multiple of 1/15, so they come from another test.",
)


def run(data: Path, out: Path | None = None, progress: Progress = silent) -> list[Table]:
    """`data` holds yale/, and lfw/ to train eigenfaces on. `out` gets one face's sheet of stages."""
    gallery = _yale(data, ["normal"], progress)
    probes = _yale(data, [*EXPRESSIONS, *LIGHTS], progress)
    eigenfaces = _eigenfaces(data / "lfw", progress)
    continuous = Curves2004(continuous=True, name="curves-2004, continuous")
    methods: list[Method] = ["best", *installed_methods(), continuous, *eigenfaces, EdgeMap(), LineEdgeMap()]
    # The set holds some files twice, under two conditions.
    hidden = np.array([[filecmp.cmp(p.path, g.path, shallow=False) for g in gallery] for p in probes])
    results = [
        gallery_probes(gallery, probes, method, hidden=hidden, progress=progress) for method in methods
    ]
    if out and (face := gallery[0].face):
        out.mkdir(parents=True, exist_ok=True)
        Image.fromarray(stage_sheet(face)).save(out / "stages.png")

    notes = [f"Queries left out as copies of the enrolled picture: {hidden.any(axis=1).sum()}."]
    if not eigenfaces:
        notes.append(f"Eigenfaces are left out: {data / 'lfw'} holds too few faces to train them on.")
    return [
        Table(
            f"Yale expressions, first place among {len(gallery)} people",
            ["Method", *EXPRESSIONS, "All"],
            [[trials.method, *_firsts(trials, EXPRESSIONS)] for trials in results],
            notes,
        ),
        Table(
            "Yale lighting, first place",
            ["Method", *LIGHTS, "All"],
            [[trials.method, *_firsts(trials, LIGHTS)] for trials in results],
        ),
        Table(
            "Beside the published figures",
            ["Method", "Ours, happy", "Paper, smiling", "Paper, angry"],
            [
                [
                    trials.method,
                    _firsts(trials, ["happy"])[-1],
                    *(f"{p:.2f}%" for p in PUBLISHED[trials.method]),
                ]
                for trials in results
                if trials.method in PUBLISHED
            ],
            CAVEATS,
        ),
    ]


def _yale(data: Path, conditions: Sequence[str], progress: Progress) -> list[Sample]:
    paths = [path for name in conditions for path in sorted(data.glob(f"yale/subject*.{name}"))]
    if not paths:
        raise NotFound(f"There are no Yale faces such as subject01.{conditions[0]} in {data / 'yale'}.")
    return read_samples([(path.stem, path) for path in paths], progress)


def _eigenfaces(folder: Path, progress: Progress) -> list[Eigenfaces]:
    """With 20, 60 and 112 vectors, trained on one photo each of people who are not in the test."""
    one_each = dict(pictures_by_person(folder)) if folder.is_dir() else {}
    faces = [s.face for s in read_samples(list(one_each.items())[:TRAINING_FACES], progress) if s.face]
    if len(faces) <= 112:
        return []
    trained = Eigenfaces.trained_on(faces)
    return [trained.first(count) for count in (20, 60, 112)]


def _firsts(trials: Trials, conditions: Sequence[str]) -> list[str]:
    """First places for each condition, and then for them all."""
    shown = np.array([search.probe.path.suffix[1:] for search in trials.members])
    first = trials.ranks == 1
    each = [f"{first[shown == name].sum()}/{(shown == name).sum()}" for name in conditions]
    together = first[np.isin(shown, conditions)]
    return [*each, f"{together.sum() / max(len(together), 1):.1%} ({together.sum()}/{len(together)})"]
