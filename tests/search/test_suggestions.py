import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from facefolio import Gallery, SearchOptions, WrongCall
from facefolio.gallery.records.doubts import impossible_lives
from facefolio.scoring import keys
from fitting.data import age_of
from tests.search.test_searching import ids_of, one, side_by_side


def first_of(gallery, face_id):
    (face,) = gallery.suggest(faces=[face_id])
    return face.suggestions[0]


def date_face(gallery, face_id, date):
    gallery.edit_photo(gallery.records([face_id])[0].photo_id, fields={"date": date})


def faces_of(gallery, path):
    return [face.id for face in gallery.photo(path).faces]


def say_who_appears(gallery, folder, appearing):
    rows = [f"{path},{'; '.join(names)}" for path, names in appearing.items()]
    (folder / "catalogue.csv").write_text("\n".join(["file,person", *rows]))
    assert not any(row.failed for row in gallery.import_file(folder / "catalogue.csv"))


@pytest.fixture
def ada(gallery, sitters):
    """The ids of the first sitter's three faces. She is called Ada, and only the first is still named."""
    ids = ids_of(gallery, name := next(iter(sitters)))
    gallery.edit_person(name, name="Ada")
    gallery.unname(ids[1:])
    return ids


@pytest.fixture(scope="module")
def lives(data, tmp_path_factory):
    """FG-NET, unnamed, and each person's oldest face."""
    path = tmp_path_factory.mktemp("lives") / "gallery.db"
    with Gallery(path) as gallery:
        gallery.add(data / "fgnet", names="none", jobs=1)
        by_age = sorted(gallery.list(), key=lambda face: age_of(face.path))
    return path, {face.path.parent.name: face.id for face in by_age}


def rates(faces):
    """The right person first, marked sure, and right among the sure."""
    right = np.array([face.suggestions[0].person == f"P{face.path.parent.name}" for face in faces])
    sure = np.array([face.suggestions[0].sure for face in faces])
    return right.mean(), sure.mean(), right[sure].mean()


def test_one_photo_of_each_person_names_the_rest_of_their_life(lives, tmp_path):
    with Gallery(shutil.copyfile(lives[0], tmp_path / "gallery.db")) as gallery:
        for person in (people := sorted(lives[1]))[::2]:
            gallery.name(lives[1][person], f"P{person}")
        strangers = [face for face in gallery.suggest() if face.path.parent.name in people[1::2]]
        assert np.mean([face.suggestions[0].sure for face in strangers]) <= 0.02

        for person in people[1::2]:
            gallery.name(lives[1][person], f"P{person}")
        first, sure, right = rates(faces := gallery.suggest())
        assert first >= 0.92 and sure >= 0.70 and right >= 0.99
        groups = gallery.group(min_size=1)
        sure_for = {each.group: {one.person for one in each.suggestions if one.sure} for each in groups}
        assert (
            max(len(sure_for[one.group] | sure_for[other.group]) for one in groups for other in one.related)
            == 1
        )
        whose = {face.id: face.path.parent.name for face in gallery.list()}
        chains = [(face.id, *face.suggestions[0].through) for face in faces if face.suggestions[0].sure]
        assert not any(each.likely for f in faces if f.suggestions[0].sure for each in f.suggestions[1:])
        assert all(chain[-1] in lives[1].values() for chain in chains)
        assert np.mean([len({whose[face_id] for face_id in chain}) == 1 for chain in chains]) >= 0.99
        assert max(map(len, chains)) > 2

        born = dict(zip(people, np.random.default_rng(0).integers(1900, 1960, len(people)), strict=True))
        for person, year in born.items():
            gallery.edit_person(f"P{person}", fields={"born": str(year), "died": str(year + 80)})
        for face in faces:
            date_face(gallery, face.id, str(born[whose[face.id]] + age_of(face.path)))
        assert rates(gallery.suggest())[0] >= max(first, 0.95)


def test_groups_of_one_life_are_offered_to_each_other(lives, run):
    assert "The same person, younger or older?" in run("group", "--gallery", lives[0]).out
    with Gallery(lives[0]) as gallery:
        groups = {group.group: group for group in gallery.group(min_size=1)}
    offers = [(group, groups[other.group]) for group in groups.values() for other in group.related]
    same = [one.faces[0].path.parent == other.faces[0].path.parent for one, other in offers]
    assert sum(same) >= 41 and np.mean(same) > 0.5


def test_a_search_lists_a_group_once_though_the_faces_that_join_it_do_not_rank(lives, tmp_path):
    with Gallery(shutil.copyfile(lives[0], tmp_path / "gallery.db")) as gallery:
        listed = [
            [each.id for each in one(gallery, face_id=face.id).candidates] for face in gallery.list()[::5]
        ]
        group_of = {face.id: group.group for group in gallery.group(min_size=1) for face in group.faces}
    assert all(len({group_of[face_id] for face_id in ids}) == len(ids) for ids in listed)


def test_sure_suggestions_are_accepted_as_one_step_and_nothing_before(location, sitters):
    photos, others = list(sitters.values())[:2]
    with Gallery(location) as gallery:
        gallery.add([*photos[:4], others[0]], names="none", jobs=1)
        named, *rest = (faces_of(gallery, photo)[0] for photo in photos[:4])
        assert [face.suggestions for face in gallery.suggest()] == [()] * 5
        gallery.name(named, "Ada")
        *sure, stranger = gallery.suggest()
        assert sorted(face.id for face in sure) == rest and stranger.path == others[0]
        assert [(s.person, s.sure, s.through[-1]) for f in sure for s in f.suggestions] == [
            ("Ada", True, named)
        ] * 3
        assert not stranger.suggestions[0].sure and not stranger.suggestions[0].likely
        assert [(each.person, each.sure, each.likely) for each in gallery.suggested_people()] == [
            ("Ada", 3, 0)
        ]
        assert gallery.totals().unnamed == 4

        assert sorted(gallery.accept("Ada", refuse=rest[:1], by="Bo")) == rest[1:]
        assert {(face.source, face.decided_by) for face in gallery.records(rest[1:])} == {
            ("suggestion", "Bo")
        }
        assert gallery.suggest(faces=rest[:1])[0].suggestions == ()
        gallery.undo()
        assert gallery.suggest() == [*sure, stranger]


