"""Drawing charts as SVG, PNG and PDF."""

import math
import re
import textwrap
import warnings
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from citeaudit.exhibits.charts import CONTROL_FAILED, Chart, Panel, Point
from citeaudit.files import write_whole
from citeaudit.rerun.report.names import plain

# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers differ too.
_COLOURS = ["#777777", "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000"]
_MARKERS = "osD^vP*X<>h"
_DASHES = ["solid", (0, (1, 2)), (0, (5, 3)), (0, (7, 2, 1, 2))]
_HATCHED = {"fill": False, "hatch": "//////", "linewidth": 0, "label": CONTROL_FAILED}
_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "figure.titlesize": 9,
    "pdf.fonttype": 42,
    "text.parse_math": False,
    "svg.hashsalt": "citeaudit",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
}
# A column of a two-column paper.
_INCHES = 3.3
_LEGEND_WIDTH = 48
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def _values(points: list[Point], factor: float) -> tuple[list[float], list[list[float]]]:
    def arm(value: float, end: float | None) -> float:
        return math.nan if end is None else abs(end - value) * factor

    errors = [[arm(p.value, p.low) for p in points], [arm(p.value, p.high) for p in points]]
    return [point.value * factor for point in points], errors


def _wrapped(label: str, width: int = 23) -> str:
    """A number stays on one line with its word."""
    return textwrap.fill(re.sub(r"(?<=\d) (?=turn)|(?<==) | (?==)", "\u00a0", plain(label)), width)


def _panel_texts(chart: Chart, panel: Panel) -> tuple[str, str]:
    """Its title, and the label of its values."""
    title = textwrap.fill(plain(panel.title), 28 if chart.kind == "forest" else 45, break_on_hyphens=False)
    return title, textwrap.fill(plain(chart.value_label), 30)


def _draw_panel(axes: Any, chart: Chart, panel: Panel, every_series: list[str]) -> None:
    places = list(dict.fromkeys(point.place for point in panel.points))
    width = 0.8 / len(every_series)
    drawn = [series for series in every_series if any(point.series == series for point in panel.points)]
    for slot, series in enumerate(drawn):
        points = [point for point in panel.points if point.series == series]
        values, errors = _values(points, chart.factor)
        look = chart.series.index(series) if chart.series else every_series.index(series)
        colour = _COLOURS[(look + (len(every_series) < 4)) % len(_COLOURS)]
        style = {"color": colour, "label": plain(series)}
        marks = {"marker": _MARKERS[look % len(_MARKERS)], "markersize": 4, "capsize": 2, "elinewidth": 0.8}
        slots = [places.index(point.place) + width * (slot - (len(drawn) - 1) / 2) for point in points]
        if chart.kind == "bars":
            axes.bar(slots, values, width * 0.9, yerr=errors, capsize=2, error_kw={"linewidth": 0.8}, **style)
            if failed := [n for n, point in enumerate(points) if point.failed_control]:
                axes.bar([slots[n] for n in failed], [values[n] for n in failed], width * 0.9, **_HATCHED)
        elif chart.kind == "forest":
            axes.errorbar(values, slots, xerr=errors, linestyle="", **marks, **style)
        else:
            # Curves often coincide, and a series of one point often lies on them.
            is_alone = len({(point.place, point.value) for point in points}) == 1
            marks |= {"markersize": 5, "zorder": 3} if is_alone else {"fillstyle": "none", "linewidth": 1}
            arms = errors if any(point.low is not None for point in points) else None
            axes.errorbar([point.place for point in points], values, yerr=arms, **marks, **style)
    for label, half_width in panel.bands:
        axes.axvspan(-half_width, half_width, color="#000000", alpha=0.1, linewidth=0, label=label)
    for (label, level), dashes in zip(panel.lines, cycle(_DASHES)):
        axes.axhline(level * chart.factor, color="#000000", linewidth=0.9, linestyle=dashes, label=label)
    if panel.lines and chart.kind == "curves":
        # A bound at the very top would read as the frame.
        axes.margins(y=0.15)
    title, value_label = _panel_texts(chart, panel)
    labels = [chart.place_label, value_label]
    if chart.kind == "forest":
        axes.set_yticks(range(len(places)), [_wrapped(str(place)) for place in places])
        axes.set_ylim(len(places) - 0.5, -0.5)
        axes.axvline(0, color="#000000", linewidth=0.6)
        labels.reverse()
    elif chart.kind == "bars":
        axes.set_xticks(range(len(places)), [_wrapped(str(place), max(6, 36 // len(places))) for place in places])
        axes.axhline(0, color="#000000", linewidth=0.6)
    axes.set(title=title, xlabel=labels[0], ylabel=labels[1])
    axes.grid(axis="x" if chart.kind == "forest" else "y", linewidth=0.3)


def _forest_height(panel: Panel, series: int) -> float:
    labels = {_wrapped(str(point.place)) for point in panel.points}
    lines = max((label.count("\n") + 1 for label in labels), default=0)
    return 0.9 + len(labels) * max(0.3, 0.11 * series, 0.08 + 0.15 * lines)


def write_chart(chart: Chart, folder: Path) -> None:
    series = list(dict.fromkeys(point.series for panel in chart.panels for point in panel.points))
    heights = [_forest_height(panel, len(series)) if chart.kind == "forest" else 1.9 for panel in chart.panels]
    entries = [*map(plain, series), *{label for panel in chart.panels for label, _ in panel.lines + panel.bands}]
    title = textwrap.fill(chart.title, 45)
    # Without room for every line of text, matplotlib gives up laying out, and the labels overlap.
    texts = [title, *(textwrap.fill(name, _LEGEND_WIDTH) for name in entries)]
    texts += [text for panel in chart.panels for text in _panel_texts(chart, panel)]
    around = 0.3 + 0.11 * len(entries) + 0.16 * sum(text.count("\n") for text in texts)
    folder.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # A user's names may hold letters that the font lacks; a box in their place is no reason for a warning.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        if chart.side_by_side:
            figure = Figure(figsize=(_INCHES * len(heights), max(heights) + around / 2), layout="constrained")
            grid = list(figure.subplots(1, len(heights), squeeze=False, sharey=chart.kind == "bars").flat)
        else:
            figure = Figure(figsize=(_INCHES, sum(heights) + around), layout="constrained")
            grid = list(figure.subplots(len(heights), squeeze=False, height_ratios=heights).flat)
        for axes, panel in zip(grid, chart.panels, strict=True):
            _draw_panel(axes, chart, panel, series)
        legend = {
            name: mark for axes in grid for mark, name in zip(*axes.get_legend_handles_labels(), strict=True) if name
        }
        legend = dict(sorted(legend.items(), key=lambda entry: entry[0] == CONTROL_FAILED))
        figure.suptitle(title)
        if legend:
            names = [textwrap.fill(name, _LEGEND_WIDTH) for name in legend]
            per_row = 2 if max(map(len, legend)) < _LEGEND_WIDTH // 2 else 1
            per_row *= len(heights) if chart.side_by_side else 1
            figure.legend(
                legend.values(), names, loc="outside lower center", ncols=per_row, frameon=False, columnspacing=1
            )
        for suffix, metadata in _UNDATED.items():
            figure.savefig(folder / f"{chart.name}.{suffix}", dpi=200, metadata=metadata)
            # Laying out takes longer than drawing, and the first layout serves every format.
            figure.set_layout_engine(None)
    write_whole(folder / f"{chart.name}.txt", textwrap.fill(chart.caption, 100) + "\n")
