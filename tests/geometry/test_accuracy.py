"""Floors under the figures in the manual, on sets that nothing was fitted on."""

import pytest
from PIL import Image

from facefolio import find_faces


@pytest.fixture(scope="module")
def experiment(run, data, tmp_path_factory):
    out = tmp_path_factory.mktemp("paper")
    result = run("evaluate", data, "--paper", "1993", "--out", out, "--json")
    assert result.code == 0, result.err
    return result.lines, out


def figures(experiment, title, row):
    (table,) = (table for table in experiment[0] if title in table["title"])
    (cells,) = (cells for cells in table["rows"] if cells[0] == row)
    return dict(
        zip(table["headings"][1:], (float(cell.partition("%")[0]) for cell in cells[1:]), strict=True)
    )


def test_the_papers_protocol_on_orl(experiment):
    published, best = figures(experiment, "ORL", "geometry-1993"), figures(experiment, "ORL", "geometry")
    assert published["Top 1"] >= 35 and published["Top 10"] >= 87
    assert best["Top 1"] >= 90 and best["Top 2"] >= 92 and best["Top 4"] >= 95 and best["Top 10"] == 100


def test_imm_with_its_own_points_is_near_the_paper(experiment):
    assert figures(experiment, "the set's own points", "geometry-1993")["Top 1"] == pytest.approx(66, abs=5)


def test_turns(experiment):
    assert figures(experiment, "Pointing", "geometry")["yaw ±30°"] >= 70
    with Image.open(experiment[1] / "pose.png") as plot:
        assert plot.width > 500


def test_refined_points_are_nearer_than_the_meshs(experiment):
    """On IMM, which nothing was fitted on. Its points are defined a little otherwise, so offsets come off."""
    refined, mesh = (figures(experiment, "IMM's points", row)["Mean"] for row in ("refined", "mesh"))
    assert refined <= min(1.5, 0.9 * mesh)


def test_a_beard_or_a_turn_leaves_a_class_unknown(data):
    def traits(view, person):
        (path,) = data.glob(f"london/{view}/{person}_*.jpg")
        return find_faces(path)[0].traits

    shaven, bearded = traits("neutral_front", "001"), traits("neutral_front", "022")
    assert shaven["chin"] and shaven["nose"] and bearded["nose"]
    assert bearded["chin"] is None
    assert set(traits("neutral_left_3quarter", "001").values()) == {None}
