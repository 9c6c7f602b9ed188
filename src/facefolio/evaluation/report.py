"""Evaluations as one self-contained page."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from facefolio.evaluation import summary
from facefolio.evaluation.plots import plots
from facefolio.evaluation.results import Evaluation
from facefolio.evaluation.samples import Sample
from facefolio.pictures import read_picture
from facefolio.reports.page import data_url, embedded, render, write_report

_SIDE = 160


def write_evaluation_report(
    folder: Path, results: Sequence[Evaluation], samples: Sequence[Sample], path: Path
) -> None:
    mistakes = [mistake for result in results for mistake in result.mistakes]
    shown = {file for mistake in mistakes for file in (mistake.path, mistake.own, mistake.rival)}
    page = render(
        "evaluation.html",
        title=f"Evaluation of {folder.resolve().name}",
        overview=f"{summary.overview(results[0])} {summary.HOW_TO_READ}",
        tables=summary.tables(results),
        plots=[(caption, data_url(svg, "image/svg+xml")) for caption, svg in plots(results)],
        results=results,
        pictures={sample.path: _picture(sample) for sample in samples if sample.path in shown},
    )
    write_report(page, path)


def _picture(sample: Sample) -> str | None:
    """The face, or else the whole picture in which none was found."""
    if sample.unreadable:
        return None
    if sample.face is None:
        return embedded(read_picture(sample.path).resized(_SIDE))
    return embedded(
        np.asarray(cv2.resize(sample.face.crop, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA), np.uint8)
    )
