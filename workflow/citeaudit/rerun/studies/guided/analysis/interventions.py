"""Where the constraints that no server could run would have stepped into the unguided replies."""

from collections import Counter
from dataclasses import asdict

from citeaudit.exhibits.numbers import interval
from citeaudit.exhibits.tables import Table
from citeaudit.rerun.compare.findings import Subsection
from citeaudit.rerun.compare.groups import Group
from citeaudit.rerun.studies.guided.analysis.runs import GuidedRuns
from citeaudit.stats.intervals import estimate
from citeaudit.stats.samples import RATE, Scores, collect
from citeaudit.text import listed


def describe(run: GuidedRuns, group: Group) -> Subsection:
    rows, shown, places = [], [], []
    for turns, cell in run.replays.items():
        texts = cell.quotes.get("shared_text") or [""] * len(cell.notes["divergences"])
        found = [row | {"shared_text": text} for row, text in zip(cell.notes["divergences"], texts, strict=True)]
        places += [group.key | {"turns": turns} | row for row in found]
        for arm in cell.notes["arms"]:
            own = {row["question"]: row for row in found if row["b"] == arm}
            scores: dict[str, Scores] = {name: {"intervenes": name in own} for name in cell.notes["questions"]}
            share = estimate(collect([scores], {"intervenes": RATE})["intervenes"])
            rows.append(group.key | {"turns": turns, "backend": arm, "metric": "intervenes"} | asdict(share))
            causes, first = Counter(row["cause"] for row in own.values()).most_common(), next(iter(own.values()), None)
            described = {
                "would intervene, %": interval(share.value, share.low, share.high, 0, 100),
                "causes": listed([f"{cause} ({number})" for cause, number in causes]),
                "example": f"{first['token_a']!r} after {first['shared_text'][-40:]!r}" if first else "",
            }
            shown.append({"turns": str(turns), "arm": arm} | described)
    if not rows:
        return Subsection()
    last = [f"{row['would intervene, %']} ({row['arm']})" for row in shown if row["turns"] == shown[-1]["turns"]]
    sentence = (
        f"Some arms had no server, and were not run. With {shown[-1]['turns']} example turns, the % of unguided "
        f"replies that their constraints would have changed is {listed(last)}. What they would then have written "
        "is not known."
    )
    caption = (
        "The unguided replies, replayed here through the constraints that had no server. Where the server gave no "
        "token IDs, the text was tokenized anew."
    )
    brief = [
        {key: str(row[key]) for key in ("turns", "b", "question", "position", "token_a", "cause")} for row in places
    ]
    tables = [Table("interventions", caption, rows, shown)]
    tables += [Table("intervention_places", "The first token that each arm refuses.", places, brief)] if places else []
    return Subsection([sentence], [*tables])
