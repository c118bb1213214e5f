"""Which arm to use, and how sure that is."""

from itertools import combinations

from citeaudit.errors import InputError
from citeaudit.exhibits.numbers import interval, number, percent
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Marked, Row, Table
from citeaudit.rerun.compare.comparisons import compare, failures
from citeaudit.rerun.compare.groups import Contrast, Group, Samples, System
from citeaudit.rerun.settings import Statistics
from citeaudit.rerun.studies.guided.analysis.runs import GuidedRuns
from citeaudit.stats.controls import Control, failing, in_words
from citeaudit.stats.intervals import estimate
from citeaudit.text import count, listed

_LOWER_IS_BETTER = ("hallucination", "fabricated")
_MISHAPS = ("failed", "empty", "cut_off")
_REMEDIES = {
    "answered": "Mend the server, delete that arm's files in results/cells/guided, and run again.",
    "answer-bound": "A higher --max-answer lets guided answers end by themselves.",
    "above-chance": "A larger model, or more questions, may show that the passages are read.",
    "position": "With your own contexts, --reorder puts the gold passage at each position in turn.",
    "cut-off": "--max-answer and --max-ids keep guided replies from running on, and --max-tokens gives them room.",
}


def _conformance(samples: Samples) -> float:
    """Of the replies that ended by themselves, the share that fit the schema."""
    ended = samples["valid"].value + samples["invalid"].value
    return samples["valid"].value / ended if ended else 0.0


def _failed(group: Group, system: System, metric: str) -> list[Control]:
    return failing(group.controls_of(system), metric)


def _ranking(run: GuidedRuns, group: Group, metric: str, sign: int) -> list[Row]:
    rows: list[Row] = []
    for system, samples in group.systems.items():
        found = estimate(samples[metric])
        rows.append(
            group.key
            | {"system": system, "metric": metric, "value": found.value, "low": found.low, "high": found.high}
            | {
                "valid": samples["valid"].value,
                "conformance": _conformance(samples),
                "failed": samples["error"].value,
                "empty": run.share(system, "empty"),
                "cut_off": samples["truncated"].value,
                "seconds": run.seconds(system.arm),
                "failed_controls": " ".join(control.control for control in _failed(group, system, metric)),
            }
        )
    rows.sort(key=lambda r: (-sign * round(r["value"], 9), -round(r["valid"], 9), -r["conformance"], r["seconds"] or 0))
    return sorted(rows, key=lambda row: bool(row["failed_controls"]))


def _how_sure(group: Group, ranking: list[Row], metric: str, sign: int, margin: float | None) -> list[str]:
    best = ranking[0]["system"]
    rivals = [row["system"] for row in ranking if row["system"].turns == best.turns]
    # The winner was picked after the fact, so every pair counts toward the correction.
    pairs = [Contrast.of(b, a) for a, b in combinations(rivals, 2)]
    against = [row for row in compare(group, "recommendation", metric, pairs, margin) if row["b"] == str(best)]
    withheld = [row for row in against if row["withheld_by"]]
    tied = [row for row in against if row["verdict"] in ("inconclusive", "equivalent") and row not in withheld]
    beaten = [System.parse(row["a"]).arm for row in against if row not in tied + withheld]
    sentences = [f"At that number of turns it is significantly better than {listed(beaten)}."] if beaten else []
    if withheld:
        others = listed([System.parse(row["a"]).arm for row in withheld])
        sentences.append(f"No verdict is given against {others}: {failures(group, withheld)}.")
    if not tied:
        return sentences
    losses = {System.parse(row["a"]).arm: -row["low"] if sign > 0 else row["high"] for row in tied}
    worst = max(losses, key=losses.__getitem__)
    sentences.append(
        f"This is a tie: {count(group.questions, 'question')} cannot tell it from {listed(list(losses))} on "
        f"{metric}. The worst loss that the 95% intervals allow is {number(max(0.0, losses[worst]), 1, 100)} "
        f"points, against {worst}."
    )
    if needed := [row["questions_needed"] for row in tied if row["questions_needed"]]:
        sentences.append(f"About {float(f'{max(needed):.2g}'):,.0f} questions would settle it.")
    return sentences


