"""The families of comparisons that `params.yaml` names, and what they say of each claim."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, replace
from itertools import starmap

from citeaudit.exhibits.charts import Chart, Panel, Point
from citeaudit.exhibits.numbers import p_value, span
from citeaudit.exhibits.tables import Row, Table
from citeaudit.own_code import is_own
from citeaudit.rerun.compare.estimates import amount, with_interval
from citeaudit.rerun.compare.findings import COMPARISON_COLUMNS, Subsection
from citeaudit.rerun.compare.groups import FAILED_AT_MOST, Contrast, Group, System
from citeaudit.rerun.settings import EACH_OWN, Family, Statistics
from citeaudit.stats.controls import in_words
from citeaudit.stats.families import claim_verdict, decide_family
from citeaudit.stats.intervals import ALPHA
from citeaudit.stats.paired import paired_difference
from citeaudit.text import count, listed

_NAMED_AT_MOST = 3
_PASSED, _FAILED = _CONTROLLED = "controls passed", "a control failed"


def compare(group: Group, family: str, metric: str, contrasts: list[Contrast], margin: float | None) -> list[Row]:
    """One family. A comparison that rests on a failed control has no verdict, nor a size that would settle it."""
    differences = [paired_difference(*contrast.samples(group.systems, metric)) for contrast in contrasts]
    rows, where = [], {"study": group.study, **group.key, "family": family, "metric": metric}
    for contrast, found in zip(contrasts, decide_family(differences, margin), strict=True):
        if failed := group.failed(contrast, metric):
            found = replace(found, verdict="inconclusive", detectable=None, questions_needed=None)
        withheld = {"withheld_by": " ".join(dict.fromkeys(c.control for c in failed)), "reason": in_words(failed)}
        rows.append(where | {"a": contrast.a, "b": contrast.b} | asdict(found) | withheld)
    return rows


def sides(row: Row) -> tuple[System, System]:
    return System.parse(row["a"]), System.parse(row["b"])


def failures(group: Group, rows: list[Row]) -> str:
    """In words, the failed controls behind some comparisons of two systems each."""
    return in_words(c for row in rows for c in group.failed(Contrast.of(*sides(row)), row["metric"]))


def _pairs_in(family: Family, group: Group) -> list[tuple[System, System]]:
    """An arm named without turns stands for itself at every turn count. Pairs that were not run drop out."""

    def at(name: str, turns: int | None) -> System:
        return System(name, turns) if (named := System.parse(name)).turns is None else named

    counts = dict.fromkeys(system.turns for system in group.systems)
    own = [system.arm for system in group.systems if is_own(system.arm)]
    named = [(a, one) for a, b in family.pairs for one in (own if b == EACH_OWN else [b])]
    pairs = dict.fromkeys((at(a, turns), at(b, turns)) for turns in counts for a, b in named)
    return [(a, b) for a, b in pairs if a != b and a in group.systems and b in group.systems]


def compare_families(group: Group, statistics: Statistics) -> list[Row]:
    rows = []
    for name, family in statistics.families_of(group.study).items():
        names = _pairs_in(family, group)
        for metric in family.metrics:
            if names and all(metric in group.systems[system] for pair in names for system in pair):
                rows += compare(group, name, metric, list(starmap(Contrast.of, names)), statistics.margins.get(metric))
    return rows


def shown_difference(group: Group, row: Row) -> str:
    text = with_interval(row["difference"], row["low"], row["high"], group.scale(row["metric"]), sign=True)
    return text + row["method"].mark


def summary(group: Group, rows: list[Row], with_power: bool = True) -> str:
    """One family on one metric, in plain words."""
    first, tally = rows[0], Counter(row["verdict"] for row in rows)
    scale = group.scale(first["metric"])
    unit = " points" if scale.is_rate else ""
    verdicts = listed([f"{number} {verdict}" for verdict, number in tally.most_common()])
    if len(tally) == 1:
        subject = {1: "the comparison is", 2: "both comparisons are"}.get(len(rows), f"all {len(rows)} comparisons are")
        verdicts = f"{subject} {first['verdict']}"
    else:
        verdicts = f"the {len(rows)} comparisons give {verdicts}"
    text = f"On {first['metric']}, {verdicts}."
    clear = [row for row in rows if row["verdict"] in ("higher", "lower")]
    named = sorted(clear, key=lambda row: -abs(row["difference"]))[:_NAMED_AT_MOST] or (rows if len(rows) == 1 else [])
    if named:
        found = "; ".join(f"{row['b']} against {row['a']}, {shown_difference(group, row)}{unit}" for row in named)
        text += f" {'The largest are' if len(clear) > len(named) else 'That is'} {found}."
    if withheld := [row for row in rows if row["withheld_by"]]:
        which = "The verdict is" if len(rows) == 1 else f"Verdicts on {len(withheld)} of the {len(rows)} are"
        text += f" {which} withheld: {failures(group, withheld)}."
    if not with_power:
        return text
    if not first["can_pass"]:
        text += f" With {count(first['n'], 'question')}, no test can pass in a family of {len(rows)}."
    unsettled = [row for row in rows if row["detectable"] is not None]
    if unsettled and first["can_pass"]:
        sizes = [amount(size, scale).removesuffix(unit) for size in sorted(row["detectable"] for row in unsettled)]
        text += f" The inconclusive ones could have detected about {span(sizes)}{unit}."
    if needed := sorted(row["questions_needed"] for row in unsettled if row["questions_needed"]):
        rounded = [f"{float(f'{number:.2g}'):,.0f}" for number in needed]
        text += f" About {span(rounded)} questions would settle {'it' if len(needed) == 1 else 'them'}."
    return text


def deciding(rows: list[Row], family: str) -> list[Row]:
    """A family's rows on its first metric."""
    own = [row for row in rows if row["family"] == family]
    return [row for row in own if row["metric"] == own[0]["metric"]]


