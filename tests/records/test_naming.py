import random

import pytest

from facefolio import Gallery
from facefolio.errors import NotFound, WrongCall
from tests.records.collection import face_in, rows_of, save, state_of


def test_a_name_keeps_its_grounds(gallery):
    face = face_in(gallery, "ann1").id
    gallery.name(face, " Ann  Lee ", source="inscription", certainty="probable", by="Mia")
    (named,), (step,) = gallery.records([face]), gallery.history()
    assert (named.person, named.source, named.certainty, named.decided_by) == (
        "Ann Lee",
        "inscription",
        "probable",
        "Mia",
    )
    assert (step.action, step.decided_by, step.faces, step.people[0].person) == ("name", "Mia", 1, "Ann Lee")
    assert gallery.history(face_id=face_in(gallery, "bob").id) == []


def test_namesakes_stay_apart(gallery):
    elder = gallery.name(face_in(gallery, "ann1").id, "John Smith").person_id
    younger = gallery.name(face_in(gallery, "bob").id, "John Smith", new=True).person_id
    gallery.edit_person(elder, fields={"born": "1840"})
    with pytest.raises(WrongCall, match=rf"#{elder} \(born 1840\), #{younger}"):
        gallery.name(face_in(gallery, "ann2").id, "john smith")
    for name in ("John Smith", "Jöhn Smith"):
        with pytest.raises(WrongCall, match=rf"#{elder} .*#{younger}"):
            gallery.list([f"person={name}"])
    assert [face.path.name for face in gallery.list([f"person=#{younger}"])] == ["bob.jpg"]
    assert gallery.name(face_in(gallery, "ann2").id, f"#{elder}").faces == 2
    assert face_in(gallery, "ann2").profile == {"born": "1840"}


def test_a_number_is_a_name_before_it_is_an_id(local):
    assert [
        local.name(face, name).person_id for face, name in enumerate(["Ann", "001", "9", "9", "1"], 1)
    ] == [1, 2, 3, 3, 1]


def test_a_refused_decision_changes_nothing(local):
    before = rows_of(local)
    for name in ("Unknown", "?", " ", "unidentified woman"):
        with pytest.raises(WrongCall, match="not a name"):
            local.name(1, name)
    with pytest.raises(NotFound, match="99"):
        local.name([1, 99], "Ann")
    assert rows_of(local) == before


def test_a_merge_loses_nothing_and_a_split_keeps_apart(gallery):
    one, two = face_in(gallery, "ann1").id, face_in(gallery, "ann2").id
    maiden, married = gallery.name(one, "Ann Gray").person_id, gallery.name(two, "Ann Lee").person_id
    gallery.edit_person(maiden, fields={"born": "1840", "town": "Salem"})
    gallery.edit_person(married, fields={"born": "1841"})
    ann = gallery.merge("Ann Gray", into="Ann Lee")
    assert (ann.faces, ann.aliases) == (2, ("Ann Gray",))
    assert ann.fields == {"born": "1841", f"born (of #{maiden})": "1840", "town": "Salem"}
    assert gallery.people() == [gallery.person(maiden)] == [gallery.person("Ann Gray")] == [ann]

    other = gallery.split(one)
    assert (other.person, other.faces) == ("Ann Lee", 1)
    assert [mention.person_id for mention in face_in(gallery, "ann1").ruled_out] == [married]


def test_not_this_person_is_remembered_by_searches(gallery, album):
    face = face_in(gallery, "ann2").id
    gallery.name([face_in(gallery, "ann1").id, face], "Ann Lee")
    gallery.rule_out(face, "Ann Lee")
    assert face_in(gallery, "ann2").person is None
    assert gallery.not_ruled_out([face], "Ann Lee") == []
    assert "Ann Lee" not in [candidate.person for candidate in gallery.search(face_id=face)[0].candidates]


def test_undo_and_redo_walk_through_any_decisions(gallery):
    dice, states = random.Random(5), []
    while len(states) < 25:
        before, steps = state_of(gallery), gallery.history(1)
        faces = dice.sample(range(1, 8), dice.choice((1, 2)))
        a, b = (dice.choice([p.person_id for p in gallery.people()] or [1]) for _ in range(2))
        calls = [
            (gallery.name, faces, dice.choice("ABCD"), {"new": dice.random() < 0.3}),
            (gallery.rule_out, faces, a, {}),
            (gallery.merge, a, b, {}),
            (gallery.split, faces[:1], None, {}),
            (gallery.unname, faces, {}),
            (
                gallery.edit_person,
                a,
                {
                    "name": dice.choice("EF"),
                    "aliases": dice.choice("GH"),
                    "fields": {"born": dice.choice(["", "1840", "1850"])},
                },
            ),
        ]
        call, *arguments, options = dice.choice(calls)
        try:
            call(*arguments, **options)
        except WrongCall:
            continue
        if gallery.history(1) != steps:
            states.append(before)
    assert {step.action for step in gallery.history(25)} == {
        "name",
        "rule out",
        "merge",
        "split",
        "unname",
        "edit",
    }
    last = state_of(gallery)
    for state in reversed(states):
        gallery.undo()
        assert state_of(gallery) == state
    with pytest.raises(WrongCall, match="nothing to undo"):
        gallery.undo()
    for state in [*states[1:], last]:
        gallery.redo()
        assert state_of(gallery) == state
    with pytest.raises(WrongCall, match="nothing to redo"):
        gallery.redo()


