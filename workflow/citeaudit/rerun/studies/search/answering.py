"""Running a procedure on questions, and the records that it leaves."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from itertools import starmap

from citeaudit.engines import open_engine
from citeaudit.engines.base import Engine, Runtime
from citeaudit.engines.call_cache import CachedEngine
from citeaudit.own_code import is_own, load_own
from citeaudit.records import Gold
from citeaudit.rerun.studies.search.methods import alce, attribute_first, copying, vtg
from citeaudit.rerun.studies.search.records import Answer, Cost, SearchRecord, Step, StoredNode
from citeaudit.rerun.studies.search.settings import Procedure
from citeaudit.rerun.studies.search.tree import mcts
from citeaudit.rerun.studies.search.tree.agent import ThinkCiteAgent
from citeaudit.rerun.studies.search.tree.rewards import (
    AttributionProgress,
    GenerationProgress,
    GoldCorrectness,
    Paths,
    charge_judging,
    statements_of,
)
from citeaudit.rerun.studies.search.writing.problems import Problem
from citeaudit.rerun.studies.search.writing.routines import Routine, run_together
from citeaudit.rerun.studies.search.writing.writer import Draft
from citeaudit.scoring.answers.citations import recall_and_precision, supports_of
from citeaudit.scoring.judges.loading import Remembering, load_judge
from citeaudit.scoring.judges.pairs import Judge

_BASELINES: dict[str, Callable[[Draft], Routine[list[Step]]]] = {
    "attribute-first": attribute_first.draft,
    "closed-book": alce.closed_book,
    "copy-passage": copying.copy_passage,
    "inline-search": alce.inline_search,
    "interact": alce.interact,
    "single-pass": alce.single_pass,
    "snippet": partial(alce.summary, prompt="snippet"),
    "summary": alce.summary,
    "vtg": vtg.draft,
    "wrong-passage": copying.wrong_passage,
}


def answer_from(problem: Problem, steps: list[Step], spent: Iterable[Step], node: int | None = None) -> Answer:
    """The cited text of `steps`, at the cost of all the steps `spent` on finding it."""
    cited = list(dict.fromkeys(position for step in steps for position in step.cited))
    marked = [
        f"{step.sentence} {''.join(f'[{cited.index(position) + 1}]' for position in step.cited)}".strip()
        for step in steps
        if step.sentence
    ]
    costs: dict[str, Cost] = {}
    for role, cost in (item for step in spent for item in step.costs.items()):
        costs[role] = costs.get(role, Cost()) + cost
    output = (", " if problem.task == "qampari" else ". ").join(marked) + "." if marked else ""
    return Answer(output=output, cited=cited, costs=costs, node=node, error=steps[-1].error if steps else None)


def _record(problem: Problem, answers: list[Answer]) -> SearchRecord:
    passages, error = problem.passages, answers[-1].error
    return SearchRecord(
        id=problem.id, question=problem.question, gold=Gold(), answers=answers, passages=passages, error=error
    )


def models_for(runtime: Runtime) -> tuple[Callable[[str], Engine], Callable[[str], Judge]]:
    """One engine or judge a name, for every method that is given them: the policy is often the reward's too."""

    @cache
    def engine(name: str) -> Engine:
        return CachedEngine(open_engine(name, runtime), name, runtime)

    return engine, cache(partial(load_judge, runtime=runtime))


class Answerer:
    """`engine` and `judge` give a model by its name, and are asked only for those that the procedure uses."""

    def __init__(self, procedure: Procedure, engine: Callable[[str], Engine], judge: Callable[[str], Judge]) -> None:
        procedure.require_current()
        self._procedure = procedure
        self._engine = engine
        self._judge = Remembering(judge(procedure.judge)) if procedure.judge else None
        self.rounds = procedure.tree.iterations if procedure.tree else 1

    def answer(self, problems: list[Problem], on_round: Callable[[], object] = lambda: None) -> list[SearchRecord]:
        gold = {problem.id: problem.gold for problem in problems}
        # No method is handed the gold answers, nor what another has retrieved.
        problems = [replace(problem, passages=[], gold=Gold()) for problem in problems]
        if self._procedure.kind == "tree":
            records = list(map(self._tree_record, self._search(problems, gold, on_round)))
        else:
            records = list(starmap(self._best_draft, zip(problems, self._drafts(problems), strict=True)))
            on_round()
        return [record.model_copy(update={"gold": gold[record.id]}) for record in records]

    def _search(
        self, problems: list[Problem], gold: dict[str, Gold], on_round: Callable[[], object]
    ) -> list[mcts.Tree[Problem, Step]]:
        procedure = self._procedure
        assert procedure.model and procedure.writing and procedure.tree
        parts: list[mcts.Reward[Problem, Step]] = []
        if pair := procedure.generation_reward:
            parts.append(GenerationProgress(pair, self._engine(pair.tuned), self._engine(pair.reference)))
        if self._judge:
            # First, since loading the judge briefly takes twice its memory, which is best not added to R_g's models.
            parts.insert(
                0, GoldCorrectness(gold, self._judge) if procedure.oracle else AttributionProgress(self._judge)
            )

        def reward(paths: Paths) -> list[float]:
            return [sum(values) for values in zip([0.0] * len(paths), *(part(paths) for part in parts), strict=True)]

        return mcts.search(
            problems,
            ThinkCiteAgent(self._engine(procedure.model), procedure.writing, procedure.tree, procedure.seed),
            reward,
            iterations=procedure.tree.iterations,
            children=procedure.tree.children,
            depth=procedure.writing.depth,
            exploration=procedure.tree.exploration,
            on_iteration=on_round,
        )

    def _tree_record(self, tree: mcts.Tree[Problem, Step]) -> SearchRecord:
        def steps_until(iteration: int) -> list[Step]:
            return [node.move for node in tree.nodes if node.move and node.iteration <= iteration]

        answers = [
            answer_from(tree.problem, node.moves(), steps_until(iteration), node.index)
            for iteration, node in enumerate(tree.chosen, 1)
        ]
        if self._procedure.every_node:
            each = [answer_from(tree.problem, node.moves(), [], node.index) for node in tree.nodes[1:]]
            answers = [*each, answers[-1]]
        record = _record(tree.problem, answers)
        for node in tree.nodes:
            kept = {name: getattr(node, name) for name in ("iteration", "reward", "value", "visits")}
            record.tree.append(StoredNode(parent=node.parent.index if node.parent else None, step=node.move, **kept))
        return record

    def _drafts(self, problems: list[Problem]) -> list[list[list[Step]]]:
        procedure, samples = self._procedure, self._procedure.samples
        draft = load_own(procedure.kind) if is_own(procedure.kind) else _BASELINES[procedure.kind]
        routines = [
            draft(Draft(problem, procedure, sample, self._judge)) for problem in problems for sample in range(samples)
        ]
        drafts = run_together(self._engine(procedure.model) if procedure.model else None, routines)
        return [drafts[start : start + samples] for start in range(0, len(drafts), samples)]

    def _best_draft(self, problem: Problem, drafts: list[list[Step]]) -> SearchRecord:
        """As ALCE reranks: the highest citation recall, and on a tie the first."""
        steps, best = [step for draft in drafts for step in draft], drafts[0]
        if (judge := self._judge) and self._procedure.kind == "single-pass":
            charge_judging([(problem, step) for step in steps], judge)
            best = max(
                [draft for draft in drafts if not draft[-1].error] or drafts,
                key=lambda draft: recall_and_precision(supports_of(statements_of(problem, draft), judge))[0],
            )
        record = _record(problem, [answer_from(problem, best, steps)])
        record.drafts = drafts
        return record
