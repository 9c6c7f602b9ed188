"""Rows of faces, and captions laid on them: in made-up layouts, and in pictures of real faces."""

import re
from itertools import chain

import numpy as np
import pytest
from PIL import Image

from benchmarks.captions import KINDS, made_up_group, measure
from facefolio import Box, Gallery, WrongCall, find_faces, read_query
from facefolio.faces.reading_order import Layout, rows_of
from facefolio.gallery.captions.parsing import parse_caption
from facefolio.gallery.captions.placing import align
from tests.records.collection import state_of

BACK, FRONT = ["Ann Lee", "Bo Day", "Cy Fox", "Di Orr"], ["Ed Poe", "Flo Ray", "Gil Sun"]
CAPTION = f"Back row, left to right: {', '.join(BACK)}; seated: {', '.join(FRONT)}"
PLACES = [(40, 60), (240, 25), (440, 70), (640, 35), (140, 290), (340, 330), (540, 300)]


def boxes_at(*centres):
    return [Box(round(50 * x), round(50 * y), 40, 50) for x, y in centres]


def laid(caption, centres, anchors=()):
    found = align(Layout.of(boxes_at(*centres)), parse_caption(caption, in_order=True), dict(anchors))
    return [face if isinstance(face, int) else face.kind for face in found]


@pytest.mark.parametrize(
    "title",
    [
        title
        for title, kind in KINDS.items()
        if not (kind.missed and kind.false + kind.unlisted) and not (kind.unlisted and kind.looseness > 1)
    ],
)
def test_made_up_groups_get_no_wrong_name(title):
    kind, tally = KINDS[title], measure(KINDS[title], 15, seed=2)
    assert tally["wrong"] == 0
    if not kind.mirrored:
        assert tally["right"] > (
            0.25 if kind.missed or kind.false or kind.unlisted or kind.looseness > 1 else 0.85
        ) * (tally["right"] + tally["unnamed"])


def test_rows_are_read_whichever_way_the_print_lies():
    random = np.random.default_rng(3)
    for _ in range(20):
        group = made_up_group(KINDS["Bystanders behind"], random)
        turned = [Box(-box.y - box.h, box.x, box.h, box.w) for box in group.boxes]
        for rows in (rows_of(group.boxes), rows_of(turned, [90] * len(turned))):
            order, right = [*chain(*rows)], [*chain(*group.rows)]
            assert sorted(order) == list(range(len(turned)))
            assert [face for face in order if face in right] == right
    assert rows_of([]) == [] and rows_of([Box(0, 0, 0, 0)] * 2) in ([[0, 1]], [[0], [1]])


def test_only_what_the_caption_settles_is_laid():
    back, front = [(0, 0), (2, 0.2), (4, 0)], [(1, 2), (3, 2.1)]
    even = [*back, *front, (5, 2)]
    assert laid("Row 1: Aa, Bb. Row 2: Cc, Di, Ee", back + front) == [3, 4, 0, 1, 2]
    assert laid("Row 1: Aa, Bb, Cc. Row 2: Di, Ee, Ff", even) == ["reversible"] * 6
    assert laid("Row 1: Aa, Bb, Cc. Row 2: Di, Ee, Ff", even, {0: 3}) == [3, 4, 5, 0, 1, 2]
    assert laid("Front row: Aa, Bb, Cc", even) == laid("Seated: Aa, Bb, Cc", even) == [3, 4, 5]
    assert laid("L-R: Aa, Bb, Cc, Di, Ee, Ff", even) == ["rows"] * 6
    assert laid("Aa, Bb, Cc, Di, Ee", back + front) == ["rows"] * 5
    assert laid("L-R: Aa, Bb, Cc", [(0, 2), (2, 0), (4, 2)]) == [0, 1, 2]
    assert laid("Back: Aa, others; front: Di, Ee", back + front) == ["count", "count", 3, 4]
    assert laid("Back: Aa, Bb, Cc; middle: Di; front: Ee, Ff", back + front) == [0, 1, 2, "count", 3, 4]
    assert laid("Back: Aa, Bb; front: Cc, Di", [(0, 0), (2, 0.1), (4, 0), (6, 0.2)]) == ["rival"] * 4
    assert laid("L-R: Aa, Bb, Cc", back, {0: 2}) == ["contradiction"] * 3


def test_those_who_stand_in_two_rows_are_not_laid_as_one():
    caption, seated = "Standing: Aa, Bb, Cc, Di, Ee, Ff, Gg; seated: Hal, Ike", [(3, 4), (6, 4)]
    two_rows = [(0, 0), (2, 0), (4, 0), (1, 1.3), (3, 1.3), (5, 1.3), (7, 1.3)]
    assert laid(caption, two_rows + seated) == ["rows"] * 7 + [7, 8]
    with_a_child = [(1.5 * at, 1.0 * (at == 3)) for at in range(7)]
    assert laid(caption, with_a_child + seated) == [*range(9)]


def test_a_plural_title_and_a_starting_side_are_no_part_of_a_name():
    caption = parse_caption("Starting at right: Messrs. Lee, Day and Fox")
    assert [entry.name for entry in caption.entries] == ["Mr. Fox", "Mr. Day", "Mr. Lee"]


def test_room_for_a_missed_face_holds_a_row_back_until_both_beside_it_are_known():
    caption, row = "L-R: Aa, Bb, Cc, Di, Ee", [(0, 0), (2, 0), (6, 0), (8, 0), (10, 0)]
    assert laid(caption, row) == ["hole"] * 5
    assert laid(caption, row, {1: 1}) == [0, 1, "hole", "hole", "hole"]
    assert laid(caption, row, {1: 1, 2: 2}) == [0, 1, 2, 3, 4]


