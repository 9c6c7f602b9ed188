import cv2
import numpy as np
import pytest

from facefolio.errors import NotAPicture, WrongCall
from facefolio.pictures import read_picture
from facefolio.scoring import Probe, methods_for, read_query
from fitting import ageing
from tests.scoring.doodles import doodle


@pytest.fixture(params=["hub", "base"])
def either_pack(request, monkeypatch):
    monkeypatch.setenv("FACEFOLIO_PACK", request.param)


def first_places(queries, gallery):
    """The share of queries for which the face in the same place of the gallery comes first."""
    probes = [Probe(face) for face in queries]
    stored = {m.name: np.array([m.describe(face) for face in gallery]) for m in probes[0].matchers}
    return np.mean([probe.score(stored).argmax() == place for place, probe in enumerate(probes)])


def test_faces_are_chosen_by_number(astronaut):
    head = astronaut[:256, 100:356]
    two = np.hstack([head, cv2.copyMakeBorder(head[::2, ::2], 64, 64, 64, 64, cv2.BORDER_CONSTANT)])
    boxes = [face.box for face in read_query(two, face="all")]
    assert [box.x < 256 for box in boxes] == [True, False]
    assert [read_query(two, face=choice)[0].box for choice in ("main", "2", 2)] == [
        boxes[0],
        boxes[1],
        boxes[1],
    ]
    for wrong in (3, 0, -1, "second", ""):
        with pytest.raises(WrongCall):
            read_query(two, face=wrong)


def test_best_uses_only_what_is_available(monkeypatch):
    assert "embedding" in methods_for("best")
    monkeypatch.setenv("FACEFOLIO_PACK", "base")
    assert "embedding" not in methods_for("best")


def test_a_query_that_cannot_be_read_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("Aunt Ada, 1880")
    with pytest.raises(NotAPicture) as caught:
        read_query("notes.txt")
    assert str(caught.value).startswith(f"{tmp_path / 'notes.txt'}: ")


@pytest.mark.parametrize("seed", range(6))
def test_thin_strokes_on_a_transparent_ground_make_a_face(either_pack, seed):
    drawing, points = doodle(seed)
    (face,) = read_query(drawing, sketch=True)
    assert face.sketch
    assert np.linalg.norm(face.points - points, axis=1).mean() < 0.1 * np.linalg.norm(points[3] - points[0])


def test_a_scribble_has_no_face_until_points_are_entered():
    paper = np.full((640, 640, 3), 255, np.uint8)
    assert read_query(paper, sketch=True) == []
    cv2.polylines(paper, [np.random.default_rng(0).integers(50, 600, (8, 2))], False, 0, 3)
    assert read_query(paper, sketch=True) == []
    _, points = doodle(0)
    (face,) = read_query(paper, sketch=True, points=points)
    assert face.sketch and face.points == pytest.approx(points, abs=0.01)


def test_a_mirrored_query_finds_its_person(either_pack, sitters):
    assert first_places([faces[1].mirrored() for faces in sitters], [faces[0] for faces in sitters]) >= 0.9


def test_drawings_of_orl_people_find_them(either_pack, orl):
    rng, photos = np.random.default_rng(0), [read_picture(paths[0]).scaled(2) for paths in orl.values()]
    pairs = [(read_query(ageing.pencil_sketch(p, rng), sketch=True), read_query(p)) for p in photos]
    drawn, gallery = zip(*((a[0], b[0]) for a, b in pairs if a and b), strict=True)
    assert len(drawn) >= 0.85 * len(photos) and first_places(drawn, gallery) >= 0.95


def test_yale_expressions_find_their_person(either_pack, data):
    def faces(condition):
        return [read_query(path)[0] for path in sorted(data.glob(f"yale/*.{condition}"))]

    normal = faces("normal")
    assert sum(first_places(faces(mood), normal) for mood in ("happy", "surprised", "wink")) * 15 >= 44
