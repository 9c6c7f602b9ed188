import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from facefolio.evaluation.baselines import EdgeMap, Eigenfaces, LineEdgeMap, line_distances

NOTEBOOK = Path(__file__).parents[2] / "docs" / "research" / "walkthrough.ipynb"


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ((2, 3, 8, 3), 3),  # Within the span, so only the perpendicular counts.
        ((14, 3, 4, 3), 5),  # Three across and four along.
        ((5, -1, 5, 1), 90**2 / 30),
    ],
)
def test_distances_of_a_line_edge_map(other, expected):
    assert line_distances(np.array([(0, 0, 10, 0)]), np.array([other])).item() == pytest.approx(expected)


def test_the_baselines_prefer_the_same_person(orl_faces):
    others, tested = orl_faces[:6], orl_faces[6:]
    for method in (
        EdgeMap(),
        LineEdgeMap(),
        Eigenfaces.trained_on([f for pair in others for f in pair]).first(10),
    ):
        stored, queries = (np.array([method.describe(pair[i]) for pair in tested]) for i in (0, 1))
        assert sum(method.score(query, stored).argmax() == row for row, query in enumerate(queries)) >= 4
        assert method.explain(tested[0][0], tested[0][0]).score == pytest.approx(0, abs=1e-4)


def test_the_yale_table(run, data, tmp_path):
    outcome = run("evaluate", data, "--paper", "2004", "--json", "--out", tmp_path)
    assert outcome.code == 0, outcome.err
    expressions, lighting, published = outcome.lines
    happy = {row[0]: int(row[1].removesuffix("/15")) for row in expressions["rows"]}
    overall = {row[0]: int(re.search(r"\((\d+)/74\)", row[-1])[1]) for row in expressions["rows"]}
    assert happy["geometry"] >= 14  # Nine in ten, on people whom it was not fitted on.
    assert happy["curves"] >= 14
    assert overall["curves"] >= 69
    assert happy["curves-2004"] >= 11
    assert overall["curves-2004"] >= 48
    assert min(overall[name] for name in ("eigenfaces-20", "edge-map", "line-edge-map")) >= 60
    assert all(row[-1].endswith("/45)") for row in lighting["rows"])
    assert len(published["rows"]) == 6
    assert "1/112" in published["notes"][1]
    assert (tmp_path / "stages.png").exists()


def test_a_folder_without_the_yale_faces_is_a_wrong_call(run, tmp_path):
    outcome = run("evaluate", tmp_path, "--paper", "2004")
    assert outcome.code == 2
    assert "no Yale faces" in outcome.err


def test_the_notebook_is_stored_without_outputs_and_runs(orl, tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    assert sum("image/png" in output.get("data", {}) for cell in cells for output in cell.outputs) >= 3
    printed = "".join(output.get("text", "") for cell in cells for output in cell.outputs)
    assert re.search(r"curves-2004, Canny +\d+\.\d%", printed)
