from dataclasses import replace

import numpy as np
import pytest

from facefolio.matchers.edges import Edges
from facefolio.matchers.edges.features import lines, pooled, slopes
from facefolio.matchers.edges.frontal import ThinPlate
from facefolio.scoring import read_query


@pytest.fixture(scope="module")
def face(astronaut):
    return read_query(astronaut)[0]


@pytest.mark.parametrize("direction", range(8))
def test_a_ramp_answers_in_its_own_direction_alone(direction):
    down, across = np.mgrid[:9, :9]
    angle = direction * np.pi / 4
    answers = slopes(np.float32(across * np.cos(angle) + down * np.sin(angle)))[:, 4, 4]
    assert np.flatnonzero(answers > 1e-4).tolist() == [direction]


def test_dark_and_light_lines_are_told_apart():
    paper = np.full((15, 15), 200, np.float32)
    paper[:, 7] = 0
    assert [lines(grey)[:, 7, 7].argmax() for grey in (paper, paper.T.copy(), 200 - paper)] == [0, 2, 4]


def test_pooling_ignores_contrast():
    grey = np.random.default_rng(0).uniform(0, 255, (24, 24)).astype(np.float32)
    assert pooled(slopes(grey / 5 + 100), 6) == pytest.approx(pooled(slopes(grey), 6), abs=1e-3)


def test_the_spline_carries_an_affine_map_exactly():
    anchors, places = np.random.default_rng(0).uniform(0, 200, (2, 30, 2))
    shear = np.array([[1.1, 0.2], [-0.3, 0.9]])
    assert ThinPlate(anchors).weights(places) @ (anchors @ shear + 5) == pytest.approx(
        places @ shear + 5, abs=1e-2
    )


def test_a_descriptor_is_short_and_of_length_one(face):
    descriptor = Edges().describe(face)
    assert descriptor.dtype == np.float32 and descriptor.size <= 256
    assert np.linalg.norm(descriptor) == pytest.approx(1, abs=1e-5)


def test_a_mirror_changes_nothing(face):
    assert Edges().describe(face) @ Edges().describe(face.mirrored()) > 0.99


def test_the_evidence_adds_up_to_the_score_and_finds_a_covered_mouth(face):
    crop = face.crop.copy()
    crop[168:205, 85:170] = crop[168:205, 85:170].mean(axis=(0, 1))
    covered = replace(face, crop=crop)
    whole, damaged = Edges().explain(face, face), Edges().explain(covered, face)
    assert sum(damaged.parts.values()) == pytest.approx(
        Edges().describe(covered) @ Edges().describe(face), abs=1e-4
    )
    kept = {part: damaged.parts[part] / share for part, share in whole.parts.items()}
    assert min(kept, key=kept.get) == "mouth"


def test_orl_people_come_first(orl):
    people = [[face for path in paths[:4] for face in read_query(path)] for paths in orl.values()]
    people = [[Edges().describe(face) for face in faces] for faces in people if faces]
    gallery = np.array([own[0] for own in people])
    first = [(gallery @ query).argmax() == person for person, own in enumerate(people) for query in own[1:]]
    assert len(first) > 80 and np.mean(first) >= 0.95