def _verdict_of(family: Family, rows: list[Row]) -> str:
    verdict = claim_verdict([row["verdict"] for row in rows], family.expect, family.needs)
    # Withholding a reversed pair must not be what lets the others support a claim.
    sign = {"higher": 1, "lower": -1}.get(family.expect, 0)
    reversed_somewhere = any(row["p_holm"] < ALPHA and sign * row["difference"] < 0 for row in rows)
    return "inconclusive" if verdict == "supported" and reversed_somewhere else verdict


def rerun_row(
    group: Group, claim: str, verdict: str, reason: str, table: str = "comparisons", paper: str | None = None
) -> Row:
    found = {"paper": paper, "claim": claim, "evidence": "rerun", "verdict": verdict, "reason": reason}
    return found | group.key | {"run": group.title, "table": table, "study": group.study}


def rerun_claims(
    group: Group,
    rows: list[Row],
    statistics: Statistics,
    caveat: Callable[[Group, list[Row]], str] = lambda group, rows: "",
    doubt: Callable[[Group, list[Row]], str] = lambda group, rows: "",
) -> list[Row]:
    """`caveat` gives the words that must go with a verdict on those comparisons, and `doubt` a reason to give none."""
    reruns = []
    for name, family in statistics.families.items():
        if own := deciding(rows, name):
            verdict, reason = _verdict_of(family, own), summary(group, own) + caveat(group, own)
            ran = {name for row in own for system in sides(row) for name in (str(system), system.arm)}
            absent = sorted({system for pair in family.pairs for system in pair} - ran)
            if family.expect == "nothing":
                reason = f"A re-run cannot decide this claim. What bears on it is the family {name}. {reason}"
            elif absent:
                reason += f" Not run: {listed(absent)}."
                # A verdict about all of the pairs needs all of them.
                if verdict == ("supported" if family.needs == "all" else "contradicted"):
                    verdict = "inconclusive"
            failed, worst = max((group.share_failed(system), str(system)) for row in own for system in sides(row))
            if failed:
                reason += f" Under {worst}, {failed:.1%} of the questions failed."
            if failed > FAILED_AT_MOST and verdict in ("supported", "contradicted"):
                verdict, reason = "inconclusive", f"{reason} That is too many for a verdict."
            if verdict in ("supported", "contradicted") and (doubted := doubt(group, own)):
                verdict, reason = "inconclusive", f"{reason} {doubted}"
            withheld = " ".join(dict.fromkeys(control for row in own for control in row["withheld_by"].split()))
            basis = {"family": name, "metric": own[0]["metric"], "withheld_by": withheld}
            reruns += [rerun_row(group, claim, verdict, reason, paper=family.paper) | basis for claim in family.claims]
    return reruns


def shown_comparisons(group: Group, rows: list[Row]) -> list[dict[str, str]]:
    return [
        {key: row[key] for key in ("family", "metric", "a", "b")}
        | {
            "b - a": shown_difference(group, row),
            "p": p_value(row["p"]),
            "Holm": p_value(row["p_holm"]),
            "verdict": row["verdict"],
            "withheld by": row["withheld_by"],
        }
        | {"questions to settle": f"{row['questions_needed']:,}" if row["questions_needed"] else ""}
        for row in rows
    ]


def _forest(group: Group, question: str, rows: list[Row]) -> Chart:
    metric, margin, factor = rows[0]["metric"], rows[0]["margin"], 100 if group.scale(rows[0]["metric"]).is_rate else 1
    series = [_FAILED if row["withheld_by"] else _PASSED for row in rows]
    points = [Point(one, _pair(r), r["difference"], r["low"], r["high"]) for one, r in zip(series, rows, strict=True)]
    panel = Panel(
        group.title, points, [(f"too small to matter (±{margin * factor:g})", margin * factor)] if margin else []
    )
    caption = f"{question} Paired differences in {metric}, with 95% intervals. The shaded margin was set beforehand."
    label = f"difference in {metric}" + (" (points)" if factor > 1 else "")
    name = f"forest_{rows[0]['family']}"
    return Chart(name, caption, "forest", label, [panel], factor=factor, title=question, series=_CONTROLLED)


def _pair(row: Row) -> str:
    a, b = sides(row)
    if a.arm == b.arm:
        return f"{a.arm}, {b.turns} turns − {a.turns}"
    return f"{b.arm} − {'unguided' if a.arm == 'none' else a.arm}" + (
        "" if a.turns is None else f", {count(a.turns, 'turn')}"
    )


def describe(group: Group, rows: list[Row], statistics: Statistics) -> Subsection:
    sentences = []
    for name, family in statistics.families.items():
        if family.question and (first := deciding(rows, name)):
            second = deciding([row for row in rows if row["metric"] != first[0]["metric"]], name)
            sentences.append(f"{family.question} {summary(group, first)}")
            sentences[-1] += f" {summary(group, second, False)}" if second else ""
    caption = (
        "Paired comparisons, in points for rates, with 95% intervals (* approximate). Holm's correction is within "
        "a family and metric; the intervals are not corrected. One that rests on a failed control is inconclusive, "
        "however small its p."
    )
    table = Table("comparisons", caption, rows, shown_comparisons(group, rows), COMPARISON_COLUMNS)
    drawn = {name: one for name, one in statistics.families.items() if one.claims or one.pairs[0][1] == EACH_OWN}
    asked = [(name, family.question) for name, family in drawn.items() if family.question]
    charts = [_forest(group, question, own) for name, question in asked if (own := deciding(rows, name))]
    return Subsection(sentences, [*charts, table] if rows else [])
