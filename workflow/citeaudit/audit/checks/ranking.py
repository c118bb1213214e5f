"""`ranking`: one system has the best printed cell of each row or column."""

from citeaudit.audit.checks.base import Check, Finding, Noise
from citeaudit.audit.checks.contests import AS_PRINTED, Lines, contests_of, verdict_from
from citeaudit.audit.ledger import Ledger, PrintedTable
from citeaudit.exhibits.charts import Chart, Panel, Point
from citeaudit.exhibits.numbers import span
from citeaudit.exhibits.tables import Table

_Z = 1.96


class Ranking(Check):
    against_every_row = True

    table: str
    winner: str
    rows: list[str] | None = None
    columns: list[str] | None = None
    noise: Noise | None = None

    def run(self, ledger: Ledger, name: str) -> Finding:
        table = ledger.table(self.table)
        lines, sign, best = contests_of(table, self.winner, self.rows, self.columns), table.sign, table.entry.best
        leads, parts = [], []
        for line, cells in lines.items():
            ours, others = (cells[self.winner], {key: cell for key, cell in cells.items() if key != self.winner})
            rival = max(others, key=lambda key: sign * cells[key])
            leads.append(sign * (ours - others[rival]))
            if leads[-1] > 0:
                parts.append(f"{line}: {self.winner} is {best} ({ours}; next {rival}, {others[rival]})")
            elif leads[-1] == 0:
                parts.append(f"{line}: {self.winner} ties with {rival} ({ours})")
            else:
                last = all(sign * (ours - cell) < 0 for cell in others.values())
                place = f"is {'lowest' if sign > 0 else 'highest'}" if last else "is not"
                parts.append(f"{line}: {rival} is {best} ({others[rival]}), and {self.winner} {place} ({ours})")
        reason = f"As a ranking of the printed cells, {'; '.join(parts)}."
        return Finding(verdict_from(leads), reason, AS_PRINTED, self._gaps(name, table, lines))

    def _gaps(self, name: str, table: PrintedTable, lines: Lines) -> list[Table | Chart]:
        if self.noise is None:
            return []
        errors, deviations = self.noise.standard_errors(), [f"{d:g}" for d in sorted(self.noise.deviations)]
        rows, panels, shown = [], [], dict[str, dict[str, str]]()
        bands = [
            (f"noise, darker where the SD is {deviations[0]} and lighter up to {deviations[-1]}", _Z * e)
            for e in errors
        ]
        for line, cells in lines.items():
            gaps = {system: cell - cells[self.winner] for system, cell in cells.items()}
            for system, gap in gaps.items():
                shown.setdefault(system, {"system": system})[line] = f"{cells[system]}" + (
                    f" ({gap:+})" if system != self.winner else ""
                )
                printed = {"system": system, "measure": line, "printed": str(cells[system])}
                rows.append(printed | {"gap_points": float(gap), "noise_points": _Z * errors[-1]})
            panels.append(Panel(line, [Point("", s, float(gap)) for s, gap in gaps.items() if s != self.winner], bands))
        caption = (
            f"{table.entry.where} (seen {table.entry.seen}): each row's gap from {self.winner}. Noise alone would "
            f"stay within {span([f'{_Z * e:.1f}' for e in errors])} points 95% of the time at {self.noise.questions:,} "
            f"questions, if paired differences have an SD of {span(deviations)}. That SD is assumed, not the paper's."
        )
        return [
            Table(name, caption, rows, list(shown.values())),
            Chart(name, caption, "forest", "gap (points)", panels),
        ]
