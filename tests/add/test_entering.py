"""Entered points and values, and computing again from the crops."""

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import text

from facefolio import Gallery, WrongCall
from facefolio.gallery.db.descriptors import kind_id, load_vectors
from facefolio.gallery.maintenance import complete_descriptors
from facefolio.matchers import matcher_named
from tests.add.collection import contents, fill, put

ON_A_CARD = np.array([(60, 100), (85, 100), (115, 100), (140, 100), (100, 135), (78, 160), (122, 160)], float)


def view(gallery, name):
    with gallery.database.reading() as connection:
        return connection.execute(text(f"SELECT * FROM {name}")).one()


def vectors(gallery, method, face_ids=(1,)):
    with gallery.database.reading() as connection:
        return load_vectors(connection, kind_id(connection, matcher_named(method)), face_ids)


@pytest.fixture
def card(album):
    Image.new("L", (200, 240), 200).save(album / "card.png")
    return album / "card.png"


def test_entered_points_win_realign_the_other_methods_and_survive_rebuild(gallery, album, orl):
    gallery.add(put(album / "a.png", orl["s1"][0]))
    found, edges, width = (
        gallery.face(1).points,
        vectors(gallery, "edges"),
        view(gallery, "face_measurements").fg,
    )
    points = found + np.array([(0, 0)] * 5 + [(-2, 0), (2, 0)])
    gallery.set_points(1, points)
    measured, realigned = view(gallery, "face_measurements").fg, vectors(gallery, "edges")
    assert measured == pytest.approx(width + 4, abs=0.5)
    assert (realigned @ edges.T).item() < 0.999
    gallery.rebuild()
    assert view(gallery, "face_measurements").fg == pytest.approx(measured)
    assert vectors(gallery, "edges") == pytest.approx(realigned, abs=1e-4)
    assert np.array(view(gallery, "face_points")[1:], float) == pytest.approx((1, *points.ravel()))
    gallery.set_points(1, None)
    assert np.array(view(gallery, "face_points")[1:], float) == pytest.approx((0, *found.ravel()))


def test_impossible_points_are_named_and_change_nothing(local, album, orl):
    local.add(put(album / "a.png", orl["s1"][0], orl["s2"][0]))
    before, points = contents(local), local.face(1).points
    with pytest.raises(WrongCall, match="Point C must lie to the right of point B"):
        local.set_points(1, points[[0, 2, 1, 3, 4, 5, 6]])
    with pytest.raises(WrongCall, match="Point A lies outside face 1"):
        local.set_points(1, local.face(2).points)
    with pytest.raises(WrongCall, match="no face 99"):
        local.set_points(99, points)
    assert contents(local) == before


def test_entered_values_win_and_can_be_taken_back(gallery, album, orl):
    gallery.add(put(album / "a.png", orl["s1"][0]))
    estimated = view(gallery, "face_traits")
    assert (estimated.cut_1, estimated.cut_2) == (-1, -1)
    gallery.set_traits(1, {"nostrils": "Large", "cut_1": "0", "cut_2": "2", "chin": "unknown"})
    gallery.rebuild()
    traits = view(gallery, "face_traits")
    assert (traits.nostrils, traits.cut_1, traits.cut_2, traits.chin) == ("large", 0, 2, None)
    assert vectors(gallery, "geometry-1993")[0, 5:].tolist() == [0, 2, 2]
    gallery.set_traits(1, dict.fromkeys(("nostrils", "cut_1", "cut_2", "chin")))
    assert view(gallery, "face_traits")[:1] + view(gallery, "face_traits")[-2:] == (1, -1, -1)
    assert not gallery.face(1).traits


def test_seven_points_make_a_searchable_face_where_none_was_found(gallery, card, orl):
    assert [added.faces for added in gallery.add([card, orl["s1"][0]])] == [0, 1]
    face_id = gallery.mark_face(card, ON_A_CARD)
    gallery.rebuild()
    (result,) = gallery.search(orl["s1"][1])
    assert [candidate.id for candidate in result.candidates] == [1, face_id]
    assert result.candidates[1].chance > 0.01
    with pytest.raises(WrongCall, match="already there"):
        gallery.mark_face(card, ON_A_CARD + 1)


def test_a_marked_face_survives_a_change_to_its_file(local, card):
    local.add(card)
    face_id = local.mark_face(card, ON_A_CARD)
    Image.open(card).save(card, dpi=(300, 300))
    assert [(added.status, added.faces) for added in local.add(card)] == [("updated", 1)]
    assert local.face(face_id).points == pytest.approx(ON_A_CARD, abs=0.01)


def test_a_base_pack_gallery_is_completed_without_its_photos(run, location, album, tmp_path, orl, base_pack):
    fill(album, orl, 4)
    run("add", album, "--gallery", location, env=base_pack)
    away = album.rename(tmp_path / "away")
    album.mkdir()
    with Gallery(location) as completed, Gallery(tmp_path / "direct.db") as direct:
        assert any("embedding: 4" in note for note in completed.check().notes)
        completed.add(album)
        direct.add(away)
        cosines = vectors(completed, "embedding", range(1, 5)) @ vectors(direct, "embedding", range(1, 5)).T
    assert cosines.diagonal().min() > 0.9


def test_completing_goes_on_where_it_stopped(local, album, orl):
    fill(album, orl, 3)
    local.add(album)
    with local.database.writing() as connection:
        connection.execute(text("DELETE FROM descriptors WHERE face_id > 1"))
        connection.execute(text("UPDATE descriptor_kinds SET complete_to = 0"))
    assert complete_descriptors(local.database, [matcher_named("edges")]) == 2
    assert complete_descriptors(local.database, [matcher_named("edges")]) == 0


def test_rebuild_on_workers_mends_what_check_finds_and_drops_old_versions(run, local, album, orl):
    fill(album, orl, 3)
    local.add(album)
    with local.database.writing() as connection:
        connection.execute(text("DELETE FROM descriptors WHERE face_id = 2"))
        connection.execute(text("UPDATE descriptor_kinds SET version = 'old' WHERE method = 'edges'"))
    checked = run("check", "--json", "--gallery", local.database.label)
    assert (checked.code, checked.lines[0]["ok"]) == (1, False)
    assert run("rebuild", "--jobs", 2, "--json", "--gallery", local.database.label).lines[0]["faces"] == 3
    assert local.check().ok
    assert "old" not in {kind.version for kind in contents(local)["descriptor_kinds"]}
