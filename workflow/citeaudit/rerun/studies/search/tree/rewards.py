"""R = R_g + R_a for an answer so far. Each part is noted on the answer's last step, with its cost."""

from collections.abc import Sequence
from dataclasses import dataclass

from citeaudit.engines.base import Continuation, Engine
from citeaudit.records import Gold
from citeaudit.rerun.studies.search.records import Cost, Step
from citeaudit.rerun.studies.search.settings import GenerationReward
from citeaudit.rerun.studies.search.writing.problems import Problem
from citeaudit.rerun.studies.search.writing.writer import claim_of, plain_answer
from citeaudit.scoring.answers.citations import f1, recall_and_precision, supports_of
from citeaudit.scoring.answers.generation_reward import generation_reward
from citeaudit.scoring.answers.metrics import CORRECTNESS, AlceScorer
from citeaudit.scoring.answers.statements import Statement
from citeaudit.scoring.judges.loading import Remembering
from citeaudit.scoring.judges.pairs import Judge

Paths = Sequence[tuple[Problem, list[Step]]]


@dataclass(frozen=True)
class GenerationProgress:
    settings: GenerationReward
    tuned: Engine
    reference: Engine

    def __call__(self, paths: Paths) -> list[float]:
        continuations = [self._last_sentence(problem, steps) for problem, steps in paths]
        scored = zip(paths, self.tuned.score(continuations), self.reference.score(continuations), strict=True)
        for (_, steps), tuned, reference in scored:
            step = steps[-1]
            step.log_ratio, step.tokens = tuned.log_probability - reference.log_probability, tuned.tokens
            ratios, lengths = [s.log_ratio or 0.0 for s in steps], [s.tokens or 0 for s in steps]
            step.generation_reward = generation_reward(self.settings.form, ratios, lengths, self.settings.beta)
            for call in (tuned, reference):
                step.charge(
                    "reward", Cost(calls=1, prompt_tokens=call.prompt_tokens + call.tokens, seconds=call.seconds)
                )
        return [steps[-1].generation_reward or 0.0 for _, steps in paths]

    def _last_sentence(self, problem: Problem, steps: list[Step]) -> Continuation:
        """Both models read the same text, in the tuned one's chat markup. `released` omits the question."""
        asked = [] if self.settings.form == "released" else [{"role": "user", "content": problem.question}]
        before = plain_answer(steps[:-1], problem.task)
        return Continuation(self.tuned.render(asked) + before, plain_answer(steps, problem.task)[len(before) :])


def statements_of(problem: Problem, steps: list[Step]) -> list[Statement]:
    cited = [(step.sentence, tuple(problem.passages[n] for n in step.cited)) for step in steps if step.sentence]
    return [Statement(claim_of(text, problem), docs, len(docs)) for text, docs in cited]


def charge_judging(steps: Sequence[tuple[Problem, Step]], judge: Remembering) -> None:
    """Judge the steps' sentences together, and charge each step for the verdicts that it needed."""
    supports_of([statement for problem, step in steps for statement in statements_of(problem, [step])], judge)
    for problem, step in steps:
        asked = Remembering(judge)
        supports_of(statements_of(problem, [step]), asked)
        for verdict in asked.verdicts.values():
            step.charge("judge", Cost(calls=1, prompt_tokens=verdict.tokens, seconds=verdict.seconds))


class AttributionProgress:
    def __init__(self, judge: Judge) -> None:
        self._judge = Remembering(judge)

    def __call__(self, paths: Paths) -> list[float]:
        charge_judging([(problem, steps[-1]) for problem, steps in paths], self._judge)
        for problem, steps in paths:
            supports = supports_of(statements_of(problem, steps), self._judge)
            steps[-1].attribution_reward = f1(*recall_and_precision(supports))
        return [steps[-1].attribution_reward or 0.0 for _, steps in paths]


@dataclass(frozen=True)
class GoldCorrectness:
    """The oracle's reward: how much of the gold answer is written. It is the one thing that is shown the gold."""

    gold: dict[str, Gold]
    judge: Judge

    def __call__(self, paths: Paths) -> list[float]:
        return [
            AlceScorer(self.judge, is_list=problem.task == "qampari").score(
                problem.question, plain_answer(steps, problem.task), None, self.gold[problem.id]
            )[CORRECTNESS[problem.task]]
            for problem, steps in paths
        ]
