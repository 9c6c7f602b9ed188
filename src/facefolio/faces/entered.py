"""Faces whose points A to G a person placed. Those points win, and the mesh and the crop follow them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from facefolio.arrays import Floats
from facefolio.faces.alignment import CORNERS, invert, scale_of, similarity, transform
from facefolio.faces.contrast import inverted
from facefolio.faces.cutting import box_of, cut_face, roll_in_picture
from facefolio.faces.face import CLEAR, SEEN, Face
from facefolio.faces.head import mean_head
from facefolio.faces.landmarks import Landmarks, find_landmarks, moved, square_around
from facefolio.pictures import Picture

_REACH = 0.3  # How far a point pulls the mesh along, as a share of the outer eye distance.
_AGREEMENT = 0.15  # A mesh whose own points lie further off than this has read something else.
_NOT_SHOWN_BY_A_CROP = {"small", "faint", "negative", "drawing"}


def face_from_points(picture: Picture, points: Floats, traits: Mapping[str, str] | None = None) -> Face:
    """The face at (7, 2) points in picture pixels, whether or not a detector sees it."""
    points = np.asarray(points, np.float64)
    guess = moved(mean_head(), similarity(mean_head()[CORNERS], points))
    read, negative = find_landmarks(picture, square_around(guess)), False
    if read.presence < SEEN:
        positive = inverted(picture)
        other = find_landmarks(positive, square_around(guess))
        if other.presence >= CLEAR:
            picture, read, negative = positive, other, True
    span = np.linalg.norm(points[3] - points[0])
    agrees = np.linalg.norm(read.mesh[CORNERS, :2] - points, axis=1).mean() < _AGREEMENT * span
    mesh = read.mesh if agrees and read.presence >= SEEN else guess
    frame = square_around(mesh)
    box = box_of(replace(frame, width=0.86 * frame.size, height=1.1 * frame.size), picture.size)
    landmarks = Landmarks(_pulled(mesh, points), read.presence if agrees else min(read.presence, SEEN - 0.01))
    return replace(cut_face(picture, box, landmarks, points, negative=negative), traits=dict(traits or {}))


def with_points(face: Face, points: Floats) -> Face:
    """A face realigned on other points, from its crop alone: the photo may be out of reach."""
    in_crop = transform(invert(face.to_picture), np.asarray(points, np.float64))
    cut = face_from_points(Picture.of(face.crop), in_crop)
    to_picture = face.to_picture @ np.vstack([cut.to_picture, [0, 0, 1]])
    kept = [mark for mark in face.quality.marks if mark in _NOT_SHOWN_BY_A_CROP]
    marks = [mark for mark in cut.quality.marks if mark not in _NOT_SHOWN_BY_A_CROP]
    eye_distance = round(cut.quality.eye_distance * scale_of(face.to_picture), 1)
    return replace(
        face,
        crop=cut.crop,
        mesh=cut.mesh,
        corners=cut.corners,
        to_picture=to_picture,
        pose=replace(cut.pose, roll=roll_in_picture(cut.pose.roll, face.to_picture)),
        quality=replace(cut.quality, marks=(*kept, *marks), eye_distance=eye_distance),
        entered=True,
    )


def _pulled(mesh: Floats, points: Floats) -> Floats:
    """Move the mesh onto the points: as a whole first, then each neighbourhood, smoothly."""
    mesh = moved(mesh, similarity(mesh[CORNERS], points))
    anchors = mesh[CORNERS, :2]
    reach = _REACH * np.linalg.norm(points[3] - points[0])
    pull = np.exp(-((np.linalg.norm(mesh[:, None, :2] - anchors, axis=2) / reach) ** 2))
    mesh[:, :2] += pull @ np.linalg.solve(pull[CORNERS] + 1e-6 * np.eye(7), points - anchors)
    return mesh
