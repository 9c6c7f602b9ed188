"""Captions as people type them. Expected: rows from the back, parted by /, with ? for a gap."""

import random
import re

import pytest

from facefolio import WrongCall
from facefolio.gallery.captions.parsing import parse_caption
from facefolio.gallery.names.name_parts import NameParts, names_within
from facefolio.gallery.names.usual_forms import may_be_several

TWO_ROWS = "Ann Lee, Bo Day / Cy Fox, Di Orr"
THREE_ROWS = "Ann Lee / Bo Day / Cy Fox"


def rows(text):
    caption = parse_caption(text, in_order=True)
    assert not (caption.problem or caption.may_be_reversed or any(one.held for one in caption.entries))
    return " / ".join(", ".join(entry.name or "?" for entry in row.entries) for row in caption.rows)


@pytest.mark.parametrize(
    "text",
    [
        "Back row, left to right: Ann Lee, Bo Day; seated: Cy Fox, Di Orr",
        "Front row (L-R): Cy Fox and Di Orr. Back row (L–R): Ann Lee & Bo Day.",
        "BACK ROW L TO R - Ann Lee, Bo Day FRONT ROW L TO R - Cy Fox, Di Orr",
        "Standing, from left, are Ann Lee and Bo Day. Seated are Cy Fox and Di Orr.",
        "Standing, Ann Lee, Bo Day, seated, Cy Fox, Di Orr",
        "Left to right, back: Ann Lee, Bo Day, front: Cy Fox, Di Orr",
        "Back row, right to left: Bo Day, Ann Lee; front row: Di Orr, Cy Fox",
        "Back row r-l: Bo Day, Ann Lee; front row l-r: Cy Fox, Di Orr",
        "Top row: Bo Day, Ann Lee. Bottom row: Di Orr, Cy Fox. (Right to left)",
        "Ann Lee, Bo Day (back row); Cy Fox, Di Orr (front row)",
        "Ann Lee and Bo Day (standing); Cy Fox and Di Orr (seated).",
        "(Back row) Ann Lee, Bo Day (Front row) Cy Fox, Di Orr",
        "Back row\nAnn Lee\nBo Day\n\nFront row\nCy Fox\nDi Orr",
        "Back row: Ann Lee, Bo\nDay\nFront row: Cy Fox,\nDi Orr\n12 June 1931",
        "Back row: Ann Lee, Bo Day\nFront row: Cy Fox, Di Orr\nAbsent: Ed Poe",
        "Back row:\nLee, Ann\nDay, Bo\nFront row:\nFox, Cy\nOrr, Di",
        "Back row: Lee, Ann, Day, Bo. Front row: Fox, Cy, Orr, Di",
        "Top L-R Ann Lee, Bo Day Bottom R-L Di Orr, Cy Fox",
        "Back (L-R) Ann Lee, Bo Day Front (L-R) Cy Fox, Di Orr June 1932",
        "Seated in front are Cy Fox and Di Orr. Standing behind them are Ann Lee and Bo Day.",
        "In the back row are Ann Lee and Bo Day. In front of them are Cy Fox and Di Orr.",
        "Back row: Ann Lee, Bo Day, Ed Poe (behind the camera). Front row: Cy Fox, Di Orr",
        "Elm School, Grade 5, 1932. Back row: Ann Lee, Bo Day. Front row: Cy Fox, Di Orr. Photo by Ed Poe",
        "Back row: Ann Lee, Bo Day; front row: Cy Fox, Di Orr, Boston, June 12, 1931",
        "Back row: Ann Lee, Bo Day; front row: Cy Fox, Di Orr (courtesy of Ed Poe, Boston)",
        "Back row: Ann Lee, Bo Day. Front row: Cy Fox, Di Orr. The team won, at last, in May.",
        "Back row: Lee, Ann; Day, Bo. Front row: Fox, Cy; Orr, Di.",
        "Back row: 1. Ann Lee 2. Bo Day. Front row: 3. Cy Fox, 4. Di Orr",
        "Back row: (1) Ann Lee, (2) Bo Day; front row: (2) Di Orr, (1) Cy Fox",
        "Back row: Lt. Col. Ann Lee, Rev. Dr. Bo Day; front row: Pvt Cy Fox, Miss Di Orr",
        "Back row: Ann Lee (teacher, 2nd grade), Bo Day [coach]; front row: Cy Fox, captain, Di Orr, M.D.",
        "Back row: Ann Lee, Principal; Bo Day, cook. Front row: Cy Fox (absent today), Cy Fox; Di Orr",
        "Front row: Cy Fox, Di Orr; 2nd row: Ann Lee, Bo Day",
        "Row 1 (front): Cy Fox, Di Orr. Row 2: Ann Lee, Bo Day",
        "First row, seated: Cy Fox, Di Orr. Second row, standing: Ann Lee, Bo Day",
        "Back row: L/Cpl. Ann Lee, Rev'd Bo Day; front row, on the bench: 2/Lt. Cy Fox, baby Di Orr",
        "Ann Lee, Bo Day; seated: Cy Fox, Di Orr",
        "Back row L.R. Ann Lee, Bo Day. Front row: R. L. Di Orr, Cy Fox",
        "Back row (R.L.) Bo Day, Ann Lee. Front row LR: Cy Fox, Di Orr",
        "Ann Lee and Bo Day stand in the back row. Cy Fox and Di Orr sit in the front row. Left to right.",
        "<p><b>Back row:</b>&nbsp;Ann Lee &amp; Bo Day<br /><b>Front row:</b> Cy Fox, Di Orr</p>",
        "Front Row: (L-R) Cy Fox, Di Orr. Back Row: from right, Bo Day, Ann Lee",
        "Seated\nL-R: Cy Fox, Di Orr\nStanding - left to right - Ann Lee, Bo Day",
        "1st row (front), L-R: Cy Fox, Di Orr; 2nd row: Ann Lee, Bo Day",
        "FR: Cy Fox (captain), Di Orr (teacher). BR: Ann Lee (left back), Bo Day (died at the front)",
        "B/R (L-R) Ann Lee (23), Bo Day (7) F/R (L-R) Cy Fox, Di Orr",
        "Back Row.—Ann Lee, Bo Day. Front Row (from left)--Cy Fox, Di Orr",
        "Standing—Ann Lee • Bo Day. Seated:-Cy Fox • Di Orr",
        "Back row:  Ann Lee    Bo Day\nFront row  Cy Fox  Di Orr",
        "Back row: Sgt Major  Ann Lee, Bo   Day.  Front row: Cy  Fox, Di Orr",
        "Back row: 2nd Lt. Ann Lee, 1st Lt Bo Day; front row: Cy Fox, Second Lt. Di Orr",
        "Pictured are, front row from left, Cy Fox, Di Orr; and back row, Ann Lee, Bo Day.",
        "Back: the bride Ann Lee, Best Man Bo Day. Front: father of the bride Cy Fox, groom's sister Di Orr",
        "Back: bridesmaids Ann Lee and Bo Day. Front: Foreman Cy Fox, choirmaster Di Orr",
        "Back: Rt. Rev. Ann Lee, The Very Rev. Canon Bo Day. Front: Cllr. Cy Fox, Organist, Ald. Di Orr",
        "Back row: Ann Lee, Bo Day; front row: Cy Fox, Di Orr; Ed Poe absent",
        "Back row: Ann Lee, Ed Poe was absent, Bo Day; front row: Cy Fox, Di Orr, Al Wu not pictured.",
        "Back row - Ann Lee, Bo Day / Front row - Cy Fox, Di Orr",
        "Back row:\tAnn Lee\tBo Day\nFront row:\tCy Fox\tDi Orr",
        "Back row: Bo Day, Ann Lee; front row: Di Orr, Cy Fox. (All right to left)",
        "Back row, rt. to lt.: Bo Day, Ann Lee; front row includes Di Orr, Cy Fox",
        "Back row: Ann Lee, Boston; Bo Day, New York. Front row: Cy Fox, 12, Di Orr, 9",
        "Back row: Ann Lee, Commander; and Bo Day, Command Module Pilot. Front: Cy Fox holding a cat, Di Orr",
        "Back: Soviet pilot Ann Lee and NASA astronaut Bo Day, both ill. Front: my son Cy Fox, Di Orr",
        "In front: Cy Fox, Di Orr. Behind: Ann Lee, Bo Day. Teacher: Ed Poe",
        "Rear rank: 22345678 Rfn Ann Lee, No. 567 F/O Bo Day MC. Front rank: CSM Cy Fox DCM, Wg Cdr Di Orr",
        "Back: Lt. Ann Lee, D.S.O., M.C., Bo Day, R.A.M.C. Front: Capt. & Adjt. Cy Fox, Lt. & Q.M. Di Orr",
        "Back: Sgts. Ann Lee, Bo Day. Front: Second Lieutenant Cy Fox, of Sydney, NSW; NX12345 Pte Di Orr",
        "Sitting: +Ann Lee, Bo Day Esq, Scorer: Ed Poe. Cross-legged: *Cy Fox, Di Orr\nPlayed 12, Won 8",
    ],
)
def test_two_rows(text):
    assert rows(text) == TWO_ROWS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Front row: Cy Fox; back row: Ann Lee; middle row: Bo Day", THREE_ROWS),
        ("Seated: Bo Day; standing: Ann Lee; on the floor: Cy Fox", THREE_ROWS),
        ("Back row: Ann Lee. Second row from the front: Bo Day. Front: Cy Fox", THREE_ROWS),
        ("First row: Cy Fox. Second row: Bo Day. Back row: Ann Lee", THREE_ROWS),
        ("Ann Lee (back row), Bo Day (middle row) and Cy Fox (front row)", THREE_ROWS),
        ("Bo Day (centre), Cy Fox (right) and Ann Lee (left)", "Ann Lee, Bo Day, Cy Fox"),
        ("From the right: Cy Fox (far right), Bo Day, Ann Lee", "Ann Lee, Bo Day, Cy Fox"),
        ("Back: Ann Lee; centre: Bo Day; front: Cy Fox", THREE_ROWS),
        ("L-R: J. R. Lee, L. R. Day, Wm. Fox, Geo. H. Orr", "J. R. Lee, L. R. Day, Wm. Fox, Geo. H. Orr"),
        ("l-r: Al Lee, Jr., Bo Day Sr. and Cy Fox III", "Al Lee Jr., Bo Day Sr., Cy Fox III"),
        ("l to r: Lee, A., Day, B. C., Fox, C.", "A. Lee, B. C. Day, C. Fox"),
        (
            "From left: Capt. Lee, Mrs. John Day, Miss Fox, Ann Major",
            "Capt. Lee, Mrs. John Day, Miss Fox, Ann Major",
        ),
        ("From left: Mr. and Mrs. John Lee, Bo Day", "John Lee, Mrs. John Lee, Bo Day"),
        ("From left: Bo Day, John and Mary Lee", "Bo Day, John Lee, Mary Lee"),
        ("From left: Bo Day, Ann and Cy", "Bo Day, Ann, Cy"),
        (
            "L-R: unknown, Ann Lee, ?, ???, (unidentified), ____, N.N., Bo Day",
            "?, Ann Lee, ?, ?, ?, ?, ?, Bo Day",
        ),
        (
            "L-R: two unidentified men, Ann Lee, 3 unknown, Bo Day, unknown x2",
            "?, ?, Ann Lee, ?, ?, ?, Bo Day, ?, ?",
        ),
        ("L-R: Ann Lee, a boy, Ann's mother, his wife Di Orr, ? ?", "Ann Lee, ?, ?, Di Orr, ?, ?"),
        ("L-R: 1. Ann Lee, 3. Bo Day, 4. unknown", "Ann Lee, ?, Bo Day, ?"),
        ("L-R: Ann Back, Bo Row, Cy Standing, Di Left", "Ann Back, Bo Row, Cy Standing, Di Left"),
        ("Back row: Ann Back, Front row: Bo Top", "Ann Back / Bo Top"),
        ("L-R: Ann Lee, Bo Day (seated), Cy Fox (holding a cat)", "Ann Lee, Bo Day, Cy Fox"),
        (
            "L-R: Anna van der Berg, Zoë O'Hara, Émile Du-Pré, 김민준",
            "Anna van der Berg, Zoë O'Hara, Émile Du-Pré, 김민준",
        ),
        ("back row: ann lee, unknown; front row: bo day", "ann lee, ? / bo day"),
        ("Ann Lee, Bo Day and Cy Fox (left to right)", "Ann Lee, Bo Day, Cy Fox"),
        ("Bo Day (right) with Ann Lee (left), 1931", "Ann Lee, Bo Day"),
        ("L-R: De Witt, John; Van Dyke, Ann", "John De Witt, Ann Van Dyke"),
        (
            "L-R: Name Forgotten, Irish poet Bo Day, Ann of Salem, Otto von Berg",
            "?, Bo Day, Ann of Salem, Otto von Berg",
        ),
        ("L-R: A. Lee  B.C. Day (Capt.)  C. Fox", "A. Lee, B.C. Day, C. Fox"),
        ("L-R: de la Mare, P., Lee, M.C., van Dyke M.A.", "P. de la Mare, M.C. Lee, van Dyke M.A."),
        (
            "L-R: Lee ma., Lee mi., N/K, A. N. Other, The Bursar, C. ?, - Day",
            "Lee ma, Lee mi, ?, ?, ?, ?, ?",
        ),
        (
            "L-R: Ann Lee, Mrs ?, Best Man, The Vicar, Usher J., Al Groom",
            "Ann Lee, ?, ?, ?, Usher J., Al Groom",
        ),
        ("L-R: Ann Lee - teacher, Bo Day (missing in action), me, Dad", "Ann Lee, Bo Day, ?, ?"),
        ("L-R: Ann Lee (with baby), Alph. Day,, Cy Fox. Di Orr", "Ann Lee, ?, Alph. Day, ?, Cy Fox, Di Orr"),
        ("Bo Day (C), Cy Fox (R) and Ann Lee (l.)", "Ann Lee, Bo Day, Cy Fox"),
        ("Bo Day (right, in hat), Ann Lee", "Ann Lee, Bo Day"),
        ("Bo Day (in hat, on the right), Ann Lee", "Ann Lee, Bo Day"),
        ("Bo Day - right, Ann Lee - left", "Ann Lee, Bo Day"),
        ("L-R: Ann Lee (R), Bo Day (D), Cy Fox (c)", "Ann Lee, Bo Day, Cy Fox"),
        ("L-R: Ann Lee / Bo Day / Cy Fox / Di Orr", "Ann Lee, Bo Day, Cy Fox, Di Orr"),
        ("R: Bo Day L: Ann Lee", "Ann Lee, Bo Day"),
        ("Lee, Ann", "Ann Lee"),
        ("Van Dyke, Ann J.", "Ann J. Van Dyke"),
        ("Ann Lee, from right, Bo Day and Cy Fox", "Cy Fox, Bo Day, Ann Lee"),
        ("Back row: Ann Lee (rear gunner), Bo Day (teacher, standing by a desk)", "Ann Lee, Bo Day"),
        ("Ann Lee, Boston", "Ann Lee, ?"),
        ("L-R: Ann Lee, ? Orr, ... Fox, ___ Day", "Ann Lee, ?, ?, ?"),
        ("Right: Bo Day; left: Ann Lee", "Ann Lee, Bo Day"),
        ("L to R - Ann Lee - Bo Day - Cy Fox", "Ann Lee, Bo Day, Cy Fox"),
        ("L-R: Ann Lee: teacher, John Day: pupil", "Ann Lee, John Day"),
        ("Family of John Lee: Ann Lee, Bo Lee", "Ann Lee, Bo Lee"),
        ("Class of 1932: Ann Lee, Bo Day", "Ann Lee, Bo Day"),
        ("Ann Lee. Bo Day. Cy Fox.", "Ann Lee, Bo Day, Cy Fox"),
    ],
)
def test_names_and_gaps(text, expected):
    assert rows(text) == expected


