"""What is taken for a new person's name, in a cell, a tag, a face's label and a caption."""

import pytest

from facefolio.gallery.captions.parsing import parse_caption
from facefolio.gallery.names.cells import is_one_person, names_in_tag, people_in_cell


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