@pytest.fixture(scope="module")
def archive(tmp_path_factory, orl):
    """A group in two rows, and a portrait of the third in its back row."""
    folder = tmp_path_factory.mktemp("captions") / "School"
    folder.mkdir()
    group = Image.new("L", (820, 520), 120)
    for person, place in enumerate(PLACES, 1):
        group.paste(Image.open(orl[f"s{person}"][0]).resize((138, 168)), place)
    group.save(folder / "group.png")
    Image.open(orl["s3"][1]).resize((184, 224)).save(folder / "portrait.png")
    with Gallery(folder.parent / "school.db") as gallery:
        gallery.add(folder, jobs=1)
        return gallery.export("archive", folder.parent / "school.zip")[0].path


class School:
    def __init__(self, gallery, archive):
        gallery.import_file(archive)
        self.gallery, (self.photo, self.portrait) = gallery, gallery.photos(sort="path")
        inside = (
            next(f for f in self.photo.faces if f.box.overlap(Box(*at, 138, 168)) > 0.8) for at in PLACES
        )
        self.faces = [face.id for face in inside]

    def lay(self, caption=CAPTION, **options):
        return self.gallery.lay_caption(self.photo.photo_id, caption, **options)

    def names(self):
        named = {face.id: face.person for face in self.gallery.list()}
        return [named.get(face) for face in self.faces]

    def appears(self):
        return sorted(one.person for one in self.gallery.photo(self.photo.photo_id).appears)


@pytest.fixture
def local_school(tmp_path, archive):
    """For what is the same in every database."""
    with Gallery(tmp_path / "school.db") as gallery:
        yield School(gallery, archive)


@pytest.fixture
def school(location, archive):
    with Gallery(location) as gallery:
        yield School(gallery, archive)


@pytest.mark.parametrize("place", ["Blackpool", "New York", "Central Park, 1952", "Hong Kong"])
def test_a_place_after_the_names_is_nobody_and_holds_no_name_back(local_school, place):
    results = local_school.lay(f"{CAPTION}, {place}")
    assert local_school.names() == BACK + FRONT == [one.person for one in results]
    assert len(local_school.gallery.people()) == 7


def test_a_last_name_that_no_list_knows_needs_a_face_or_the_gallery(school):
    def last(caption):
        return school.lay(caption, dry_run=True, other_words=True)[-1].status

    assert last(CAPTION.replace("Gil Sun", "Oluwaseun Adeyemi")) == "named"
    assert last("Seated: Ed Poe, Oluwaseun Adeyemi") == "skipped"
    assert last(CAPTION.replace("Gil Sun", "Sukarno")) == "other"
    school.gallery.name(school.portrait.faces[0].id, "Sukarno")
    assert last("Seated: Ed Poe, Sukarno") != "other"


def test_names_that_run_together_make_no_person(local_school):
    results = local_school.lay(
        "Back row: Fay Poe Gus Ash, Mary Jane Fox, Di Orr; seated: Ed Poe Flo Ray Gil Sun"
    )
    assert [one.status for one in results] == ["skipped", "appears", "appears", "skipped"]
    assert [one.person for one in local_school.gallery.people()] == ["Di Orr", "Mary Jane Fox"]


def test_faces_are_numbered_alike_everywhere(school):
    photo = school.photo
    assert photo.rows == (tuple(school.faces[:4]), tuple(school.faces[4:]))
    assert [face.id for face in photo.faces] == school.faces
    found = find_faces(photo.path)
    assert [face.box for face in found] == [face.box for face in photo.faces]
    assert read_query(photo.path, face=5)[0].box == found[4].box
    assert [face.box for face in found if face.main] == [read_query(photo.path)[0].box]


def test_words_that_are_not_understood_are_shown_and_hold_their_row_back(local_school):
    *_, unread = local_school.lay(CAPTION.replace("Bo Day", "skip a bit"))
    assert (unread.person, unread.status) == ("skip a bit", "skipped")
    assert local_school.names() == [None] * 4 + FRONT
    caption = "Hal Tam's class. Back: Grandma, ?, Cy Fox (née Urn), Di Orr. Photo by Jo Vik. 1931"
    results = local_school.lay(caption, dry_run=True, other_words=True)
    assert [n.person for n in local_school.lay(caption, dry_run=True)] == ["Cy Fox", "Di Orr"]
    assert "née Urn" in results[0].reason
    assert [n.person for n in results if n.status == "other" and not n.is_replaced] == [
        "Grandma",
        "Hal Tam's class",
        "Photo by Jo Vik",
    ]


def test_one_place_in_a_row_is_laid_and_a_remark_against_the_order_is_not(local_school):
    for caption, face in [
        ("Back row, second from left: Bo Day", 1),
        ("Bo Day (front row, far right)", 6),
        ("Back row, fifth from left: Bo Day", None),
    ]:
        assert [n.face for n in local_school.lay(caption, dry_run=True)] == [
            face and local_school.faces[face]
        ]
    results = local_school.lay(CAPTION.replace("Ann Lee, Bo Day", "Ann Lee (2), Bo Day (1)"))
    assert local_school.names() == [None] * 4 + FRONT and '"Ann Lee (2)" may bear' in results[3].reason


def test_one_place_needs_no_row_where_there_is_only_one(local_school):
    one_row = [(0, 0), (2, 0.1), (4, 0)]
    for caption in ("Second from left: Bo Day", "Bo Day (2nd from right)", "Bo Day is second from the left."):
        assert parse_caption(caption).gives_order and laid(caption, one_row) == [1]
        assert [name.face for name in local_school.lay(caption, dry_run=True)] == [None]


@pytest.mark.parametrize("remark", ["his son is second from left", "not second from left"])
def test_a_place_that_is_not_their_own_is_not_laid(local_school, remark):
    assert [name.face for name in local_school.lay(f"Back row: Bo Day ({remark})", dry_run=True)] == [None]


