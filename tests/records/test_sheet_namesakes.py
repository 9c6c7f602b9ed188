"""Two people of one name stay two, whichever of their dates a sheet lacks."""

import pytest

from facefolio.gallery.exchange.sheet_headers import meanings_of


@pytest.fixture
def imported(local, tmp_path):
    def statuses(*lines, name="people.csv"):
        (sheet := tmp_path / name).write_text("\n".join(lines))
        return [row.status for row in local.import_file(sheet)]

    return statuses


def records(gallery):
    return [dict(person.fields) for person in sorted(gallery.people(), key=lambda person: person.person_id)]


@pytest.mark.parametrize(
    ("column", "first", "second"),
    [
        ("Father", "1850,Tom Lee", ",Al Lee"),
        ("Father", ",Al Lee", "1850,Tom Lee"),
        ("ID", "1850,I1", ",I2"),
        ("Spouse", "1850,", ",Eva Ott"),
        ("Maiden name", "1850,Gray", "1850,Fox"),
        ("Sex", "1850,M", "1850,F"),
        ("Birthplace", "c. 1850,Leeds", "1853,Boston"),
    ],
)
def test_a_row_that_may_be_a_namesake_adds_nothing_to_the_first(local, imported, column, first, second):
    lines = f"Name,Born,{column}", f"Francis Lee,{first}", f"Francis Lee,{second}"
    assert imported(*lines) == ["added", "failed"]
    assert imported(*lines) == ["unchanged", "failed"]
    (record,) = records(local)
    assert set(record.values()) == set(filter(None, first.split(",")))


@pytest.mark.parametrize("name", ["people.csv", "with ids.csv"])
def test_the_ids_that_a_refusal_asks_for_double_nobody(local, imported, name):
    imported("Name,Born,Spouse", "Al Lee,1850,", "Al Lee,,Eva Ott")
    imported("person_id,Name,Born,Spouse", "B,Al Lee,,Eva Ott", "A,Al Lee,1850,", name=name)
    assert records(local) == [{"born": "1850"}, {"spouse": "Eva Ott"}]


def test_rows_with_one_birth_add_up(local, imported):
    imported("Name,Born,Spouse,Occupation", "Al Lee,1850,Eva Ott,", "Al Lee,1850,,miller")
    assert records(local) == [{"born": "1850", "spouse": "Eva Ott", "occupation": "miller"}]


def test_a_dated_row_put_above_an_undated_one_does_not_take_over_its_person(local, imported):
    imported("Name,Born,Spouse", "Al Lee,,Eva Ott")
    imported("Name,Born,Spouse", "Al Lee,1800,Ida Fox", "Al Lee,,Eva Ott")
    assert records(local) == [{"spouse": "Eva Ott"}]


@pytest.mark.parametrize(
    ("row", "status"),
    [
        ("1853,Bo Lee,", "added"),
        (",Bo Lee,", "added"),
        ("1853,,Boston", "added"),
        ("1850,Thomas Lee,", "updated"),
        ('1851,Tom Lee,"Leeds, England"', "updated"),
    ],
)
def test_the_sheet_of_another_branch_keeps_its_cousin_apart(imported, row, status):
    header = "Name,Born,Father,Birthplace"
    imported(header, "Al Lee,1850,Tom Lee,Leeds")
    assert imported(header, f"Al Lee,{row}", name="cousins.csv") == [status]
    assert imported(header, f"Al Lee,{row}", name="cousins.csv") == ["unchanged"]


def test_a_sheet_corrects_its_own_father(local, imported):
    imported("Name,Father", "Al Lee,Tom Lee")
    imported("Name,Father", "Al Lee,Bo Lee")
    assert records(local) == [{"father": "Bo Lee"}]


@pytest.mark.parametrize(
    ("second", "status"), [("Cy Fox's daughter Ruth", "failed"), ("Ruth (daughter of Jane Bly)", "unchanged")]
)
def test_a_given_name_belongs_to_one_family(imported, second, status):
    assert imported("Name", "Amos Bly's daughter Ruth", second) == ["added", status]


@pytest.mark.parametrize(
    "headers",
    [
        "year born|year died",
        "date born|date died",
        "yob|yod",
        "d.o.b.|d.o.d.",
        "birth date (dd/mm/yyyy)|died (year)",
        "geburtsdatum|sterbedatum",
    ],
)
def test_headers_for_birth_and_death(headers):
    assert meanings_of(["file", "name", *headers.split("|")], {})[1:] == [
        "person",
        "person.born",
        "person.died",
    ]
