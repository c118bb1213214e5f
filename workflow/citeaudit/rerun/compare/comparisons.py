"""The families of comparisons that the settings name."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, replace
from itertools import starmap

from citeaudit.exhibits.charts import CONTROL_FAILED, Chart, Panel, Point
from citeaudit.exhibits.numbers import p_value, span
from citeaudit.exhibits.tables import Row, Table
from citeaudit.own_code import is_own
from citeaudit.rerun.compare.estimates import amount, with_interval
from citeaudit.rerun.compare.findings import COMPARISON_COLUMNS, Subsection
from citeaudit.rerun.compare.groups import Contrast, Group, System
from citeaudit.rerun.settings import EACH_OWN, Family, Statistics
from citeaudit.stats.controls import in_words
from citeaudit.stats.families import decide_family
from citeaudit.stats.paired import paired_difference
from citeaudit.text import count, listed

_NAMED_AT_MOST = 3
_PASSED = "controls passed"


def compare(group: Group, family: str, metric: str, contrasts: list[Contrast], margin: float | None) -> list[Row]:
    """One family. A comparison that rests on a failed control has no verdict, nor a size that would settle it."""
    samples = [contrast.samples(group.systems, metric) for contrast in contrasts]
    differences = list(starmap(paired_difference, samples))
    rows, where = [], {"study": group.study, **group.key, "family": family, "metric": metric}
    for contrast, (first, second), found in zip(contrasts, samples, decide_family(differences, margin), strict=True):
        if failed := group.failed(contrast, metric):
            found = replace(found, verdict="inconclusive", detectable=None, questions_needed=None)
        withheld = {"withheld_by": " ".join(dict.fromkeys(c.control for c in failed)), "reason": in_words(failed)}
        values = {"value_a": first.value, "value_b": second.value}
        rows.append(where | {"a": contrast.a, "b": contrast.b} | asdict(found) | withheld | values)
    return rows


def sides(row: Row) -> tuple[System, System]:
    return System.parse(row["a"]), System.parse(row["b"])


def failures(group: Group, rows: list[Row]) -> str:
    """In words, the failed controls behind some comparisons of two systems each."""
    return in_words(c for row in rows for c in group.failed(Contrast.of(*sides(row)), row["metric"]))


def pairs_of(family: Family, group: Group, counts: Iterable[int | None]) -> list[tuple[System, System]]:
    """An arm named without turns stands for itself at each of these turn counts."""

    def at(name: str, turns: int | None) -> System:
        return System(name, turns) if (named := System.parse(name)).turns is None else named

    own = [system.arm for system in group.systems if is_own(system.arm)]
    named = [(a, one) for a, b in family.pairs for one in (own if b == EACH_OWN else [b])]
    pairs = dict.fromkeys((at(a, turns), at(b, turns)) for turns in counts for a, b in named)
    return [(a, b) for a, b in pairs if a != b]


def compare_families(group: Group, statistics: Statistics) -> list[Row]:
    rows, counts = [], dict.fromkeys(system.turns for system in group.systems)
    for name, family in statistics.families_of(group.study).items():
        names = [pair for pair in pairs_of(family, group, counts) if group.systems.keys() >= set(pair)]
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
    detectable = sorted(row["detectable"] for row in unsettled)
    if detectable and first["can_pass"] and not (scale.is_rate and scale.bounded and detectable[-1] > 1):
        sizes = [amount(size, scale, "") for size in detectable]
        text += f" The inconclusive ones could have detected about {span(sizes)}{unit}."
    if needed := sorted(row["questions_needed"] for row in unsettled if row["questions_needed"]):
        rounded = [f"{float(f'{number:.2g}'):,.0f}" for number in needed]
        text += f" About {span(rounded)} questions would settle {'it' if len(needed) == 1 else 'them'}."
    return text


def deciding(rows: list[Row], family: str) -> list[Row]:
    """A family's rows on its first metric."""
    own = [row for row in rows if row["family"] == family]
    return [row for row in own if row["metric"] == own[0]["metric"]]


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
    series = [CONTROL_FAILED if row["withheld_by"] else _PASSED for row in rows]
    points = [Point(one, _pair(r), r["difference"], r["low"], r["high"]) for one, r in zip(series, rows, strict=True)]
    panel = Panel(
        group.title, points, [(f"too small to matter (±{margin * factor:g})", margin * factor)] if margin else []
    )
    caption = f"{question} Paired differences in {metric}, with 95% intervals. The shaded margin was set beforehand."
    label = f"difference in {metric}" + (" (points)" if factor > 1 else "")
    name = f"forest_{rows[0]['family']}"
    return Chart(
        name, caption, "forest", label, [panel], factor=factor, title=question, series=(_PASSED, CONTROL_FAILED)
    )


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