def test_accepting_leaves_a_face_that_was_decided_meanwhile(gallery, ada):
    gallery.name(ada[1], "Bo")
    gallery.rule_out(ada[2], "Ada")
    assert gallery.accept("Ada", ada[1:]) == []
    assert [face.person for face in gallery.records(ada)] == ["Ada", "Bo", None]


def test_pages_and_filters_choose_among_the_same_suggestions(gallery, ada, sitters):
    gallery.unname(theirs := ids_of(gallery, list(sitters)[1])[1:])
    everything = gallery.suggest()
    assert gallery.suggest(limit=1) + gallery.suggest(offset=1) == everything
    assert [face.id for face in gallery.suggest(person=list(sitters)[1])] == theirs
    date_face(gallery, ada[1], "1890")
    assert [face.id for face in gallery.suggest(where=["date=1880..1899"])] == [ada[1]]
    with pytest.raises(WrongCall):
        gallery.suggest(limit=-1)


@pytest.mark.parametrize(
    "date, listed, sure",
    [("1870", True, True), ("c. 1846", True, True), ("1840", False, False), ("1921", True, False)],
)
def test_nobody_appears_before_their_birth_and_after_their_death_only_in_a_copy(
    gallery, ada, date, listed, sure
):
    gallery.edit_person("Ada", fields={"born": "1850", "died": "1920"})
    date_face(gallery, ada[1], date)
    suggestions = gallery.suggest(faces=[ada[1]])[0].suggestions
    hers = [each for each in suggestions if each.person == "Ada"]
    assert ("Ada was born in 1850" in suggestions[0].reasons[-1]) != listed
    assert [(each.sure, "later copy" in each.reasons[-1]) for each in hers] == [(sure, not sure)] * listed


def test_a_face_whose_only_candidate_was_not_yet_born_says_so(sitters, tmp_path, run):
    photos, others = list(sitters.values())[:2]
    with Gallery(tmp_path / "gallery.db") as gallery:
        captioned = shutil.copyfile(others[1], tmp_path / "captioned.pgm")
        gallery.add(paths := [*photos[:2], others[0], captioned], names="none", jobs=1)
        named, hers, stranger, said = (faces_of(gallery, path)[0] for path in paths)
        gallery.name(named, "Ada")
        say_who_appears(gallery, tmp_path, {captioned: ["Bo", "Cy"]})
        for person, year in (("Ada", "1850"), ("Bo", "1860"), ("Cy", "1860")):
            gallery.edit_person(person, fields={"born": year})
        for face_id in (hers, stranger, said):
            date_face(gallery, face_id, "1840")
        why = "The picture dates from 1840, and Ada was born in 1850."
        assert {face.id: (face.suggestions, face.forbidden) for face in gallery.suggest()} == {
            hers: ((), f"By its looks it would be Ada. {why}"),
            stranger: ((), why),
            said: ((), "The picture dates from 1840, and Bo was born in 1860."),
        }
        for options in ((), ("--face", hers), ("--json",)):
            assert "1850" in run("suggest", "--gallery", gallery.location, *options).out
        gallery.rule_out(hers, "Ada")
        assert gallery.suggest(faces=[hers])[0].forbidden is None


@pytest.mark.parametrize("date, fits", [("1940", True), ("1995", False), ("after 1990", False)])
def test_pictures_a_life_apart_are_not_sure_and_are_doubted(gallery, ada, date, fits):
    date_face(gallery, ada[0], "1860")
    date_face(gallery, ada[1], date)
    suggestion = first_of(gallery, ada[1])
    assert (suggestion.sure, "a life apart" in suggestion.reasons[-1]) == (fits, not fits)
    gallery.name(ada[1], "Ada")
    assert [doubt.face_ids for doubt in gallery.doubts()] == [(ada[1],)] * (not fits)


def test_a_burial_ends_a_life_whose_death_is_not_known(gallery, ada):
    gallery.edit_person("Ada", fields={"buried": "1920"})
    date_face(gallery, ada[1], "1921")
    suggestion = first_of(gallery, ada[1])
    assert not suggestion.sure and "was buried in 1920" in suggestion.reasons[-1]
    gallery.confirm(ada[0])
    assert gallery.photo(gallery.records([ada[0]])[0].photo_id).date_bounds == (None, 1920)


def test_nobody_is_sure_before_their_baptism_unless_they_were_born_by_then(gallery, ada):
    gallery.edit_person("Ada", fields={"baptised": "1860"})
    date_face(gallery, ada[1], "1845")
    suggestion = first_of(gallery, ada[1])
    assert not suggestion.sure and "before Ada was baptised" in suggestion.reasons[-1]
    gallery.edit_person("Ada", fields={"born": "1830"})
    assert first_of(gallery, ada[1]).sure


def test_a_rule_out_holds_for_the_copies_of_a_face(gallery, ada, tmp_path):
    Image.open(gallery.records([ada[1]])[0].path).resize((184, 224)).save(copy := tmp_path / "copy.jpg")
    gallery.add(copy)
    assert first_of(gallery, *faces_of(gallery, copy)).person == "Ada"
    gallery.rule_out(ada[1], "Ada")
    assert [first_of(gallery, face).person == "Ada" for face in (*faces_of(gallery, copy), ada[2])] == [
        False,
        True,
    ]