def test_a_caption_is_one_step_and_a_dry_run_none(school):
    gallery, before = school.gallery, state_of(school.gallery)
    plan = school.lay(CAPTION + ". Absent: Hal Tam", dry_run=True)
    assert [(name.person, name.face) for name in plan] == [
        *zip(BACK + FRONT, school.faces, strict=True),
        ("Hal Tam", None),
    ]
    assert state_of(gallery) == before and not gallery.history()
    school.lay(by="Ida")
    assert school.names() == BACK + FRONT and school.appears() == []
    photo = gallery.photo(school.photo.photo_id)
    assert (photo.fields["caption"], photo.faces[0].source, photo.faces[0].decided_by) == (
        CAPTION,
        "caption",
        "Ida",
    )
    assert {name.status for name in school.lay()} == {"known"} and len(gallery.history()) == 1
    assert [(one.person, one.photos) for one in gallery.seen_with("Ann Lee")] == [
        (n, 1) for n in BACK[1:] + FRONT
    ]
    gallery.undo()
    assert state_of(gallery) == before


def test_no_confirmed_name_or_rule_out_gives_way(school):
    gallery, faces = school.gallery, school.faces
    gallery.name(faces[0], "Zed Zee", certainty="possible")
    gallery.name(school.portrait.faces[0].id, "Cy Fox")
    gallery.rule_out(faces[2], "Cy Fox")
    school.lay(CAPTION.replace("Gil Sun", "Gil Sun (?)"))
    assert school.names() == ["Zed Zee", "Bo Day", None, "Di Orr", *FRONT]
    assert school.appears() == ["Ann Lee", "Cy Fox"]
    assert gallery.records([faces[6]])[0].certainty == "uncertain"


@pytest.mark.parametrize("known_by", [None, "its name", "a portrait"])
def test_a_missed_face_costs_its_row_as_far_as_someone_known(school, known_by):
    gallery = school.gallery
    gallery.remove_face(school.faces[0])
    if known_by:
        gallery.name(school.faces[2] if known_by == "its name" else school.portrait.faces[0].id, "Cyril Fox")
    results = school.lay(CAPTION.replace("Cy Fox", "Sgt. C. Fox"))
    assert school.names() == [None, None, *(["Cyril Fox", "Di Orr"] if known_by else [None, None]), *FRONT]
    assert school.appears() == ["Ann Lee", "Bo Day", *([] if known_by else ["C. Fox", "Di Orr"])]
    assert "Mark the missed face" in results[0].reason
    assert results[2].certainty is None


def test_the_names_on_a_copy_are_anchors(school, tmp_path):
    school.lay()
    Image.open(school.photo.path).resize((700, 444)).save(copy := tmp_path / "copy.jpg")
    school.gallery.add(copy, jobs=1)
    swapped = CAPTION.replace("Ann Lee, Bo Day", "Bo Day, Ann Lee")
    assert {one.status for one in school.gallery.lay_caption(copy, swapped, dry_run=True)} == {"appears"}
    assert {one.status for one in school.gallery.lay_caption(copy, CAPTION, dry_run=True)} == {"named"}


def test_a_corrected_caption_finishes_the_photo(school):
    school.lay(CAPTION.replace("Bo Day, ", ""))
    assert school.names() == [None] * 4 + FRONT
    school.lay()
    assert school.names() == BACK + FRONT and len(school.gallery.people()) == 7
    assert school.gallery.photo(school.photo.photo_id).fields["caption"] == CAPTION
    swapped = school.lay(CAPTION.replace("Ann Lee, Bo Day", "Bo Day, Ann Lee"))
    assert "do not stand where the caption has them" in swapped[0].reason
    school.gallery.edit_photo(school.photo.photo_id, fields={"caption": "Elm School"})
    school.gallery.unname(school.faces[0])
    assert "a caption of its own" in school.lay(other_words=True)[-1].reason
    assert school.gallery.photo(school.photo.photo_id).fields["caption"] == "Elm School"


def test_a_corrected_caption_takes_its_mistakes_off_the_photo(school):
    school.lay(first := CAPTION.replace("Bo Day", "Bo Dey, Al Wu"))
    mistaken = school.appears()
    school.lay("Back row: Hal Roe, Ida May")  # It does not cover every face.
    assert {"Bo Dey", "Al Wu"} <= set(mistaken) < set(school.appears())
    school.gallery.undo()
    assert [one.person for one in school.lay(other_words=True) if one.is_replaced] == [
        "Bo Dey",
        "Al Wu",
        first,
    ]
    assert school.names() == BACK + FRONT and not school.appears()
    school.gallery.undo()
    assert school.appears() == mistaken


def test_a_correction_that_names_nobody_new_is_stored(school):
    school.lay(f"{CAPTION}. 1932")
    school.lay(f"{CAPTION}. 1934".replace("Bo Day", "Bo Dey"))
    assert "Bo Dey" in school.appears()
    school.lay(f"{CAPTION}. 1934")
    assert school.gallery.photo(school.photo.photo_id).fields["caption"] == f"{CAPTION}. 1934"
    assert school.names() == BACK + FRONT and not school.appears()
    steps = len(school.gallery.history())
    school.lay(f"{CAPTION}. 1934")
    assert len(school.gallery.history()) == steps


def test_a_doubtful_name_is_cited_with_its_doubt(school):
    school.lay("Includes Ann Lee (?), Bo Day")
    reasons = {why for face in school.gallery.suggest() for one in face.suggestions for why in one.reasons}
    assert {why for why in reasons if "in this photo" in why} == {
        "Ann Lee is said, with doubt, to be in this photo.",
        "Bo Day is said to be in this photo.",
    }


def test_people_who_were_never_alive_together_are_a_doubt(school):
    school.lay()
    school.gallery.edit_person("Ann Lee", fields={"born": "1820", "died": "1890"})
    school.gallery.edit_person("Bo Day", fields={"born": "c. 1892"})
    school.gallery.edit_person("Cy Fox", fields={"born": "1901"})
    (doubt,) = school.gallery.doubts()
    assert doubt.face_ids == (school.faces[2],) and "Cy Fox and Ann Lee were never alive" in doubt.reason


