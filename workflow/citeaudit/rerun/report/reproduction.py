"""Did I reproduce it? Each printed number beside ours, under a margin fixed beforehand."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from pydantic import Field, RootModel

from citeaudit.audit.ledger import Ledger, PrintedTable
from citeaudit.exhibits.numbers import interval
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Marked, Row, Table
from citeaudit.files import project_file, read_yaml
from citeaudit.rerun.compare.estimates import long_table, records
from citeaudit.rerun.compare.findings import Findings, RunFindings
from citeaudit.rerun.compare.groups import FAILED_AT_MOST, Group, System
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies import STUDIES
from citeaudit.stats.controls import failing, in_words
from citeaudit.text import listed
from citeaudit.validation import Strict, validate

SET_UPS = "data/reproduction.yaml"
COLUMNS = ["paper", "table", "row", "column", "printed", "value", "low", "high", "n", "margin", "verdict", "departures"]
_SHOWN = ("printed in", "printed", "ours", "run", "verdict", "departures")
_SELECTORS = ("backend", "turns", "method", "metric")


class _Mapping(Strict):
    """A printed cell is `all`, its row's entry and its column's together: a model, a source and `_SELECTORS`."""

    all: dict[str, Any] = Field(default_factory=dict)
    rows: dict[str, dict[str, Any]] = Field(default_factory=dict)
    columns: dict[str, dict[str, Any]] = Field(default_factory=dict)


class _SetUp(Strict):
    """Settings by their dotted keys. A run with other `same` values is not comparable; `expected` ones depart."""

    study: str
    same: dict[str, Any] = Field(default_factory=dict)
    expected: dict[str, Any] = Field(default_factory=dict)
    departures: list[str] = Field(default_factory=list)
    tables: dict[str, _Mapping]


def verdict_for(printed: float, low: float, high: float, margin: float) -> str:
    if printed - margin <= low and high <= printed + margin:
        return "matches"
    return "differs" if high < printed - margin or low > printed + margin else "inconclusive"


@dataclass(frozen=True)
class _Comparer:
    settings: Settings
    set_up: _SetUp
    runs: list[RunFindings]

    def _other(self, wanted: dict[str, Any]) -> list[str]:
        ours = {key: reduce(getattr, key.split("."), self.settings) for key in wanted}
        return [f"{key} is {ours[key]}, not {value}" for key, value in wanted.items() if ours[key] != value]

    def _apart(self, ours: Row, cell: dict[str, Any]) -> list[str]:
        """Why the two numbers do not measure one thing."""
        reasons = [cell["apart"]] if "apart" in cell else []
        if Path(ours["model"]).name != Path(cell["model"]).name:
            reasons.append(f"the model is {ours['model']}, not {cell['model']}")
        if self.settings.datasets[ours["dataset"]].source != cell["source"]:
            reasons.append(f"the data is {ours['dataset']}, not {cell['source']}")
        return reasons + self._other(self.set_up.same)

    def _ours(self, cell: dict[str, Any]) -> list[tuple[Group, Row]]:
        """The runs on the paper's model and data or, with none, all that have such a number."""
        wanted = {key: cell[key] for key in _SELECTORS if key in cell}
        found = [
            (run.group, row)
            for run in self.runs
            if not run.group.seeds
            and cell.get("layout", (layout := self.settings.datasets[run.group.dataset].layout)) == layout
            and set(wanted) == set(_SELECTORS).intersection(run.estimates.table)
            for row in records(run.estimates.table.merge(long_table([wanted])))
        ]
        return [(group, row) for group, row in found if Path(group.model).name == Path(cell["model"]).name] or found

    def rows(self, printed: float, cell: dict[str, Any]) -> Iterator[Row]:
        if not (found := self._ours(cell) if "metric" in cell and "model" in cell else []):
            yield {"verdict": "not comparable", "departures": cell.get("apart", "this run has no such number")}
        for group, ours in found:
            system = System(*(ours[key] for key in STUDIES[group.study].columns))
            apart, margin = self._apart(ours, cell), self.settings.statistics.margins.get(ours["metric"])
            apart += [] if margin or apart else [f"statistics.margins has none for {ours['metric']}"]
            quantization = self.settings.serving_of(ours["model"]).quantization
            departures = [*self._other(self.set_up.expected), *self.set_up.departures]
            departures += [f"the weights are quantized to {quantization}"] if quantization else []
            verdict = "not comparable" if apart else verdict_for(printed, ours["low"], ours["high"], margin or 0.0)
            if failed := group.share_failed(system):
                departures.append(f"{failed:.1%} of our questions failed")
                verdict = "inconclusive" if failed > FAILED_AT_MOST and not apart else verdict
            if controls := in_words(failing(group.controls_of(system), ours["metric"])):
                departures.append(controls)
                verdict = verdict if apart else "inconclusive"
            yield {key: ours[key] for key in ("dataset", "model", "metric", "value", "low", "high", "n")} | {
                "margin": margin,
                "verdict": verdict,
                "departures": "; ".join(apart + departures),
                "apart": "; ".join(apart),
            }


def _table_rows(table: PrintedTable, mapping: _Mapping, comparer: _Comparer) -> Iterator[tuple[Row, dict[str, str]]]:
    factor = 100.0 if table.entry.unit == "percent" else 1.0
    for row in table.rows:
        for column in table.columns:
            if (printed := table.seen(row, column)) is None:
                continue
            cell = mapping.all | mapping.rows.get(row, {}) | mapping.columns.get(column, {})
            for found in comparer.rows(float(printed) / factor, cell):
                digits, apart = max(1, -int(printed.as_tuple().exponent)), found.pop("apart", "")
                shown = {"printed in": f"{table.entry.where}: {row}, {column}", "printed": str(printed)}
                if "value" in found:
                    shown["ours"] = interval(found["value"], found["low"], found["high"], digits, factor)
                    shown["run"] = f"{Path(found['model']).name} on {found['dataset']} (n = {found['n']:,})"
                shown |= {"verdict": Marked(found["verdict"]), "departures": apart or found["departures"]}
                yield (
                    {"table": table.name, "row": row, "column": column, "printed": float(printed) / factor} | found,
                    shown,
                )


def reproduction(ledgers: list[Ledger], studies: dict[str, Findings], settings: Settings) -> Section:
    path = project_file(SET_UPS)
    set_ups = validate(RootModel[dict[str, _SetUp]], read_yaml(path), path).root
    rows, shown = [], []
    for ledger in ledgers:
        if set_up := set_ups.get(ledger.paper):
            comparer = _Comparer(settings, set_up, studies.get(set_up.study, Findings()).runs)
            for name, mapping in set_up.tables.items():
                for row, seen in _table_rows(ledger.table(name), mapping, comparer):
                    rows.append({"paper": ledger.paper} | row)
                    shown.append({key: seen.get(key, "") for key in _SHOWN})
    tally = Counter(row["verdict"] for row in rows).most_common()
    sentence = (
        f"Setting the printed numbers beside ours gives {listed([f'{n} {verdict}' for verdict, n in tally])}. A number "
        "from another model or data set is not comparable."
    )
    caption = (
        "Each printed number beside ours, with our 95% interval. It matches if our whole interval lies within the "
        "metric's margin of it, and differs if none of the interval does. The printed number's own error is not "
        "known, and is not counted."
    )
    return Section("Did I reproduce it?", [sentence], [Table("reproduction", caption, rows, shown, COLUMNS)])
