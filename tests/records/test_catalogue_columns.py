"""What a catalogue's columns say about each other."""

import pytest

from facefolio.errors import BadInput
from facefolio.gallery.exchange.sheets import read_sheet


@pytest.fixture
def cells(sheet):
    return lambda text: [row.cells for row in read_sheet(sheet(text), {}, None, None)]


def test_a_name_or_a_date_under_anothers_label_is_a_field(cells):
    text = "File,Photographer,,Accession,,Date\n,First name,Last name,Date,Number,\na,Al,Orr,1999,7,1863\n"
    assert cells(text) == [
        {
            "file": "a",
            "photographer first name": "Al",
            "photographer last name": "Orr",
            "accession date": "1999",
            "accession number": "7",
            "date": "1863",
        }
    ]
    (row,) = cells(",Photographer,,\nFile,First name,Last name,Person\na,Al,Orr,Ann Lee\n")
    assert row["person"] == "Ann Lee"


def test_a_list_of_names_is_a_sheet_of_people_and_a_list_of_files_is_not(local, sheet):
    for file in ("x.jpg", "ann1"):
        with pytest.raises(BadInput, match="name=file"):
            local.import_file(sheet(f"Name,Size\n{file},12\n"))
    assert [row.created for row in local.import_file(sheet("Name\nAnn Lee\nBob\n"))] == [
        ("Ann Lee",),
        ("Bob",),
    ]


def test_a_year_that_was_saved_as_a_fraction(cells):
    (row,) = cells("file,born,date,height\na,1840.0,1880.0,12.0\n")
    assert list(row.values()) == ["a", "1840", "1880", "12.0"]


DOUBTS = [
    "identification uncertain",
    "?",
    "Taken in Salem. Not sure of the name.",
    "Not sure this is Ann",
    "could be her sister",
    "may be Di Orr instead",
    "identified by Aunt May; not certain",
    "Identification is tentative based on resemblance",
    "misidentified",
]
OTHER_NOTES = [
    "date uncertain",
    "no doubt",
    "name of the studio uncertain",
    "Taken in Salem, probably",
    "probably taken by her brother",
    "identification of the house uncertain",
]


def test_a_note_may_doubt_the_name(cells):
    rows = cells("file,person,Notes\n" + "".join(f'a,Ann Lee,"{note}"\n' for note in DOUBTS + OTHER_NOTES))
    assert [row["notes"] for row in rows if row.get("certainty") == "uncertain"] == DOUBTS
    assert cells("file,person,Notes,certainty\na,Ann Lee,?,certain\n")[0]["certainty"] == "certain"
