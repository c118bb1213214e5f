"""Where the arms' replies part, why, and whether it mattered."""

from collections import Counter
from dataclasses import asdict
from itertools import combinations

from citeaudit.engines.backends import SERVED_ONLY
from citeaudit.exhibits.numbers import interval
from citeaudit.exhibits.tables import Linked, Row, Table
from citeaudit.rerun.compare.estimates import long_table
from citeaudit.rerun.compare.findings import Subsection
from citeaudit.rerun.compare.groups import Group, System
from citeaudit.rerun.studies.guided.analysis.runs import GuidedRuns
from citeaudit.rerun.studies.guided.grammars.causes import CAUSES
from citeaudit.rerun.studies.guided.settings import replayable
from citeaudit.scoring.replies.form import Extractor
from citeaudit.stats.intervals import estimate
from citeaudit.stats.samples import RATE, Scores, collect
from citeaudit.text import count, listed

_OUTCOME = ("success", "hallucination", "valid")
_EXAMPLES_A_CAUSE = 3
_SHOWN_CHARACTERS = 40


def _rows(run: GuidedRuns, group: Group, extractor: Extractor) -> list[Row]:
    outcomes = {}
    for system, cells in run.cells.items():
        view = cells[0].views[extractor]
        by_question = zip(*(view[metric].numerators.tolist() for metric in _OUTCOME), strict=True)
        outcomes[system] = dict(zip(view["valid"].ids, by_question, strict=True))
    rows = []
    for turns, cell in run.causes.items():
        texts = cell.quotes.get("shared_text") or [""] * len(cell.notes["divergences"])
        for found, text in zip(cell.notes["divergences"], texts, strict=True):
            first, second = (outcomes[System(found[side], turns)][found["question"]] for side in "ab")
            rows.append(
                group.key | {"turns": turns} | found | {"shared_text": text, "changed_outcome": first != second}
            )
    return rows


def refusing(divergence: Row) -> list[str]:
    """The arms that would not have allowed the other's token."""
    return [divergence[side] for side, key in (("a", "a_allows_b"), ("b", "b_allows_a")) if divergence[key] is False]


def _visible(text: str) -> str:
    return repr(text).replace(" ", "␣")


def _tally(rows: list[Row]) -> str:
    return listed([f"{cause} ({number})" for cause, number in Counter(row["cause"] for row in rows).most_common()])


def _by_pair(run: GuidedRuns, group: Group, rows: list[Row]) -> Table:
    table, shown, positions = [], [], long_table(rows, ["turns", "a", "b"]).groupby(["turns", "a", "b"]).indices
    for turns, cell in run.causes.items():
        for a, b in combinations(replayable(run.arms), 2):
            own = [rows[position] for position in positions.get((turns, a, b), [])]
            parted = {row["question"] for row in own}
            scores: dict[str, Scores] = {name: {"same": name not in parted} for name in cell.notes["questions"]}
            same = estimate(collect([scores], {"same": RATE})["same"])
            changed, causes = sum(row["changed_outcome"] for row in own), Counter(row["cause"] for row in own)
            labels = {"turns": turns, "a": a, "b": b}
            counts = {"changed_outcome": changed} | {cause: causes[cause] for cause in CAUSES}
            table.append(group.key | labels | {"metric": "identical"} | asdict(same) | counts)
            identical = interval(same.value, same.low, same.high, 0, 100)
            outcome = {"identical, %": identical, "changed an outcome": str(changed), "causes": _tally(own)}
            shown.append({"turns": str(turns), "a": a, "b": b} | outcome)
    caption = "For each pair of arms: replies with the same tokens, and why the others parted."
    return Table("divergence_pairs", caption, table, shown)


def _by_cause(group: Group, rows: list[Row]) -> list[Table]:
    totals, examples = [], []
    for cause, meaning in CAUSES.items():
        if own := [row for row in rows if row["cause"] == cause]:
            changed = sum(row["changed_outcome"] for row in own)
            totals.append({"cause": cause, "divergences": len(own), "changed_outcome": changed, "meaning": meaning})
            by_pair = {(row["a"], row["b"]): row for row in sorted(own, key=lambda row: row["changed_outcome"])}
            examples += sorted(by_pair.values(), key=lambda row: row["a"] == "none")[:_EXAMPLES_A_CAUSE]
    shown = [
        {"cause": row["cause"], "refused by": listed(refusing(row)), "turns": str(row["turns"])}
        | {"question": Linked(row["question"]).to(turns=row["turns"], arm=row["a"], open=row["question"])}
        | {"after": repr(row["shared_text"][-_SHOWN_CHARACTERS:])}
        | {f"{side} wrote": f"{row[side]}: {_visible(row[f'token_{side}'])}" for side in "ab"}
        | {"changed an outcome": "yes" if row["changed_outcome"] else "no"}
        for row in examples
    ]
    of_causes = (
        "The cause of the first token where two replies part. An outcome is success, hallucination or validity. One "
        "reply is in several pairs, so these counts are not independent."
    )
    of_examples = "Examples of each cause, with ␣ for a space; the CSV holds every divergence."
    brief = [{key: str(value) for key, value in row.items()} for row in totals]
    causes = Table("divergence_causes", of_causes, [group.key | row for row in totals], brief)
    return [causes, Table("divergences", of_examples, rows, shown)]


def describe(run: GuidedRuns, group: Group, extractor: Extractor) -> Subsection:
    if not run.causes:
        return Subsection()
    rows = _rows(run, group, extractor)
    backends = [arm for arm in run.arms if arm not in ("none", "grounded", *SERVED_ONLY)]
    sentences = []
    replies = sum(len(cell.notes["questions"]) for cell in run.causes.values())
    if pairs := len(list(combinations(backends, 2))) * replies:
        own = [row for row in rows if row["a"] in backends and row["b"] in backends]
        sentences.append(
            f"Why do backends differ? Among {listed(backends)}, {pairs - len(own):,} of {count(pairs, 'pair')} of "
            "replies are identical."
            + (
                f" The rest part over {_tally(own)}; {sum(row['changed_outcome'] for row in own):,} of those end "
                "in another outcome."
                if own
                else ""
            )
        )
    return Subsection(sentences, [*(_by_cause(group, rows) if rows else []), _by_pair(run, group, rows)])