@pytest.mark.parametrize(
    ("short", "whole"),
    [("Lee A.M.", "Ann Mary Lee"), ("de la Mare P.", "Peter de la Mare"), ("Major F.", "Sgt Frank Major MM")],
)
def test_initials_may_follow_the_surname(short, whole):
    assert NameParts.of(short).shortens(NameParts.of(whole))
    assert not NameParts.of(short).shortens(NameParts.of(f"Bo {whole}"))


def test_doubts_and_those_without_a_place():
    caption = parse_caption(
        "L-R: possibly Ann Lee, Bo Day (?), Cy Fox, probably, Di Orr or Ed Poe, Flo Ray (not pictured), "
        "several others. Inset: Gil Sun. Not pictured: Hal Tam and Ida Urn."
    )
    assert [(entry.name, entry.certainty, entry.is_uncounted) for entry in caption.entries] == [
        ("Ann Lee", "possibly", False),
        ("Bo Day", "uncertain", False),
        ("Cy Fox", "probably", False),
        (None, None, False),
        (None, None, True),
    ]
    assert [(entry.name, entry.certainty) for entry in caption.unplaced] == [
        ("Di Orr", "possible"),
        ("Ed Poe", "possible"),
        ("Gil Sun", None),
    ]
    assert [entry.name for entry in caption.absent] == ["Flo Ray", "Hal Tam", "Ida Urn"]