def test_folder_names_are_provisional_and_one_step(location, tmp_path, orl):
    for name, person in (("Ann Lee", "s1"), ("Bo Day", "s2"), ("Unknown", "s3")):
        save(tmp_path / "photos" / name / "1.jpg", orl[person][0])
    with Gallery(location) as gallery:
        gallery.add(tmp_path / "photos", names="folder", jobs=1)
        assert {(face.person, face.provisional) for face in gallery.list()} == {
            ("Ann Lee", True),
            ("Bo Day", True),
            (None, False),
        }
        assert gallery.confirm([face.id for face in gallery.list(["folder=Ann Lee"])]) == 1
        assert [face.person for face in gallery.list(["provisional=yes"])] == ["Bo Day"]
        gallery.undo()
        assert gallery.undo().faces == 2
        assert gallery.people() == [] == gallery.list(["person!="])


def test_forgetting_takes_the_name_out_of_history_and_captions(gallery, album, sheet):
    left, right = face_in(gallery, "pair").id, face_in(gallery, "pair", 1).id
    gallery.name(face_in(gallery, "ann1").id, "Xanthe Quillon")
    gallery.name(left, "xanthe_quillon 1890")
    gallery.name(right, "Xanthe Quillon")
    gallery.name(right, "Bo Day", source="letter from Xanthe Quillon")
    gallery.name(left, "Xanthe Zorvath")
    gallery.edit_person("Xanthe Zorvath", aliases=["Yzolde"], fields={"trade": "Qwertist"})
    gallery.merge("Xanthe Zorvath", into="Xanthe Quillon")
    gallery.edit_photo(album / "pair.jpg", fields={"caption": "Yzolde, alone"})
    gallery.edit_photo(album / "pair.jpg", fields={"caption": "XANTHE QUILLON and Bo Day"})
    gallery.name(face_in(gallery, "bob").id, "Cy Fox")
    gallery.import_file(sheet("file,person,person_id\nbob,Xanthe Quillon,\n"))

    gallery.forget(person="Xanthe Quillon")
    remains = repr(rows_of(gallery)).encode()
    if not gallery.database.is_postgres:
        with open(gallery.database.label, "rb") as file:  # noqa: PTH123
            remains += file.read()
    assert [
        word
        for word in (b"xanthe", b"quillon", b"zorvath", b"yzolde", b"qwertist")
        if word in remains.lower()
    ] == []
    (kept,) = gallery.records([right])
    assert (kept.person, kept.profile) == ("Bo Day", {"caption": "[erased] and Bo Day"})
    gallery.import_file(sheet("file,person\npair,Someone Else\n"))
    assert gallery.records([right])[0].person == "Bo Day"


def test_entered_points_and_values_are_undone_with_their_measurements(gallery):
    def eye_span(state):
        return next(row["ad"] for row in state["measurements"] if row["face_id"] == face)

    face = face_in(gallery, "ann1").id
    gallery.name(face, "Ann Lee")
    before = state_of(gallery)
    gallery.set_points(face, gallery.face(face).points * 1.05)
    gallery.set_traits(face, {"cut_1": "1"})
    assert eye_span(state_of(gallery)) != pytest.approx(eye_span(before), rel=0.01)
    assert [gallery.undo().action, gallery.undo().action] == ["values", "points"]
    after = state_of(gallery)
    assert (after["entered_points"], after["entered_traits"], after["names"]) == ([], [], before["names"])
    assert eye_span(after) == pytest.approx(eye_span(before), rel=1e-3)  # Landmarks are stored rounded.


def test_forgetting_spares_a_longer_name_that_is_someone_elses(gallery):
    gallery.name(face_in(gallery, "ann1").id, "Ann Lee")
    mary = face_in(gallery, "bob")
    gallery.name(mary.id, "Mary Ann Lee", source="letter from Mary Ann Lee")
    gallery.edit_photo(mary.photo_id, fields={"caption": "Mary Ann Lee, niece of Ann Lee"})
    gallery.forget(person="Ann Lee")
    mary = face_in(gallery, "bob")
    assert (mary.source, mary.profile["caption"]) == (
        "letter from Mary Ann Lee",
        "Mary Ann Lee, niece of [erased]",
    )


@pytest.mark.parametrize("option", ["limit", "before", "face_id"])
def test_history_refuses_a_number_that_no_database_holds(local, option):
    with pytest.raises(WrongCall, match="neither an id nor a count"):
        local.history(**{option: 10**20})


def test_a_person_is_shown_by_a_face_that_is_named_most_surely(gallery):
    guessed, probable, sure, *_ = sorted(face.id for face in gallery.list())
    for face_id, certainty in ((guessed, "possible"), (probable, "probable"), (sure, "certain")):
        gallery.name(face_id, "Ann Lee", certainty=certainty)
        (ann,) = gallery.people("Ann Lee")
        assert (ann.face_id, ann.certainty) == (face_id, certainty)
    assert ann.faces == 3