def test_a_rule_out_holds_for_that_print_on_an_album_page(location, sitters, tmp_path):
    hers, his = list(sitters.values())[:2]
    page = side_by_side([*hers[1:5], his[0]], tmp_path / "page.png")
    with Gallery(location) as gallery:
        gallery.add([*hers[:2], his[0], page], names="none", jobs=1)
        assert len(gallery.photo(page).copies) == 2
        gallery.name(faces_of(gallery, hers[0]), "Ada")
        loose, (mounted, *others, _) = faces_of(gallery, hers[1])[0], faces_of(gallery, page)
        for refused in (loose, mounted):
            gallery.rule_out(refused, "Ada")
            assert {face.id for face in gallery.suggest(person="Ada")} & {loose, mounted, *others} == {
                *others
            }
            gallery.undo()


def test_a_caption_on_a_copy_heeds_a_rule_out(gallery, sitters, tmp_path):
    (her, hers), (_, his) = list(sitters.items())[:2]
    pair = side_by_side([hers[3], his[3]], tmp_path / "pair.png")
    Image.open(pair).convert("L").save(copy := tmp_path / "copy.jpg", quality=70)
    gallery.add([pair, copy], jobs=1)
    gallery.edit_person(her, name="Ada Roy")
    for ruled_out, status in zip(faces_of(gallery, pair), ("appears", "named"), strict=True):
        gallery.rule_out(ruled_out, "Ada Roy")
        assert gallery.lay_caption(copy, "L-R: Ada Roy, Bo Day", dry_run=True)[0].status == status
        gallery.undo()


def test_a_name_on_a_copy_does_not_pass_for_a_caption(gallery, ada, tmp_path):
    Image.open(gallery.records(ada[:1])[0].path).resize((184, 224)).save(copy := tmp_path / "copy.jpg")
    gallery.add(copy)
    reasons = [first_of(gallery, face).reasons for face in (*faces_of(gallery, copy), ada[1])]
    assert "is a copy" in reasons[0][0] and "said" not in str(reasons)


def test_a_caption_that_names_someone_else_keeps_a_face_from_being_sure(gallery, ada, sitters):
    gallery.edit_person("Ada", name="Ada Roy")
    photo_id = gallery.records([ada[1]])[0].photo_id
    gallery.edit_photo(photo_id, fields={"caption": "Zoë Roy, at home"})
    assert not first_of(gallery, ada[1]).sure
    gallery.name(ids_of(gallery, list(sitters)[1])[0], "Zoe Roy")
    first = first_of(gallery, ada[1])
    assert (first.person, first.sure, first.likely) == (
        "Ada Roy",
        False,
        True,
    ) and "caption" in first.reasons[-1]
    assert gallery.accept("Ada Roy") == ada[2:]
    for caption in ("Zoe Roy's sister", "Ada Roy, by Zoe Roy"):
        gallery.edit_photo(photo_id, fields={"caption": caption})
        assert (first := first_of(gallery, ada[1])).sure
    assert "Ada Roy is in the caption" in first.reasons[-1]


def test_a_face_is_not_sure_where_its_record_speaks_of_someone_else(gallery, ada, tmp_path):
    gallery.edit_person("Ada", name="Ada Roy")
    (face,) = gallery.records([ada[1]])
    others = (
        *("Eve Roy, 1931", "Miss Orr", "Portrait of Eve Orr", "[Eve Orr, half-length portrait, facing left]"),
        *("Sister of Ada Roy", "Daughters of the late Mrs. Ada Roy", "Ada Roy's twin sister", "Not Ada Roy"),
        *("The committee. Not pictured: Bo Day, Ada Roy", "Ada Roy (absent)", "Ada Roy (misidentified)"),
        *("Eve Orr, taken by Ada Roy", "Eve Orr. Courtesy of Mrs Ada Roy", "E.Orr"),
        *("Ada Roy was not there that day", "The team. Coach Ada Roy is not shown"),
        *("Premiere, 2003. Ada Roy not pictured.", "Class of 1920 (Ada Roy absent)", "Ada Roy, absent"),
        *("All the sisters except Ada Roy", "Wrongly labelled Ada Roy", "Funeral of Ada Roy"),
    )
    hers = (
        *("Ada", "Aunt Ada", "Mrs Roy", "A. Roy", "Ada M. Roy", "Roy, Ada, 1880-1950", "Ada Roy's wedding"),
        *("Ada Roy, sister of Eve Orr", "Picnic at Whitby Abbey", "Studio: J. Orr", "Unknown woman"),
        *("Ada Roy. Absent: Bo Day", "Ada Roy, not smiling", "Picnic with Ada Roy. Place not known"),
    )
    for caption in (*others, *hers):
        gallery.edit_photo(face.photo_id, fields={"caption": caption})
        first = first_of(gallery, face.id)
        assert (first.person, first.sure, first.likely) == ("Ada Roy", caption in hers, True), caption
        assert caption in hers or "Ada Roy is in the caption" not in str(first.reasons)
    for words in (" at the wedding of", ", bridesmaid to", ". From the album of", " or"):
        gallery.edit_photo(face.photo_id, fields={"caption": f"Eve Orr{words} Ada Roy"})
        assert not first_of(gallery, face.id).sure, words
    gallery.edit_photo(face.photo_id, fields={"caption": ""})
    say_who_appears(gallery, tmp_path, {face.path: ["Sister of Ada Roy"]})
    assert gallery.accept("Ada Roy") == ada[2:]


