"""Which arm to use, and how sure that is."""

from itertools import combinations

from citeaudit.analysis.comparisons import compare
from citeaudit.analysis.groups import Group, Samples
from citeaudit.analysis.guided_runs import GuidedRuns
from citeaudit.config.settings import Statistics
from citeaudit.errors import InputError
from citeaudit.report.numbers import interval, number, percent
from citeaudit.report.page import Section
from citeaudit.report.tables import Marked, Row, Table
from citeaudit.stats.intervals import estimate
from citeaudit.text import count, listed

_LOWER_IS_BETTER = ("hallucination", "fabricated")


def _conformance(samples: Samples) -> float:
    """Of the replies that ended by themselves, the share that fit the schema."""
    ended = samples["valid"].value + samples["invalid"].value
    return samples["valid"].value / ended if ended else 0.0


def _ranking(run: GuidedRuns, group: Group, metric: str, sign: int) -> list[Row]:
    rows = []
    for system, samples in group.systems.items():
        found = estimate(samples[metric])
        rows.append(
            group.key
            | {"system": system, "metric": metric, "value": found.value, "low": found.low, "high": found.high}
            | {
                "valid": samples["valid"].value,
                "conformance": _conformance(samples),
                "seconds": run.seconds(system.partition("@")[0]),
            }
        )
    return sorted(
        rows, key=lambda r: (-sign * round(r["value"], 9), -round(r["valid"], 9), -r["conformance"], r["seconds"] or 0)
    )


def _how_sure(group: Group, ranking: list[Row], metric: str, sign: int, margin: float | None) -> list[str]:
    best = ranking[0]["system"]
    rivals = [row["system"] for row in ranking if row["system"].partition("@")[2] == best.partition("@")[2]]
    # The winner was picked after the fact, so every pair counts toward the correction.
    pairs = [(b, a, group.systems[b][metric], group.systems[a][metric]) for a, b in combinations(rivals, 2)]
    against = [row for row in compare(group, "recommendation", metric, pairs, margin) if row["b"] == best]
    tied = [row for row in against if row["verdict"] in ("inconclusive", "equivalent")]
    beaten = [row["a"].partition("@")[0] for row in against if row not in tied]
    sentences = [f"At that number of turns it is significantly better than {listed(beaten)}."] if beaten else []
    if not tied:
        return sentences
    losses = {row["a"].partition("@")[0]: -row["low"] if sign > 0 else row["high"] for row in tied}
    worst = max(losses, key=losses.__getitem__)
    sentences.append(
        f"This is a tie: {count(group.questions, 'question')} cannot tell it from {listed(list(losses))} on "
        f"{metric}. The worst loss that the 95% intervals allow is {number(max(0.0, losses[worst]), 1, 100)} "
        f"points, against {worst}."
    )
    if needed := [row["questions_needed"] for row in tied if row["questions_needed"]]:
        sentences.append(f"About {float(f'{max(needed):.2g}'):,.0f} questions would settle it.")
    return sentences


def recommend(run: GuidedRuns, group: Group, metric: str, statistics: Statistics) -> Section:
    if any(metric not in samples for samples in group.systems.values()):
        raise InputError(f"guided.rank_by: {metric} needs reference answers, and {group.dataset} has none")
    sign = -1 if metric in _LOWER_IS_BETTER else 1
    ranking = _ranking(run, group, metric, sign)
    best = ranking[0]
    arm, _, turns = best["system"].partition("@")
    sentences = [
        f"Use {'no guidance (none)' if arm == 'none' else arm} with {count(int(turns), 'example turn')}: its "
        f"{metric} is {interval(best['value'], best['low'], best['high'], 1, 100)}%, and "
        f"{percent(best['valid'])} of its replies are valid.",
        f"This rests on {group.model} and {count(group.questions, 'question')} of {group.dataset}. Another model "
        "may rank the arms otherwise, and the best of many cells tends to look better than it is.",
        *_how_sure(group, ranking, metric, sign, statistics.margins.get(metric)),
    ]
    if best["value"] == 0 and sign > 0:
        sentences.insert(
            0,
            f"No arm scored above 0 on {metric}, so this choice rests on validity and time alone. Try a larger model.",
        )
    if group.systems[best["system"]]["truncated"].value > 0.5:
        sentences.append(
            "Most of its replies were cut off, so a program could not read them; try a higher --max-tokens."
        )
    if sign < 0:
        sentences.append(f"An arm that cites nothing has no {metric}, so check its success too.")
    shown = [
        {
            "arm@turns": Marked(row["system"]) if row is best else row["system"],
            f"{metric}, %": interval(row["value"], row["low"], row["high"], 1, 100),
        }
        | {
            "valid": percent(row["valid"]),
            "conformance": percent(row["conformance"]),
            "seconds": number(row["seconds"], 2),
        }
        for row in ranking
    ]
    caption = (
        f"Ranked by {metric}, then validity, conformance (valid among the replies that were not cut off) and time."
    )
    return Section(f"Which arm to use: {group.title}", sentences, [Table("recommendation", caption, ranking, shown)])
