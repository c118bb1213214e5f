"""A chart has room for its text, however long."""

import random
from itertools import pairwise

import pytest
from citeaudit.exhibits.charts import Chart, Panel, Point
from citeaudit.rerun.report.figures import write_chart
from matplotlib.figure import Figure

pytestmark = pytest.mark.figures
WORDS = ["does", "the", "search", "citation", "recall", "against", "best-of-N", "2", "turns", "difference", "in"]


def random_chart(seed):
    rng = random.Random(seed)

    def text(most):
        return " ".join(rng.choices(WORDS, k=rng.randint(1, most)))

    def panel():
        places = [f"{text(4)} {n}" for n in range(rng.choice([1, 1, 3]))]
        return Panel(text(16), [Point(name, place, rng.random(), 0, 1) for name in series for place in places])

    series = [f"{text(12)} {n}" for n in range(rng.choice([1, 1, 4]))]
    kind = rng.choice(["forest", "forest", "bars"])
    return Chart("chart", "", kind, text(14), [panel() for _ in range(rng.choice([1, 1, 2]))], title=text(20))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(16))
def test_the_title_the_panels_and_the_legend_do_not_overlap(seed, tmp_path, monkeypatch):
    drawn = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: drawn or drawn.append(laid_out(figure)))
    write_chart(random_chart(seed), tmp_path)
    boxes, heights = drawn[0]
    assert all(upper.y0 >= lower.y1 - 1 for upper, lower in pairwise(boxes))
    assert min(heights) > 0.2


def laid_out(figure):
    """From the top, and each plot's height in inches."""
    figure.draw_without_rendering()
    boxes = [part.get_tightbbox() for part in (*figure.texts, *figure.axes, *figure.legends)]
    return boxes, [axes.bbox.height / figure.dpi for axes in figure.axes]


@pytest.mark.filterwarnings("error")
def test_a_letter_that_the_font_lacks_is_no_warning(tmp_path):
    write_chart(Chart("chart", "", "bars", "success", [Panel("模型 मॉडल", [Point("a", "b", 0.5)])]), tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".svg", ".pdf", ".png", ".txt"}


@pytest.mark.parametrize("failed", [False, True])
def test_only_a_bar_whose_control_failed_is_hatched(failed, tmp_path, monkeypatch):
    drawn = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: drawn.append(figure))
    points = [Point("a", "0", 0.25), Point("b", "0", 0.5, failed_control=failed)]
    write_chart(Chart("chart", "", "bars", "success", [Panel("", points)]), tmp_path)
    assert [bar.get_height() for bar in drawn[0].axes[0].patches if bar.get_hatch()] == [0.5] * failed
    assert ("a control failed" in [text.get_text() for text in drawn[0].legends[0].texts]) == failed


def test_a_panel_with_fewer_series_is_centred_and_the_hatching_is_explained_last(tmp_path, monkeypatch):
    drawn = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: drawn.append(figure))
    few = Panel("", [Point("a", "0", 0.25, failed_control=True), Point("b", "0", 0.5)])
    write_chart(Chart("chart", "", "bars", "", [few, Panel("", [Point(name, "0", 0.5) for name in "abcd"])]), tmp_path)
    centres = [bar.get_center()[0] for bar in drawn[0].axes[0].patches if not bar.get_hatch()]
    assert centres == pytest.approx([-0.1, 0.1])
    assert [text.get_text() for text in drawn[0].legends[0].texts] == [*"abcd", "a control failed"]