def test_a_name_finds_its_person_only_without_doubt(school):
    gallery, spare = school.gallery, school.portrait.faces[0].id
    people = ["Alan Lee", "Ann Lee", "Bo Day", "Bo Day", "Cyril Fox", "Di Orr", "John Poe", "Gil Sun"]
    ids = [gallery.name(spare, person, new=True).person_id for person in people]
    for person_id in ids:
        gallery.edit_person(person_id, fields={"born": "1950" if person_id == ids[5] else "1880"})
    gallery.unname(spare)
    gallery.edit_photo(school.photo.photo_id, fields={"date": "c. 1910"})
    caption = "Back: A. Lee, Bo Day, C. Fox, Di Orr. Front: Mr and Mrs John Poe, Gil Sun Jr."
    assert [(n.person, n.person_id, n.status, n.certainty) for n in school.lay(caption, dry_run=True)] == [
        ("A. Lee", None, "named", None),
        ("Bo Day", None, "skipped", None),
        ("C. Fox", None, "named", None),
        ("Di Orr", None, "named", None),
        ("John Poe", ids[6], "appears", None),
        ("Mrs John Poe", None, "appears", None),
        ("Gil Sun Jr.", None, "named", None),
    ]
    gallery.name(school.faces[5], ids[6])
    gallery.name(school.faces[1], ids[3])
    school.lay(caption)
    assert school.names() == [
        "A. Lee",
        "Bo Day",
        "C. Fox",
        "Di Orr",
        "Mrs John Poe",
        "John Poe",
        "Gil Sun Jr.",
    ]


def test_a_forgotten_face_keeps_its_place_and_gets_no_name(school):
    school.gallery.name(school.faces[1], "Bo Day")
    school.gallery.forget(person="Bo Day")
    school.lay()
    assert school.names() == ["Ann Lee", None, *BACK[2:], *FRONT]
    assert "Bo Day" not in str(state_of(school.gallery))


def test_a_caption_in_the_record_is_offered_until_it_is_laid(school):
    gallery, photo_id = school.gallery, school.photo.photo_id
    with pytest.raises(WrongCall, match="no caption"):
        school.lay(None)
    with pytest.raises(WrongCall, match="names nobody"):
        school.lay("Back row: ?, unknown")
    gallery.edit_photo(school.portrait.photo_id, fields={"caption": "Cy Fox at home, standing in the garden"})
    for caption in (
        "The boat was left in a row",
        ", ".join(BACK + FRONT),
        "Clockwise from left: " + ", ".join(BACK),
    ):
        gallery.edit_photo(photo_id, fields={"caption": caption})
        assert gallery.captioned_photos() == []
    assert {(name.status, name.face) for name in school.lay(None, dry_run=True)} == {("appears", None)}
    gallery.edit_photo(photo_id, fields={"caption": CAPTION.replace("Bo Day", "?")})
    assert [photo.photo_id for photo in gallery.captioned_photos(limit=1)] == [photo_id]
    assert gallery.captioned_photos(after=photo_id) == []
    school.lay(None)
    assert school.names() == ["Ann Lee", None, *BACK[2:], *FRONT] and gallery.captioned_photos() == []
    assert [(n.person, n.face) for n in gallery.lay_caption(school.portrait.path)] == [
        ("Cy Fox", school.portrait.faces[0].id)
    ]


def test_the_command_stores_only_on_consent(tmp_path, archive, run):
    with Gallery(tmp_path / "g.db") as gallery:
        school = School(gallery, archive)
        call = "name", "--gallery", gallery.location, "--photo", school.photo.path, "--caption", CAPTION
        titled = run(*call[:-1], f"Elm School. {CAPTION}", "--dry-run", "--yes", "--json")
        lines = titled.lines
        assert "Elm School: Passed over." in titled.err
        assert [(line["person"], line["face"]) for line in lines] == [
            *zip(BACK + FRONT, school.faces, strict=True)
        ]
        declined = run(*call, input="")
        assert declined.code == 1 and "Back row: 2 of 4 from the left" in declined.out
        assert school.names() == [None] * 7
        assert run(*call, input="y\n").code == 0 and school.names() == BACK + FRONT
        assert run(*call[:3], "Ann Lee", "--face", 1, "--dry-run").code == 2
        assert run("stats", *call[1:3]).out.startswith("Named: 7 of 8 faces (87%)")


@pytest.mark.parametrize(
    ("caption", "status"),
    [
        ("Cy Fox (1850-1910)", "skipped"),
        ("Cy Fox b. 1950", "skipped"),
        ("Cy Fox (d. 1950)", "skipped"),
        ("Cy Fox, 1890", "skipped"),
        ("Cy Fox (1921–1995)", "named"),
        ("Cy Fox (1939-1945)", "named"),
        ("Cy Fox, 1950", "named"),
    ],
)
def test_a_name_with_the_years_of_another_life_is_held_back(local_school, caption, status):
    local_school.gallery.name(local_school.faces[0], "Cy Fox")
    local_school.gallery.edit_person("Cy Fox", fields={"born": "1920", "died": "1995"})
    assert [one.status for one in local_school.gallery.lay_caption(local_school.portrait.path, caption)] == [
        status
    ]


@pytest.mark.parametrize(("died", "is_meant"), [("1760", False), ("1860", True)])
def test_a_name_alone_does_not_mean_someone_who_died_before_photography(
    local_school, tmp_path, died, is_meant
):
    gallery, path = local_school.gallery, local_school.portrait.path
    (sheet := tmp_path / "people.csv").write_text(f"Name,died\nCy Fox,{died}\n")
    gallery.import_file(sheet)
    (sheet := tmp_path / "photos.csv").write_text(f"file,person\n{path},Cy Fox\n")
    for one in (*gallery.lay_caption(path, "Cy Fox", dry_run=True), *gallery.import_file(sheet)):
        assert (one.status == "named") == is_meant


