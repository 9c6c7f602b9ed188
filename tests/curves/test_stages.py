"""The stages of `curves-2004`, and the method that they make."""

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np
import pytest
from scipy import ndimage

from facefolio.faces.alignment import CORNERS, transform
from facefolio.matchers.curves_2004 import CURVE_NAMES, Curves2004, Trace, edges
from facefolio.matchers.curves_2004.contours import fit_arcs, starting_arcs
from facefolio.matchers.curves_2004.projections import locate
from facefolio.matchers.curves_2004.templates import ALONG, deform, reaches, strips

EVERYWHERE = np.ones((edges.HEIGHT, edges.WIDTH), bool)
LIPS = np.s_[9:13]


def drawn(curves):
    canvas = np.zeros(EVERYWHERE.shape, np.uint8)
    return cv2.polylines(canvas, list(np.rint(curves * 16).astype(np.int32)), False, 1, 1, cv2.LINE_8, 4) > 0


def painted(face, where, colour):
    crop = face.crop.copy()
    crop[where] = colour
    return replace(face, crop=crop)


def test_the_eyes_are_level_and_80_pixels_apart(face):
    a, b, c, d = transform(edges.to_frame(face), face.mesh[[33, 133, 362, 263], :2])
    assert (c + d - a - b) / 2 == pytest.approx([80, 0], abs=1e-3)


def test_the_mask_keeps_the_features_and_drops_the_corners(face):
    x, y = np.rint(transform(edges.to_frame(face), face.mesh[:, :2])).astype(int).T
    kept = edges.mask()
    assert kept[y, x][[105, 334, 159, 386, 2, 13, 152]].all()  # Brows, lids, nose, lips, chin.
    assert not kept[[0, 0, -1, -1], [0, -1, 0, -1]].any()


def test_no_landmark_but_the_eye_corners_reaches_the_descriptor(face, orl_faces):
    mesh = orl_faces[0][0].mesh.copy()
    mesh[CORNERS[:4]] = face.mesh[CORNERS[:4]]
    assert (Trace(replace(face, mesh=mesh)).segments == Trace(face).segments).all()


def test_sobel_agrees_with_scipy(face):
    grey = edges.align(face)
    expected = np.hypot(*(ndimage.sobel(grey.astype(float), axis, mode="mirror") for axis in (0, 1)))
    assert edges.sobel(grey, EVERYWHERE) == pytest.approx(expected, abs=1e-3)


def test_binarising_after_equalising_keeps_the_strongest_share(face):
    trace = Trace(face)
    binary = edges.binarise(trace.equalised, keep=0.15)
    assert binary.sum() / trace.mask.sum() == pytest.approx(0.15, abs=0.01)
    assert trace.gradient[binary].min() >= trace.gradient[~binary].max()


def test_a_template_is_drawn_onto_a_curved_edge():
    start = np.column_stack([40 + 100 * ALONG, np.full(len(ALONG), 100)])[None]
    truth = start + np.column_stack([0 * ALONG, 3 - 2 * ALONG - 12 * ALONG * (1 - ALONG)])
    across = reaches(start, np.array([8]))
    costs = 20 * strips(edges.distances_to(drawn(truth), 8), start, across)
    assert deform(start, across, costs, np.ones((1, 3))) == pytest.approx(truth, abs=0.6)


@pytest.mark.parametrize("stretch", [0.92, 1.08])
def test_projections_and_templates_recover_a_drawn_face(stretch):
    usual = starting_arcs(locate(~EVERYWHERE))
    truth = (usual - (111.5, 64)) * (1, stretch) + (111.5, 64)
    lines = drawn(truth)
    gaps = ndimage.distance_transform_edt(~lines)

    def off(curves):
        return ndimage.map_coordinates(gaps, curves.reshape(-1, 2).T[::-1], order=1).mean()

    fitted = fit_arcs(lines, starting_arcs(locate(lines)))
    assert off(fitted) < min(1.2, off(usual) / 2)
    assert np.abs(fitted - truth)[..., 1].mean() < np.abs(usual - truth)[..., 1].mean() / 1.5


def test_every_contour_has_a_single_bend(face):
    for contour in Trace(face).contours:
        x, y = (contour - contour[0]).T
        height = (y * x[-1] - x * y[-1]) / np.hypot(x[-1], y[-1])  # Above the chord.
        assert min(height.max(), -height.min()) < 0.5


def test_without_edges_the_landmarks_leave_no_trace_and_no_confidence(face, orl_faces):
    one, other = (Trace(painted(someone, np.s_[:], 128)) for someone in (face, orl_faces[0][0]))
    assert one.segments.shape == (45, 4)
    assert (one.segments == other.segments).all()
    assert not one.confidence.any()


def test_a_covered_mouth_has_no_confidence(orl_faces):
    mouth = np.s_[160:215, 75:180]
    faces = [face for face, _ in orl_faces]
    covered = [painted(face, mouth, cv2.GaussianBlur(face.crop, (0, 0), 14)[mouth]) for face in faces]
    assert np.mean([Trace(face).confidence[LIPS] for face in faces]) > 0.2
    assert np.mean([Trace(face).confidence[LIPS] for face in covered]) < 0.03


def test_a_beard_lowers_the_confidence(orl_faces):
    hair = cv2.resize(np.random.default_rng(0).integers(0, 130, (30, 90), np.uint8), (256, 90))[..., None]
    for face, _ in orl_faces:
        bearded = Trace(painted(face, np.s_[166:], hair))
        assert np.isfinite(bearded.segments).all()
        assert bearded.confidence.mean() < Trace(face).confidence.mean()


def test_the_method_ranks_people_far_better_than_chance(orl_faces):
    method = Curves2004()
    stored, queries = (np.array([method.describe(pair[i]) for pair in orl_faces]) for i in (0, 1))
    firsts = [method.best(query, stored, 1)[0].item() for query in queries]
    assert firsts == [method.score(query, stored).argmax() for query in queries]
    assert (firsts == np.arange(len(stored))).sum() >= 4


def test_a_pair_is_explained_with_its_score_and_confidence(orl_faces):
    a, b = orl_faces[0]
    method = Curves2004(continuous=True)
    evidence = method.explain(a, b)
    assert evidence.score == method.score(method.describe(a), method.describe(b)[None])[0]
    assert evidence.score > Curves2004().explain(a, b).score
    assert tuple(evidence.parts) == CURVE_NAMES
    assert f"{Trace(a).confidence.mean():.2f}" in evidence.summary
    assert method.explain(a, a).score == pytest.approx(0, abs=1e-4)


def test_one_stage_can_be_changed(face):
    class Sparse(Trace):
        @cached_property
        def binary(self):
            return edges.binarise(self.equalised, keep=0.05)

    variant = Curves2004(trace=Sparse)
    assert variant.version != Curves2004().version
    assert not np.allclose(variant.describe(face), Curves2004().describe(face))
