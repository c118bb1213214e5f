"""What a run's comparisons say of each claim, as rows of claims.csv."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from citeaudit.exhibits.tables import Row
from citeaudit.rerun.compare.comparisons import deciding, pairs_of, sides, summary
from citeaudit.rerun.compare.groups import FAILED_AT_MOST, Group
from citeaudit.rerun.settings import Family, Statistics
from citeaudit.stats.families import claim_verdict
from citeaudit.stats.intervals import ALPHA
from citeaudit.text import listed

Remark = Callable[[Group, list[Row]], str]
DECIDED = ("supported", "contradicted")


def _no_remark(group: Group, rows: list[Row]) -> str:
    return ""


@dataclass(frozen=True)
class StudyRules:
    """What a study adds to the rules for a verdict.

    `caveat` gives the words that must go with a verdict, and `doubt` a reason to give none. `readings` are metrics
    that stand for one term of the paper, the likeliest first, each with its meaning. `turns` are, by family, the
    turn counts that its claim is about. `figures` show a metric better than its family's forest plot does.
    """

    caveat: Remark = _no_remark
    doubt: Remark = _no_remark
    readings: Mapping[str, str] = field(default_factory=dict)
    turns: Mapping[str, Sequence[int]] = field(default_factory=dict)
    figures: Mapping[str, str] = field(default_factory=dict)


def rerun_row(
    group: Group, claim: str, verdict: str, reason: str, table: str = "comparisons", paper: str | None = None
) -> Row:
    found = {"paper": paper, "claim": claim, "evidence": "rerun", "verdict": verdict, "reason": reason}
    return found | group.key | {"run": group.title, "table": table, "study": group.study}


def _verdict_of(family: Family, rows: list[Row]) -> str:
    verdict = claim_verdict([row["verdict"] for row in rows], family.expect, family.needs)
    # Withholding a reversed pair must not be what lets the others support a claim.
    sign = {"higher": 1, "lower": -1}.get(family.expect, 0)
    reversed_somewhere = any(row["p_holm"] < ALPHA and sign * row["difference"] < 0 for row in rows)
    return "inconclusive" if verdict == "supported" and reversed_somewhere else verdict


def _not_run(group: Group, family: Family, asked: Sequence[int]) -> list[str]:
    """An arm that did not run at all is named once, and so is a turn count."""
    arms, counts = {system.arm for system in group.systems}, {system.turns for system in group.systems}
    absent = {system for pair in pairs_of(family, group, {*counts, *asked}) for system in pair} - group.systems.keys()
    names = {system.arm for system in absent} - arms
    names |= {str(system) for system in absent if system.arm in arms and system.turns in counts}
    turns = sorted({str(system.turns) for system in absent if system.turns not in counts})
    return sorted(names) + [f"the turn count{'s' * (len(turns) > 1)} {listed(turns)}"] * bool(turns)


def _ruling(group: Group, name: str, family: Family, rows: list[Row], rules: StudyRules) -> tuple[str, str]:
    verdict, reason = _verdict_of(family, rows), summary(group, rows) + rules.caveat(group, rows)
    if family.expect == "nothing":
        reason = f"A re-run cannot decide this claim. What bears on it is the family {name}. {reason}"
    elif absent := _not_run(group, family, rules.turns.get(name, ())):
        reason += f" Not run: {listed(absent)}."
        # A verdict about all of the pairs needs all of them.
        if verdict == ("supported" if family.needs == "all" else "contradicted"):
            verdict = "inconclusive"
    failed, worst = max((group.share_failed(system), str(system)) for row in rows for system in sides(row))
    if failed:
        reason += f" Under {worst}, {failed:.1%} of the questions failed."
    if failed > FAILED_AT_MOST and verdict in DECIDED:
        verdict, reason = "inconclusive", f"{reason} That is too many for a verdict."
    if verdict in DECIDED and (doubted := rules.doubt(group, rows)):
        verdict, reason = "inconclusive", f"{reason} {doubted}"
    return verdict, reason + (f" {family.amended}" if family.amended else "")


def _by_reading(rows: list[Row], family: str, readings: Mapping[str, str]) -> list[list[Row]]:
    """The rows of the family's first metric or, where that is one reading of a term, of each reading."""
    first = deciding(rows, family)
    if first and first[0]["metric"] in readings:
        return [deciding([row for row in rows if row["metric"] == metric], family) for metric in readings]
    return [first]


def rerun_claims(group: Group, rows: list[Row], statistics: Statistics, rules: StudyRules | None = None) -> list[Row]:
    reruns, rules = [], rules or StudyRules()
    for name, family in statistics.families.items():
        for own in filter(None, _by_reading(rows, name, rules.readings)):
            verdict, reason = _ruling(group, name, family, own, rules)
            withheld = " ".join(dict.fromkeys(control for row in own for control in row["withheld_by"].split()))
            metric = own[0]["metric"]
            figure = rules.figures.get(metric, f"forest_{name}" if family.question else "")
            basis = {"family": name, "metric": metric, "withheld_by": withheld}
            basis |= {"reading": rules.readings.get(metric, ""), "figure": figure}
            reruns += [rerun_row(group, claim, verdict, reason, paper=family.paper) | basis for claim in family.claims]
    return reruns
