"""A name is sure only if it is written in a usual way, and any list of such names is read as it was made."""

import random

import pytest

from facefolio.gallery.captions.parsing import parse_caption
from facefolio.gallery.names.cells import people_in_cell
from facefolio.gallery.records.namesakes import life_in_name


def sure_in_cell(text):
    return [one.name for one in people_in_cell(text) if one.name and not one.certainty]


def sure_in_caption(text):
    return [one.name for one in parse_caption(text, in_order=True).entries if one.name and not one.certainty]


@pytest.mark.parametrize(
    ("text", "sure"),
    [
        ("Guests at the wedding of Tom Ash and Sue Lind; Bo Day", ["Bo Day"]),
        ("Ward, Aunt Mary", []),
        ("Baker, John H., M.P.; Walsh, Rev. Thomas J., S.J.", ["Baker, John H.", "Walsh, Rev. Thomas J."]),
        ("Ann Lee in front of Albert Hall", ["Ann Lee"]),
        ("Ann Lee (prob); Bo Day (Poss); Cy Fox - prob; poss Di Orr; Ed (prob) Poe; Ida Poss", ["Ida Poss"]),
        ("Max the dog; Bo Day", ["Bo Day"]),
        ("Van Dyke, Mary Ann, Boston; von Braun, Magnus, Freiherr; Bo Day", ["Bo Day"]),
        (
            "García López, Gabriel; Chidi Okafor, Ann Lee",
            ["García López, Gabriel", "Chidi Okafor", "Ann Lee"],
        ),
        ("Do Thi Lan; Schooner Alice B. Wentworth; Old Mrs Lee; my aunt Ann Day", ["Mrs Lee", "Ann Day"]),
        ("Will/Walter Baines", []),
        ("Kopecky sisters (Anna, Rose)", []),
        ("John Stands In Timber", []),
        ("Infant Son Keller", []),
        ("Fred Lowe Joe Lowe Mary Lowe; Bo Day", ["Bo Day"]),
        ("Dr. John and Mary Hale", ["Mary Hale"]),
        ("Ann Lee, photographed by Hugh Carr", ["Ann Lee"]),
        ("Ann Lee &amp; Bo Day", ["Ann Lee", "Bo Day"]),
        ("Nong Duc Manh; Al Pacino; Juan dela Cruz", ["Nong Duc Manh", "Al Pacino", "Juan dela Cruz"]),
    ],
)
def test_a_cell_makes_nobody_sure_by_a_guess(text, sure):
    assert sure_in_cell(text) == sure


