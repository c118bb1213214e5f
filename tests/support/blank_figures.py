"""Stands in for `rerun.report.figures`, since drawing takes most of a small run's time."""


def write_chart(chart, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for suffix in ("svg", "pdf", "png", "txt"):
        (folder / f"{chart.name}.{suffix}").write_text(repr(chart))