def _remedies(failed: list[Control]) -> list[str]:
    return [remedy for name, remedy in _REMEDIES.items() if any(control.control == name for control in failed)]


def _mishaps(rows: list[Row]) -> str:
    found = [
        f"{percent(row[name])} {name.replace('_', ' ')} under {row['system'].arm}"
        for row in rows
        for name in _MISHAPS
        if row[name]
    ]
    return (
        f"Of the replies compared, {listed(found)}." if found else "No reply compared failed, was empty or was cut off."
    )


def _choice(group: Group, ranking: list[Row], metric: str, sign: int, margin: float | None) -> list[str]:
    best = ranking[0]
    arm, turns = best["system"].arm, best["system"].turns
    sentences = [
        f"Use {'no guidance (none)' if arm == 'none' else arm} with {count(turns, 'example turn')}: its "
        f"{metric} is {interval(best['value'], best['low'], best['high'], 1, 100)}%, and "
        f"{percent(best['valid'])} of its replies are valid.",
        _mishaps([row for row in ranking if row["system"].turns == turns]),
        f"This rests on {group.model} and {count(group.questions, 'question')} of {group.dataset}. Another model "
        "may rank the arms otherwise, and the best of many cells tends to look better than it is.",
        *_how_sure(group, ranking, metric, sign, margin),
    ]
    if ahead := [row["system"] for row in ranking if sign * row["value"] > sign * best["value"] + 1e-9]:
        failed = [control for system in ahead for control in _failed(group, system, metric)]
        sentences.append(f"{count(len(ahead), 'cell')} scored better, and cannot be advised: {in_words(failed)}.")
    if best["value"] == 0 and sign > 0:
        sentences.insert(0, f"Its {metric} is 0, so this choice rests on validity and time alone.")
    if group.systems[best["system"]]["truncated"].value > 0.5:
        sentences.append(
            "Most of its replies were cut off, so a program could not read them; try a higher --max-tokens."
        )
    if sign < 0:
        sentences.append(f"An arm that cites nothing has no {metric}, so check its success too.")
    return sentences


def recommend(run: GuidedRuns, group: Group, metric: str, statistics: Statistics) -> Section:
    if any(metric not in samples for samples in group.systems.values()):
        raise InputError(f"guided.rank_by: {metric} needs reference answers, and {group.dataset} has none")
    sign = -1 if metric in _LOWER_IS_BETTER else 1
    ranking = _ranking(run, group, metric, sign)
    guided = [row for row in ranking if row["system"].arm != "none"] or ranking
    # The unguided arm has no cut-off control, so it must not win merely because every guided arm failed that one.
    if (
        all({"cut-off", "answered"} & set(row["failed_controls"].split()) for row in guided)
        or ranking[0]["failed_controls"]
    ):
        best, failed = None, failing(group.controls, metric)
        sentences = [
            f"No arm is advised. On {count(group.questions, 'question')} of {group.dataset} with {group.model}, the "
            f"controls that {metric} needs do not pass: {in_words(failed)}.",
            *_remedies(failed),
        ]
    else:
        best, sentences = ranking[0], _choice(group, ranking, metric, sign, statistics.margins.get(metric))
    shown = [
        {
            "arm@turns": Marked(row["system"]) if row is best else str(row["system"]),
            f"{metric}, %": interval(row["value"], row["low"], row["high"], 1, 100),
        }
        | {
            "valid": percent(row["valid"]),
            "conformance": percent(row["conformance"]),
            **{name.replace("_", " "): percent(row[name]) for name in _MISHAPS},
            "seconds": number(row["seconds"], 2),
            "failed controls": row["failed_controls"],
        }
        for row in ranking
    ]
    caption = (
        f"Ranked by {metric}, then validity, conformance (valid among the replies that were not cut off) and time. "
        "Cells that fail a control come last."
    )
    return Section(
        f"Which arm to use: {group.title}", sentences, [Table("recommendation", caption, ranking, shown)], open=True
    )