def test_a_lone_given_name_of_two_captions_is_one_person_only_by_the_face(school):
    school.lay(CAPTION.replace("Ann Lee", "Mary").replace("Cy Fox", "John"))
    mary, john = (
        school.gallery.lay_caption(school.portrait.path, name, dry_run=True)[0] for name in ("Mary", "John")
    )
    assert (mary.status, john.status) == ("skipped", "named") and "Add a surname" in mary.reason


@pytest.mark.parametrize(
    ("name", "date", "status"),
    [
        ("A. Lee", "1955", "skipped"),
        ("A. Lee", "1925", "named"),
        ("A. Lee", "", "named"),
        ("Pte Lee", "1955", "skipped"),
        ("Pte Lee", "1925", "named"),
        ("Pte Lee", "", "skipped"),
        ("Ann Lee", "1955", "named"),
        ("Ann Lee", "1995", "skipped"),
    ],
)
def test_a_short_name_is_not_carried_to_a_stranger_of_another_generation(local_school, name, date, status):
    local_school.gallery.edit_photo(local_school.photo.photo_id, fields={"date": "1921"})
    local_school.gallery.edit_photo(local_school.portrait.photo_id, fields={"date": date})
    local_school.lay(CAPTION.replace("Ann Lee", name).replace("Cy Fox", "C. Fox"))
    stranger, himself = (
        local_school.gallery.lay_caption(local_school.portrait.path, one, dry_run=True)[0]
        for one in (name, "C. Fox")
    )
    assert (stranger.status, himself.status) == (status, "named") and himself.person_id


@pytest.mark.parametrize(
    ("first", "second", "is_one"),
    [
        ("Miss J. Lee", "Mr. J. Lee", False),
        ("Sgt. Al Lee", "Pte. Al Lee", False),
        ("Mr. Al Lee", "Master Al Lee", False),
        ("Lieut. Al Lee", "Lt Al Lee", True),
        ("Al Lee", "Capt. Al Lee", True),
        ("Al Lee (Snr)", "Al Lee (Jnr)", False),
        ("Al Lee Jr.", "Al Lee (Jnr)", True),
        ("Mrs. Al (Mary) Lee", "Mrs. Al (Jane) Lee", False),
        ("Ann Lee (Jones)", "Ann Lee née Green", False),
        ("Ann Lee (Jones)", "Ann Lee née Jones", True),
        ("J. Lee", "J. Lee. 1975", False),
        ("J. Lee", "J. Lee. 1908", True),
    ],
)
def test_what_an_earlier_caption_said_tells_namesakes_apart(local_school, first, second, is_one):
    school = local_school
    known, *_ = school.lay("First XI, 1905. " + CAPTION.replace("Ann Lee", first))
    other, *_ = school.gallery.lay_caption(school.portrait.path, second, dry_run=True)
    assert (other.person_id == known.person_id) == is_one


@pytest.mark.parametrize(("name", "is_him"), [("Miss J. Lee", False), ("Mr. J. Lee", True)])
def test_a_title_must_suit_the_name_that_initials_stand_for(local_school, name, is_him):
    school = local_school
    john, *_ = school.lay(CAPTION.replace("Ann Lee", "John Lee"))
    school.gallery.unname(school.faces[0])
    other, *_ = school.lay(CAPTION.replace("Ann Lee", name), dry_run=True)
    assert (other.person_id == john.person_id) == is_him


def test_a_correction_shows_what_stands_on_the_faces(school):
    school.lay(CAPTION.replace("Di Orr", "Di Orr (?)"))
    caption = CAPTION.replace("Ann Lee", "Ann Lee (possibly)").replace("Bo Day, Cy Fox", "?, ?")
    shown = {one.person: one for one in school.lay(f"{caption}. Absent: Bo Day", other_words=True)}
    assert school.names() == BACK + FRONT
    for name, face in zip(BACK[:3], school.faces, strict=False):
        assert f"Face {face} keeps the name" in shown[name].reason
    assert (shown["Ann Lee"].certainty, shown["Di Orr"].status) == (None, "named")
    assert not any(face.certainty for face in school.gallery.list())


def test_a_surname_alone_is_the_person_whom_the_face_resembles(school):
    person = school.gallery.name(school.portrait.faces[0].id, "Cy Fox")
    results = school.lay("Back row: Aldous, Baines, Sgt Fox, Dacre", dry_run=True)
    assert [one.person_id for one in results if one.face == school.faces[2]] == [person.person_id]


def test_a_given_or_married_name_is_the_person_whom_its_face_resembles(school):
    person_id = school.gallery.name(school.portrait.faces[0].id, "Cy Fox").person_id
    for name in ("Cy", "Mrs Cy Fox"):
        (one,) = school.lay(f"Back row: ?, ?, {name}, ?", dry_run=True)
        assert (one.person_id, one.face) == (person_id, school.faces[2])
    (wife,) = school.lay("Back row: ?, Mrs Cy Fox, ?, ?", dry_run=True)
    assert (wife.person_id, wife.face) == (None, school.faces[1]) and f"#{person_id}" in wife.reason


