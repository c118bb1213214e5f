"""Study 2's answers and trees, a question at a time."""

from collections.abc import Iterator
from typing import Any

from citeaudit.analysis.names import CITATIONS, INDEPENDENT
from citeaudit.analysis.scored import Scored
from citeaudit.analysis.search_scoring import FINAL
from citeaudit.attribution.metrics import CORRECTNESS
from citeaudit.records.cells import iter_records
from citeaudit.records.plan import Cell
from citeaudit.records.types import SearchRecord, StoredNode

_STEP = {"queries", "reflections", "sentence", "end", "error", "generation_reward", "attribution_reward"}


def _node(node: StoredNode, record: SearchRecord) -> dict[str, Any]:
    shown = node.model_dump(exclude={"step"})
    if step := node.step:
        shown |= step.model_dump(include=_STEP) | {"cited": [record.passages[n].title for n in step.cited]}
    return shown


def search_cases(cells: list[Cell], scored: dict[str, Scored]) -> Iterator[dict[str, Any]]:
    """`cells` are one run's methods, and `scored` their scores. Only the whole search's tree is shown."""
    methods, task = [cell.labels["method"] for cell in cells], next(iter(scored.values())).notes["task"]
    wanted = [name + end for end in ("", INDEPENDENT) for name in (CORRECTNESS[task], *CITATIONS)]
    for position, records in enumerate(zip(*(iter_records(c.path, SearchRecord) for c in cells), strict=True)):
        case: dict[str, Any] = {"id": records[0].id, "question": records[0].question, "answers": [], "tree": []}
        for method, record in zip(methods, records, strict=True):
            answer, samples = record.answers[-1], scored[method].views[FINAL]
            case["answers"].append(
                {
                    "method": method,
                    "text": answer.output,
                    "error": answer.error,
                    "cited": [doc.model_dump() for doc in record.docs_of(answer)],
                    "scores": [(name, float(samples[name].numerators[position])) for name in wanted if name in samples],
                }
            )
            if method == "think-cite":
                case |= {"tree": [_node(node, record) for node in record.tree], "chosen": answer.node}
        yield case