@pytest.mark.parametrize(
    ("fields", "is_sure"),
    [
        ({"caption": "School choir, Easter 1905"}, False),
        ({"title": "At the mill of 1850, in the 1930s"}, True),
        ({"caption": "At the mill of 1850", "date": "1960"}, True),
        ({"caption": "Given in 2010"}, True),
    ],
)
def test_nobody_is_sure_in_a_photo_whose_caption_dates_it_before_their_birth(gallery, ada, fields, is_sure):
    gallery.edit_person("Ada", fields={"born": "1935", "died": "1999"})
    gallery.edit_photo(gallery.records(ada[1:2])[0].photo_id, fields=fields)
    first = first_of(gallery, ada[1])
    assert (first.person, first.sure) == ("Ada", is_sure)
    assert is_sure or "a year from before Ada was born" in " ".join(first.reasons)


def test_a_wifes_or_a_sons_name_in_a_caption_is_not_the_mans(gallery, ada):
    gallery.edit_person("Ada", name="John Roy")
    (face,) = gallery.records([ada[1]])
    his = "Mr. and Mrs. John Roy", "Col. & Mrs. John Roy", "John Roy Sr."
    wives = "Mrs. John Roy", "Mrs Dr John Roy, 1931", "Mmes. Al Lee and John Roy"
    for caption in (*wives, "John Roy, Jr.", "John Roy III", *his):
        gallery.edit_photo(face.photo_id, fields={"caption": caption})
        first = first_of(gallery, face.id)
        assert first.sure == ("John Roy is in the caption" in str(first.reasons)) == (caption in his), caption


def test_a_caption_need_not_name_a_bystander(gallery, sitters, tmp_path):
    (her, hers), (_, his) = list(sitters.items())[:2]
    street = Image.new("L", (460, 340), 128)
    street.paste(Image.open(hers[3]).resize((276, 336)))
    street.paste(Image.open(his[3]), (330, 40))
    street.save(path := tmp_path / "street.png")
    gallery.add([path, pair := side_by_side([hers[4], his[4]], tmp_path / "pair.png")])
    for photo, sure in ((path, False), (pair, True)):
        gallery.edit_photo(photo, fields={"caption": "Eve Orr"})
        main, _ = faces_of(gallery, photo)
        assert (first_of(gallery, main).person, first_of(gallery, main).sure) == (her, sure)


def test_nobody_is_sure_on_a_face_that_the_record_may_give_to_another(gallery, sitters, tmp_path):
    (her, hers), (_, his) = list(sitters.items())[:2]
    gallery.add(pair := side_by_side([hers[3], his[3]], tmp_path / "pair.png"))
    gallery.edit_person(her, name="Ada Roy")
    face, other = faces_of(gallery, pair)
    for caption, is_sure in {
        "Left to right: Eve Orr, unidentified": False,
        "Left to right: Eve Roy, Ada Roy": False,
        "Eve Roy with a friend": False,
        "Left to right: Ada Roy, Eve Orr": True,
        "Eve Orr with a friend": True,
        "Left to right: ?, Eve Orr": False,
    }.items():
        gallery.edit_photo(pair, fields={"caption": caption})
        first = first_of(gallery, face)
        assert (first.person, first.sure, first.likely) == ("Ada Roy", is_sure, True), caption
    assert "Lay it first" in first.reasons[-1]
    gallery.lay_caption(pair)
    assert first_of(gallery, face).sure

    gallery.unname(other)
    gallery.edit_person("Eve Orr", name="Eve Roy")
    assert not (first := first_of(gallery, face)).sure and "surname" in first.reasons[-1]
    gallery.name(other, "Eve Roy")
    assert first_of(gallery, face).sure


def test_the_caption_of_a_page_counts_for_that_page(gallery, sitters, tmp_path):
    her, hers = next(iter(sitters.items()))
    first, second = (Image.open(path).resize((184, 224)) for path in hers[3:5])
    first.save(album := tmp_path / "album.tif", save_all=True, append_images=[second])
    gallery.add(album)
    gallery.edit_person(her, name="Ada Roy")
    gallery.edit_photo(album, fields={"caption": "Eve Roy"}, page=2)
    assert [first_of(gallery, face).sure for face in faces_of(gallery, album)] == [True, False]


def test_nobody_is_sure_in_a_photo_whose_laid_caption_has_them_absent(gallery, sitters, tmp_path):
    (her, hers), (_, his) = list(sitters.items())[:2]
    gallery.add(pair := side_by_side([hers[3], his[3]], tmp_path / "pair.png"))
    gallery.edit_person(her, name="Ada Roy")
    assert first_of(gallery, face := faces_of(gallery, pair)[0]).sure
    gallery.lay_caption(pair, "Left to right: ?, Bo Day. Absent: Ada Roy")
    assert not (first := first_of(gallery, face)).sure and "absent" in first.reasons[-1]


def test_a_caption_with_namesakes_is_not_its_own_correction(location, sitters, tmp_path):
    with Gallery(location) as gallery:
        pair = side_by_side([photos[0] for photos in list(sitters.values())[:2]], tmp_path / "pair.png")
        gallery.add(pair, jobs=1)
        gallery.lay_caption(pair, caption := "Left to right: John Lee, John Lee")
        assert "earlier caption" not in str(gallery.lay_caption(pair, caption, other_words=True))


def test_two_who_never_met_are_not_both_sure_in_one_print(gallery, sitters, tmp_path):
    (her, hers), (him, his) = list(sitters.items())[:2]
    gallery.add(pair := side_by_side([hers[3], his[3]], tmp_path / "pair.png"))
    gallery.add(page := side_by_side([*hers[4:6], *his[4:6]], tmp_path / "page.png"))
    gallery.edit_person(him, fields={"died": "1860"})
    for born, sure in (("1850", True), ("1900", False)):
        gallery.edit_person(her, fields={"born": born})
        assert [first_of(gallery, face).sure for face in faces_of(gallery, pair)] == [sure, sure]
    assert sorted(gallery.accept(her) + gallery.accept(him)) == sorted(faces_of(gallery, page))
    assert gallery.doubts() == []


