"""`difference`: a gap between two printed rates is more than noise."""

import math
from itertools import combinations, pairwise
from typing import Literal

import scipy

from citeaudit.audit.checks.base import Check, Finding
from citeaudit.audit.counts import Counts, Implied
from citeaudit.audit.ledger import Ledger
from citeaudit.errors import InputError
from citeaudit.exhibits.charts import Chart, Panel, Point
from citeaudit.exhibits.numbers import interval, p_value
from citeaudit.exhibits.tables import Row, Table
from citeaudit.stats.families import claim_verdict, holm
from citeaudit.stats.intervals import ALPHA
from citeaudit.stats.paired import mcnemar
from citeaudit.text import count, listed

MAX_PAIRS = 500


def _newcombe(a: Implied, b: Implied) -> tuple[float, float]:
    """The interval for b - a between independent rates, from their Wilson intervals."""
    first, second = (scipy.stats.binomtest(c.count, c.trials).proportion_ci(method="wilson") for c in (a, b))
    rate_a, rate_b = a.count / a.trials, b.count / b.trials
    below, above = (
        math.hypot(rate_b - second.low, first.high - rate_a),
        math.hypot(second.high - rate_b, rate_a - first.low),
    )
    return rate_b - rate_a - below, rate_b - rate_a + above


def _tested(within: str, names: tuple[str, str], a: Implied, b: Implied, same_items: bool) -> Row:
    low, high = _newcombe(a, b)
    row = {"within": within, "a": names[0], "b": names[1], "count_a": a.count, "count_b": b.count}
    row |= {"n_a": a.trials, "n_b": b.trials}
    row |= {"difference": b.count / b.trials - a.count / a.trials, "low": low, "high": high}
    row["p"] = float(scipy.stats.fisher_exact([[c.count, c.trials - c.count] for c in (a, b)]).pvalue)
    if same_items:
        # The two arms' events overlap as much as they can, or as little.
        most, least = min(a.count, b.count), max(0, a.count + b.count - a.trials)
        row["p_most_favourable"] = mcnemar(a.count - most, b.count - most)
        row["p_least_favourable"] = mcnemar(a.count - least, b.count - least)
    return row


def _named(row: Row) -> str:
    return f"{row['within']}: {row['a']} {row['count_a']} against {row['b']} {row['count_b']}"


