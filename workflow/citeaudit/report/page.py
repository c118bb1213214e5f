"""The report: one HTML file with nothing to load."""

import base64
from dataclasses import dataclass, field
from pathlib import Path

from citeaudit.files import write_whole
from citeaudit.report.charts import Chart
from citeaudit.report.tables import Marked, Table

# Longer tables start folded, and stop here on the page; their files are whole.
FOLD_AFTER_ROWS = 20
PAGE_ROWS = 300


@dataclass
class Section:
    title: str
    sentences: list[str] = field(default_factory=list)
    exhibits: list[Table | Chart] = field(default_factory=list)


def write_page(folder: Path, title: str, basis: list[str], findings: list[Section], sections: list[Section]) -> None:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    def image(chart: Chart) -> str:
        return base64.b64encode((folder / "figures" / f"{chart.name}.svg").read_bytes()).decode()

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests.update(chart=lambda item: isinstance(item, Chart), marked=lambda text: isinstance(text, Marked))
    page = environment.get_template("page.html.j2").render(
        title=title,
        basis=basis,
        findings=findings,
        sections=sections,
        image=image,
        fold_after=FOLD_AFTER_ROWS,
        page_rows=PAGE_ROWS,
    )
    write_whole(folder / "report.html", page)
