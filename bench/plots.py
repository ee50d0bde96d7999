"""Draws a benchmark's plot as SVG."""

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter
from results import Bars, Curves, Plot


def _draw_bars(axes: Axes, plot: Bars) -> None:
    axes.bar_label(axes.barh(list(plot.values), list(plot.values.values())), fmt="%.1f", padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.08)
    axes.set_xlabel(plot.quantity)


def _draw_curves(axes: Axes, plot: Curves) -> None:
    for name, points in plot.points.items():
        axes.loglog(*zip(*points, strict=True), marker="o", label=name)
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axes.minorticks_off()
    axes.set(xlabel=plot.across, ylabel=plot.quantity)
    axes.grid(color="0.9")
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def draw(plot: Plot, path: Path) -> None:
    height = 0.8 + 0.28 * len(plot.values) if isinstance(plot, Bars) else 3.6
    figure = Figure(figsize=(7, height), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    if isinstance(plot, Bars):
        _draw_bars(axes, plot)
    else:
        _draw_curves(axes, plot)
    path.parent.mkdir(parents=True, exist_ok=True)
    # Text stays text, and the same figures give the same file.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "wordwarp"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