class RateDifference(Check):
    """Columns are taken to share their items, in a pairing that is not published. Rows are taken not to."""

    table: str
    between: Literal["columns", "rows"]
    rows: list[str] | None = None
    columns: list[str] | None = None
    expect: Literal["different", "higher", "lower"] = "different"
    needs: Literal["all", "any"] = "all"

    def run(self, ledger: Ledger, name: str) -> Finding:
        counts = Counts(ledger, self.table)
        tests = self._tests(counts)
        kinds = [key for key in tests[0] if key == "p" or key.startswith("p_")]
        for kind in kinds:
            for test, adjusted in zip(tests, holm([test[kind] for test in tests]), strict=True):
                test[f"{kind}_holm"] = adjusted
        # A pair passes only if it does so however the items are paired.
        certain = [test for test in tests if all(test[f"{kind}_holm"] < ALPHA for kind in kinds)]
        outcomes = [
            "inconclusive" if test not in certain else "higher" if test["difference"] > 0 else "lower" for test in tests
        ]
        verdict = claim_verdict(outcomes, self.expect, self.needs)
        against = len(certain) - outcomes.count(self.expect) if self.expect != "different" else 0
        reason = self._across_columns(tests) if self.between == "columns" else self._across_rows(tests, counts)
        if against:
            reason += f" {count(against, 'significant pair')} went the other way."
        return Finding(verdict, reason, counts.assumption, self._exhibits(name, tests, counts))

    def _tests(self, counts: Counts) -> list[Row]:
        rows, columns = counts.table.pick_rows(self.rows), counts.table.pick_columns(self.columns)
        across = columns if self.between == "columns" else rows
        if len(across) < 2:
            raise InputError(f"a difference needs at least two {self.between}")
        if self.between == "rows":
            ends = rows[0], rows[-1]
            return [_tested(c, ends, counts.at(ends[0], c), counts.at(ends[1], c), False) for c in columns]
        if len(rows) * math.comb(len(columns), 2) > MAX_PAIRS:
            raise InputError(
                f"more than the limit of {MAX_PAIRS} pairs; name the rows or columns that the claim is about"
            )
        pairs = list(combinations(columns, 2))
        return [_tested(r, (a, b), counts.at(r, a), counts.at(r, b), True) for r in rows for a, b in pairs]

    def _across_columns(self, tests: list[Row]) -> str:
        def passing(kind: str) -> str:
            passed = sorted((t for t in tests if t[f"{kind}_holm"] < ALPHA), key=lambda test: test[kind])
            best = f" ({_named(passed[0])}, {p_value(passed[0][f'{kind}_holm'])} after Holm)" if passed else ""
            return f"{len(passed) or 'none'} would pass{best}"

        best = min(tests, key=lambda test: test["p"])
        return (
            f"Of {count(len(tests), 'pair')}, the smallest p by Fisher's exact test is {p_value(best['p'])} "
            f"({_named(best)}), {p_value(best['p_holm'])} after Holm. The pairing is not published: under the "
            f"least favourable one {passing('p_least_favourable')}, and under the most favourable "
            f"{passing('p_most_favourable')}."
        )

    def _across_rows(self, tests: list[Row], counts: Counts) -> str:
        table, rows = counts.table, counts.table.pick_rows(self.rows)
        found = listed([f"{p_value(test['p'])} ({test['within']})" for test in tests])
        passed = [f"{test['within']} ({p_value(test['p_holm'])})" for test in tests if test["p_holm"] < ALPHA]
        who = "all" if len(passed) == len(tests) else f"only {listed(passed)}" if passed else "none"
        reason = f"From {rows[0]} to {rows[-1]}, Fisher's exact test gives p = {found}; {who} passed after Holm."
        sign = {"higher": 1, "lower": -1, "different": 0}[self.expect]
        notes = [
            f"under {test['within']} the rate {'rises' if sign < 0 else 'falls'} from {earlier} to {later}"
            for test in tests
            for earlier, later in pairwise(rows)
            if len(rows) > 2 and sign * (table.cell(later, test["within"]) - table.cell(earlier, test["within"])) < 0
        ]
        if tests[0]["n_a"] != tests[0]["n_b"]:
            notes.append(
                f"the rows hold different samples ({tests[0]['n_a']:,} and {tests[0]['n_b']:,} {counts.denominator})"
            )
        return reason + (f" Note that {'; '.join(notes)}." if notes else "")

    def _exhibits(self, name: str, tests: list[Row], counts: Counts) -> list[Table | Chart]:
        entry = counts.table.entry
        titles = {"p": "p", "p_holm": "Holm", "p_least_favourable_holm": "least", "p_most_favourable_holm": "most"}
        shown = [
            {"within": t["within"], "a": f"{t['a']} ({t['count_a']})", "b": f"{t['b']} ({t['count_b']})"}
            | {"b - a, points": interval(t["difference"], t["low"], t["high"], 2, 100, sign=True)}
            | {title: p_value(t[key]) for key, title in titles.items() if key in t}
            for t in tests
        ]
        about = (
            f"Differences in {entry.about} in {entry.where}, from implied counts over {counts.denominator}, with 95% "
            "Newcombe intervals, unpaired and not corrected for their number."
        )
        pairings = (
            " The last two columns are exact McNemar tests after Holm, under the least and the most favourable pairing."
            if self.between == "columns"
            else ""
        )
        points = [
            Point(f"{t['b']} - {t['a']}", f"{t['within']} (n = {t['n_b']:,})", t["difference"], t["low"], t["high"])
            for t in tests
        ]
        chart = Chart(name, about, "forest", f"difference in {entry.about} (points)", [Panel("", points)], factor=100)
        table = Table(name, f"{about} p is Fisher's exact test.{pairings}", tests, shown)
        return [table, chart] if self.between == "columns" else [table]
