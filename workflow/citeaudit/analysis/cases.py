"""The questions that the report shows: the first of each run, as many as fit its share of the file."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from citeaudit.analysis.groups import Group, file_safe
from citeaudit.analysis.guided_cases import guided_cases
from citeaudit.analysis.scored import Scored
from citeaudit.analysis.search_cases import search_cases
from citeaudit.analysis.studies import Runner
from citeaudit.config.guided import Extractor
from citeaudit.files import MEGABYTE
from citeaudit.records.plan import Cell
from citeaudit.report.page import Browser, as_script

# With the figures and tables, the page then stays under what mail takes, which is 25 MB.
ALL_CASES_BYTES = 15 * MEGABYTE


def _first(cases: Iterator[dict[str, Any]], allowance: float) -> list[dict[str, Any]]:
    taken = []
    for case in cases:
        if (allowance := allowance - len(as_script(case))) < 0:
            break
        taken.append(case)
    return taken


def _cases(
    study: str, cells: list[Cell], scored: dict[str, Scored], extractor: Extractor, allowance: float
) -> list[dict[str, Any]]:
    return _first(guided_cases(cells, extractor) if study == "guided" else search_cases(cells, scored), allowance)


def browsers(
    groups: list[Group], cells: list[Cell], scored: list[Scored], extractor: Extractor, run: Runner
) -> dict[str, Browser]:
    """By `file_safe` name. Sampled replies of study 1 are left to their cells."""
    shown = [group for group in groups if group.study == "search" or group.decoding == "greedy"]
    own: dict[tuple[str, ...], list[Cell]] = defaultdict(list)
    methods: dict[tuple[str, str], dict[str, Scored]] = defaultdict(dict)
    for cell in cells:
        if cell.kind in ("guided", "causes", "search") and not cell.is_timed and "seed" not in cell.labels:
            own[cell.study, cell.labels["dataset"], cell.labels["model"]].append(cell)
    for one in scored:
        if one.kind == "search" and not one.is_timed:
            methods[one.labels["dataset"], one.labels["model"]][one.labels["method"]] = one
    found = run(
        [
            partial(
                _cases,
                g.study,
                own[g.study, g.dataset, g.model],
                methods[g.dataset, g.model],
                extractor,
                ALL_CASES_BYTES / len(shown),
            )
            for g in shown
        ]
    )
    return {
        file_safe(group.key): Browser(file_safe(group.key), group.study, group.questions, cases)
        for group, cases in zip(shown, found, strict=True)
    }
