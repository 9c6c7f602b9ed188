"""What is taken for a new person's name, in a cell, a tag, a face's label and a caption."""

import pytest

from facefolio.gallery.captions.parsing import parse_caption
from facefolio.gallery.names.cells import Column, is_one_person, names_in_tag, people_in_cell


def in_cell(text):
    return [one.name for one in people_in_cell(text) if one.name and not one.certainty]


def in_caption(text, in_order=True):
    caption = parse_caption(text, in_order=in_order)
    return [one.name for one in (*caption.entries, *caption.unplaced) if one.name and not one.certainty]


@pytest.mark.parametrize(
    "name",
    [
        *(
            "Nguyen Van An",
            "Oluwaseun Adeyemi",
            "Małgorzata Żak",
            "山田太郎",
            "Van Dyke, Mary Ann",
            "Xiomara",
        ),
        *(
            "Keisha Banks",
            "Long Nguyen",
            "Sun Li",
            "Gift Okafor",
            "Park Geun-hye",
            "Tyrone Hill",
            "Dr. Singh",
        ),
        *("Person 3", "George_W_Bush", "<b>Ann</b>"),
    ],
)
def test_a_name_of_any_origin_is_sure_where_one_person_is_expected(name):
    assert in_cell(name) == names_in_tag(name) == [name] and is_one_person(name)


@pytest.mark.parametrize(
    "words",
    [
        *("Wedding Party", "The Unknown Soldier", "Summer Holiday", "Sports Day", "Boy Scouts", "Baby Girl"),
        *("Kennedy Space Center", "John F. Kennedy Center", "Blackpool Tower", "New York", "Seaside"),
    ],
)
def test_capitals_make_no_name(words):
    assert in_cell(words) == in_caption(words) == names_in_tag(words) == [] and not is_one_person(words)


@pytest.mark.parametrize(
    "end",
    [
        *("Blackpool", "New York", "Central Park, 1952", "Hyde Park", "Los Angeles", "Milton Keynes, 1972"),
        *("Blackpool, Lancashire", "Florence, Italy", "Kennedy Space Center", "Silver Jubilee"),
        *("Albany, N.Y.", "Butlins, Skegness, Lincs"),
    ],
)
def test_a_list_may_end_in_a_place(end):
    text = f"Ann Lee, Bo Day, {end}"
    assert in_cell(text) == in_caption(text) == in_caption(f"L-R: {text}") == ["Ann Lee", "Bo Day"]


@pytest.mark.parametrize(
    "names",
    [
        "Ann Lee, Bo Day, Oluwaseun Adeyemi",
        "Ann Lee, Jisoo Park, Bo Day",
        "Smith, Jones, Brown",
        "Capt. Lee, Evans, Davies",
        "Chidi, Ngozi, Emeka",
    ],
)
def test_the_other_entries_speak_for_a_name_of_their_shape(names):
    assert in_caption(f"L-R: {names}") == names.split(", ")


@pytest.mark.parametrize("text", ["Jo Ray Jr. or Sr.", "Jo Ray, Jr. or Sr.", "Jo Ray (Sr or Jr)"])
def test_father_or_son_is_a_doubt(text):
    assert [(one.name, bool(one.certainty)) for one in people_in_cell(text)] == [("Jo Ray", True)]
    assert in_caption(text) == []


def test_a_whole_name_and_a_given_name_are_not_one_person():
    assert in_cell("Jo Ray, Tom") == []
    assert in_caption("Jo Ray, Tom") == ["Jo Ray", "Tom"]


def test_a_caption_in_a_record_need_not_be_of_people():
    assert in_caption("Tunbridge Wells, 1934", in_order=False) == []
    assert in_caption("Skegness, 1931. Ann Lee, Bo Day", in_order=False) == ["Ann Lee", "Bo Day"]
    assert len(in_caption("Ann Lee and Oluwaseun Adeyemi", in_order=False)) == 2


@pytest.mark.parametrize(
    "text",
    [
        *(
            "Ann Lee (attrib.)",
            "Ann Lee (présumée)",
            "Ann Lee [identification withdrawn]",
            "Troligen Ann Lee",
        ),
        *("Lee, Ann, 1844-1920, photographer.", "Lee, Ann (Creator)", "Ann Lee (ID confidence: low)"),
        *("Ann Lee took the picture", "Ann Lee was off with measles", "Ann Lee (cropped out)"),
        *(
            "Need to check with Ann Lee",
            "Ann Lee. Correction: Annie Lee",
            "Marriage certificate, Bo Day & Ann Lee",
        ),
        *("Hong Kong", "Santa Barbara, Calif.", "Kodak Velox Paper", "Chelsea Pensioners", "Elliott & Fry"),
        *("Wm. Notman & Son, Montreal", 'Schooner "Mary B. Greer"', "Places/Brooklyn", "<Unknown>"),
    ],
)
def test_words_that_are_not_understood_leave_no_name_sure(text):
    assert in_cell(text) == []


@pytest.mark.parametrize(
    "text",
    [
        *("Ann Lee (village postmistress)", "Ann Lee (blue dress)", "Ann Lee (identified by her niece)"),
        *("Ann Lee, aged 6", "Ann Lee; photo by Bo Day", "Sitter: Ann Lee", "Councilwoman Ann Lee"),
        *(
            "People/Ann Lee",
            "Brown Owl (Ann Lee)",
            "Ann Lee with her cat, Mr. Tibbs",
            "Ann Lee with Rex (the dog)",
        ),
    ],
)
def test_plain_remarks_leave_the_name_sure(text):
    assert in_cell(text) == ["Ann Lee"]


def test_hardly_any_real_name_is_refused_or_doubted(data):
    names = [folder.name.replace("_", " ") for folder in (data / "lfw").iterdir() if folder.is_dir()]
    assert sum(in_cell(name) == [name] for name in names) > 0.99 * len(names) > 1000


def test_among_surnames_an_english_word_may_be_one_too():
    surnames, others = ["Wells", "Hopper", "Park"], ["Illegible", "Group"]
    column = Column.of(
        [*surnames, *others, "Smith", "Jones", "Evans", "Murphy", "Wilson", "Clarke", "Davies"]
    )
    assert [people_in_cell(cell, column)[0].name for cell in surnames + others] == [*surnames, None, None]
    assert not people_in_cell("Park", Column.of(["Park", "Ann Lee", "Bo Day"]))[0].name
    [row] = parse_caption("Back row: Smith, Park, Jones").rows
    assert [entry.name for entry in row.entries] == ["Smith", "Park", "Jones"]


def test_a_title_without_its_space_is_a_title_and_a_state_is_nobody():
    assert in_cell("Mr.Bo Day; Sgt.A.J.Lee") == ["Mr. Bo Day", "Sgt. A.J. Lee"]
    assert in_cell("J.Fox") == ["J.Fox"]
    assert in_caption("L-R: Al Lee, wife (Blackpool), son (Tom)") == ["Al Lee", "Tom"]
    assert in_caption("L-R: Ann Lee, Stoker B. Day, Wheeling, W. Va.") == ["Ann Lee", "B. Day"]
