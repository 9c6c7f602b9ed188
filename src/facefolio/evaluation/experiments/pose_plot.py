"""First place against yaw and pitch."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from facefolio.evaluation.metrics import Rate


def plot_poses(by_angle: Mapping[str, Mapping[int, Mapping[str, Rate]]], path: Path) -> None:
    """One panel for each axis, and a line for each method, from rates by axis, angle and method."""
    figure = Figure(figsize=(9, 4), dpi=100, layout="constrained")
    for place, (axis, rates) in enumerate(by_angle.items(), 1):
        panel = figure.add_subplot(1, len(by_angle), place, ylim=(0, 1.03), xticks=list(rates))
        for method, mark in zip(next(iter(rates.values())), "os^vD", strict=False):
            panel.plot(list(rates), [at[method].value for at in rates.values()], marker=mark, label=method)
        panel.set(xlabel=f"Nominal {axis} of the query, in degrees", ylabel="First place")
        panel.yaxis.set_major_formatter(PercentFormatter(1))
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.3)
    figure.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)
