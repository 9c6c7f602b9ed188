from dataclasses import replace
from itertools import combinations

from facefolio.faces.entered import with_points
from facefolio.matchers import matcher_named
from tests.faces.scenes import faces_in, faded

SAME_PERSON = 0.363  # The cosine that SFace's makers give as its threshold.


def test_a_faint_face_is_marked_and_stays_so_when_its_points_are_moved(portrait, pack):
    (face,) = faces_in(faded(portrait, 0.15))
    assert "faint" in face.quality.marks
    assert "faint" in with_points(face, face.points + 1).quality.marks


def test_faint_prints_match_their_people_and_not_each_other(london):
    describe = matcher_named("embedding").describe
    clear = [faces_in(picture)[0] for picture in london]
    found_now = [faces_in(faded(picture))[0] for picture in london]
    stored_unstretched = [replace(face, crop=faded(face.crop)) for face in clear]
    for faint in (found_now, stored_unstretched):
        assert min(describe(a) @ describe(b) for a, b in zip(faint, clear, strict=True)) > 0.6
        assert max(describe(a) @ describe(b) for a, b in combinations(faint, 2)) < SAME_PERSON
