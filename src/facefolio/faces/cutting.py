"""From a mesh on a picture to a Face: the aligned crop, the pose and the quality."""

import math

from facefolio.arrays import Floats
from facefolio.faces import head
from facefolio.faces.alignment import CORNERS, CROP, EYES, invert, scale_of, to_crop, transform
from facefolio.faces.contrast import (
    FAINT,
    GRAINY,
    contrast,
    descreened,
    is_toneless,
    sharpness,
    stretch_if_faint,
)
from facefolio.faces.detectors import Detection
from facefolio.faces.face import PROFILE, SEEN, Box, Face, Mark, Pose, Quality
from facefolio.faces.landmarks import DETAIL, Landmarks, find_corners, moved
from facefolio.models import has_embedding
from facefolio.pictures import Picture

SMALL = 16  # Pixels between the eyes.
BLURRED = 0.16  # About the softest one in a hundred news photographs.
TURNED = 30  # Degrees of yaw or pitch.


def cut_face(
    picture: Picture, box: Box, landmarks: Landmarks, points: Floats | None = None, *, negative: bool = False
) -> Face:
    """`points` are entered ones, in picture pixels. `negative` says that the picture has been inverted."""
    into_crop = to_crop(landmarks.mesh)
    to_picture, mesh = invert(into_crop), moved(landmarks.mesh, into_crop)
    placement = head.place(mesh)
    yaw, pitch, roll = placement.angles
    # SFace learnt tightly cropped profiles on black. The other methods do better with the border drawn out.
    crop = picture.patch(to_picture, CROP, DETAIL, black_beyond=abs(yaw) > PROFILE and has_embedding())

    left_eye, right_eye = head.mean_head()[EYES, 0].mean(axis=1)
    eye_distance = float(right_eye - left_eye) * placement.scale * scale_of(to_picture)
    detail, is_faint = sharpness(crop), contrast(crop) < FAINT
    if is_grainy := detail > GRAINY and not is_faint:
        crop = descreened(crop)
    features = landmarks.mesh[CORNERS, :2]
    cut_off = bool((features < 0).any() or (features >= picture.size).any())
    faults: dict[Mark, bool] = {
        "small": eye_distance < SMALL,
        "blurred": detail < BLURRED,
        "turned": max(abs(yaw), abs(pitch)) > TURNED,
        "hidden": landmarks.presence < SEEN or cut_off,
        "faint": is_faint,
        "grainy": is_grainy,
        "toneless": not is_faint and is_toneless(crop),
        "negative": negative,
    }
    marks = tuple(mark for mark, holds in faults.items() if holds)
    crop = stretch_if_faint(crop)  # Before it is stored, since JPEG would drop most of a faint face's detail.
    return Face(
        box=box,
        page=picture.page,
        crop=crop,
        mesh=mesh,
        corners=find_corners(crop, mesh) if points is None else transform(into_crop, points),
        to_picture=to_picture,
        pose=Pose(round(yaw, 1), round(pitch, 1), roll_in_picture(roll, to_picture)),
        quality=Quality(marks, round(eye_distance, 1), round(detail, 3), round(landmarks.presence, 3)),
        entered=points is not None,
    )


def roll_in_picture(roll: float, to_picture: Floats) -> float:
    """A roll within a crop as it shows in the picture, from -180 to 180 degrees."""
    turn = math.degrees(math.atan2(to_picture[1, 0], to_picture[0, 0]))
    return round((roll + turn + 180) % 360 - 180, 1)


def box_of(detection: Detection, size: tuple[int, int]) -> Box:
    """The part of a detection that is in the picture."""
    half = complex(*(detection.width, detection.height)[:: -1 if detection.quarter_turns % 2 else 1]) / 2
    low, high = detection.centre - half + (0.5 + 0.5j), detection.centre + half + (0.5 + 0.5j)
    x, y = min(max(round(low.real), 0), size[0] - 1), min(max(round(low.imag), 0), size[1] - 1)
    return Box(x, y, max(min(round(high.real), size[0]) - x, 1), max(min(round(high.imag), size[1]) - y, 1))
