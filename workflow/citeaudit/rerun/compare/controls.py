"""Any study's controls as a table, and in a few lines what they let a run decide."""

from collections import Counter

from citeaudit.exhibits.tables import Marked, Table
from citeaudit.rerun.compare.findings import RunFindings, Subsection
from citeaudit.rerun.compare.groups import Group
from citeaudit.stats.controls import COLUMNS, Control
from citeaudit.text import count, listed


def describe(group: Group, of_comparisons: list[Control]) -> Subsection:
    controls = [*group.controls, *of_comparisons]
    rows = [{"study": group.study} | group.key | control.row() for control in controls]
    shown = [
        {"arm": c.arm, "control": c.control, "result": "passed" if c.passed else Marked("failed"), "figure": c.detail}
        for c in controls
        if c in group.controls or not c.passed
    ]
    passed, made = (Counter(c.control for c in controls if c.passed or all_) for all_ in (False, True))
    tally = listed([f"{name} in {passed[name]} of {number}" for name, number in made.items()])
    caption = (
        "Each cell's controls, and those of a comparison that failed; the CSV has all. A failed control leaves the "
        "metrics that it bears on with no verdict."
    )
    return Subsection([f"Do the controls pass? {tally}."], [Table("controls", caption, rows, shown, COLUMNS)])


def outcome(run: RunFindings) -> list[str]:
    table = run.comparisons
    decided, withheld = table[table.verdict != "inconclusive"], table.withheld_by[table.withheld_by != ""]
    by_metric = "; ".join(
        f"{metric}: {', '.join(f'{n} {verdict}' for verdict, n in verdicts.value_counts().items())}"
        for metric, verdicts in decided.groupby("metric", sort=False).verdict
    )
    causes = ", ".join(f"{name} {n}" for name, n in withheld.str.split().explode().value_counts().items())
    return [
        f"{run.group.title}, {count(len(table), 'comparison')}:",
        f"  decided: {len(decided)}" + (f" ({by_metric})" if by_metric else ""),
        *([f"  withheld by a failed control: {len(withheld)} ({causes})"] if causes else []),
        f"  too few questions to tell: {len(table) - len(decided) - len(withheld)}",
    ]
