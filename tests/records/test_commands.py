"""The commands, as a user types them."""

import re

import pytest

from tests.records.collection import face_in


@pytest.fixture
def facefolio(run, local):
    return lambda *arguments: run(*arguments, "--gallery", local.database.label)


def test_import_list_and_export(facefolio, sheet, album):
    imported = facefolio(
        "import",
        sheet("Scan,person,date\nann1,Ann Lee,1890s\ngone,Bo Day,\n"),
        "--column",
        "Scan=file",
        "--json",
    )
    assert (imported.code, [line["status"] for line in imported.lines]) == (1, ["named", "unmatched"])
    (line,) = facefolio("list", "--where", "date=1893", "--json").lines
    assert (line["path"], line["person"], line["profile"], line["page"]) == (
        str(album / "ann1.jpg"),
        "Ann Lee",
        {"date": "1890s"},
        1,
    )
    assert '"Ann Lee"' in facefolio("export", "--format", "csv").out


def test_name_a_group_and_undo(facefolio, local):
    (group,) = local.group()
    assert (
        "Ann Lee (#1), probable"
        in facefolio("name", "Ann Lee", "--group", group.group, "--certainty", "probable").out
    )
    assert [face.path.name for face in local.list(["person=Ann Lee"])] == ["ann1.jpg", "ann2.jpg"]
    assert "name (undone)" in facefolio("name", "--undo").out
    assert local.people() == []
    wrong = facefolio("name", "Ann Lee")
    assert (wrong.code, "--face" in wrong.err) == (2, True)


def test_a_photo_stands_for_its_only_face(facefolio, local, album):
    assert facefolio("name", "Ann Lee", "--photo", album / "ann1.jpg", "--source", "the back").code == 0
    assert [(face.path.name, face.source) for face in local.list(["person=Ann Lee"])] == [
        ("ann1.jpg", "the back")
    ]
    for name, cause in (("pair.jpg", "Say which face"), ("card.jpg", "No face was found")):
        refused = facefolio("name", "Bo Day", "--photo", album / name)
        assert (refused.code, cause in refused.err) == (2, True)
    assert [person.person for person in local.people()] == ["Ann Lee"]


def test_edit_points_values_and_records(facefolio, local, album):
    points = "75,120 105,120 140,120 170,120 122,165 98,190 147,190"
    (marked,) = facefolio(
        "edit", "--photo", album / "card.jpg", "--points", points, "--set", "cut_2=2", "--json"
    ).lines
    assert (marked["points"]["E"], marked["traits"]["cut_2"]) == (pytest.approx([122, 165], abs=0.01), "2")
    assert face_in(local, "card").id == marked["id"]
    assert facefolio("edit", "--face", marked["id"], "--not-a-face").code == 0
    assert "place: Salem" in facefolio("edit", "--photo", album / "card.jpg", "--set", "Place=Salem").out
    assert local.photo(album / "card.jpg").faces == ()


def test_a_filter_does_not_give_one_name_to_everyone_in_a_photo(facefolio, local):
    named = facefolio("name", "Ann Lee", "--where", "folder=Album")
    assert "2 faces stand beside another" in named.err
    assert [face.path.name for face in local.list(["person="])] == ["pair.jpg", "pair.jpg"]
    idle = facefolio("name", "--confirm", "--where", "folder=Album").out
    assert ("changed nothing" in idle, "--undo" in idle) == (True, False)
    assert facefolio("edit", "--person", "Ann Lee", "--drop-alias", "Nan").code == 2


def test_help_shows_no_python_types(run):
    for command in ([], ["add"], ["name"]):
        assert not re.search(r"<(bool|str|int|path|list)", run(*command, "--help").out)


def test_a_name_that_the_output_cannot_encode_is_escaped(run, local):
    local.name(face_in(local, "ann1").id, "김")
    listed = run("list", "--people", "--gallery", local.database.label, env={"PYTHONIOENCODING": "cp1252"})
    assert (listed.code, r"\uae40" in listed.out) == (0, True)


@pytest.mark.parametrize("format", ["csv", "questions", "key", "catalogue", "iiif"])
def test_a_mistyped_filter_does_not_empty_an_earlier_export(facefolio, tmp_path, format):
    def written():
        return {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}

    (out := tmp_path / "published").mkdir()
    export = "export", "--format", format, "--out", out, "--where"
    assert facefolio(*export, "folder=Boston").code == 0
    earlier = written()
    refused = facefolio(*export, "folder=Bsoton")
    assert (refused.code, "No photo fits" in refused.err, written()) == (1, True, earlier)