def test_naming_against_the_dates_warns(gallery, ada, caplog):
    gallery.edit_person("Ada", fields={"born": "1900"})
    date_face(gallery, ada[1], "1890")
    gallery.name(ada[2], "Ada")
    assert not caplog.text
    gallery.name(ada[1], "Ada")
    assert f"face {ada[1]}. The picture dates from 1890" in caplog.text and len(ids_of(gallery, "Ada")) == 3


def test_a_cameras_date_rules_nobody_out(gallery, ada, sitters, tmp_path):
    gallery.edit_person("Ada", fields={"born": "1850", "died": "1920"})
    exif = Image.Exif()
    exif.update({0x010F: "Canon", 0x0110: "EOS"})
    exif.get_ifd(0x8769)[0x9003] = "2019:05:01 10:00:00"
    Image.open(next(iter(sitters.values()))[3]).save(path := tmp_path / "snapshot.jpg", exif=exif, quality=95)
    assert one(gallery, path).verdict == "strong"
    gallery.add(path)
    assert "2019" in gallery.photo(path).fields["date"] and first_of(gallery, *faces_of(gallery, path)).sure


def test_a_doubtful_name_makes_nothing_sure(gallery, ada):
    gallery.unname(ada[0])
    gallery.name(ada[0], "Ada", certainty="possible")
    suggestion = first_of(gallery, ada[1])
    assert (suggestion.person, suggestion.sure) == ("Ada", False) and "doubt" in suggestion.reasons[-1]


def test_a_name_that_the_dates_forbid_makes_nothing_sure(gallery, ada):
    gallery.edit_person("Ada", fields={"born": "1900"})
    date_face(gallery, ada[0], "1870")
    suggestion = first_of(gallery, ada[1])
    assert (suggestion.person, suggestion.sure) == ("Ada", False) and "was born" in suggestion.reasons[-1]
    date_face(gallery, ada[0], "1920")
    assert first_of(gallery, ada[1]).sure


def test_an_accepted_name_that_was_taken_off_is_not_accepted_again(gallery, ada):
    assert sorted(gallery.accept("Ada")) == ada[1:]
    gallery.unname(ada[1])
    assert gallery.accept("Ada") == [] and "taken off" in first_of(gallery, ada[1]).reasons[-1]
    gallery.undo()
    gallery.undo()
    assert sorted(gallery.accept("Ada")) == ada[1:]


def test_someone_who_is_not_in_a_photo_after_all_is_not_sure_there(gallery, ada, sitters, tmp_path):
    (face,) = gallery.records(ada[1:2])
    say_who_appears(gallery, tmp_path, {face.path: ["Ada", "Zed Roy"]})
    gallery.edit_photo(face.photo_id, absent=["Ada", "Zed Roy"])
    assert not first_of(gallery, ada[1]).sure and first_of(gallery, ada[2]).sure
    gallery.merge("Ada", list(sitters)[1])
    assert "taken off" in first_of(gallery, ada[1]).reasons[-1]
    gallery.undo()
    gallery.undo()
    assert first_of(gallery, ada[1]).sure


def test_a_face_between_two_named_people_is_sure_of_neither(gallery, ada):
    gallery.name(ada[1], "Her twin")
    (face,) = gallery.suggest(faces=[ada[2]])
    assert {each.person for each in face.suggestions[:2]} == {"Ada", "Her twin"}
    assert not any(each.sure for each in face.suggestions[1:])


def test_a_face_that_was_told_apart_leaves_its_group_and_the_search(gallery, ada):
    gallery.tell_apart(ada[2], ada[0])
    assert "Ada" not in [each.person for each in gallery.suggest(faces=[ada[2]])[0].suggestions]
    assert "Ada" not in [each.person for each in one(gallery, face_id=ada[2]).candidates]
    gallery.unname(ada[0])
    gallery.tell_apart(ada[2], ada[1])
    assert [[face.id for face in group.faces] for group in gallery.group(min_size=1)] == [ada[:2], ada[2:]]
    assert [group.related for group in gallery.group(min_size=1)] == [(), ()]


TREE = """0 HEAD
1 CHAR UTF-8
0 @I1@ INDI
1 NAME {name}
1 BIRT
2 DATE 1900
0 @I2@ INDI
1 NAME Sister /Roy/
1 BIRT
2 DATE 1902
0 @I3@ INDI
1 NAME Mother /Roy/
1 DEAT
2 DATE 1903
0 @F1@ FAM
1 WIFE @I3@
1 CHIL @I1@
1 CHIL @I2@
0 TRLR
"""


def test_relatives_who_fit_the_dates_are_offered_and_make_sure_rarer(lives, tmp_path):
    with Gallery(shutil.copyfile(lives[0], tmp_path / "gallery.db")) as gallery:
        for person, face_id in lives[1].items():
            gallery.name(face_id, f"P{person} Roy")
        before = sum(each.sure for each in gallery.suggested_people())
        family = [f"0 @I{person}@ INDI\n1 NAME P{person} /Roy/\n" for person in lives[1]]
        children = "".join(f"1 CHIL @I{person}@\n" for person in lives[1])
        tree = TREE.format(name="Ann /Roy/").replace("0 @F1@", "".join(family) + "0 @F1@")
        (tmp_path / "tree.ged").write_text(tree.replace("0 TRLR", children + "0 TRLR"))
        gallery.import_file(tmp_path / "tree.ged")
        for match in gallery.tree_matches():
            if match.tree_person.person == match.gallery_person.person:
                gallery.merge(match.tree_person.person_id, match.gallery_person.person_id)
        assert 0 < sum(each.sure for each in gallery.suggested_people()) < before


