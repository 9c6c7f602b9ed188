import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from facefolio.faces import head
from facefolio.faces.alignment import CORNERS, invert, similarity, transform
from facefolio.faces.entered import face_from_points, with_points
from facefolio.pictures import read_picture
from tests.faces.scenes import faces_in

angles = st.floats(-60, 60)


@given(st.floats(-3, 3), st.floats(0.1, 10), st.floats(-1000, 1000))
def test_a_known_similarity_is_recovered(angle, scale, shift):
    cos, sin = scale * np.cos(angle), scale * np.sin(angle)
    known = np.array([[cos, -sin, shift], [sin, cos, -shift]])
    points = np.random.default_rng(0).normal(size=(5, 2)) * 50
    assert similarity(points, transform(known, points)) == pytest.approx(known, abs=1e-6)
    assert transform(invert(known), transform(known, points)) == pytest.approx(points, abs=1e-6)


@given(angles, angles, angles)
def test_a_known_pose_is_recovered_and_undone(yaw, pitch, roll):
    turned = 1.3 * Rotation.from_euler("xyz", [-pitch, yaw, roll], degrees=True).apply(head.mean_head()) + 7
    placement = head.place(turned)
    assert placement.angles == pytest.approx((yaw, pitch, roll), abs=1e-3)
    assert placement.undo(turned) == pytest.approx(head.mean_head(), abs=1e-2)


def test_a_mirrored_face_is_the_face_of_the_mirrored_picture(portrait):
    mirrored, (found,) = faces_in(portrait)[0].mirrored(), faces_in(portrait[:, ::-1])
    assert np.linalg.norm(mirrored.mesh - found.mesh, axis=1).mean() < 1.5
    assert mirrored.corners == pytest.approx(found.corners, abs=2.5)


def test_entered_points_win_and_the_mesh_follows(portrait):
    (found,) = faces_in(portrait)
    points = found.points + np.array([[-3, 0], [0, 0], [0, 0], [3, 0], [0, 2], [0, 3], [0, 3]])
    for face in (with_points(found, points), face_from_points(read_picture(portrait), points)):
        assert face.entered
        assert face.points == pytest.approx(points, abs=1e-3)
        assert face.mesh[CORNERS, :2] == pytest.approx(face.corners, abs=0.01)
        assert not np.allclose(face.to_picture, found.to_picture, atol=0.01)


def test_points_on_a_blank_card_make_a_face_that_is_marked_as_poor():
    points = np.array([(100, 100), (130, 100), (170, 100), (200, 100), (150, 145), (125, 170), (175, 170)])
    face = face_from_points(read_picture(np.full((300, 300, 3), 240, np.uint8)), points)
    assert {"hidden", "blurred"} <= set(face.quality.marks)
