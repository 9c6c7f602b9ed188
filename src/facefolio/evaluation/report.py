"""Evaluations as one self-contained page, with their curves as SVG."""

import io
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import NormalDist

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from facefolio.arrays import Floats
from facefolio.evaluation.metrics import Rate
from facefolio.evaluation.results import Evaluation, evaluation_overview, evaluation_tables
from facefolio.evaluation.samples import Sample
from facefolio.pictures import read_picture
from facefolio.reports.page import data_url, embedded, render, write_report

_Curve = list[tuple[float, Rate]]
# Told apart by colour-blind readers, and by their marks when printed in grey.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222"]
_MARKS = "os^vDP*"
_DET_TICKS = np.array([1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95])


def plots(results: Sequence[Evaluation]) -> Iterator[tuple[str, bytes]]:
    """(caption, SVG) for each curve that the results have."""
    if results[0].cmc:
        axes = _axes("Rank", "Right person at or before it")
        _draw(axes, results, lambda result: [(point.rank, point.found) for point in result.cmc])
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        yield "CMC: how far down the list the right person is.", _svg(axes)
    if results[0].det:
        axes = _axes("False matches", "False non-matches")
        _draw_det(axes, results)
        yield "DET: one error against the other. A rate of 0 is drawn at half a trial.", _svg(axes)
    if results[0].open_set:
        axes = _axes("Strangers who pass", "Members first and passing")
        _draw(axes, results, lambda r: [(p.strangers_passed.value, p.members_found) for p in r.open_set])
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        yield "Open set: members found, against strangers let through.", _svg(axes)


def _axes(across: str, up: str) -> Axes:
    axes = Figure(figsize=(7.5, 3.6), layout="constrained").add_subplot(xlabel=across, ylabel=up)
    axes.grid(color="#e4e0d7")
    axes.spines[["top", "right"]].set_visible(False)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return axes


def _draw(
    axes: Axes,
    results: Sequence[Evaluation],
    curve: Callable[[Evaluation], _Curve],
    height: Callable[[float, Rate], float] = lambda share, rate: share,
) -> None:
    lines = []
    for place, result in enumerate(results):
        points = [
            (x, *(height(y, rate) for y in (rate.value, rate.low, rate.high))) for x, rate in curve(result)
        ]
        across, value, low, high = np.reshape(points, (-1, 4)).T
        colour, mark = _COLOURS[place % len(_COLOURS)], _MARKS[place % len(_MARKS)]
        lines += axes.plot(across, value, color=colour, marker=mark, markersize=3.5)
        axes.fill_between(across, low, high, color=colour, alpha=0.12, linewidth=0)
    legend = axes.figure.legend(lines, [r.method for r in results], loc="outside right upper", frameon=False)
    for name in legend.get_texts():
        name.set_parse_math(False)


def _draw_det(axes: Axes, results: Sequence[Evaluation]) -> None:
    """On normal-deviate axes, where two normal score distributions give a straight line."""

    def deviate(share: float, rate: Rate) -> float:
        least = 0.5 / (rate.total + 1)
        return NormalDist().inv_cdf(min(max(share, least), 1 - least))

    def curve(result: Evaluation) -> _Curve:
        return [(deviate(p.false_match.value, p.false_match), p.false_non_match) for p in result.det]

    _draw(axes, results, curve, deviate)
    ticks: Floats = np.array([NormalDist().inv_cdf(share) for share in _DET_TICKS])
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_view_interval()
        shown = (low - 0.5 < ticks) & (ticks < high + 0.5)
        axis.set_ticks(ticks[shown], [f"{100 * share:g}%" for share in _DET_TICKS[shown]])


def _svg(axes: Axes) -> bytes:
    figure, content = axes.get_figure(root=True), io.BytesIO()
    assert figure
    figure.savefig(content, format="svg", metadata={"Date": None})
    return content.getvalue()


_SIDE = 160


def write_evaluation_report(
    folder: Path, results: Sequence[Evaluation], samples: Sequence[Sample], path: Path
) -> None:
    mistakes = [mistake for result in results for mistake in result.mistakes]
    shown = {file for mistake in mistakes for file in (mistake.path, mistake.own, mistake.rival)}
    page = render(
        "evaluation.html",
        title=f"Evaluation of {folder.resolve().name}",
        overview=evaluation_overview(results[0]),
        tables=evaluation_tables(results),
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