def test_an_order_that_is_not_stated_is_not_assumed():
    for text in ("Row 1: Ann Lee, Bo Day. Row 2: Cy Fox", "Ann Lee, Bo Day\nCy Fox, Di Orr"):
        assert parse_caption(text, in_order=True).may_be_reversed
    for text in (
        "Clockwise from top left: Ann Lee, Bo Day",
        "L-R: Ann Lee (right), Bo Day, Cy Fox, Di Orr",
        "Front row (in no particular order): Ann Lee, Bo Day",
        "Front row, order unknown: Ann Lee, Bo Day",
        "In alphabetical order. Front row: Ann Lee, Bo Day",
        "Not in order: Ann Lee, Bo Day",
        "De droite à gauche: Ann Lee, Bo Day",
        "v.r.n.l.: Ann Lee, Bo Day",
    ):
        caption = parse_caption(text)
        assert caption.problem and {"Ann Lee", "Bo Day"} <= {entry.name for entry in caption.entries}
    for text, in_order in [
        ("Ann Lee and Bo Day", False),
        ("Ann Lee and Bo Day at the beach", True),
        ("Ann Lee with Bo Day", True),
        *((f"Ann Lee ({words}), Bo Day", True) for words in ("R", "2nd L", "middle", "behind", "marked X")),
        ("Ann Lee (second from left) and Bo Day", True),
        ("Ann Lee (seated) and Bo Day", True),
        ("Ann Lee and Bo Day are in the back row, third from left", True),
        ("L-R: Mr and Mrs Lee", True),
        ("L-R: Ann Lee holding baby Bo Day", True),
    ]:
        assert [entry.unordered is None for entry in parse_caption(text, in_order=in_order).entries] == [
            False
        ] * 2, text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee, flanked by Bo Day and Dr. Cy Fox", "Ann Lee, Bo Day, Cy Fox"),
        ("Ann between Bo and Cy", "Ann, Bo, Cy"),
        ("L-R: Ann Lee, Bo Day behind Cy Fox", "Ann Lee, Bo Day, Cy Fox"),
        ("Ann Lee surrounded by her children Bo, Cy and Di", "Ann Lee, Bo, Cy, Di"),
        ("Ann Lee standing next to Bo Day in Central Park", "Ann Lee, Bo Day"),
        ("Ann Lee in front of Faneuil Hall", "Ann Lee"),
        ("Ann and Bo at Christmas", "Ann, Bo"),
        ("Ann with Bo Day", "Ann, Bo Day"),
        ("Wedding of Ann Lee and Bo Day", "Ann Lee, Bo Day"),
        ("Home of Ann Lee and Bo Day", ""),
    ],
)
def test_prose_says_who_appears_but_not_where(text, expected):
    named = [entry for entry in parse_caption(text, in_order=True).entries if entry.name]
    assert ", ".join(entry.name for entry in named) == expected
    assert all(entry.unordered is not None for entry in named)