@pytest.mark.parametrize(
    ("text", "sure"),
    [
        ("L-R: SK Ann Lee, Bo Day, Ptk. Mary Fox", ["Bo Day"]),
        ("L-R: Robin Hood (Denis Platt), Bo Day", ["Bo Day"]),
        (
            "L-R: Ann Lee, Director of Sales and Asia Pacific, Messe Berlin; Poh Chi Chuan",
            ["Ann Lee", "Poh Chi Chuan"],
        ),
        ("L-R: Justice Elena Kagan, Justice Breyer", ["Elena Kagan", "Justice Breyer"]),
        ("L-R: Bo Day, Doris Hale. Tom Hale took the picture.", ["Bo Day", "Doris Hale"]),
        ("Standing: Ann Lee, Bo Day; in chairs: Cy Fox", ["Ann Lee", "Bo Day", "Cy Fox"]),
        (
            "L-R: Ben Cole, Austin, Texas; Al Smith, Sydney; Van Johnson, Sydney",
            ["Ben Cole", "Al Smith", "Van Johnson"],
        ),
        ("L-R: Al Smith; Van Johnson, Sydney", ["Al Smith"]),
        ("L-R: Mary Cole, Florence; Carl Something; Bo Day", ["Mary Cole", "Bo Day"]),
        *(
            (f"L-R: Ann Lee, Bo Day. {doubt}.", [])
            for doubt in ("Not confirmed", "Unverified", "Needs checking")
        ),
        *((f"L-R: Ann Lee*, Bo Day{note}", []) for note in (" (* unconfirmed)", ". *Probable")),
        *(
            (f"L-R: Ann Lee, Bo Day. {aside}.", ["Ann Lee", "Bo Day"])
            for aside in ("Date uncertain", "Possibly Whitby", "Probably at the mill", "Perhaps 1932")
        ),
        ("L-R: Ann Lee of Geelong, Vic; Bo Day", ["Ann Lee", "Bo Day"]),
        ("Ann Lee and Bo Day's children", []),
        ('Back: "Ann Lee, Bo Day"; front: “Cy Fox, Di Orr.”', ["Ann Lee", "Bo Day", "Cy Fox", "Di Orr"]),
        ("Mount reads: 'L to R: Ann O'Day, Bo Day'", ["Ann O'Day", "Bo Day"]),
        ('L-R: Al "Bud" Lee, Bo "Tex" Day', ['Al "Bud" Lee', 'Bo "Tex" Day']),
        ("L-R: Tom [Jones], Bo Day", ["Bo Day"]),
        ("From left: my grandfather, Alan Cole, and Bob Orr", []),
        ("L-R: Alan Cole, Managing Director, Bob Orr, a boy, Cy Fox", ["Alan Cole", "Bob Orr", "Cy Fox"]),
        ("L-R: Alan Cole, a boy, Cy Fox", ["Alan Cole", "Cy Fox"]),
        ("The front row are probably Ann Lee, Bo Day and Cy Fox", []),
        ("Left to right, thought to be Ann Lee and Bo Day", []),
        ("L-R: possibly Ann Lee, Bo Day", []),
        ("L-R: Al Fox, possibly Ann Lee, Bo Day", ["Al Fox", "Bo Day"]),
        ("L-R: Ann Lee (?), Bo Day and Cy Fox (?)", ["Bo Day"]),
        ("L-R: Ann Lee and possibly Bo Lee", ["Ann Lee"]),
        ("Probably John and Mary Cole, left to right", []),
        ("Probably Ann Lee, Bo Day (back row); Cy Fox (front row)", []),
        *(
            (f"L-R: Bo Day, Ann Fox {after}", ["Bo Day"])
            for after in ("Chicago", "WWII", "New Orleans", "Easter")
        ),
        *(
            (f"L-R: Bo Day, Ann Fox {feast}", ["Bo Day", "Ann Fox"])
            for feast in ("Easter Sunday", "Christmas Eve 1950", "Halloween")
        ),
        (
            "L-R: Mary Todd Lincoln, Mary Ann Butter, Ann Fox Day",
            ["Mary Todd Lincoln", "Mary Ann Butter", "Ann Fox Day"],
        ),
        *(
            (f"L-R: Tom Lee, Bill Ray, {town}", ["Tom Lee", "Bill Ray"])
            for town in (
                "Myrtle Beach, S.C., July 1952",
                "Ann Arbor, Michigan",
                "Ann Arbor",
                "Beverly Hills, Calif.",
            )
        ),
        *((f"L-R: Tom Lee, Jim Hall, {after}", ["Tom Lee", "Jim Hall"]) for after in ("M.P.", "MC", "Capt.")),
        ("L-R: Tom Lee, Jim Hall, Mary", ["Tom Lee", "Jim Hall", "Mary"]),
        ("L-R: Tom Lee, Bill Ray, Mich.", ["Tom Lee", "Bill Ray"]),
        ("L-R: the Misses Fox, Gill and Hurt", ["Miss Fox", "Miss Gill", "Miss Hurt"]),
        ("L-R: Sgts. Ash and Byrd, Cpls. Cale and Dole", ["Sgt. Ash", "Sgt. Byrd", "Cpl. Cale", "Cpl. Dole"]),
        (
            "L-R: Al Fox, Bo Day. No picture available: Jim Nash. Other members: Pat Moss",
            ["Al Fox", "Bo Day"],
        ),
        *(
            (name, [])
            for name in (
                "Ann Fox Chicago",
                "ANN FOX CHICAGO",
                "Ann Fox June",
                "Ann Fox Mom",
            )
        ),
        *((name, [name]) for name in ("Chris Van Der Werff", "Theodore Roosevelt")),
        ("Mum thinks L-R: Al Fox, Ann Lee", []),
        ("Believed to be the Fox family. L-R: Al Fox, Ann Lee", ["Ann Lee"]),
        ("Front row, probably: Al Fox, Ann Lee", []),
        ("L-R: Al Fox, Ann Lee, Bo Day, I think", []),
        ("L-R: Al Fox, Dr. and Mrs. Bo Day", ["Al Fox", "Bo Day", "Mrs. Bo Day"]),
        ("Probably Whitby. L-R: Ann Lee, Bo Day", ["Ann Lee", "Bo Day"]),
        *(
            (f"L-R: Al Fox, {pair}, Cy Orr", ["Al Fox", "Cy Orr"])
            for pair in (
                "possibly George and Helen Wright",
                "believed to be Ann Lee and Bo Day",
                "Mr. and Mrs. John Cole (?)",
                "possibly Tom, Sam and Joe Cole",
                "John and Mary Cole (probably)",
                "John and Mary Cole (?)",
                "John Cole and Mary Cole (probably)",
            )
        ),
        *(
            (f"L-R: Al Fox, Jon Ames, Kay Day ({remark})", [])
            for remark in ("last two uncertain", "both doubtful", "according to Aunt May, who was not sure")
        ),
        ("L-R: Bill and Betty, George and Helen Wright", ["Bill", "Betty", "George Wright", "Helen Wright"]),
        ("L-R: Ann Lee, Betty, George and Helen Wright", ["Ann Lee", "George Wright", "Helen Wright"]),
        ("L-R: Tom, Ada and John Henry", ["John Henry"]),
        ("L-R: Tom, Ada and John Cole", ["Tom Cole", "Ada Cole", "John Cole"]),
        ("L-R: Harold, Doris and Walter Cole (a neighbour)", ["Walter Cole"]),
        ("Ivy Lamb R, Joe Gray LHS", []),
        ("The wives of (left to right) Tom Hall and Sam Webb", []),
        ("Formerly misidentified as, left to right: Tom Hall, Sam Webb", []),
        ("L-R: Tom Hall, Sam Webb [caption incorrect]", []),
        ("Children of Bo Day, left to right: Tom Day, Sam Day", ["Tom Day", "Sam Day"]),
        ("L-R: Cox, M. Eden; Bo Day", ["Bo Day"]),
        ("L-R: Ann Lee of Marks and Spencer, Bo Day, Cy Fox", ["Ann Lee", "Cy Fox"]),
        ("Ada Frost (right) presents the cup to Miss Mary Lamb (left)", ["Mary Lamb", "Ada Frost"]),
        ("L-R: President, Ann Lee; Vice President, Bo Day; Captain, Cy Fox", ["Ann Lee", "Bo Day", "Cy Fox"]),
        ("L-R: Ann Lee (president / coach), Bo Day", ["Ann Lee", "Bo Day"]),
        ('Inscribed "l to r Ann Lee, Bo Day".', ["Ann Lee", "Bo Day"]),
    ],
)
def test_a_caption_makes_nobody_sure_by_a_guess(text, sure):
    assert sure_in_caption(text) == sure