@pytest.mark.parametrize("mother", ["1 WIFE @I3@\n", ""], ids=["with a parent", "siblings alone"])
def test_a_relative_is_an_alternative_only_while_alive(gallery, ada, tmp_path, mother):
    gallery.edit_person("Ada", name="Ada Roy", fields={"born": "1900"})
    (tmp_path / "tree.ged").write_text(TREE.format(name="Ada /Roy/").replace("1 WIFE @I3@\n", mother))
    gallery.import_file(tmp_path / "tree.ged")
    date_face(gallery, ada[1], "1930")
    (face,) = gallery.suggest(faces=[ada[1]])
    assert [each.person for each in face.suggestions[:2]] == ["Ada Roy", "Sister Roy"]
    assert "relative of Ada Roy" in face.suggestions[1].reasons[0]
    assert [each.person for each in face.suggestions if each.is_relative] == ["Sister Roy"]
    assert "Mother Roy" not in [each.person for each in face.suggestions]


def test_a_twin_is_the_first_alternative_and_leaves_nothing_sure_until_named(gallery, ada, sitters, tmp_path):
    gallery.edit_person("Ada", name="Ada Roy", fields={"born": "1900"})
    elder = "".join(f"0 @B{n}@ INDI\n1 NAME Elder{n} /Roy/\n1 DEAT\n2 DATE 190{n}\n" for n in range(1, 5))
    tree = TREE.format(name="Ada /Roy/").replace("DATE 1902", "DATE 1900").replace("0 @I1@", elder + "0 @I1@")
    children = "".join(f"1 CHIL @B{n}@\n" for n in range(1, 5))
    (tmp_path / "tree.ged").write_text(tree.replace("0 TRLR", children + "0 TRLR"))
    gallery.import_file(tmp_path / "tree.ged")
    first, second, *_ = gallery.suggest(faces=[ada[1]])[0].suggestions
    assert (first.sure, second.person) == (False, "Sister Roy") and "twin" in first.reasons[-1]
    gallery.name(ids_of(gallery, list(sitters)[1])[0], "Sister Roy")
    assert "twin" not in first_of(gallery, ada[1]).reasons[-1]


def test_twins_are_known_though_their_births_are_not_written_alike(gallery, ada, tmp_path):
    gallery.edit_person("Ada", name="Ada Roy", fields={"born": "1900"})
    (tmp_path / "tree.ged").write_text(TREE.format(name="Ada /Roy/"))
    gallery.import_file(tmp_path / "tree.ged")
    for hers, sisters, are_twins in (
        ("3 Mar 1900", "1900", True),
        ("31 Dec 1900", "1 Jan 1901", True),
        ("c. 1900", "c. 1900", True),
        ("3 Jan 1900", "20 Dec 1900", False),
        ("1900", "1901", False),
        ("c. 1900", "1902", False),
    ):
        gallery.edit_person("Ada Roy", fields={"born": hers})
        gallery.edit_person("Sister Roy", fields={"born": sisters})
        assert ("twin" in first_of(gallery, ada[1]).reasons[-1]) == are_twins


@pytest.mark.parametrize("prints, sure", [(2, False), (3, True)])
def test_a_person_is_suggested_for_each_print_of_an_album_page(gallery, sitters, tmp_path, prints, sure):
    name, photos = max(sitters.items(), key=lambda item: len(item[1]))
    gallery.add(page := side_by_side(photos[3 : 3 + prints], tmp_path / "album.png"))
    firsts = [first_of(gallery, face_id) for face_id in faces_of(gallery, page)]
    assert [(each.person, each.likely) for each in firsts] == [(name, True)] * prints
    assert [each.sure for each in firsts] == [sure] * prints


def test_two_faces_of_one_print_are_never_both_sure_of_one_person(gallery, ada, sitters, tmp_path):
    (_, hers), (other, his) = list(sitters.items())[:2]
    gallery.merge(other, "Ada")
    gallery.add(pair := side_by_side([hers[3], his[3]], tmp_path / "pair.png"))
    firsts = [first_of(gallery, face_id) for face_id in faces_of(gallery, pair)]
    assert [(each.person, each.sure) for each in firsts] == [("Ada", False)] * 2


def test_an_album_page_does_not_make_its_prints_one(location, sitters, tmp_path):
    prints = [photos[0] for photos in sitters.values()][:2]
    with Gallery(location) as gallery:
        gallery.add([*prints, page := side_by_side(prints, tmp_path / "page.png")], names="none", jobs=1)
        assert len(gallery.photo(page).copies) == 2
        gallery.name(faces_of(gallery, prints[0]), "Ada")
        gallery.name(faces_of(gallery, page)[1], "Bo")
        gallery.edit_person("Bo", fields={"born": "1950"})
        gallery.edit_photo(prints[0], fields={"date": "1920"})
        assert gallery.check().doubts == ()
        (face,) = gallery.suggest(faces=faces_of(gallery, prints[1]))
        assert (face.suggestions[0].person, face.suggestions[0].sure) == ("Bo", True)
        assert not any("said to be" in reason for each in face.suggestions for reason in each.reasons)


def test_a_group_is_sure_only_if_all_its_faces_are(gallery, ada, run):
    assert "Ada (#1): sure" in run("group", "--gallery", gallery.location).out
    gallery.edit_person("Ada", fields={"died": "1920"})
    date_face(gallery, ada[2], "1950")
    (group,) = gallery.group()
    assert (len(group.faces), group.suggestions[0].person, group.suggestions[0].sure) == (2, "Ada", False)


def captioned(gallery, folder, sitters, parties):
    """Photos of these parties of A, B and C, whose catalogue says who is in each. Each face's true name."""
    photos, appearing = dict(zip("ABC", map(iter, sitters.values()), strict=False)), {}
    for number, party in enumerate(parties):
        path = side_by_side([next(photos[name]) for name in party], folder / f"{number}.png")
        appearing[path] = [f"{name}n Roy" for name in party]
    gallery.add(list(appearing), jobs=1)
    say_who_appears(gallery, folder, {path: sorted(names) for path, names in appearing.items()})
    return {
        f: n for path, names in appearing.items() for f, n in zip(faces_of(gallery, path), names, strict=True)
    }