@pytest.mark.parametrize(
    "words",
    [
        "(skip one)",
        "next few unknown",
        "wife of Al Poe",
        "Rex (dog)",
        "Bo Day (Ruth on his knee)",
        "Ann Day Bo Day",
    ],
)
def test_words_that_may_be_any_number_of_people_are_not_counted(words):
    first, middle, last = parse_caption(f"L-R: Ann Lee, {words}, Cy Fox").entries
    assert (first.name, middle.is_uncounted, last.name) == ("Ann Lee", True, "Cy Fox")


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee (2), Bo Day (1)",
        "L-R: Ann Lee [b], Bo Day [a]",
        "Ann Lee (ii), Bo Day (i)",
        "Back row: Ann Lee, Bo Day (no. 1)",
        "R. Ann Lee, L. Bo Day",
        "Back row: Ann Lee, Bo Day. Positions uncertain.",
        "Back row: Ann Lee, Bo Day (right to left); front row: Cy Fox, Di Orr (left to right)",
        "Ann Lee and Bo Day leaving the church",
        "RTL: Ann Lee, Bo Day",
        "TR: Cy Fox, Di Orr. BR: Ann Lee, Bo Day",
        "Back row includes Ann Lee and Bo Day",
        "Oldest to youngest: Ann Lee, Bo Day",
        *(
            f"Back row {words}: Ann Lee, Bo Day"
            for words in ("(reversed)", "from the teacher", "(Other Way)")
        ),
        *(
            f"Back row: Ann Lee ({words}), Bo Day, Cy Fox"
            for words in (
                "end",
                "2nd from right",
                "centre",
                "in front",
                "hidden",
                "order?",
                "rightmost",
                "far R",
            )
        ),
    ],
)
def test_words_on_order_that_are_not_followed_hold_the_row_back(text):
    caption = parse_caption(text, in_order=True)
    assert caption.problem or not caption.gives_order or all(entry.held for entry in caption.entries)


def test_any_text_is_read_or_refused():
    words = "Back row front seated l-r Ann Lee Mr. and Mrs. Jr. ? two 3 99 1. (2) 1931 unknown or absent"
    words = [*words.split(), *",,,;:.()[]-\n", "left", "right:", "é", "x2", "possibly", "A."]
    draw = random.Random(0)
    for _ in range(1500):
        text = " ".join(draw.choices(words, k=draw.randrange(14)))
        assert all(entry.name != "" for entry in parse_caption(text, in_order=True).entries), text
    with pytest.raises(WrongCall, match="500 people"):
        parse_caption("L-R: Ann Lee, " + "99 unknown, " * 9)


@pytest.mark.parametrize(
    "text",
    [
        "Hintere Reihe: Anna Berg, Karl Roth; vordere Reihe: Ida Wolf, Otto Kern",
        "1. Reihe: Anna Berg, Karl Roth\n2. Reihe: Ida Wolf, Otto Kern",
        "Stehend: Anna Berg, Karl Roth\nSitzend: Ida Wolf, Otto Kern",
        "Debout : Anna Berg, Karl Roth ; assis : Ida Wolf, Otto Kern",
        "Achterste rij: Anna Berg, Karl Roth. Voorste rij: Ida Wolf, Otto Kern",
    ],
)
def test_rows_in_another_language_say_who_appears(text):
    caption = parse_caption(text, in_order=True)
    assert [entry.name for entry in caption.entries] == ["Anna Berg", "Karl Roth", "Ida Wolf", "Otto Kern"]
    assert "English" in caption.problem


def test_no_name_is_dropped_without_a_word():
    forms = (
        "Back row: @, @|Front: @ and @|Hinten: @, @|vordere Reihe: @|@, @ (back row)|@ (seated)|Absent: @|@"
        "|@, @|Photo by @|@ was absent|@ with her pupils|Note: @ is hidden|Teacher: @|wife of @|@ or @"
        "|Inset: wife of @|L-R: 1. @ 2. @|Ann Lee (née @)|Seated: ?, son of @|left: @|@ (absent)|Home of @"
        "|@, 1923|@ aka @|@: teacher"
    )
    surnames = ["Berg", "Roth", "Falk", "Kern", "Lund", "Voss", "Holm", "Dahl", "Haas", "Kuhn"]
    draw = random.Random(0)
    for _ in range(600):
        text = "".join(
            form + draw.choice([". ", "; ", "\n"])
            for form in draw.choices(forms.split("|"), k=draw.randint(1, 4))
        )
        given = surnames[: text.count("@")]
        text = text.replace("@", "Anna {}").format(*given)
        caption = parse_caption(text, in_order=draw.random() < 0.5)
        entries = [*caption.entries, *caption.unplaced, *caption.absent]
        shown = str([*((entry.name, entry.text) for entry in entries), caption.passed_over])
        assert all(surname in shown for surname in given), text


def test_sr_before_a_name_is_a_nun():
    assert rows("L-R: Bo Day, Sr. Agnes, Sr. Mary Joseph, Al Lee, Sr., Cy Fox") == (
        "Bo Day, Sr. Agnes, Sr. Mary Joseph, Al Lee Sr., Cy Fox"
    )


def test_a_relative_does_not_get_the_nickname():
    assert names_within('Mrs. William "Bill" Lee') == names_within('Mother of William "Bill" Lee') == []


def test_a_line_may_wrap_before_a_surname():
    names = "Ann Lee, Mary Jane Hill, Wm. Scott, J. H. Brown, Kenji Sato, Bo Day"
    for at in (space.start() for space in re.finditer(r" (?=\w+(?:,|$))", names)):
        assert rows(f"Back row: {names[:at]}\n{names[at + 1 :]}") == names
    assert rows("L-R: Ann Hender-\nson, Bo Day-\nLewis, Cy Fox") == "Ann Henderson, Bo Day-Lewis, Cy Fox"
    assert rows("Back row: Lee\nDay\nFox, captain") == "Lee, Day, Fox"


