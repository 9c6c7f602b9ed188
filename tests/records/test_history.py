"""An undo or a redo does all that it says, or nothing."""

import numpy as np
import pytest

from facefolio import WrongCall
from tests.add.collection import put, xmp_naming
from tests.records.collection import face_in, rows_of, state_of

ON_A_CARD = np.array([(60, 100), (85, 100), (115, 100), (140, 100), (100, 135), (78, 160), (122, 160)], float)


def steps_of(gallery, *calls):
    steps = []
    for call in calls:
        call()
        steps.append(gallery.history(1)[0].step)
    return steps


def in_each_others_way(g):
    return {
        "a merge and a split": (lambda: g.merge("Ann", "Bea"), lambda: g.split(1)),
        "a merge and a name that may mean either": (lambda: g.merge("Ann", "Bea"), lambda: g.name(3, "Ann")),
        "a name taken off and a merge": (lambda: g.unname(1), lambda: g.merge("Ann", "Bea")),
        "a field set twice": (
            lambda: g.edit_photo(1, fields={"date": "1880"}),
            lambda: g.edit_photo(1, fields={"date": "1890"}),
        ),
        "one face of two named again": (lambda: g.name([3, 4], "Ann"), lambda: g.name(4, "Bea")),
        "a name taken off and ruled out": (lambda: g.unname(1), lambda: g.rule_out(1, "Ann")),
        "a face named and removed": (lambda: g.name(3, "Ann"), lambda: g.remove_face(3)),
        "a face marked and named": (
            lambda: g.mark_face(g.photos(["file=card"])[0].photo_id, ON_A_CARD),
            lambda: g.name(8, "Ann"),
        ),
    }


@pytest.mark.parametrize("pair", in_each_others_way(None))
def test_an_undo_names_the_later_step_in_its_way_and_a_redo_the_earlier(gallery, pair):
    gallery.name(1, "Ann")
    gallery.name(2, "Bea")
    start = gallery.photos(), gallery.people()
    first, second = steps_of(gallery, *in_each_others_way(gallery)[pair])
    end, rows = (gallery.photos(), gallery.people()), rows_of(gallery)
    with pytest.raises(WrongCall, match=f"because step {second} "):
        gallery.undo(first)
    assert rows_of(gallery) == rows
    gallery.undo(second)
    gallery.undo(first)
    assert (gallery.photos(), gallery.people()) == start
    with pytest.raises(WrongCall, match=f"builds on step {first} "):
        gallery.redo(second)
    assert [gallery.redo().step, gallery.redo().step] == [first, second]
    assert (gallery.photos(), gallery.people()) == end
    assert gallery.check().ok


def test_an_earlier_step_that_nothing_builds_on_is_undone_alone(gallery):
    first, _ = steps_of(gallery, lambda: gallery.name(1, "Ann"), lambda: gallery.name(2, "Ann"))
    gallery.undo(first)
    assert [face.person for face in gallery.records([1, 2])] == [None, "Ann"]


def test_the_history_says_what_an_edit_changed(local):
    local.edit_photo(1, fields={"date": "1880"})
    local.edit_photo(1, fields={"date": "1890"})
    assert local.history(1)[0].edits == ("date of photo 1: '1880' to '1890'",)


def test_a_step_whose_place_was_taken_is_not_redone(local):
    local.name(1, "Ann")
    (ruling,) = steps_of(local, lambda: local.rule_out(2, "Ann"))
    local.undo()
    (naming,) = steps_of(local, lambda: local.name(2, "Ann"))
    with pytest.raises(WrongCall, match=f"step {naming} .* took its place"):
        local.redo(ruling)


@pytest.mark.parametrize("way", ["undo", "bring back"])
def test_a_removed_face_comes_back_with_all_that_was_entered(gallery, album, orl, way):
    face = face_in(gallery, "ann1").id
    gallery.name(face, "Ann Gray")
    gallery.name(face, "Ann Lee", source="inscription")
    gallery.set_traits(face, {"cut_1": "1"})
    before = gallery.records([face]), gallery.thumbnail(face), gallery.face(face).traits
    gallery.remove_face(face)
    gallery.add(album / "ann1.jpg", again=True)
    assert gallery.list(["file=ann1"]) == []
    gallery.undo() if way == "undo" else gallery.add(album / "ann1.jpg", bring_back=True)
    assert (gallery.list(["file=ann1"]), gallery.thumbnail(face), gallery.face(face).traits) == before
    assert face in [c.id for c in gallery.search(orl["s1"][1], by="face", top=2)[0].candidates]


def test_a_person_entered_by_mistake_is_removed_and_can_come_back(gallery, sheet):
    gallery.import_file(sheet("file,person,born,aliases\nann1,Typo,1840,Tipo\npair,Typo,,\n"))
    gallery.rule_out(face_in(gallery, "bob").id, "Typo")
    before = state_of(gallery)
    gallery.remove_person("Typo")
    assert (gallery.people(), len(gallery.list(["person="])), gallery.photos(text="Typo")) == ([], 7, [])
    gallery.undo()
    assert state_of(gallery) == before


def test_the_name_that_a_removed_person_had_replaced_stands_again(local):
    local.name(1, "Ann Lee", source="inscription")
    before = local.records([1])
    local.name(1, "Oops")
    local.remove_person("Oops")
    assert local.records([1]) == before


def test_the_commands(run, local):
    def command(*arguments):
        return run(*arguments, "--gallery", local.location)

    local.name(1, "Ann")
    assert "--undo" in command("edit", "--person", "Ann", "--remove").out
    refused = command("name", "--undo", "--step", 1)
    assert (refused.code, "step 2 (remove person, Ann)" in refused.err) == (2, True)
    local.undo()
    assert command("name", "--redo", "--json").lines[0]["action"] == "remove person"
    assert local.people() == []


def test_a_plain_undo_passes_over_what_add_did_unasked(local, orl, tmp_path):
    local.name(face_in(local, "ann1.jpg").id, "Ann Lee")
    local.add(put(tmp_path / "tagged.jpg", orl["s7"][0], xmp=xmp_naming("Tess Ray")))
    assert local.undo().action == "name"
    assert [person.person for person in local.people()] == ["Tess Ray"]
    local.add(put(tmp_path / "Bo Day" / "new.jpg", orl["s8"][0]), names="folder")
    assert [one.person for one in local.undo().people] == ["Bo Day"]
    assert [one.person for one in local.undo(local.history()[1].step).people] == ["Tess Ray"]


def test_a_step_that_replaces_a_name_has_the_new_names_source(local):
    local.name(1, "Bo Day", source="hearsay")
    local.name(1, "Ann Lee", source="inscription")
    assert local.history(1)[0].source == "inscription"
