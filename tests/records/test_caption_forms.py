"""Captions as newspapers and yearbooks print them, with offices, towns, deeds and credits among the names."""

import random

import pytest

from facefolio.gallery.captions.parsing import parse_caption
from facefolio.gallery.names.identities import relatives_in

NAMES = [
    "Elmer Voss",
    "Clyde Hatch",
    "Mary Kovach",
    "Orrin Teel",
    "Inês Lima",
    "Wanjiru Kamau",
    "Tan Ah Kow",
    "J. R. Cope",
    "Edna Hoyt",
    "Sione Tuala",
    "Al Lee Jr.",
    "Anna van Dyke",
    "Ruth O'Hara",
    "Gus Lemke",
]
OFFICES = [
    "president",
    "historian",
    "sergeant-at-arms",
    "past president",
    "publicity chairman",
    "director of nursing",
    "county agent",
    "chief executive officer",
    "radio operator",
    "song leader",
    "junior warden",
    "secretary-treasurer",
]
TOWNS = [
    "Dayton",
    "Cedar Rapids",
    "Fort Dodge",
    "Ann Arbor",
    "Prince Albert",
    "Eau Claire",
    "Mount Vernon",
    "Sioux Falls",
]
STYLES = {  # What parts the people, and how each is written.
    "office after a comma": (", ", "{name}, {office}"),
    "office before": (", ", "{Office} {name}"),
    "office before, in lower case": (", ", "{office} {name}"),
    "office after, between semicolons": ("; ", "{name}, {Office}"),
    "office before, between semicolons": ("; ", "{Office}, {name}"),
    "town": ("; ", "{name}, {town}"),
    "town and office": ("; ", "Dr. {name}, {town}, {office}"),
    "of a town": (", ", "{name} of {town}"),
}
OPENINGS = "", "Class of 1932. ", "NEW OFFICERS -- ", "Winners of the John Deere contest are pictured. "
ENDINGS = (
    "",
    ".",
    ". (Staff photo)",
    ".—(AP Wirephoto)",
    ". PHOTO / JANE MARSH",
    ". Neg. no. 4471.",
    ", 1948.",
)


def read(text, faces=None):
    """From the left and from the back, with ~ for a doubt, and & for no order."""
    caption = parse_caption(text, in_order=True, faces=faces)
    assert caption.gives_order and not caption.problem and not any(one.held for one in caption.entries)
    return [
        (one.name or "?") + "~" * bool(one.certainty) + "&" * (one.unordered is not None)
        for one in caption.entries
    ]


@pytest.mark.parametrize("style", STYLES)
def test_every_name_keeps_its_place_whatever_stands_beside_it(style):
    chance, (joint, form) = random.Random(1), STYLES[style]

    def written(name):
        office = chance.choice(OFFICES)
        capitals = office.title().replace(" Of ", " of ")
        return form.format(name=name, office=office, Office=capitals, town=chance.choice(TOWNS))

    for _ in range(25):
        names = chance.sample(NAMES, 7)
        back, front = (joint.join(map(written, row)) for row in (names[:4], names[4:]))
        text = (
            f"{chance.choice(OPENINGS)}Seated, from left: {front}; standing: {back}{chance.choice(ENDINGS)}"
        )
        assert read(text.replace("..", "."), 7) == names, text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee, left, presents a check to Bo Day.", "Ann Lee, Bo Day~"),
        ("Ann Lee (right) receives the cup from Bo Day (left).", "Bo Day, Ann Lee"),
        ("Ann Lee, center, is flanked by Bo Day, left, and Cy Fox.", "Bo Day, Ann Lee, Cy Fox"),
        ("Ann Lee, center, is flanked by Bo Day and Cy Fox.", "Bo Day&, Ann Lee, Cy Fox&"),
        ("Ann Lee, left, Bo Day and Cy Fox plant a tree on Monday.", "Ann Lee, Bo Day, Cy Fox"),
        ("Ann Lee, left, and Bo Day, right, visit the grave of John Brown.", "Ann Lee, Bo Day"),
        ("Ann Lee, left, holds a portrait of her father Al Lee as Bo Day looks on.", "Ann Lee, Bo Day~"),
        ("SALEM, Jan. 5 -- Sen. Ann Lee, D-Mass., right, greets Bo Day, left. (AP Photo)", "Bo Day, Ann Lee"),
        ("Ann Lee (r.) and Bo Day", "Bo Day, Ann Lee"),
        ("Picnic, 1932. Ann Lee and Bo Day; behind them, Cy Fox, Di Orr.", "Cy Fox, Di Orr, Ann Lee, Bo Day"),
        ("Foreground: Ann Lee, Bo Day. Background: Cy Fox.", "Cy Fox, Ann Lee, Bo Day"),
        ("L-R: Sam Taylor/Tom Taylor, Ann Lee", "?, Ann Lee"),
        (
            "L-R: U.S. Sen. Ann Lee, Dean Mary Blige, Bo DAY. (Staff photo)",
            "Ann Lee, Dean Mary Blige~, Bo DAY",
        ),
        ("L-R: Ann Lee, freshman; Bo Day, senior", "Ann Lee, Bo Day"),
        ("L-R: Ann Lee, a boy, Bo Day, cook, Cy Fox, blank, Di Orr", "Ann Lee, ?, Bo Day, Cy Fox, ?, Di Orr"),
    ],
)
def test_the_forms_of_the_press(text, expected):
    assert ", ".join(read(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee, left, is not with Bo Day, right.",
        "Ann Lee, left, probably greets Bo Day, right.",
        "Daughters of Al Lee, Bo Day and Cy Fox",
        "L-R (according to Aunt May, who was not sure): Ann Lee, Bo Day",
    ],
)
def test_prose_that_doubts_makes_no_later_name_sure(text):
    assert all(one.certainty for one in parse_caption(text, in_order=True).entries if one.name == "Bo Day")


