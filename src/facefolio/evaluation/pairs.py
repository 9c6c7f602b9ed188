"""Verification on listed pairs, in the format of Labeled Faces in the Wild's pairs.txt."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facefolio.arrays import Bools, Floats, Ints
from facefolio.errors import BadInput, NotFound
from facefolio.evaluation.metrics import fewest_errors_threshold
from facefolio.evaluation.protocols import Scorer
from facefolio.evaluation.samples import Sample
from facefolio.progress import Progress, silent

_FOLDS = 10  # For a list that declares none.
_NOT_PICTURES = {".xmp", ".txt", ".json"}  # Sidecars share a picture's number.


@dataclass(frozen=True)
class ListedPair:
    first: tuple[str, Path]
    second: tuple[str, Path]
    fold: int

    @property
    def same(self) -> bool:
        return self.first[0] == self.second[0]


def read_pairs(listing: Path, files: Sequence[tuple[str, Path]]) -> list[ListedPair]:
    """Lines are "name 1 4" or "name 1 other 2", after an optional "folds pairs" line.

    A number stands for the person's file whose name ends with it, such as Name_0004.jpg or 4.pgm.
    """
    if not listing.is_file():
        raise NotFound(f"There is no list of pairs at {listing}.")
    text = listing.read_text(encoding="utf-8-sig", errors="replace")
    lines = [
        (number, [cell.strip() for cell in line.strip().split("\t" if "\t" in line else None)])
        for number, line in enumerate(text.splitlines(), 1)
        if line.strip()
    ]
    header = lines.pop(0)[1] if lines and len(lines[0][1]) < 3 and "".join(lines[0][1]).isdecimal() else []
    folds = int(header[0]) if len(header) == 2 else 1
    numbered = {
        (person, ending[1]): path
        for person, path in reversed(files)
        if path.suffix.lower() not in _NOT_PICTURES and (ending := re.search(r"0*([0-9]+)$", path.stem))
    }

    def named(line: int, person: str, number: str) -> tuple[str, Path]:
        if (path := numbered.get((person, number.lstrip("0") or "0"))) is None:
            raise BadInput(f"{listing}, line {line}: the folder has no picture {number} of {person}.")
        return person, path

    pairs = []
    for place, (line, cells) in enumerate(lines):
        if len(cells) not in (3, 4):
            raise BadInput(f"{listing}, line {line}: expected 'name 1 2' or 'name 1 other 2'.")
        other = cells[2] if len(cells) == 4 else cells[0]
        fold = place * folds // len(lines) if folds > 1 else place % _FOLDS
        pairs.append(ListedPair(named(line, *cells[:2]), named(line, other, cells[-1]), fold))
    return pairs


def score_pairs(
    pairs: Sequence[ListedPair], samples: Mapping[Path, Sample], scorer: Scorer, progress: Progress = silent
) -> Floats:
    scores = np.full(len(pairs), -np.inf)
    for place, pair in enumerate(pairs):
        first, second = samples[pair.first[1]].face, samples[pair.second[1]].face
        if first and second:
            probe = scorer.probe(first)
            (scores[place],) = scorer.score(probe, scorer.stored(probe, [second]))
        progress(f"Comparing with {scorer.name}", place + 1, len(pairs))
    return scores


def decided_rightly(scores: Floats, same: Bools, folds: Ints) -> Bools:
    """Each fold is decided by the best threshold of the other folds. A missed face is always wrong."""
    right, scored = np.zeros(len(scores), bool), np.isfinite(scores)
    for fold in np.unique(folds):
        tested, rest = scored & (folds == fold), scored & (folds != fold)
        if (rest & same).any() and (rest & ~same).any():
            threshold = fewest_errors_threshold(scores[rest & same], scores[rest & ~same])
            right[tested] = (scores[tested] > threshold) == same[tested]
        elif tested.any():
            raise BadInput("The list needs pairs of one person, and of two, in at least two folds each.")
    return right