@pytest.mark.parametrize(
    "text",
    [
        *(f"{words} Ann Lee, Bo Day" for words in ("Includes", "Featuring", "This photo shows", "Here are")),
        "Ann Lee and her son Bo Day",
    ],
)
def test_words_that_introduce_people_are_no_name_and_give_no_order(text):
    caption = parse_caption(text, in_order=True)
    assert [entry.name for entry in caption.entries] == ["Ann Lee", "Bo Day"] and not caption.gives_order


@pytest.mark.parametrize(
    ("text", "doubted"),
    [
        ("Probably, left to right: Ann Lee, Bo Day", [True, True]),
        ("Thought to be Ann Lee and Bo Day", [True, True]),
        ("L-R: Ann Lee, Bo Day. Names uncertain.", [True, True]),
        ("L-R: Ann Lee, Bo Day (all guesses)", [True, True]),
        ("L-R: possibly Ann Lee, Bo Day", [True, True]),
        ("Probably Whitby, 1935. L-R: Ann Lee, Bo Day", [False, False]),
    ],
)
def test_a_doubt_on_the_whole_caption_holds_for_each_name(text, doubted):
    assert [bool(one.certainty) for one in parse_caption(text, in_order=True).entries] == doubted


def test_a_credit_a_ditto_and_the_back_of_a_print_place_nobody():
    for text in ("Photo: J. Smith, Leeds", "Studio: J. Smith, Leeds"):
        assert not any(one.name for one in parse_caption(text, in_order=True, faces=1).entries)
    assert rows("L-R: Ann Lee, George do., Edith ditto, Minh Do") == "Ann Lee, ?, ?, Minh Do"
    assert "back of the print" in parse_caption("Written on the back: Ann Lee, Bo Day").problem


def test_a_surname_after_initials_is_no_row():
    assert (
        rows("Back: K. Back, M. Standing. Front: A. Lee, J. Back") == "K. Back, M. Standing / A. Lee, J. Back"
    )
    assert rows("Back: Lee, A.; Cox, M. Front\nDay, B.; Orr, D.") == "A. Lee, M. Cox / B. Day, D. Orr"


def test_a_unit_or_a_team_is_nobody():
    caption = parse_caption("L-R: A. Lee, 2nd Bn, 2nd Lt Day, 1st Sgt Orr, 1st XI. Played 12, won 8")
    caption.fit(3)
    assert [one.name for one in caption.entries] == ["A. Lee", "2nd Lt Day", "1st Sgt Orr"]
    assert [one.text for one in caption.entries] == ["A. Lee, 2nd Bn", "", "1st Sgt Orr, 1st XI"]
    assert caption.passed_over == ["Played 12, won 8"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Love, Mary", None),
        ("Sincerely, Bert", None),
        ("J. Smith & Sons, Leeds", None),
        ("Joe Bloggs Whitby 1932", None),
        ("Ann Lee (Orr & Co)", "Ann Lee"),
        ("Kelly, Mary", "Mary Kelly"),
        ("Joe Bloggs, Whitby 1932", "Joe Bloggs"),
        ("Mary Ann Smith 1932", "Mary Ann Smith"),
        ("Ludwig Van Dam 1932", "Ludwig Van Dam"),
    ],
)
def test_a_greeting_a_firm_and_a_place_become_no_part_of_a_name(text, name):
    entries = parse_caption(text, in_order=True, faces=1).entries
    assert [one.name for one in entries if one.name] == [name] * bool(name)


@pytest.mark.parametrize("remark", ["Bo is in the middle", "Bo Day was seated."])
def test_a_sentence_on_where_someone_is_adds_nobody_and_holds_the_order_back(remark):
    caption = parse_caption(f"Bo Day, Ann Lee, Cy Fox. {remark}", in_order=True)
    assert [one.name for one in caption.entries] == ["Bo Day", "Ann Lee", "Cy Fox"] and caption.problem


@pytest.mark.parametrize(
    "remark",
    ["teacher, absent", "photographer, not shown", "absent: ill", "absent, ill", "away", "coach, inset"],
)
def test_a_remark_on_absence_gives_no_place_and_is_said_of_no_neighbour(remark):
    caption = parse_caption(f"L-R: Ann Lee, Bo Day ({remark}), Cy Fox")
    assert [one.name for one in caption.entries if one.name] == ["Ann Lee", "Cy Fox"] and not caption.absent


def test_absence_is_read_only_where_it_is_plain_whose_it_is():
    caption = parse_caption(
        "L-R: Ann Lee; Bo Day, not pictured; Cy Fox (killed 1917, missing in action); Di Orr"
    )
    assert [one.name for one in caption.entries] == ["Ann Lee", "Cy Fox", "Di Orr"]
    assert [one.name for one in caption.absent] == ["Bo Day"]
    caption = parse_caption("Back: Ann Lee, absent, Bo Day. Front: Cy Fox")
    assert [one.name for one in caption.entries] == [None, "Cy Fox"] and not caption.absent


@pytest.mark.parametrize(
    ("text", "name"),
    [("Best wishes, Ann Lee", None), ("Gran (Ann Lee)", "Ann Lee"), ("Nan (Ann Lee)", "Ann Lee")],
)
def test_a_sender_is_nobody_and_a_grandmother_has_her_name(text, name):
    entries = parse_caption(text, in_order=True, faces=1).entries
    assert [one.name for one in entries if one.name] == [name] * bool(name)


@pytest.mark.parametrize(
    ("remark", "is_uncounted"), [("Edith Hale's brother", False), ("on Edith Hale's lap", True)]
)
def test_a_relative_with_a_full_name_takes_no_place_in_the_row(remark, is_uncounted):
    first, _ = parse_caption(f"L-R: Bo Day ({remark}), Cy Fox").entries
    assert first.is_uncounted == is_uncounted


@pytest.mark.parametrize(
    ("afterthought", "doubted"),
    [
        ("The identification of Day is doubtful.", ["Ann Lee", "Bo Day", "Cy Fox"]),
        ("(The last two are guesses on my part.)", ["Ann Lee", "Bo Day", "Cy Fox"]),
        ("Correction: the woman was misidentified.", ["Ann Lee", "Bo Day", "Cy Fox"]),
        ("Fox was in Australia by then, says his sister.", ["Cy Fox"]),
        ("The hostess is not in the picture.", []),
        ("Garden Club tea. Gift of Di Fox.", []),
    ],
)
def test_an_afterthought_doubts_the_names_that_it_may_be_about(afterthought, doubted):
    caption = parse_caption(f"Left to right: Ann Lee, Bo Day, Cy Fox. {afterthought}")
    assert [one.name for one in caption.entries if one.certainty] == doubted