def test_the_number_of_faces_tells_firms_from_rows():
    text = "L-R: Tom Hill, General Electric; Eva Gould, John Lewis; Bo Day, John Deere"
    assert read(text, 3) == ["Tom Hill", "Eva Gould", "Bo Day"] and len(read(text, 6)) == 6
    assert len(read("L-R: Tom Hill; Eva Gould, John Lewis; Bo Day", 3)) == 4


def test_a_wife_is_not_taken_for_her_husband_after_an_office():
    assert read("L-R: Club President Mrs. John Lee, County Agent Bo Day")[0] in ("Mrs. John Lee", "?")


def test_names_that_no_list_knows_are_not_taken_for_towns_if_they_have_faces():
    text = "Seated: Ann Lee, Oluwaseun Adeyemi; Bo Day, Sione Tuala; Cy Fox"
    assert read(text, 5) == ["Ann Lee", "Oluwaseun Adeyemi", "Bo Day", "Sione Tuala", "Cy Fox"]


def test_an_inset_is_no_office():
    caption = parse_caption("L-R: Ann Lee, trombone; Bo Day, inset; Cy Fox, drums", faces=3)
    assert [one.name for one in caption.unplaced] == ["Bo Day"]


def test_a_caption_in_capitals_may_end_in_a_long_phrase():
    text = "L-R: ANN LEE, BO DAY, AT THE ANNUAL MEETING OF THE WOMENS CHRISTIAN TEMPERANCE UNION"
    assert [one.name for one in parse_caption(text).entries if one.name] == ["ANN LEE", "BO DAY"]
    assert relatives_in(f"{text}, with Bo Day's son") == ["Bo Day"]


def test_a_surname_that_is_lent_is_shown_with_its_source():
    tom, _, joe = parse_caption("L-R: Tom, Sam and Joe Cole").entries
    assert (tom.name, tom.written, joe.written) == ("Tom Cole", "Tom, Sam and Joe Cole", "")


def test_lone_names_are_paired_only_if_they_may_be_surnames_and_the_faces_are_few():
    assert len(read("L-R: Hal, Ida, Jon, Flo")) == 4
    assert [len(read("L-R: Wilson, Thomas, Evans, James", faces)) for faces in (2, 4)] == [2, 4]


def test_a_note_on_the_direction_is_nobody():
    assert read("Back: Ann Lee, Bo Day\nFront: Cy Fox\n(Names read right to left)") == [
        "Bo Day",
        "Ann Lee",
        "Cy Fox",
    ]
    assert read("L-R (?): Hal Ames, Bo Day") == ["Hal Ames~", "Bo Day~"]


@pytest.mark.parametrize(
    "name", ["Miss Cook", "Captain Cook", "Judge Dean", "Mr Gardener", "Professor Painter", "Halina Bielska"]
)
@pytest.mark.parametrize("joint", [", ", "; "])
def test_a_person_is_not_taken_for_an_office_or_a_town(name, joint):
    text = f"Seated: Al Fox, president{joint}Bo Day, {name}{joint}Cy Orr"
    assert read(text) == ["Al Fox", "Bo Day", name, "Cy Orr"]


def test_the_faces_tell_whether_a_soldier_is_someone_else():
    text = "L-R: Ann Lee, German officer, Bo Day, French soldier"
    assert (read(text, 2), read(text, 4)) == (["Ann Lee", "Bo Day"], ["Ann Lee", "?", "Bo Day", "?"])


@pytest.mark.parametrize(
    ("words", "is_open"),
    [("in some order", True), ("in age order", True), ("in order", False), ("same order", False)],
)
def test_words_on_a_rows_order(words, is_open):
    for label in (f"Back row ({words})", f"Back row, {words}"):
        assert bool(parse_caption(f"Front row: Cy Fox, Di Orr. {label}: Ann Lee, Bo Day").problem) == is_open


