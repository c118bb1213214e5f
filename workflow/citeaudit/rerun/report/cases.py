"""The questions that the report shows: the first of each run, as many as fit its share of the file."""

from functools import partial
from typing import Any

from citeaudit.exhibits.sections import Browser
from citeaudit.files import MEGABYTE
from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.compare.groups import Group, file_safe
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.compare.workers import Runner
from citeaudit.rerun.report.page import as_script
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies import STUDIES

# With the figures and tables, the page then stays under what mail takes, which is 25 MB.
ALL_CASES_BYTES = 15 * MEGABYTE


def _browser(group: Group, cells: list[Cell], scored: list[Scored], settings: Settings, allowance: float) -> Browser:
    taken = []
    for case in STUDIES[group.study].analysis().cases(group, cells, scored, settings):
        if (allowance := allowance - len(as_script(case))) < 0:
            break
        taken.append(case)
    return Browser(file_safe(group.key), group.study, group.questions, taken)


def browsers(
    groups: list[Group], cells: list[Cell], scored: list[Scored], settings: Settings, run: Runner
) -> dict[str, Browser]:
    """By `file_safe` name. Sampled repeats are left to their cells."""

    def own(group: Group, items: list[Any]) -> list[Any]:
        where = (group.study, group.dataset, group.model, "", "")
        return [
            i for i in items if (i.study, i.labels.dataset, i.labels.model, i.labels.timed, i.labels.judge) == where
        ]

    shown = [group for group in groups if not group.seeds]
    calls = [partial(_browser, g, own(g, cells), own(g, scored), settings, ALL_CASES_BYTES / len(shown)) for g in shown]
    return {browser.name: browser for browser in run(calls)}