def test_captions_alone_tell_three_people_apart(sitters, tmp_path):
    with Gallery(tmp_path / "gallery.db") as gallery:
        truth = captioned(gallery, tmp_path, sitters, ["AB", "CB", "CA"])
        firsts = {face.id: face.suggestions[0] for face in gallery.suggest()}
    assert {face_id: first.person for face_id, first in firsts.items()} == truth
    for first in firsts.values():
        assert first.likely and [truth[face_id] for face_id in first.through] == [first.person]


def test_one_name_on_several_groups_goes_to_the_face_that_recurs(sitters, tmp_path):
    hers, *others = sitters.values()
    paths = [side_by_side([hers[n], others[n][0]], tmp_path / f"{n}.png") for n in range(3)]
    with Gallery(tmp_path / "gallery.db") as gallery:
        gallery.add(paths, jobs=1)
        say_who_appears(gallery, tmp_path, {path: ["An Roy"] for path in paths})
        likely = {f.id: f.suggestions[0].sure for f in gallery.suggest() if f.suggestions[0].likely}
        assert likely == {faces_of(gallery, path)[0]: False for path in paths}


def test_a_caption_does_not_pass_for_a_likeness(gallery, ada, sitters, tmp_path):
    name = list(sitters)[1]
    gallery.add(path := sitters[name][3], names="none")
    gallery.unname(ids_of(gallery, name))
    say_who_appears(gallery, tmp_path, {path: ["Ada", "Zed Roy"]})
    (hers,) = (s for s in gallery.suggest(faces=faces_of(gallery, path))[0].suggestions if s.person == "Ada")
    assert "no more like Ada" in hers.reasons[0] and "said to be" in hers.reasons[1] and not hers.sure


def test_a_couple_who_are_never_apart_stay_in_doubt_until_one_is_named(sitters, tmp_path):
    with Gallery(tmp_path / "gallery.db") as gallery:
        truth = captioned(gallery, tmp_path, sitters, ["AB", "BA", "AB", "AB"])
        assert not any(each.sure or each.likely for face in gallery.suggest() for each in face.suggestions)
        gallery.name(*(known := truth.popitem()), certainty="possible")
        assert not any(face.suggestions[0].sure for face in gallery.suggest())
        gallery.name(*known)
        assert {f.id: f.suggestions[0].person for f in gallery.suggest() if f.suggestions[0].sure} == truth


def test_a_search_lists_a_group_of_unnamed_faces_once(gallery, ada, sitters):
    result = one(gallery, next(iter(sitters.values()))[3], top=3)
    (group,) = (each for each in result.candidates if each.person is None)
    assert {group.id, *group.more} == set(ada[1:]) and group.resembles.person == "Ada"
    assert "Ada" in [each.person for each in result.candidates[:2]]
    assert [each.more for each in one(gallery, face_id=ada[0], by="face").candidates] == [()] * 10


def test_a_candidate_whom_the_dates_forbid_is_never_strong(gallery, sitters, tmp_path):
    name, photos = next(iter(sitters.items()))
    gallery.edit_person(name, fields={"born": "1950"})
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "1890:05:01 00:00:00"
    Image.open(photos[3]).save(path := tmp_path / "old.jpg", exif=exif, quality=95)
    results = [one(gallery, photos[3], date="1890"), one(gallery, path), one(gallery, path.read_bytes())]
    gallery.add(path)
    for result in (*results, one(gallery, face_id=faces_of(gallery, path)[0])):
        first = result.candidates[0]
        assert (result.verdict, first.person, first.strong) == ("weak", name, False) and first.chance <= 0.01
        assert all(
            "1890" in text and "1950" in text for text in (first.forbidden, first.summary, result.summary)
        )
    assert "1950" in gallery.search_report(gallery.ask(SearchOptions(), path)).split("Candidate 1:")[1]
    assert one(gallery, path, date="1975").candidates[0].strong
    with pytest.raises(WrongCall, match="not understood as a date"):
        gallery.search(path, date="long ago")


def test_nor_is_an_unnamed_face_that_is_linked_to_them(gallery, ada, sitters):
    gallery.edit_person("Ada", fields={"born": "1950"})
    query = next(iter(sitters.values()))[3]
    assert one(gallery, query, date="1890").verdict == "weak"
    for face_id in ada[1:]:
        date_face(gallery, face_id, "1895")
    result = one(gallery, query, date="1890")
    assert result.verdict == "strong" and result.candidates[0].id in ada[1:]
    assert result.candidates[0].resembles is None


def test_a_misdated_face_does_not_speak_for_its_group(gallery, ada, sitters):
    gallery.edit_person("Ada", fields={"born": "1950"})
    query = next(iter(sitters.values()))[3]
    (group,) = one(gallery, query, date="1890", where=["person="]).candidates
    assert group.resembles.person == "Ada" and not group.strong
    date_face(gallery, group.id, "1895")
    alone, rest = one(gallery, query, date="1890", where=["person="]).candidates
    assert (alone.id, alone.more, alone.resembles) == (group.id, (), None)
    assert (rest.id,) == group.more and rest.forbidden and not rest.strong


def test_the_one_of_two_look_alikes_whom_the_dates_allow_comes_first(gallery, ada, sitters):
    query = next(iter(sitters.values()))[3]
    gallery.name(ada[1:], "Her mother")
    first, second = (each.person for each in one(gallery, query).candidates[:2])
    gallery.edit_person(first, fields={"born": "1950"})
    for top in (1, 10):
        result = one(gallery, query, date="1930", top=top)
        assert (result.verdict, result.candidates[0].person) == ("strong", second)


