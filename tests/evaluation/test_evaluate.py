import shutil

import lxml.html
import numpy as np
import pytest
from PIL import Image, ImageOps

from facefolio import BadInput, WrongCall, evaluate


@pytest.fixture
def photos(orl):
    """Six people who have four photos or more, as s1 to s6."""
    return {f"s{n}": own for n, own in enumerate([own for own in orl.values() if len(own) >= 4][:6], 1)}


@pytest.fixture
def folder(photos, tmp_path):
    """Four people, each with 1.pgm to 3.pgm."""
    for person in ("s1", "s2", "s3", "s4"):
        (tmp_path / "people" / person).mkdir(parents=True)
        for number, photo in enumerate(photos[person][:3], 1):
            shutil.copyfile(photo, tmp_path / "people" / person / f"{number}.pgm")
    return tmp_path / "people"


def blank(path):
    Image.new("L", (92, 112), 128).save(path)


class Brightness:
    """A researcher's matcher, with no more than `evaluate` needs."""

    name = "brightness <b>"

    def describe(self, face):
        return face.grey[::32, ::32].ravel()

    def score(self, query, stored):
        return -np.abs(stored - query).sum(axis=1)


class Indifferent(Brightness):
    def score(self, query, stored):
        return np.zeros(len(stored))


def test_each_picture_searches_the_others(folder):
    (result,) = evaluate(folder)
    assert (result.protocol, result.people, result.pictures, result.trials) == ("hold-one-out", 4, 12, 12)
    assert result.first_place.count == 12
    assert (result.det[0].false_non_match.total, result.det[0].false_match.total) == (12 * 2, 12 * 9)
    assert result.open_set[0].strangers_passed.count == 0
    assert result.verdicts.members_found.count >= 11


def test_a_picture_never_finds_its_own_copy(folder, photos):
    """A fifth person has one picture only, five times over. One of the copies is filed under someone else."""
    (folder / "s5").mkdir()
    original = Image.open(photos["s5"][0])
    original.save(folder / "s5" / "1.pgm")
    original.save(folder / "s5" / "2.pgm")
    original.resize((184, 224)).save(folder / "s5" / "larger.jpg", quality=70)
    ImageOps.mirror(original).save(folder / "s5" / "mirrored.png")
    (result,) = evaluate(folder, "edges")
    assert (result.trials, result.copies) == (12, 4)

    shutil.copyfile(folder / "s1" / "1.pgm", folder / "s5" / "misfiled.pgm")
    (result,) = evaluate(folder, "edges")
    assert not [mistake for mistake in result.mistakes if mistake.path == folder / "s1" / "1.pgm"]


def test_a_missed_face_is_an_error_as_probe_and_in_the_gallery(folder):
    blank(folder / "s1" / "1.pgm")
    blank(folder / "s2" / "3.pgm")
    (result,) = evaluate(folder, enrol=1)
    assert (result.missed, result.first_place.count, result.first_place.total) == (2, 5, 8)
    assert result.cmc[-1].found.count == 5
    assert result.det[-1].false_non_match.count == 3


def test_a_matcher_that_ties_everyone_finds_nobody(folder):
    own, tied = evaluate(folder, [Brightness(), Indifferent()])
    assert own.first_place.value > 0.5
    assert own.verdicts is None
    assert [point.found.count for point in tied.cmc] == [0, 0, 0, 12]


def test_a_broken_matcher_is_named(folder):
    class Undefined(Brightness):
        def score(self, query, stored):
            return np.full(len(stored), np.nan)

    with pytest.raises(WrongCall, match="finite score"):
        evaluate(folder, Undefined())
    with pytest.raises(WrongCall, match="not a matcher"):
        evaluate(folder, object())


def test_probes_from_a_second_folder_may_be_strangers(folder, photos, tmp_path):
    (tmp_path / "probes").mkdir()
    for person in ("s1", "s2", "s6"):
        shutil.copyfile(photos[person][3], tmp_path / "probes" / f"{person}.pgm")
    (result,) = evaluate(folder, probes=tmp_path / "probes")
    assert (result.first_place.count, result.trials, result.verdicts.strangers_passed.total) == (2, 2, 3)


def test_pairs_as_lfw_lists_them_and_as_windows_saves_them(folder, tmp_path):
    lines = ["2\t2", "s1\t1\t2", "s2\t1\t3", "s1\t1\ts2\t2", "s1\t3\ts2\t1"]
    lines += ["s3 1 2", "s4 0001 0002", "s3 1 s4 2", "s3 3 s4 3", ""]
    (tmp_path / "pairs.txt").write_text("\r\n".join(lines), encoding="utf-8-sig")
    blank(folder / "s4" / "3.pgm")
    shutil.copyfile(folder / "s2" / "1.pgm", folder / "s2" / "3.pgm")
    (result,) = evaluate(folder, pairs=tmp_path / "pairs.txt", report=tmp_path / "pairs.html")
    assert (result.accuracy.count, result.accuracy.total, result.copies, result.missed) == (6, 7, 1, 1)


@pytest.mark.parametrize(
    ("line", "cause"), [("s1 1 9", "line 2: the folder has no picture 9 of s1"), ("s1 1", "line 2: expected")]
)
def test_a_bad_pair_is_named_by_its_line(folder, tmp_path, line, cause):
    (tmp_path / "pairs.txt").write_text(f"s1 1 2\n{line}\n")
    with pytest.raises(BadInput, match=cause):
        evaluate(folder, pairs=tmp_path / "pairs.txt")


def test_the_report_holds_its_plots_and_pictures_and_keeps_names_as_text(folder, tmp_path):
    blank(folder / "s1" / "3.pgm")
    evaluate(folder, Indifferent(), report=tmp_path / "report.html")
    page = lxml.html.parse(tmp_path / "report.html").getroot()
    kinds = [source.partition(";")[0] for source in page.xpath("//img/@src")]
    assert kinds.count("data:image/svg+xml") == 3
    assert kinds.count("data:image/jpeg") == len(kinds) - 3 == 11 * 3 + 1
    assert "brightness <b>" in page.text_content()
    assert not page.xpath("//b")


def test_the_command_prints_a_line_per_method_and_reports_damaged_files(folder, run):
    (folder / "s1" / "notes.txt").write_text("not a picture")
    (folder / "s1" / "empty.jpg").touch()
    done = run("evaluate", folder, "--method", "edges", "--method", "geometry", "--enrol", 2, "--json")
    assert done.code == 1
    assert "empty.jpg" in done.err
    assert [(line["method"], line["trials"]) for line in done.lines] == [("edges", 5), ("geometry", 5)]


def test_the_command_prints_tables(folder, run):
    done = run("evaluate", folder)
    assert done.code == 0
    assert "100.0% (12/12; 75.8 to 100.0)" in done.out


@pytest.mark.parametrize(
    "call", [["--method", "eigenfaces"], ["--enrol", 1, "--probes", "."], ["--paper", 1993, "--enrol", 1]]
)
def test_wrong_calls_exit_with_2(folder, run, call):
    assert run("evaluate", folder, *call).code == 2


def test_a_folder_without_subfolders_is_explained(folder):
    with pytest.raises(BadInput, match="a subfolder for each person"):
        evaluate(folder / "s1")
