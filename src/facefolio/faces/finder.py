"""Every face in a picture, looking harder only where what turned up so far asks for it."""

import math
from collections.abc import Iterable, Sequence
from statistics import median, mode

import numpy as np

from facefolio.errors import WrongCall
from facefolio.faces.cutting import box_of, cut_face
from facefolio.faces.detection import (
    installed_detector,
    look_closely,
    scan,
    second_opinion,
    turned_otherwise,
    whole_frame,
)
from facefolio.faces.detectors import BlazeFace, Detector, Sighting, distinct
from facefolio.faces.face import SEEN, Box, Face
from facefolio.faces.landmarks import Landmarks, find_landmarks, framing, mean_mesh_in
from facefolio.pictures import Picture

MIN_FACE = 20  # Pixels.
MIN_SHARE = 0.02  # Of the long side.
_QUICK_TO_SCAN = 0.1  # Faces this large, as a share of the long side, show at a glance.
_UNUSUAL_SCORE, _UNUSUAL_PRESENCE = 0.82, 0.95
_FIRM = 0.98  # The presence of nearly every clear face.
_RIVALS = 0.8, 0.6  # One face this prominent beside the first, or two that prominent, make it a group.


def find(picture: Picture, min_face: int | None = None) -> list[Face]:
    """The faces from `min_face` pixels up, the most prominent first."""
    if min_face is not None and min_face < 10:
        raise WrongCall(f"Faces cannot be found below 10 pixels, so {min_face} is too small a minimum.")
    long_side = max(picture.size)
    smallest = min_face or max(MIN_FACE, MIN_SHARE * long_side)
    survey = _Survey(picture)
    survey.scan(smallest)

    if not survey.found:
        survey.examine([whole_frame(picture)], BlazeFace())  # Made for close-ups; YuNet misses tight crops.
    if (sideways := _smallest_sideways(picture, survey.sightings(), smallest)) < long_side / 4:
        survey.scan(sideways, turns=(1, 2, 3))
    turn = mode([sighting.quarter_turns for sighting in survey.sightings()] or [0])
    if turn:  # The whole scan lies that way.
        survey.scan(smallest, turns=[turn])

    look_finer = not survey.found or survey.has_faces_near(smallest)
    while look_finer and min_face is None and smallest > MIN_FACE:
        smallest, largest = max(smallest / 2, MIN_FACE), smallest
        survey.scan(smallest, largest, [turn])
        look_finer = survey.has_faces_near(smallest)

    faces = [
        cut_face(picture, box_of(sighting, picture.size), landmarks)
        for sighting, landmarks in survey.found
        if max(sighting.width, sighting.height) >= (min_face or 0.8 * MIN_FACE)
    ]
    return sorted(faces, key=lambda face: -_prominence(face.box, picture.size, off_centre=1.2))


def _smallest_sideways(picture: Picture, found: Sequence[Sighting], smallest: float) -> float:
    """A print that lies on its side holds faces much like the others on its page."""
    if not found:
        return 1.3 * smallest
    like_the_rest = max(0.75 * median(sighting.size for sighting in found), smallest)
    is_quick = like_the_rest > _QUICK_TO_SCAN * max(picture.size)
    is_worth_it = is_quick or any(sighting.quarter_turns for sighting in found) or _is_album_page(picture)
    return like_the_rest if is_worth_it else math.inf


def _is_album_page(picture: Picture) -> bool:
    """Whether much of it is one even colour, as the paper between prints is."""
    colours = picture.scaled(48 / max(picture.size)).reshape(-1, 3).astype(np.float32)
    return bool((np.abs(colours - np.median(colours, axis=0)).max(axis=1) < 12).mean() > 0.35)


def main_face(faces: Sequence[Face], size: tuple[int, int]) -> Face | None:
    """The first face, unless another is about as prominent. Standing in the middle is not enough."""
    if not faces:
        return None
    first, *others = (face.box for face in faces)
    if not _is_cut(first, size):  # Whoever the photographer cut off is not the subject.
        others = [box for box in others if not _is_cut(box, size)]
    lead, *rest = (_prominence(box, size, off_centre=0.45) for box in (first, *others))
    rivalled = any(rank >= bar * lead for rank, bar in zip(sorted(rest, reverse=True), _RIVALS, strict=False))
    return None if rivalled else faces[0]


def _is_cut(box: Box, size: tuple[int, int]) -> bool:
    """Whether the picture ends before the head does."""
    return min(box.x, size[0] - box.x - box.w) < 0.1 * box.w or min(box.y, size[1] - box.y - box.h) <= 0


def _prominence(box: Box, size: tuple[int, int], off_centre: float) -> float:
    """Size, less a penalty that grows toward the border."""
    x, y = (2 * box.x + box.w) / size[0] - 1, (2 * box.y + box.h) / size[1] - 1
    return math.sqrt(box.w * box.h) * math.exp(-off_centre * (x * x + y * y))


class _Survey:
    """The faces confirmed so far in one picture."""

    def __init__(self, picture: Picture) -> None:
        self.picture, self.detector = picture, installed_detector()
        self.found: list[tuple[Sighting, Landmarks]] = []

    def sightings(self) -> list[Sighting]:
        return [sighting for sighting, _ in self.found]

    def has_faces_near(self, size: float) -> bool:
        return any(sighting.size < 1.15 * size for sighting in self.sightings())

    def scan(self, smallest: float, largest: float = math.inf, turns: Iterable[int] = (0,)) -> None:
        hints = [
            hint for turn in turns for hint in scan(self.picture, self.detector, smallest, largest, turn)
        ]
        self.examine(hints, self.detector)

    def examine(self, hints: Iterable[Sighting], detector: Detector) -> None:
        for hint in distinct(hints):
            if self._is_known(hint):
                continue
            sighting = look_closely(self.picture, detector, hint)
            if self._is_known(sighting) or not (landmarks := self._confirm(sighting, detector)):
                continue
            # A head that lies at a slant can pass for a poor upright one.
            if landmarks.presence < _FIRM and (other := turned_otherwise(self.picture, detector, sighting)):
                better = self._confirm(other, detector)
                if better and better.presence >= _FIRM and not self._is_known(other):
                    sighting, landmarks = other, better
            self.found.append((sighting, landmarks))

    def _confirm(self, sighting: Sighting, detector: Detector) -> Landmarks | None:
        """Its landmarks, if the detector and the landmark network together believe in it."""
        # Few faces lie on their side, and a small one at the edge of a large one is mostly its ear.
        usual = sighting.quarter_turns == 0 and not any(sighting.is_on_head_of(k) for k, _ in self.found)
        score, presence = (detector.likely, SEEN) if usual else (_UNUSUAL_SCORE, _UNUSUAL_PRESENCE)
        if sighting.score < score:
            return None
        landmarks = find_landmarks(self.picture, sighting)
        fits = framing(landmarks.mesh).meets(sighting)
        if fits and landmarks.presence >= presence:
            return landmarks
        # The landmark network disowns half-hidden faces.
        if usual and sighting.score >= detector.sure and second_opinion(self.picture, sighting):
            return landmarks if fits else Landmarks(mean_mesh_in(sighting), 0)
        return None

    def _is_known(self, sighting: Sighting) -> bool:
        return any(sighting.meets(known) for known, _ in self.found)