def test_check_lists_impossible_names_and_a_name_twice_in_one_print(location, sitters, tmp_path):
    photos = next(iter(sitters.values()))
    with Gallery(location) as gallery:
        gallery.add([photos[0], pair := side_by_side(photos[1:3], tmp_path / "pair.png")], jobs=1)
        alone, twice = faces_of(gallery, photos[0]), faces_of(gallery, pair)
        gallery.name(alone + twice, "Ada")
        gallery.edit_person("Ada", fields={"born": "1900"})
        date_face(gallery, alone[0], "1890s")
        gallery.add([page := side_by_side(photos[3:7], tmp_path / "page.png")], jobs=1)
        gallery.name((prints := faces_of(gallery, page))[:2], "Ada")
        gallery.name(prints[2:], "Bo")
        checked = gallery.check()
    assert checked.ok and sorted(list(doubt.face_ids) for doubt in checked.doubts) == sorted([alone, twice])


def test_check_tells_an_album_page_from_a_slip_and_compares_copies(location, sitters, tmp_path):
    hers, his, third = list(sitters.values())[:3]
    with Gallery(location) as gallery:
        page = side_by_side(hers[:4], tmp_path / "page.png")
        group = side_by_side([hers[4], his[0], third[0]], tmp_path / "group.png")
        Image.open(group).convert("L").save(copy := tmp_path / "copy.jpg", quality=70)
        gallery.add([page, group, copy], jobs=1)
        gallery.name(faces_of(gallery, page) + (ours := faces_of(gallery, group)), "Ada")
        assert [list(doubt.face_ids) for doubt in gallery.doubts()] == [sorted(ours)]
        gallery.unname(ours)
        theirs = faces_of(gallery, copy)
        for face, person in zip([*ours, *theirs[:2]], ["Ada", "Bo", "Cy", "Ada", "Di"], strict=True):
            gallery.name(face, person)
        assert {(d.face_ids, d.person) for d in gallery.doubts()} == {
            ((ours[1],), "Bo"),
            ((theirs[1],), "Di"),
        }
        gallery.edit_person("Bo", fields={"born": "1900", "died": "1890"})
        gallery.edit_person("Cy", fields={"born": "1900", "died": "May 1900"})
        with gallery.database.reading() as connection:
            assert ["Bo" in note for note in impossible_lives(connection)] == [True]


def test_check_lists_two_slips_in_one_print_and_a_name_on_another_face_of_a_copy(location, sitters, tmp_path):
    with Gallery(location) as gallery:
        group = side_by_side([photos[0] for photos in list(sitters.values())[:4]], tmp_path / "group.png")
        Image.open(group).convert("L").save(copy := tmp_path / "copy.jpg", quality=70)
        gallery.add([group, copy], jobs=1)
        ours, theirs = faces_of(gallery, group), faces_of(gallery, copy)
        gallery.name(ours[:2], "Ada")
        gallery.name(ours[2:], "Bo")
        assert {d.person: set(d.face_ids) for d in gallery.doubts()} == {
            "Ada": {*ours[:2]},
            "Bo": {*ours[2:]},
        }
        gallery.unname(ours[1:])
        gallery.name(theirs[0], "Ada")
        assert gallery.doubts() == []
        gallery.unname(theirs[:1])
        gallery.name(theirs[1], "Ada")
        assert [doubt.person for doubt in gallery.doubts()] == ["Ada"]


def test_the_command_follows_the_contract_and_accepts_on_request(gallery, ada, run):
    def suggest(*arguments):
        return run("suggest", *arguments, "--gallery", gallery.location)

    lines = suggest("--json", "--person", "Ada").lines
    assert sorted(line["id"] for line in lines) == ada[1:] and lines[0].keys() >= {"path", "box"}
    assert lines[0]["suggestions"][0].keys() >= {"person", "person_id", "sure", "reasons", "through"}
    assert "--accept" in suggest().out and suggest("--accept").code == 2
    assert "named as Ada" in suggest("--person", "Ada", "--accept").out
    assert ids_of(gallery, "Ada") == ada


@given(st.lists(st.integers(0, 6)), st.lists(st.tuples(st.integers(0, 6), st.integers(-3, 3))))
def test_joins_and_maxima_agree_with_plain_loops(left, right):
    right = sorted(right, key=lambda pair: pair[0])
    labels, values = np.array(right, int).reshape(-1, 2).T
    assert list(zip(*keys.matches(np.array(left, int), labels), strict=True)) == [
        (i, j) for i, key in enumerate(left) for j, label in enumerate(labels) if key == label
    ]
    assert dict(zip(*keys.highest_by(labels[::-1], values[::-1]), strict=True)) == dict(sorted(right))
    assert keys.highest_other(labels, values).tolist() == [
        max((v for j, (k, v) in enumerate(right) if k == label and j != i), default=-np.inf)
        for i, label in enumerate(labels)
    ]


def test_an_open_gallery_suggests_what_a_new_one_does_whichever_faces_are_asked_for(lives, tmp_path):
    random = np.random.default_rng(0)
    with Gallery(shutil.copyfile(lives[0], tmp_path / "gallery.db")) as gallery:
        ids = [face.id for face in gallery.list()]
        for turn in range(12):
            gallery.suggested_people()
            one_face, other = random.choice(ids, 2, replace=False).tolist()
            gallery.name([one_face, other], f"P{turn % 5}", certainty=None if turn % 3 else "possible")
            gallery.suggested_people()
            gallery.unname(other)
            if turn % 2:
                gallery.rule_out(other, f"P{turn % 5}")
        with Gallery(gallery.location) as opened:
            everything = opened.suggest()
        assert gallery.suggest(limit=20) == everything[:20]
        assert gallery.suggest(faces=[face.id for face in everything[::20]]) == everything[::20]