@pytest.mark.parametrize(
    "last",
    [
        "Jones",
        "Sydney",
        "Hiroshi",
        "Nobby",
        "Inga Dahl",
        "Dudley Haskell",
        "Chalky White",
        "Thabo Nkosi",
        "Buzz Aldrin",
    ],
)
def test_what_may_be_someone_whose_face_was_missed_is_not_passed_over(last):
    for names in (f"Tom Gray, Ann Gray, {last}", f"Tom Gray; {last}; Ann Gray"):
        assert len(read(f"L-R: {names}", 2)) == 3


@pytest.mark.parametrize("last", ["Blackpool", "Picnic", "Hong Kong"])
def test_what_is_no_name_is_passed_over(last):
    assert read(f"L-R: Tom Gray, Ann Gray, {last}", 2) == ["Tom Gray", "Ann Gray"]


def test_a_direction_after_a_dash_and_a_nun():
    assert read("Sister Mary Joseph, Mother M. Agnes, Sister Mary Gray - right to left") == [
        "Mary Gray",
        "Mother M. Agnes",
        "Sister Mary Joseph",
    ]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *((name, name) for name in ("John W. Standing", "George A. Back", "Mrs. J. Back", "J. McD. Gore")),
        ("Capt. G. Back", "G. Back"),
        ("W. R. d. V. King", "W. R.~"),
        ("Bo Day. Others not identified.", "Bo Day"),
    ],
)
def test_no_name_is_sure_without_its_surname(typed, name):
    assert read(f"Left to right: Al Penn, {typed}")[1:] == [name]


@pytest.mark.parametrize("given", ["Dot", "Peg", "Nan", "Chuck", "Lil", "Cath", "Sandy", "Dutch", "Dean"])
def test_a_pet_name_makes_no_office_of_a_surname(given):
    for surname in ("Cook", "Dean", "Bishop", "Judge", "Major", "Guest", "Singer", "Driver"):
        for joint in (", ", "; "):
            caption = parse_caption(
                f"L-R: Al Fox, coach{joint}Tom Hirst, {given} {surname}{joint}Jean Kay", faces=3
            )
            assert len(caption.entries) == 4 or caption.entries[-1].certainty, surname


@pytest.mark.parametrize(
    "place", ["Stanley Park, Blackpool, 1934", "Victoria Park, June 1934", "Albert Hall, 1934"]
)
def test_a_park_before_a_town_or_a_date_is_no_sure_name(place):
    entries = parse_caption(f"L-R: Tom Hirst, Jean Kay, {place}", faces=3).entries
    assert [one.name for one in entries if one.name and not one.certainty] in ([], ["Tom Hirst", "Jean Kay"])
    assert read("L-R: Tom Hirst, Jean Hill, 1934", 2) == ["Tom Hirst", "Jean Hill"]


@pytest.mark.parametrize(
    "text",
    [
        "L-R: Tom Hirst, Jean Kay. Jean Kay has since been identified as Eva Sykes.",
        "L-R: Tom Hirst, Jean Kay. The girl identified as Jean Kay is Eva Sykes.",
        "L-R: Tom Hirst, Jean Kay. For Jean Kay read Eva Sykes.",
        "L-R: Tom Hirst†, Jean Kay*. *unconfirmed †killed 1941",
        "L-R: Tom Hirst†, Jean Kay*\n*unconfirmed\n†killed 1941",
        "Left to right (I think): Tom Hirst, Jean Kay",
    ],
)
def test_a_correction_or_a_footnote_leaves_its_name_in_doubt(text):
    assert read(text)[1:] == ["Jean Kay~"]


def test_a_bomber_crew():
    text = "L-R: Pilot, Dale Rusk; Co-Pilot, Gene Amory; Navigator, Sol Fine; Tail Gunner, Red Mullins."
    assert read(text) == ["Dale Rusk", "Gene Amory", "Sol Fine", "Red Mullins"]


@pytest.mark.parametrize(
    "scene", ["at the Town Hall, Leeds", "at Fort Benning, Georgia, 1942", "in Dayton, Ohio"]
)
def test_the_town_of_a_scene_takes_no_face(scene):
    for faces in (2, 3):
        assert read(f"L-R: Ann Lee and Will Cole {scene}", faces) == ["Ann Lee", "Will Cole"]


@pytest.mark.parametrize("place", ["Houston", "Blackpool", "Stanley Park, 1934"])
def test_a_row_is_in_doubt_if_only_a_possible_place_makes_up_its_count(place):
    assert read(f"L-R: Ann Lee, Will Cole, {place}", 3)[:2] == ["Ann Lee~", "Will Cole~"]


@pytest.mark.parametrize(
    "labels",
    [
        ("Standing", "Back row (seated)", "Front row (seated)"),
        ("Seated, front row", "Seated, back row", "Standing"),
        ("Standing", "Back row", "Front row"),
        ("Seated on chairs", "Front row", "Back row"),
        ("Seated", "Front row, on the ground", "Back row"),
        ("Standing", "Back row, seated"),
    ],
)
def test_postures_that_leave_the_order_of_rows_open_hold_them_back(labels):
    text = " ".join(f"{label}: {name}, ?." for label, name in zip(labels, NAMES, strict=False))
    assert "behind which" in parse_caption(text).problem
