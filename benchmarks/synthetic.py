"""Made-up cells of the `paper` preset's size. They measure the analysis, and say nothing of any model."""

import json
import random
from functools import cache
from itertools import combinations
from typing import cast

from citeaudit.datasets.types import Passage
from citeaudit.records import Document, Gold
from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.cells.parts import as_line
from citeaudit.rerun.cells.reading import Header
from citeaudit.rerun.plan.plan import Plan
from citeaudit.rerun.studies.guided.design.trials import PAPER_ID_CHARACTERS, paper_shaped_id
from citeaudit.rerun.studies.guided.records import CausesRecord, Divergence
from citeaudit.rerun.studies.guided.settings import ARMS, GuidedJob
from citeaudit.rerun.studies.search.records import (
    Answer,
    Cost,
    RatedReward,
    RatingsRecord,
    SearchRecord,
    Step,
    StoredNode,
)
from citeaudit.rerun.studies.search.settings import SearchJob
from citeaudit.rerun.studies.search.verdicts import judge_records
from citeaudit.scoring.judges.loading import overlap
from citeaudit.scoring.replies.form import ReplyForm
from citeaudit.scoring.replies.record import GuidedRecord
from citeaudit.scoring.replies.schema import response_schema, written

QUESTIONS = {"siu-rag-data": 507, "asqa-full": 948, "qampari-full": 1000, "eli5-full": 1000, "alce-ratings": 200}
# Each cell draws its records from so many, since making each anew would take longer than the analysis.
KINDS_OF_RECORD = 40
_WORDS = ["".join(random.Random(n).choices("abcçdefgğhıijklmnoöprsştuüvyz", k=3 + n % 6)) for n in range(3000)]


def _text(draw: random.Random, words: int) -> str:
    return " ".join(draw.choices(_WORDS, k=words))


def _reply(draw: random.Random, turns: int) -> GuidedRecord:
    ids = [paper_shaped_id(Passage(str(draw.random()), ""), 0) for _ in range(10 + 10 * turns)]
    cited = [name for n, name in enumerate(ids[:10]) if draw.random() < (0.8 if n < 6 else 0.03)]
    reply = {"response": _text(draw, 80), "document_ids": [written(name, ReplyForm()) for name in cited]}
    return GuidedRecord(
        id="",
        question=_text(draw, 15),
        answer=_text(draw, 60),
        gold_ids=ids[:6],
        context_ids=ids[:10],
        example_ids=ids[10:],
        text=json.dumps(reply, ensure_ascii=False),
        token_ids=draw.choices(range(150_000), k=400),
        finish="stop" if draw.random() < 0.95 else "length",
        seconds=draw.random(),
    )


def _causes(draw: random.Random) -> CausesRecord:
    place = {"position": 20, "token_a": " ", "token_b": "\n", "a_allows_b": False, "b_allows_a": True}
    pairs = [pair for pair in combinations(ARMS, 2) if draw.random() < 0.5]
    found = [Divergence(a=a, b=b, shared_text=_text(draw, 10), cause="white space", **place) for a, b in pairs]
    return CausesRecord(id="", divergences=found)


def _answers(draw: random.Random, iterations: int, children: int, task: str) -> SearchRecord:
    passages = [Document(title=_text(draw, 2), text=_text(draw, 100)) for _ in range(20 if children else 5)]
    costs = {role: Cost(calls=6, prompt_tokens=2000, output_tokens=90) for role in ("policy", "reward", "judge")}
    tree, answers = [StoredNode(parent=None, iteration=0, step=None, reward=0, value=0, visits=1)], []
    for iteration in range(1, iterations + 1):
        parent = draw.randrange(len(tree))
        for _ in range(children):
            step = Step(queries=[_text(draw, 8)] * 2, reflections=[_text(draw, 15), "Yes."], costs=costs)
            step.sentence, step.cited, step.generation_reward = _text(draw, 20), [0, 1], draw.random()
            tree.append(StoredNode(parent=parent, iteration=iteration, step=step, reward=1, value=1, visits=2))
        # The answer changes in about one iteration of five.
        if not answers or draw.random() < 0.2:
            said = [" ".join(draw.choice(passages[:3]).text.split()[:20]) + f" [{n % 3 + 1}]" for n in range(4)]
            output = (", " if task == "qampari" else ". ").join(said) + "."
            answer = Answer(output=output, cited=[0, 1, 2], costs=costs, node=len(tree) - 1 or None)
        answers.append(answer)
    aliases = [draw.choice(passages[:5]).text.split()[:2] for _ in range(3)]
    gold = {"asqa": {"short_answers": aliases}, "qampari": {"answers": aliases}}.get(task, {"claims": aliases[0]})
    return SearchRecord(
        id="", question=_text(draw, 10), gold=Gold(**gold), answers=answers, passages=passages, tree=tree
    )


def _ratings(draw: random.Random) -> RatingsRecord:
    def answer(system: str) -> RatedReward:
        asked, unasked = ([draw.gauss(0, 1) for _ in range(3)] for _ in range(2))
        rated = {"utility": draw.randint(1, 5), "correctness": draw.random(), "words": draw.randint(20, 90)}
        return RatedReward(system=system, **rated, tokens=[20] * 3, log_ratios=asked, unasked_log_ratios=unasked)

    return RatingsRecord(id="", part=draw.choice(["asqa", "eli5"]), answers=list(map(answer, "abcd")))


@cache
def _kinds(kind: str, *shape: int | str) -> list[str]:
    """Stored lines, less the ID that starts them."""
    make = {"guided": _reply, "causes": _causes, "ratings": _ratings}.get(kind, _answers)
    made = [make(random.Random(n), *shape) for n in range(KINDS_OF_RECORD)]
    made = judge_records(made, str(shape[-1]), overlap) if kind == "verdicts" else made
    return [as_line(record.model_dump()).removeprefix('{"id":""') for record in made]


def _shape(cell: Cell) -> tuple[int | str, ...]:
    if cell.kind == "verdicts":
        return _shape(cell.parents[0])
    if cell.kind == "search":
        job = cast(SearchJob, cell.settings)
        tree = job.procedure.tree
        return (tree.iterations, tree.children, job.reading.layout) if tree else (1, 0, job.reading.layout)
    return (cast(GuidedJob, cell.settings).turns,) if cell.kind == "guided" else ()


def write_cells(plan: Plan, scale: float) -> None:
    details = {"schema": response_schema(ReplyForm(), set(PAPER_ID_CHARACTERS)), "left_out": {}}
    for cell in plan.cells:
        size = getattr(cell.settings, "questions", None) or round(scale * QUESTIONS[cell.labels.dataset])
        header = Header(
            kind=cell.kind, labels=cell.labels.stored(), settings={}, pins=cell.pins, details=details, records=size
        )
        draw = random.Random((cell.parents[0] if cell.kind == "verdicts" else cell).name)
        kinds = _kinds(cell.kind, *_shape(cell))
        cell.path.parent.mkdir(parents=True, exist_ok=True)
        with cell.path.open("w", encoding="utf-8") as stream:
            stream.write(as_line(header.model_dump()) + "\n")
            stream.writelines(f'{{"id":"{n}"{draw.choice(kinds)}\n' for n in range(size))
