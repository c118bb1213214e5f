"""Study 2's answers and trees, a question at a time."""

from collections.abc import Iterator
from typing import Any

from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.cells.reading import iter_records
from citeaudit.rerun.compare.groups import Group
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies.search.analysis.scoring import FINAL
from citeaudit.rerun.studies.search.metrics import INDEPENDENT
from citeaudit.rerun.studies.search.records import SearchRecord, StoredNode
from citeaudit.scoring.answers.metrics import CITATION_METRICS, CORRECTNESS, normalised

_STEP = {"queries", "reflections", "sentence", "end", "error", "generation_reward", "attribution_reward"}


def _node(node: StoredNode, places: list[int]) -> dict[str, Any]:
    shown = node.model_dump(exclude={"step"})
    if step := node.step:
        shown |= step.model_dump(include=_STEP)
        shown |= {"cited": [places[n] for n in step.cited], "retrieved": [places[n] for n in step.retrieved]}
    return shown


def _holds(passage: str, aliases: list[list[str]]) -> bool:
    text = f" {normalised(passage)} "
    return any(f" {normalised(alias)} " in text for names in aliases for alias in names)


def cases(group: Group, cells: list[Cell], scored: list[Scored], settings: Settings) -> Iterator[dict[str, Any]]:
    methods, task = [cell.labels.method for cell in cells], scored[0].notes["task"]
    wanted = [name + end for end in ("", INDEPENDENT) for name in (CORRECTNESS[task], *CITATION_METRICS)]
    for position, records in enumerate(zip(*(iter_records(c.path, SearchRecord) for c in cells), strict=True)):
        case: dict[str, Any] = {"id": records[0].id, "question": records[0].question, "answers": []}
        gold = records[0].gold
        aliases = gold.short_answers or gold.answers or []
        case["gold"] = [" or ".join(names[:3]) for names in aliases] or gold.claims
        # The methods share most of their passages, so the page holds each once.
        passages = list(dict.fromkeys((doc.title, doc.text) for record in records for doc in record.passages))
        case["passages"] = [{"title": title, "text": text, "gold": _holds(text, aliases)} for title, text in passages]
        for method, one, record in zip(methods, scored, records, strict=True):
            answer, samples = record.answers[-1], one.views[FINAL]
            places = [passages.index((doc.title, doc.text)) for doc in record.passages]
            case["answers"].append(
                {
                    "method": method,
                    "text": answer.output,
                    "error": answer.error,
                    "cited": [places[n] for n in answer.cited],
                    "tree": [_node(node, places) for node in record.tree],
                    "chosen": answer.node,
                    "scores": [(name, float(samples[name].numerators[position])) for name in wanted if name in samples],
                }
            )
        yield case