def test_a_label_in_old_print_ends_in_a_stop_and_a_dash():
    caption = parse_caption("Back Row.—A. Lee, B. Day. Front Row.—C. Fox, D. Orr. On leave.—E. Poe.")
    assert [[one.name for one in row.entries] for row in caption.rows] == [
        ["A. Lee", "B. Day"],
        ["C. Fox", "D. Orr"],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Left: Dr. Ann Lee; centre: Bo Day; right: Rev. Cy Fox",
        "Left, Ann Lee, centre, Bo Day, right, Cy Fox",
        "At the fair, 1931. Right, Cy Fox. Middle, Bo Day. Left, Ann Lee.",
        "On the left Ann Lee, in the middle Bo Day and on the right Cy Fox",
        "Three officers: Cy Fox (right), Bo Day (middle), Ann Lee (left)",
        "From L: Ann Lee, Bo Day, Cy Fox",
        "From R.: Cy Fox, Bo Day, Ann Lee",
        "Front row, l-r: #12 Ann Lee, #4 Bo Day, #33 Cy Fox",
        "Front row, l-r: 12 Ann Lee, 4 Bo Day, 33 Cy Fox",
        "Left to right: (a) Ann Lee, (b) Bo Day, (c) Cy Fox",
        "Left to right: certainly Ann Lee, Bo Day, Cy Fox. Behind the camera: Di Orr",
    ],
)
def test_sides_and_numbers_before_the_names(text):
    assert rows(text) == "Ann Lee, Bo Day, Cy Fox"


def test_numbers_against_a_stated_direction_give_no_order():
    assert parse_caption("Left to right: #2 Ann Lee, #1 Bo Day, #3 Cy Fox").problem


def test_chairs_are_a_row_and_gaps_are_counted():
    text = "Standing: Ann Lee, next two unknown. On chairs: Mary Front, Bo Day"
    assert rows(text) == "Ann Lee, ?, ? / Mary Front, Bo Day"


@pytest.mark.parametrize(
    "text",
    [
        "Cy Fox, Di Orr - front row\nAnn Lee, Bo Day - back row",
        "Cy Fox and Di Orr in the front row and Ann Lee and Bo Day in the back row.",
        "Cy Fox and Di Orr are in the front row. Ann Lee and Bo Day are in the back row.",
        "Cy Fox and Di Orr, front row from left, and Ann Lee and Bo Day, back row.",
        "Cy Fox and Di Orr, seated, and Ann Lee and Bo Day, standing",
        "Cy Fox, front row from left, Di Orr; and Ann Lee, back row, Bo Day. (Ed Poe/Daily News)",
        "Back row: Misses Ann Lee, Lt. (jg) Bo Day. Front row: Driver Cy Fox, Di Orr\nEd Poe took the photo",
    ],
)
def test_labels_after_or_among_their_names(text):
    assert rows(text) == TWO_ROWS


@pytest.mark.parametrize(
    "text",
    [
        "Cy Fox and Di Orr in the front row and Ann Lee and Bo Day",
        "Cy Fox and Di Orr sit in the front row, with Ann Lee and Bo Day in the back row at the fair",
    ],
)
def test_a_label_between_two_lists_gives_no_order(text):
    assert parse_caption(text, in_order=True).problem


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Tom, Bill and Mary Ann", "Tom, Bill, Mary Ann"),
        ("Bill and Norma Jean", "Bill, Norma Jean"),
        ("Tom Bell, his wife Mary and Jim Dale", "Tom Bell, Mary, Jim Dale"),
        ("Tom Bell, Mary, and Jim Dale", "Tom Bell, Mary, Jim Dale"),
        ("Smith, Jones and Alan Reid", "Smith, Jones, Alan Reid"),
        ("Keith and Mary Brown", "Keith Brown, Mary Brown"),
        ("Chidi and Ngozi Okafor", "Chidi Okafor, Ngozi Okafor"),
        ("Tom Bell, Ian Page, Keith Brown", "Tom Bell, Ian Page, Keith Brown"),
    ],
)
def test_only_given_names_share_a_surname(text, names):
    assert rows(f"L-R: {text}") == names


@pytest.mark.parametrize(
    "text",
    [
        "Front to back, left to right. Row 1: Cy Fox, Di Orr. Row 2: Ann Lee, Bo Day",
        "From the top: Row 1: Ann Lee, Bo Day. Row 2: Cy Fox, Di Orr",
        "Front to back: Cy Fox, Di Orr; Ann Lee, Bo Day",
        "Right to left, top to bottom: Bo Day, Ann Lee; Di Orr, Cy Fox",
    ],
)
def test_an_opening_says_which_row_comes_first(text):
    caption = parse_caption(text, in_order=True)
    assert rows(text) == TWO_ROWS and not (caption.may_be_reversed or caption.problem)


def test_one_list_from_front_to_back_is_no_row():
    assert parse_caption("Front to back: Ann Lee, Bo Day, Cy Fox", in_order=True).problem


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Bo Day, center, with Ann Lee, left, and Cy Fox", "Ann Lee, Bo Day, Cy Fox"),
        ("L-R: Ann Lee '52, Bo Day RCAF, and the coach, Cy Fox", "Ann Lee, Bo Day, Cy Fox"),
        ("L-R: Bo Day, adviser; his sister, Ann, 9; Cy Fox", "Bo Day, Ann, Cy Fox"),
        ("Back row: Davies, Evans. Front row: Smith, Jones", "Davies, Evans / Smith, Jones"),
        ("L-R: SMITH, FOX, JONES, LEE", "SMITH, FOX, JONES, LEE"),
        ("Second from right: Ann Lee", "Ann Lee"),
        ("L-R: Ann Lee, ?x2, Cy Fox", "Ann Lee, ?, ?, Cy Fox"),
        (
            "L-R: Bo Day (Snr), Bo Day (Jr.), Cy Fox (the younger)",
            "Bo Day Snr, Bo Day Jr., Cy Fox the younger",
        ),
    ],
)
def test_words_round_a_name(text, names):
    assert rows(text) == names


@pytest.mark.parametrize(
    "text",
    [
        *(f"Ann Lee, Cy Fox and Bo Day ({at})" for at in ("seated", "centre", "front row", "on the floor")),
        "Ann Lee, Cy Fox and Bo Day, seated. Photo by Ed Poe",
        "Ann Lee and Cy Fox, with Bo Day in the middle",
        "Bo Day (on a chair), Ann Lee, Cy Fox",
        "Seated: Bo Day, with Ann Lee and Cy Fox",
        "Centre: Bo Day, Ann Lee, Cy Fox",
        "In the middle: Bo Day. Ann Lee, Cy Fox",
    ],
)
def test_a_place_that_may_be_one_persons_gives_the_others_no_order(text):
    caption = parse_caption(text, in_order=True)
    assert "Bo Day" in [entry.name for entry in caption.entries]
    assert caption.problem or all(e.unordered is not None for e in caption.entries if e.name != "Bo Day")
    assert caption.problem or caption.entries[1].name == "Bo Day" or caption.entries[1].unordered is not None


