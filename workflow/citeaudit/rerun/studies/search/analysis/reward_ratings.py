"""Does R_g prefer the answers that people prefer, beyond preferring long ones?"""

from collections import defaultdict
from pathlib import Path
from typing import cast

import pandas as pd

from citeaudit.exhibits.numbers import interval
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Row, Table
from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.cells.reading import iter_records
from citeaudit.rerun.compare.groups import Samples
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.studies.search.records import RatedReward, RatingsRecord
from citeaudit.rerun.studies.search.settings import GenerationReward, RatingsJob
from citeaudit.scoring.answers.generation_reward import generation_reward
from citeaudit.stats.samples import COUNT, Scores, collect
from citeaudit.stats.within import within_correlation

FORMS = ("shifted", "telescoping", "released")
_SCORES = ("length", "utility", "correctness", *FORMS)
_COLUMNS = ["form", "target", "value", "low", "high", "n"]


def pair_in_words(pair: GenerationReward | RatingsJob) -> str:
    return f"{Path(pair.tuned).name} against {Path(pair.reference).name}"


def _rewards(answer: RatedReward) -> Row:
    ratios = dict.fromkeys(FORMS, answer.log_ratios) | {"released": answer.unasked_log_ratios}
    return {form: generation_reward(form, ratios[form], answer.tokens) for form in FORMS}


def by_answer(records: list[RatingsRecord]) -> dict[str, Samples]:
    """A view holds each question's first rated answer, or its second, and so on."""
    views = defaultdict[str, dict[str, Scores]](dict)
    for record in records:
        for number, answer in enumerate(record.answers, 1):
            rated = {"length": answer.words, "utility": answer.utility, "correctness": answer.correctness}
            views[f"answer-{number}"][record.id] = rated | _rewards(answer)
    return {view: collect([scores], dict.fromkeys(_SCORES, COUNT)) for view, scores in views.items()}


def score_ratings(cell: Cell) -> Scored:
    records = list(iter_records(cell.path, RatingsRecord))
    notes = {"pair": pair_in_words(cast(RatingsJob, cell.settings)), "parts": {r.id: r.part for r in records}}
    return Scored(cell.study, cell.kind, cell.labels, by_answer(records), notes)


def _answers(cell: Scored) -> pd.DataFrame:
    """A row an answer, by question."""
    parts = cell.notes["parts"]
    numbers = {question: number for number, question in enumerate(parts)}
    rows = [
        {"question": numbers[question], "part": parts[question]} | {n: view[n].numerators[at] for n in _SCORES}
        for view in cell.views.values()
        for at, question in enumerate(view["length"].ids)
    ]
    return pd.DataFrame(rows).sort_values("question", kind="stable")


def correlations(cell: Scored) -> list[Row]:
    if not cell.views:
        # A part of format 1 holds the finished correlations alone.
        return cell.notes["rows"]
    table = _answers(cell)
    # An empty answer is rated low and has a reward by convention alone, so a few of them can make a correlation.
    subsets = {"all": table, "not empty": table[table.length > 0], **dict(list(table.groupby("part")))}
    rows = []
    for answers, own in subsets.items():
        for form, fixed in [("length", ""), *((form, fixed) for fixed in ("", "length") for form in FORMS)]:
            for target in ("utility", "correctness"):
                found = within_correlation(
                    *(own[name].to_numpy() for name in ("question", form, target, fixed) if name)
                )
                figures = {name: getattr(found, name) for name in _COLUMNS[2:]}
                rows.append({"form": form, "target": target} | figures | {"held_fixed": fixed, "answers": answers})
    return [row | {"pair": cell.notes["pair"]} for row in rows]


def section(rows: list[Row]) -> Section:
    shown: dict[tuple[str, ...], dict[str, str]] = {}
    for row in rows:
        labels = {"answers": f"{row['answers']} ({row['n']})", "form": row["form"], "held fixed": row["held_fixed"]}
        shown.setdefault(tuple(labels.values()), labels)[row["target"]] = interval(
            row["value"], row["low"], row["high"], 2
        )
    caption = (
        "Rank correlation, among the answers to one question, of R_g with the utility that ALCE's annotators gave "
        f"and with correctness, beside that of length in words. R_g is from {rows[0]['pair']}. The 95% intervals "
        "are from a bootstrap over questions, and are not corrected for their number."
    )
    return Section(
        "R_g against people's ratings", [], [Table("reward_ratings", caption, rows, list(shown.values()), _COLUMNS)]
    )
