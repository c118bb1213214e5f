"""The report: one HTML file with nothing to load."""

import base64
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from citeaudit.exhibits.charts import Chart
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Linked, Marked, Table
from citeaudit.exhibits.templates import html_templates
from citeaudit.files import write_whole
from citeaudit.rerun.report.names import TERMS, plain

# Longer tables stop here on the page; their files are whole.
PAGE_ROWS = 300


@dataclass(frozen=True)
class Ruling:
    """One verdict on a claim, under one `reading` of it. `caveats` stand beside it, and `rows` decided it.

    `links` are by their label.
    """

    source: str
    verdict: str
    reason: str
    links: dict[str, str] = field(default_factory=dict)
    caveats: tuple[str, ...] = ()
    rows: list[Table] = field(default_factory=list)
    reading: str = ""


@dataclass(frozen=True)
class Card:
    """`reruns` are by the heading of their column."""

    name: str
    says: str
    published: Ruling
    reruns: dict[str, list[Ruling]]

    @property
    def rulings(self) -> dict[str, list[Ruling]]:
        return {"Published numbers": [self.published]} | self.reruns


class Badge(NamedTuple):
    """A verdict that `times` of the `runs` give under one reading. `first` is the place of the first such ruling."""

    verdict: str
    reading: str
    times: int
    runs: int
    first: int
    caveats: list[str]


def badges(rulings: list[Ruling]) -> list[Badge]:
    runs, alike = Counter(ruling.reading for ruling in rulings), dict[tuple[str, str], list[Ruling]]()
    for ruling in sorted(rulings, key=lambda ruling: list(runs).index(ruling.reading)):
        alike.setdefault((ruling.verdict, ruling.reading), []).append(ruling)
    found = []
    for (verdict, reading), own in alike.items():
        caveats = list(dict.fromkeys(caveat for ruling in own for caveat in ruling.caveats))
        found.append(Badge(verdict, reading, len(own), runs[reading], rulings.index(own[0]), caveats))
    return found


@dataclass
class Page:
    """`command` makes every table and figure. With a `check` of the machine, the run is no study and decides no claim.

    `summary` is the first screen's, and `cards` are by the paper's title.
    """

    title: str
    command: str
    is_reference: bool = False
    check: Section | None = None
    summary: dict[str, str] = field(default_factory=dict)
    cards: dict[str, list[Card]] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=list)


def as_script(value: Any) -> str:
    """JSON that no text in it can break out of."""
    from jinja2.utils import htmlsafe_json_dumps

    return htmlsafe_json_dumps(value, separators=(",", ":"))


def write_page(folder: Path, page: Page) -> None:
    def image(chart: Chart) -> str:
        return base64.b64encode((folder / "figures" / f"{chart.name}.svg").read_bytes()).decode()

    environment = html_templates(Path(__file__).parent)
    environment.tests.update(
        chart=lambda item: isinstance(item, Chart),
        marked=lambda text: isinstance(text, Marked),
        linked=lambda text: isinstance(text, Linked),
    )
    environment.filters.update(as_script=as_script, plain=plain, badges=badges)
    text = environment.get_template("page.html.j2").render(page=page, image=image, terms=TERMS, page_rows=PAGE_ROWS)
    write_whole(folder / "report.html", text)