def test_a_lone_label_takes_a_whole_list_only_if_it_is_plainly_for_all():
    assert rows("In front: Bo Day. Ann Lee, Cy Fox") == "Bo Day"
    assert rows("Ann Lee, Bo Day and Cy Fox (seated, left to right)") == "Ann Lee, Bo Day, Cy Fox"
    assert rows("Middle row: Ann Lee, Bo Day. Cy Fox") == "Ann Lee, Bo Day, Cy Fox"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("L-R: Sgt.A.J.Lee, Mr.Bo Day, Pte C.Fox", "A.J. Lee, Bo Day, C. Fox"),
        ("L-R: PTE.A.LEE,MR.B.DAY,É.ZOLA", "A. LEE, B. DAY, É. ZOLA"),
        ("L-R: L.Cpl.A.Lee, 2/Lt.B.Day, Q.M.Sgt. Cy Fox", "A. Lee, B. Day, Cy Fox"),
        ("L-R: Mr.&Mrs.Lee, Wm.Day", "Mr. Lee, Mrs. Lee, Wm. Day"),
        ("Back row:Ann Lee,Bo Day.Front row:Cy Fox,Di Orr.Taken 1932", TWO_ROWS),
        ("L-R: Ann Lee, Bo Day (capt).Taken 1932", "Ann Lee, Bo Day"),
        ("L-R: Ann Lee, B.Sc., Bo Mc.Donald, Ph.D., Cy Fox", "Ann Lee, Bo Mc.Donald, Cy Fox"),
    ],
)
def test_a_full_stop_needs_no_space_after_it(text, names):
    assert rows(text) == names


@pytest.mark.parametrize(
    "other", ["and wife", "& Wife, 1932", "and wife Mary", "and his mother", "and an unidentified man"]
)
def test_a_name_and_a_companion_give_no_order_unless_the_caption_says_so(other):
    assert not parse_caption(f"Al Lee {other}", in_order=True).gives_order
    assert rows(f"Left to right: Al Lee {other}").startswith("Al Lee, ")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("R L Ann Lee, Bo Day", "Bo Day, Ann Lee"),
        ("R. L. James Jr., Bo Day", "R. L. James Jr., Bo Day"),
        ("L-R: R. L. Martin Smith, Bo Day", "R. L. Martin Smith, Bo Day"),
        ("L-R: Mr. R. L. Smith, Bo Day", "R. L. Smith, Bo Day"),
        ("From left, Ann Lee and Sid Nash pose for a photo at the fair.", "Ann Lee, Sid Nash"),
        ("Ann Lee and Bo Day (right to left) pose at the hall.", "Bo Day, Ann Lee"),
        ("L-R: Ann Lee, Mr. ——, Miss ..., Mr X, Bo Day", "Ann Lee, ?, ?, ?, Bo Day"),
    ],
)
def test_directions_gaps_and_deeds_are_no_part_of_a_name(text, names):
    assert rows(text) == names


def test_letters_that_may_be_initials_or_a_direction_hold_the_order_back():
    assert "initials or a direction" in parse_caption("R.L. Rollo Nash, Tom Hill", in_order=True).problem
    assert rows("R. L. Nash, Tom Hill") == "R. L. Nash, Tom Hill"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("L-R: Mesdames Al Lee, Tom Day and John Fox", "Mrs. Al Lee, Mrs. Tom Day, Mrs. John Fox"),
        ("L-R: Tom Orr and Mmes. Tom Lee and J. Fox", "Tom Orr, Mrs. Tom Lee, Mrs. J. Fox"),
        ("L-R: Mmes. Lee, Fox, Dr. Tom Day, Ann Orr", "Mrs. Lee, Mrs. Fox, Tom Day, Ann Orr"),
        ("L-R: Mesdames Al Lee, president; Tom Day, secretary", "Mrs. Al Lee, Mrs. Tom Day"),
        ("L-R: John Lee (Mrs.), Ann Day (Mrs.), Tom Fox", "Mrs. John Lee, Ann Day, Tom Fox"),
        ("L-R: Drs. Al Lee and Bo Day, Cols. Cy Fox and Ed Poe", "Al Lee, Bo Day, Cy Fox, Ed Poe"),
        ("From left Councillors A. Lee and B. Day", "A. Lee, B. Day"),
        ("L-R: Lee, John (Mrs.); Day, Tom", "Mrs. John Lee, Tom Day"),
        ("L-R: A. Lee, Lance Corporals B. Day and C. Fox", "A. Lee, B. Day, C. Fox"),
        ("L-R: Captains Lee and Bo Day", "Captain Lee, Bo Day"),
        ("L-R: Ann Masters Lee, Tom Majors, Mrs Al Day", "Ann Masters Lee, Tom Majors, Mrs Al Day"),
    ],
)
def test_a_plural_title_is_no_part_of_a_name_and_no_wife_is_taken_for_her_husband(text, names):
    assert rows(text) == names
    assert not any(entry.certainty for entry in parse_caption(text).entries)


def test_a_mans_name_that_mesdames_may_still_be_meant_for_is_in_doubt():
    caption = parse_caption("Back: Ed Poe, Mmes. Al Lee and Tom Day, John Fox. Front: Ann Orr, James Hill")
    assert [entry.name for entry in caption.entries if entry.certainty] == ["John Fox", "James Hill"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("L-R: Mrs. Al Lee, Tom Day and Mrs. John Fox", "Mrs. Al Lee, Tom Day, Mrs. John Fox"),
        ("L-R: Bo Day and Lt. Col. and Mrs. Al Lee", "Bo Day, Al Lee, Mrs. Al Lee"),
        ("L-R: Mesdames: Al Lee, Tom Day", "Mrs. Al Lee, Mrs. Tom Day"),
        ("L-R: Sir Al Lee, Bart., Sir Cy Fox, Bart Day and Ed Poe", "Al Lee, Cy Fox, Bart Day, Ed Poe"),
        ("L-R: Sam. Cole, Fred. Dunn", "Sam. Cole, Fred. Dunn"),
        ("L-R: Ivy (Mrs. Frank) Cole, Bo Day", "Ivy Cole, Bo Day"),
        ("L-R: F Scott Reed, Widow George Penn", "F Scott Reed, Widow George Penn"),
        ("L-R: Bo Day, unknown1, Al Lee", "Bo Day, ?, Al Lee"),
        ("L-R: Ann, Sam. Lincoln", "Ann, Sam"),
    ],
)
def test_old_fashioned_lists_keep_each_person_in_place(text, names):
    assert rows(text) == names


