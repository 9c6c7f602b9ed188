"""The method `curves`, and the pictures of both methods."""

import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest

from facefolio.drawing.curves import curves_svg
from facefolio.drawing.stages import stage_sheet, stages
from facefolio.faces.head import mean_head
from facefolio.matchers.curves import CURVE_NAMES, Curves, contours, fit_curves, frontal_curves


def with_crop(face, crop):
    return replace(face, crop=np.ascontiguousarray(crop, np.uint8))


def test_curves_follow_the_picture_and_not_only_the_mesh(orl_faces):
    moves = [
        contours(with_crop(face, np.roll(face.crop, 2, axis=0))) - contours(face) for face, _ in orl_faces
    ]
    followed = np.array(moves)[..., 1].mean(axis=(0, 2))
    strong = [place for place, name in enumerate(CURVE_NAMES) if "brow" in name or "upper lid" in name]
    assert 0.8 < followed[strong].mean() < 2  # The mesh stayed where it was, and holds them back.


def test_brightness_and_contrast_hardly_count(face):
    method = Curves()
    assert method.describe(face) @ method.describe(with_crop(face, face.crop * 0.6 + 70)) > 0.97


def test_a_turn_of_the_head_is_undone(face):
    blank, head = with_crop(face, 0 * face.crop), mean_head()
    turned = (head - head.mean(axis=0)) @ cv2.Rodrigues(np.radians([10.0, 25, 5]))[0] * 0.9 + 120
    front, side = replace(blank, mesh=head), replace(blank, mesh=turned)
    assert np.abs(fit_curves(front) - fit_curves(side)).max() > 10
    assert frontal_curves(side) == pytest.approx(frontal_curves(front), abs=0.01)


def test_the_method_finds_most_people(orl_faces):
    method = Curves()
    stored, queries = (np.array([method.describe(pair[i]) for pair in orl_faces]) for i in (0, 1))
    assert np.linalg.norm(stored, axis=1) == pytest.approx(1)
    assert sum(method.score(query, stored).argmax() == row for row, query in enumerate(queries)) >= 9


def test_a_pair_is_explained_curve_by_curve(face):
    crop, mesh = face.crop.copy(), face.mesh.copy()
    crop[55:88, :126] = face.crop[61:94, :126]
    mesh[[70, 63, 105, 66, 107], 1] -= 6
    raised, method = replace(face, crop=crop, mesh=mesh), Curves()
    evidence = method.explain(face, raised)
    assert tuple(evidence.parts) == CURVE_NAMES
    assert evidence.summary.endswith("least alike at the left brow.")
    assert evidence.score == pytest.approx(method.describe(face) @ method.describe(raised))


def test_neither_method_imports_numba_until_it_needs_a_kernel():
    program = "import sys, facefolio.matchers.curves, facefolio.drawing.stages; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


def test_the_svg_holds_each_curve_by_name(face):
    paths = ElementTree.fromstring(curves_svg(face)).findall("{http://www.w3.org/2000/svg}path")
    assert tuple(path[0].text for path in paths) == CURVE_NAMES
    numbers = np.array([re.findall(r"-?[\d.]+", path.get("d")) for path in paths], float)
    assert numbers.reshape(15, 4, 2) == pytest.approx(fit_curves(face), abs=0.006)


def test_the_sheet_shows_twelve_different_pictures(face):
    pictures = stages(face).values()
    assert len({picture.tobytes() for picture in pictures}) == 12
    sheet = stage_sheet(face)
    assert all(picture[130].tobytes() in sheet.tobytes() for picture in pictures)


def test_a_blank_face_can_be_described_and_drawn(face):
    blank = with_crop(face, 0 * face.crop)
    assert np.isfinite(Curves().describe(blank)).all()
    assert any(title.endswith("confidence 0.00") for title in stages(blank))
