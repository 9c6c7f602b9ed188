"""The network files: where each comes from, under what licence, and its pinned sha256."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Wheel:
    requirement: str
    sha256: str


@dataclass(frozen=True)
class ModelFile:
    name: str
    pack: Literal["base", "hub"]
    job: str
    source: str  # The folder in the makers' wheel, or their repository on the hub.
    licence: str
    sha256: str


MEDIAPIPE = Wheel("mediapipe==0.10.21", "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3")

LANDMARKS = ModelFile(
    "face_landmark.tflite",
    "base",
    "468 landmarks",
    "mediapipe/modules/face_landmark",
    "Apache-2.0",
    "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814",
)
BLAZEFACE_NEAR = ModelFile(
    "face_detection_short_range.tflite",
    "base",
    "finds large faces",
    "mediapipe/modules/face_detection",
    "Apache-2.0",
    "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
)
BLAZEFACE_FAR = ModelFile(
    "face_detection_full_range_sparse.tflite",
    "base",
    "finds small faces",
    "mediapipe/modules/face_detection",
    "Apache-2.0",
    "2c3728e6da56f21e21a320433396fb06d40d9088f2247c05e5635a688d45dfe1",
)
YUNET = ModelFile(
    "face_detection_yunet_2023mar_int8bq.onnx",
    "hub",
    "finds faces",
    "opencv/face_detection_yunet",
    "MIT",
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
)
SFACE = ModelFile(
    "face_recognition_sface_2021dec_int8bq.onnx",
    "hub",
    "the embedding",
    "opencv/face_recognition_sface",
    "Apache-2.0",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)

BASE_PACK = (LANDMARKS, BLAZEFACE_NEAR, BLAZEFACE_FAR)
HUB_PACK = (YUNET, SFACE)