@pytest.mark.parametrize(
    "ending",
    [
        "\nEd Poe and Al Roe absent",
        "\nEd Poe and Al Roe were absent.",
        "\nEd Poe, Al Roe - absent",
        "\n(Ed Poe, Al Roe not pictured)",
        "; Ed Poe and Al Roe are not shown",
        ", Ed Poe and Al Roe (both absent)",
    ],
)
def test_a_word_on_absence_after_several_names_is_for_them_all(ending):
    text = f"Back row: Ann Lee, Bo Day. Front row: Cy Fox, Di Orr{ending}"
    assert rows(text) == TWO_ROWS
    assert [entry.name for entry in parse_caption(text).absent] == ["Ed Poe", "Al Roe"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Front row: Ann Lee, Bo Day\nCy Fox and Ed Poe (absent)", "Ann Lee, Bo Day, Cy Fox"),
        ("Front row\nAnn Lee, Bo Day, Ed Poe absent", "Ann Lee, Bo Day"),
        ("L-R: Ann Lee,\nBo Day, Ed Poe absent", "Ann Lee, Bo Day"),
        ("Back: T Hale E J Moss F Reed\nFront: A Ward G Penn", "T Hale, E J Moss, F Reed / A Ward, G Penn"),
        ("L-R: Misses Ann, Edith and Ivy Hale", "Ann Hale, Edith Hale, Ivy Hale"),
        ("L-R: Masters John and Tom Hale, Bo Day", "John Hale, Tom Hale, Bo Day"),
        ("L-R: Drs. John and Mary Hale", "John Hale, Mary Hale"),
        ("L-R: Drs. Moss and Mary Hale", "Dr. Moss, Mary Hale"),
        ("L-R: ..., Ann Lee, Bo Day", "?, Ann Lee, Bo Day"),
    ],
)
def test_short_ways_to_write_a_list(text, names):
    assert rows(text) == names


def test_two_names_with_initials_may_lack_a_comma():
    assert may_be_several("E. Moss F. Reed")
    assert not may_be_several("F. Scott Reed")


@pytest.mark.parametrize(
    "label",
    [
        "Signed on front",
        "On the front",
        "Inscription at top",
        "Nearest the camera first",
        "Not in the back row",
        "Back row: Ed Poe, Al Roe\nPencilled at bottom",
    ],
)
def test_a_label_that_may_mean_no_row_gives_no_order(label):
    assert parse_caption(f"{label}: Ann Lee, Bo Day").problem


@pytest.mark.parametrize(
    ("back", "front"),
    [
        ("Boys at the back", "And at the front"),
        ("Written on back: Back row", "Children sitting at the front"),
        ("Attending the meeting in the back row", "Front row"),
    ],
)
def test_other_words_may_lead_in_to_a_row(back, front):
    assert rows(f"{back}: Ann Lee, Bo Day. {front}: Cy Fox, Di Orr") == TWO_ROWS


@pytest.mark.parametrize("label", ["Possibly in the back row", "Probably front row", "Perhaps standing"])
def test_doubt_before_a_row_is_kept(label):
    assert [one.certainty for one in parse_caption(f"{label}: Ann Lee, Bo Day").entries] == ["uncertain"] * 2


@pytest.mark.parametrize(
    "text",
    [
        "Seated: Cy Fox. Standing, front row: Bo Day. Standing, back row: Ann Lee",
        "Back row: Ann Lee. Front row: Bo Day. Kneeling: Cy Fox",
        "Kneeling: Cy Fox. Front row: Bo Day. Back row: Ann Lee",
        "Front row: Cy Fox. Seated: Bo Day. Back row: Ann Lee",
        "Seated: Bo Day. Standing: Ann Lee. On the floor: Cy Fox",
    ],
)
def test_those_who_sit_or_kneel_may_be_before_the_front_row(text):
    assert rows(text) == THREE_ROWS


def test_two_low_rows_on_either_side_of_another_give_no_order():
    assert parse_caption("Seated on wall: Ann Lee. Standing: Bo Day. Kneeling: Cy Fox").problem


@pytest.mark.parametrize(
    ("last", "faces", "read"),
    [("Buzz Aldrin", 3, "Buzz Aldrin"), ("Buzz Aldrin", 2, None), ("Coney Island", 3, None)],
)
def test_a_rare_name_at_the_end_is_taken_with_doubt_if_a_face_is_left(last, faces, read):
    caption = parse_caption(f"L-R: Ann Lee, Bo Day, {last}")
    caption.fit(faces)
    assert (caption.entries[-1].name, bool(caption.entries[-1].certainty)) == (read, read is not None)


def test_those_who_kneel_may_be_on_either_side_of_the_only_other_row():
    assert parse_caption("Front row: Ann Lee. Kneeling: Bo Day").may_be_reversed


@pytest.mark.parametrize("title", ["Mill Lane School 1932", "1932", "Class of 1932", "The choir"])
@pytest.mark.parametrize(
    "form",
    [
        "{}\nBack row\n{}\nFront row\n{}",
        "{}\n\nStanding\n{}\n\nSeated\n{}",
        "{}. Back row; {}. Front row; {}",
    ],
)
def test_labels_without_a_colon_after_a_title_head_their_names(title, form):
    assert rows(form.format(title, "Ann Lee, Bo Day", "Cy Fox, Di Orr")) == TWO_ROWS


def test_names_on_both_sides_of_bare_labels_give_no_order():
    assert parse_caption("John Lyon\nBack row\nAnn Lee, Bo Day\nFront row\nCy Fox, Di Orr").problem


@pytest.mark.parametrize(
    "rank",
    [
        *(
            "Flt. Lt.",
            "Sqn. Ldr.",
            "Wg. Cdr.",
            "Gp. Capt.",
            "Tech. Sgt.",
            "Lce. Cpl.",
            "Clr. Sgt.",
            "Ch. Insp.",
        ),
        *("Lt. Comdr.", "Plt. Off.", "Flg. Off.", "T/5", "Pvt. 1st Class"),
    ],
)
def test_a_rank_of_two_parts_takes_no_place(rank):
    assert rows(text := f"L-R: {rank} A. Cole, {rank} Bob Orr") == "A. Cole, Bob Orr"
    assert not any(one.certainty for one in parse_caption(text).entries)