@pytest.mark.parametrize("words", [". Not sure who is who.", " (don't know which is which)"])
def test_a_caption_may_disclaim_its_order(words):
    assert parse_caption(f"L-R: Ann Lee, Bo Day{words}").problem


def test_a_side_after_a_couple_gives_no_order():
    assert parse_caption("Joe and Mary Hill (right); Tom and Ann Lee (left)").problem


@pytest.mark.parametrize(
    "text", ["Standing in front: Al Day. Seated: Ann Lee", "Standing: Al Day. Seated on wall: Ann Lee"]
)
def test_those_who_sit_may_be_above_those_who_stand(text):
    assert parse_caption(text).may_be_reversed


@pytest.mark.parametrize(
    ("names", "sure"),
    [
        ("Al King, Blackpool, Bob Hill", ["Al King"]),
        ("Al King, Bob Hill, Coney Island", ["Al King", "Bob Hill"]),
    ],
)
def test_names_that_may_have_moved_with_words_passed_over_are_not_sure(names, sure):
    caption = parse_caption(f"L-R: {names}")
    caption.fit(2)
    assert [one.name for one in caption.entries] == ["Al King", "Bob Hill"]
    assert [one.name for one in caption.entries if not one.certainty] == sure


def test_a_direction_may_stand_between_the_names_and_the_place():
    caption = parse_caption("Ann Lee, Bo Day and Cy Fox (right to left) in Seville, 1961.")
    assert caption.gives_order and [one.name for one in caption.entries] == ["Cy Fox", "Bo Day", "Ann Lee"]


def test_any_list_in_the_usual_forms_is_read_as_it_was_made():
    chance = random.Random(16)
    given = "Ann", "John", "Mary Ellen", "A. J.", "W.", "José", "Ingrid", "Thomas H.", "Aroha", "Wei"
    surnames = "Lee", "O'Hara", "van Dyke", "Smith-Jones", "Okafor", "MacLeod", "Young", "Hall", "Müller"
    titles = *[""] * 4, "Miss ", "Mr. ", "Dr ", "Lt. Col. ", "Pte. ", "Rev. "
    remarks = *[""] * 4, " (teacher)", " (captain)", " (aged 12)"
    everyone = [f"{first} {last}" for first in given for last in surnames]

    def typed(names):
        *others, last = (name and chance.choice(titles) + name + chance.choice(remarks) for name in names)
        joint, ending = chance.choice([(", ", ", "), (", ", " and "), (", ", ", and "), ("; ", "; ")])
        return joint.join(one or chance.choice(["?", "unknown"]) for one in others) + ending + last

    for _ in range(300):
        names = chance.sample(everyone, 8)
        back, front = [*names[:2], None, *names[2:4]], names[4:]
        caption = parse_caption(text := f"Back row, left to right: {typed(back)}. Front row: {typed(front)}.")
        assert [[one.name for one in row.entries] for row in caption.rows] == [back, front], text
        assert not caption.problem and not any(one.certainty or one.held for one in caption.entries), text
        assert len(sure_in_cell(text := typed(front))) == len(front), text


@pytest.mark.parametrize("remark", ["teacher, 1919-1958", "husband d. 1916"])
def test_years_within_a_remark_are_no_part_of_a_name(remark):
    assert life_in_name(f"Ann Lee ({remark})")[1] == {}