@pytest.fixture
def album(location, orl, tmp_path):
    """Two pages, with two faces each."""
    pages = [Image.new("L", (440, 240), 120) for _ in range(2)]
    for at in range(4):
        pages[at // 2].paste(Image.open(orl[f"s{at + 1}"][0]).resize((138, 168)), (40 + at % 2 * 200, 30))
    pages[0].save(path := tmp_path / "album.tif", save_all=True, append_images=pages[1:])
    with Gallery(location) as gallery:
        gallery.add(path, jobs=1)
        gallery.lay_caption(path, "L-R: Ann Lee, Bo Day", page=1)
        yield gallery, path


def test_each_page_has_its_own_people(album):
    gallery, path = album

    def said():
        return [sorted(one.person for one in face.appears) for face in gallery.list()]

    assert [one.person_id for one in gallery.lay_caption(path, "A. Lee, Bo", page=2, dry_run=True)] == [
        None
    ] * 2
    gallery.lay_caption(path, "Ann Lee with Cy Fox", page=2)
    assert said() == [[], [], ["Ann Lee", "Cy Fox"], ["Ann Lee", "Cy Fox"]]
    assert len(gallery.photo(path).appears) == 2
    assert [face.page for face in gallery.list(["appears=Cy Fox"])] == [2, 2]
    assert len(gallery.photos(["appears=Cy Fox"])) == 1 and not gallery.photos(["appears!=Cy Fox"])
    for face in gallery.suggest():
        offered = {one.person for one in face.suggestions if "is said to be" in " ".join(one.reasons)}
        assert offered == {"Ann Lee", "Cy Fox"}
    gallery.lay_caption(path, "Di Orr with Cy Fox", page=2)
    assert said() == [[], [], ["Cy Fox", "Di Orr"], ["Cy Fox", "Di Orr"]]
    assert sorted(face.person for face in gallery.list(["page=1"])) == ["Ann Lee", "Bo Day"]
    # The lives on one page say nothing of the others.
    gallery.edit_person("Ann Lee", fields={"born": "1900"})
    assert gallery.photo(path).date_bounds is None
    with pytest.raises(WrongCall, match="There is no page 0"):
        gallery.lay_caption(path, "Ann Lee", page=0)


@pytest.mark.parametrize("names", ["Ann Lee Bob Day Mary Fox", "Mr Lee Mrs Day Miss Fox"])
def test_names_without_commas_make_no_one_person(local_school, names):
    (one,) = local_school.lay(f"L-R: {names}")
    assert one.status == "skipped" and "commas" in one.reason and not local_school.gallery.people()


def test_a_caption_is_read_against_the_other_names_of_a_family(album, tmp_path):
    gallery, path = album
    people = ["Mary /Hale/", "Thomas /Hale/", "Lily /Day/", "Samuel /Reed/", "Edith /Reed/"]
    (tree := tmp_path / "tree.ged").write_text(
        "0 HEAD\n1 CHAR UTF-8\n"
        + "".join(f"0 @I{at}@ INDI\n1 NAME {name}\n" for at, name in enumerate(people))
        + "0 @F1@ FAM\n1 HUSB @I1@\n1 CHIL @I0@\n0 @F2@ FAM\n1 HUSB @I3@\n1 WIFE @I2@\n1 CHIL @I4@\n0 TRLR\n"
    )
    gallery.import_file(tree)

    def read(name):
        return gallery.lay_caption(path, f"L-R: {name}, ?", page=2, dry_run=True)[0]

    for name, known in {
        "Thos. Hale": "Thomas Hale",
        "Sam Reed": "Samuel Reed",
        "Mary J. Hale": "Mary Hale",
        "Lily Reed": "Lily Day",
        "Mary Fox (née Hale)": "Mary Hale",
        "Mary (Hale) Fox": "Mary Hale",
    }.items():
        assert read(name).person_id is None and f"could be {known} (" in read(name).reason
    assert "could be" not in read("Walter Hale").reason
    # A son's wife is not the daughter of the same name.
    assert read("Mary Hale (née Fox)").status == "skipped"
    assert read("Ann Lee (née Fox)").person_id and read("Mary Hale").person_id
    gallery.edit_person("Mary Hale", aliases=["Mary Fox"])
    assert read("Mary Hale (née Fox)").person_id
    # Nor is someone of the tree taken for whoever in the photo has only her surname.
    gallery.lay_caption(path, "L-R: ?, Baby Reed", page=2)
    assert read("Edith Reed").status == "skipped" and "could mean" in read("Edith Reed").reason


def test_an_unusual_reading_is_doubtful_until_someone_says_that_it_is_certain(local_school):
    caption = CAPTION.replace("Ann Lee", "SK Ann Lee").replace("Di Orr", "possibly Di Orr")

    def doubts():
        return {face.person: face.certainty for face in local_school.gallery.list() if face.person}

    local_school.lay(caption)
    assert [doubts()[name] for name in ("SK Ann Lee", "Bo Day", "Di Orr")] == ["unclear", None, "possibly"]
    local_school.lay(caption, certainty="certain")
    assert [doubts()[name] for name in ("SK Ann Lee", "Bo Day", "Di Orr")] == ["certain", None, "possibly"]


def test_a_group_seen_from_the_side_is_laid_only_if_the_caption_has_everyone():
    """Its faces grow from left to right, so those at the ends fit their rows badly."""
    standing = [(240, 175, 46), (290, 145, 53), (430, 135, 60), (570, 150, 79)]
    seated = [(155, 290, 53), (270, 310, 55), (460, 350, 67)]
    layout = Layout.of([Box(x - h // 2, y - h // 2, h, h) for x, y, h in standing + seated])

    def placed(back):
        found = align(layout, parse_caption(f"Back row: {back}. Front row: Ed Poe, Flo Ray, Gus Ash"), {})
        return [face if isinstance(face, int) else face.kind for face in found]

    assert placed("Ann Lee, Bo Day, Cy Fox, Di Orr") == [0, 1, 2, 3, 4, 5, 6]
    assert placed("Ann Lee, Bo Day, Cy Fox") == ["count"] * 3 + [4, 5, 6]


def test_the_years_beside_a_name_are_kept_and_tell_a_later_namesake_apart(local_school):
    school, remarks = local_school, {"Ann Lee": "(1820-1890)", "Bo Day": "(son of Al Day 1790-1850)"}
    remarks |= {"Cy Fox": "(wife d. 1916)", "Di Orr": "(teacher, 1919-1958)"}
    school.lay(re.sub("|".join(remarks), lambda name: f"{name[0]} {remarks[name[0]]}", CAPTION))
    assert [school.gallery.person(name).fields for name in remarks] == [
        {"born": "1820", "died": "1890"},
        {},
        {},
        {},
    ]
    assert school.gallery.lay_caption(school.portrait.path, "Ann Lee (1901-1970)")[0].status == "skipped"


@pytest.mark.parametrize("label", ["Middle row", "Second row from the front", "Second row from the back"])
def test_a_row_between_others_that_are_not_listed_stays_between_them(label):
    centres = [(2 * x + y, 2 * y) for y, count in enumerate((4, 3, 2)) for x in range(count)]
    assert laid(f"{label}: Tom Hall, Sam Webb, Joe Cole", centres) == [4, 5, 6]
    assert not any(
        isinstance(face, int) for face in laid(f"{label}: Tom Hall, Sam Webb, Joe Cole, ?", centres)
    )


@pytest.mark.parametrize(
    ("caption", "status"),
    [
        ("Infants, 1931. Ann Lee (aged 6)", "skipped"),
        ("Baby Ann Lee, 1931", "skipped"),
        ("Ann Lee, 1962", "skipped"),  # She would be 112.
        ("Ann Lee (aged 81), 1931", "named"),
        ("Ann Lee (aged 6), 1856. Given in 1931.", "named"),
    ],
)
def test_the_year_of_a_caption_counts_as_that_of_an_undated_photo(local_school, caption, status):
    gallery = local_school.gallery
    gallery.name(local_school.faces[0], "Ann Lee")
    gallery.edit_person("Ann Lee", fields={"born": "1850"})
    (one,) = gallery.lay_caption(local_school.portrait.path, caption)
    assert one.status == status
    assert status == "skipped" or "Only the name shows that this is Ann Lee (#1), born 1850." in one.reason


@pytest.mark.parametrize(("words", "status"), [("Choir, 1905", "skipped"), ("Given in 2001", "named")])
def test_a_likeness_does_not_outweigh_a_year_before_the_birth(local_school, words, status):
    local_school.gallery.name(local_school.portrait.faces[0].id, "Cy Fox")
    local_school.gallery.edit_person("Cy Fox", fields={"born": "1940", "died": "1995"})
    assert local_school.lay(f"{words}. {CAPTION}")[2].status == status


@pytest.mark.parametrize(("is_recognised", "named"), [(False, ["Bo Day"]), (True, ["Bo Day", "Cy Fox"])])
def test_a_caption_does_not_join_people_who_were_never_alive_together(
    local_school, tmp_path, is_recognised, named
):
    gallery = local_school.gallery
    (sheet := tmp_path / "people.csv").write_text("Name,born,died\nAnn Lee,1820,1890\nCy Fox,1950,\n")
    gallery.import_file(sheet)
    if is_recognised:
        gallery.name(local_school.portrait.faces[0].id, "Cy Fox")
    assert "never alive together" in local_school.lay()[0].reason
    assert [name for name in local_school.names()[:3] if name] == named and not gallery.doubts()


def test_a_name_on_a_face_that_resembles_someone_else_is_doubtful(local_school):
    local_school.gallery.name(local_school.portrait.faces[0].id, "Zed Zee")
    assert [one.certainty for one in local_school.lay()] == [None, None, "unclear", *[None] * 4]


def test_a_phrase_gives_no_order_and_a_bare_list_says_that_it_is_assumed(album):
    gallery, path = album

    def read(caption):
        return gallery.lay_caption(path, caption, page=2, dry_run=True)

    left, right = (face.id for face in sorted(gallery.list(["page=2"]), key=lambda face: face.box.x))
    for caption in ("Alf and Eva Moss", "Eva Moss & Alf Moss"):
        assert [one.status for one in read(caption)] == ["appears"] * 2
    assert [(one.face, "assumed" in one.reason) for one in read("Alf Moss, Eva Moss")] == [
        (left, True),
        (right, True),
    ]
    assert [one.face for one in read("Right: Tom Hill. The other man is unknown")] == [right]
    assert [one.reason for one in read("R-L: Alf Moss, ?")] == ["In the row: 1 of 2 from the right."]


def test_titles_tell_two_of_one_name_apart(local_school):
    caption = CAPTION.replace("Ann Lee, Bo Day", "Miss J. Lee, Mr. J. Lee")
    local_school.lay(caption)
    assert local_school.names()[:2] == ["Miss J. Lee", "Mr. J. Lee"]
    assert {one.status for one in local_school.lay(caption)} == {"known"}


def test_an_office_beside_a_name_is_quoted(local_school):
    results = local_school.lay(CAPTION.replace("Bo Day", "County Agent Bo Day, club historian"))
    assert local_school.names() == BACK + FRONT
    assert results[1].reason.endswith('Read from "County Agent Bo Day, club historian".')


@pytest.mark.parametrize("doubt", ["a twin", "a doubtful name"])
def test_a_likeness_that_may_be_anothers_places_nobody_but_still_contradicts(local_school, tmp_path, doubt):
    school, gallery = local_school, local_school.gallery
    (tree := tmp_path / "tree.ged").write_text(
        "0 HEAD\n1 CHAR UTF-8\n"
        + "".join(
            f"0 @{name}@ INDI\n1 NAME {name} /Fox/\n1 BIRT\n2 DATE 3 MAR 1900\n" for name in ("Cy", "Al")
        )
        + "0 @F1@ FAM\n1 CHIL @Cy@\n1 CHIL @Al@\n" * (doubt == "a twin")
        + "0 TRLR\n"
    )
    gallery.import_file(tree)
    cy = gallery.name(
        school.portrait.faces[0].id, "Cy Fox", certainty=None if doubt == "a twin" else "possible"
    )

    def read(caption):
        return school.lay(caption, dry_run=True)

    short = read(CAPTION.replace("Cy Fox", "Mr. Fox"))[2]
    assert (short.person_id, short.certainty) == (None, "unclear") and "Al Fox" in short.reason
    assert [one.face for one in read("Includes Cy Fox and Al Fox")] == [None, None]
    assert [one.face for one in read(CAPTION.replace("Cy Fox, Di Orr", "Di Orr, Cy Fox"))] == [None] * 7
    agreed = read(CAPTION)[2]
    assert (agreed.person_id, agreed.face, agreed.certainty) == (cy.person_id, school.faces[2], None)


def test_a_likeness_does_not_choose_between_relatives_when_a_face_was_missed(local_school):
    school = local_school
    school.gallery.name(school.faces[2], "Cy Fox")

    def read(caption):
        return [one.face for one in school.gallery.lay_caption(school.portrait.path, caption, dry_run=True)]

    assert read("Cy Fox with Al Day") == [school.portrait.faces[0].id, None]
    assert read("Cy Fox with Al Fox") == [None, None]


def test_several_people_may_each_have_a_counted_place(local_school):
    results = local_school.lay("Back row: Cy Fox (2nd from right) with Ann Lee (far left)", dry_run=True)
    assert [one.face for one in results] == [local_school.faces[2], local_school.faces[0]]
    clash = local_school.lay("Back row: Cy Fox (2nd from right), Bo Day (3rd from left)", dry_run=True)
    assert [one.face for one in clash] == [None, None]


@pytest.mark.parametrize(
    ("sister_died", "is_married", "date", "name", "status", "told"),
    [
        ("1955", True, "", "his wife Mary Whitby", "skipped", "Mary Cole"),
        ("1955", True, "", "Mary Whitby", "skipped", "Mary Cole"),
        ("1955", True, "", "Miss Mary Whitby", "named", "Mary Whitby (#"),
        ("1955", True, "1890", "Mary Whitby", "named", "Mary Whitby (#"),
        ("1883", True, "1910", "Mary Whitby", "named", "A new person, who could be Mary Cole"),
        ("1890", False, "", "Grandma Mary Whitby", "skipped", "the relationship"),
        ("1955", False, "", "his wife Mary Whitby", "skipped", "a married one"),
        ("1955", False, "", "his sister Mary Whitby", "named", "Mary Whitby (#"),
        ("1883", False, "", "Mary Whitby", "skipped", "died in infancy"),
        ("1883", False, "", "baby Mary Whitby", "named", "Mary Whitby (#"),
    ],
)
def test_a_wife_is_not_taken_for_one_who_was_born_with_her_married_name(
    local_school, tmp_path, sister_died, is_married, date, name, status, told
):
    gallery, photo = local_school.gallery, local_school.portrait.photo_id
    (tree := tmp_path / "tree.ged").write_text(
        "0 HEAD\n1 CHAR UTF-8\n0 @J@ INDI\n1 NAME John /Whitby/\n"
        f"0 @S@ INDI\n1 NAME Mary /Whitby/\n1 BIRT\n2 DATE 1882\n1 DEAT\n2 DATE {sister_died}\n"
        "0 @W@ INDI\n1 NAME Mary /Cole/\n1 BIRT\n2 DATE 1884\n0 @F1@ FAM\n1 CHIL @J@\n1 CHIL @S@\n"
        + "0 @F2@ FAM\n1 HUSB @J@\n1 WIFE @W@\n" * is_married
        + "0 TRLR\n"
    )
    gallery.import_file(tree)
    gallery.edit_photo(photo, fields={"date": date})
    (one,) = gallery.lay_caption(photo, name)
    assert one.status == status and told in one.reason


@pytest.mark.parametrize("fuller", ["John Henry Whitby", "Henry John Whitby", "John Whitby Jr."])
def test_an_everyday_name_may_be_that_of_someone_whose_record_has_more(local_school, tmp_path, fuller):
    gallery, photo = local_school.gallery, local_school.portrait.photo_id
    (sheet := tmp_path / "people.csv").write_text(
        f"Name,born,died\nJohn Whitby,1820,1890\n{fuller},1880,1950\n"
    )
    gallery.import_file(sheet)
    (one,) = gallery.lay_caption(photo, "John Whitby")
    assert one.status == "skipped" and fuller in one.reason
    both = local_school.lay(f"Seated: John Whitby, {fuller}, ?", dry_run=True)
    assert [one.person_id for one in both] == [
        gallery.person(name).person_id for name in ("John Whitby", fuller)
    ]
    gallery.edit_photo(photo, fields={"date": "1870"})
    assert gallery.lay_caption(photo, "John Whitby")[0].person_id == both[0].person_id


@pytest.mark.parametrize("label", ["On the wagon:", "Mounted:", "Children:", "On the wagon are"])
def test_a_row_whose_label_is_not_understood_may_be_the_one_that_another_label_seems_to_mean(
    local_school, label
):
    standing = f"Standing: {', '.join(FRONT)}, ?"
    results = local_school.lay(f"{label} {', '.join(BACK)}. {standing}", dry_run=True)
    assert not any(one.face for one in results) and "further people" in results[0].reason
    assert all(one.face for one in local_school.lay(f"{standing}. Photo by Al Fox, Jo Vik", dry_run=True))


def test_those_on_a_rug_are_in_front(local_school):
    local_school.lay(CAPTION.replace("; seated", ". On the rug"))
    assert local_school.names() == BACK + FRONT


def test_each_form_that_gives_an_order_is_offered(local_school):
    gallery, photo = local_school.gallery, local_school.photo.photo_id
    for caption in (
        *(
            f"{label}: Ann Lee, Bo Day"
            for label in ("From right", "L→R", "L>R", "Lt. to Rt.", "Backrow", "Kneeling", "L2R")
        ),
        *(f"Ann Lee ({one}) and Bo Day ({other})" for one, other in (("R", "L"), ("right", "left"))),
        *(
            f"Ann Lee, Bo Day ({one}); Cy Fox ({other})"
            for one, other in (("standing", "seated"), ("back", "front"))
        ),
        "Ann Lee, right, hands the cup to Bo Day",
    ):
        gallery.edit_photo(photo, fields={"caption": caption})
        assert [one.photo_id for one in gallery.captioned_photos()] == [photo], caption
