"""The model's single actions, shared by the search and the baselines so that neither is helped more."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, TypeVar

from citeaudit.engines.base import Continuation, Likelihood, Reply, Request
from citeaudit.files import seed_from
from citeaudit.rerun.studies.search.records import Cost, Step
from citeaudit.rerun.studies.search.settings import Procedure, Prompt, Writing
from citeaudit.rerun.studies.search.writing.problems import Problem
from citeaudit.rerun.studies.search.writing.routines import Routine
from citeaudit.scoring.answers.citations import pair_for
from citeaudit.scoring.judges.pairs import Judge
from citeaudit.sentences import SENTENCE_END
from citeaudit.text import fill, listed

ITEM_END = rf"(?<=\S)[,;]|{SENTENCE_END}"
_CHOICE_TOKENS = 24
Choice = TypeVar("Choice")


class CallFailed(Exception):
    """The engine could not serve this question, as when its prompt is too long."""


def plain_answer(steps: list[Step], task: str) -> str:
    """The answer so far, without citations."""
    return (", " if task == "qampari" else " ").join(filter(None, (plain_sentence(step, task) for step in steps)))


def plain_sentence(step: Step, task: str) -> str:
    return step.sentence + "." if step.sentence and task != "qampari" else step.sentence


def claim_of(sentence: str, problem: Problem) -> str:
    """What a judge is asked. An item of a list says nothing without its question."""
    return f"{problem.question} {sentence}" if problem.task == "qampari" else f"{sentence}."


class Writer:
    """Fills in one step, and charges it for each call. `address` names the step, for its seeds.

    The model is shown the passages of the steps `remembered`, then this step's; `texts` stand in for some of them.
    """

    def __init__(self, problem: Problem, earlier: list[Step], address: object, writing: Writing, seed: int) -> None:
        self.step, self.problem, self.earlier = Step(), problem, earlier
        self.writing, self.prompts = writing, writing.prompts
        self.remembered: list[Step] = []
        self.texts: dict[int, str] = {}
        self.origin = ""
        self._answer = plain_answer(earlier, problem.task)
        self._seed = (seed, problem.id, address)

    @property
    def shown(self) -> list[int]:
        return list(dict.fromkeys(position for step in [*self.remembered, self.step] for position in step.retrieved))

    def _title_and_text(self, position: int) -> tuple[str, str]:
        passage = self.problem.passages[position]
        return passage.title, self.texts.get(position, passage.text)

    def _listing(self, passages: Iterable[tuple[str, str]]) -> str:
        return "\n".join(
            fill(self.prompts.passage, number=str(number), title=title, text=text)
            for number, (title, text) in enumerate(passages, 1)
        )

    def _demonstrations(self, with_passages: bool) -> Iterator[dict[str, str]]:
        """They open every call, so that calls on the same passages share all but their last lines."""
        prompt = (self.prompts.write if with_passages else self.prompts.recall)[self.problem.task]
        for one in (self.writing.demonstrations or {}).get(self.problem.task, []):
            values = {"question": one.question, "passages": self._listing(one.passages.items()), "searches": ""}
            yield {"role": "user", "content": fill(prompt.user, answer="", **values)}
            start = fill(prompt.start, answer="", **values)
            yield {"role": "assistant", "content": f"{start.strip()} {one.answer}".strip()}

    def ask(
        self,
        call: str,
        prompt: Prompt,
        max_tokens: int = _CHOICE_TOKENS,
        *,
        temperature: float = 0.0,
        stop: str | None = None,
        choices: tuple[str, ...] = (),
        **values: str,
    ) -> Routine[str]:
        searches = (query for step in self.remembered for query in step.queries)
        values = {
            "question": self.problem.question,
            "answer": self._answer,
            "passages": self._listing(map(self._title_and_text, self.shown)),
            "searches": "".join(fill(self.prompts.search, query=query) for query in searches),
        } | values
        messages = [
            {"role": "system", "content": self.prompts.system},
            *self._demonstrations("{passages}" in prompt.user),
            {"role": "user", "content": fill(prompt.user, **values)},
        ]
        reply: Reply = yield Request(
            messages,
            max_tokens,
            # A trailing space would be a token of its own, which no word naturally follows.
            start=fill(prompt.start, **values).rstrip(" "),
            min_tokens=1,
            temperature=temperature,
            seed=seed_from(self._seed, call) if temperature else 0,
            stop=stop,
            choices=choices,
            origin=self.origin,
        )
        written = reply.reported_tokens or len(reply.token_ids)
        cost = Cost(calls=1, prompt_tokens=reply.prompt_tokens, output_tokens=written, seconds=reply.seconds)
        self.step.charge("policy", cost)
        if reply.error:
            raise CallFailed(reply.error)
        return reply.text.strip()

    def agrees(self, call: str, prompt: Prompt, temperature: float | None = None, query: str = "") -> Routine[bool]:
        heat = self.writing.sentence_temperature if temperature is None else temperature
        return (yield from self.ask(call, prompt, temperature=heat, choices=(" Yes", " No"), query=query)) == "Yes"

    def pick(self, call: str, prompt: Prompt, items: Sequence[Choice], **values: Any) -> Routine[list[Choice]]:
        """The model names some of the items by number, as many at most as a sentence may cite."""
        groups = [
            group for size in range(self.writing.citations) for group in combinations(range(len(items)), size + 1)
        ]
        options = {f"{listed([str(position + 1) for position in group])}.": group for group in groups}
        choices, heat = tuple(f" {option}" for option in options), self.writing.sentence_temperature
        chosen = yield from self.ask(call, prompt, temperature=heat, choices=choices, **values)
        return [items[position] for position in options[chosen]]

    def decide_to_end(self) -> Routine[bool]:
        if sum(bool(step.sentence) for step in self.earlier) >= self.writing.shortest:
            self.step.end = yield from self.agrees("decide", self.prompts.decide)
        return self.step.end

    def write(self, prompt: Prompt, attempt: int = 0) -> Routine[None]:
        is_list = self.problem.task == "qampari"
        text = yield from self.ask(
            f"sentence{attempt or ''}",
            prompt,
            self.writing.sentence_tokens,
            temperature=self.writing.sentence_temperature,
            stop=ITEM_END if is_list else SENTENCE_END,
            answer=self._answer + "," if is_list and self._answer else self._answer,
        )
        # Marks are chosen in a step of their own, and a list's numbering would be split off as a sentence.
        self.step.sentence = " ".join(re.sub(r"\[[\d, ]*\]?|\]|^\d[.)]\s", " ", text).split()).strip(".!?,; ")

    def write_and_cite(self, attempt: int = 0) -> Routine[None]:
        yield from self.write(self.prompts.write[self.problem.task], attempt)
        if self.step.sentence and self.shown:
            self.step.cited = yield from self.citations(claim_of(self.step.sentence, self.problem))

    def citations(self, claim: str) -> Routine[list[int]]:
        if self.writing.citing == "first":
            return self.shown[: self.writing.citations]
        if self.writing.citing == "likeliest":
            return [(yield from self._likeliest_source(claim))]
        return (yield from self.pick("cite", self.prompts.cite, self.shown, sentence=claim))

    def _likeliest_source(self, claim: str) -> Routine[int]:
        """Each passage is read alone, so that its place among the others cannot matter."""
        passages = [self._listing([self._title_and_text(position)]) for position in self.shown]
        likelihoods: list[Likelihood] = yield [Continuation(f"{passage}\n\n", claim) for passage in passages]
        for one in likelihoods:
            self.step.charge("policy", Cost(calls=1, prompt_tokens=one.prompt_tokens + one.tokens, seconds=one.seconds))
        return max(zip(self.shown, likelihoods, strict=True), key=lambda pair: pair[1].log_probability)[0]

    def guarded(self, actions: Routine[None]) -> Routine[Step]:
        """A call that fails ends the answer, and leaves its reason on the step."""
        try:
            yield from actions
        except CallFailed as failure:
            self.step.error, self.step.end = str(failure), True
        return self.step


@dataclass(frozen=True)
class Draft:
    """What a baseline is given to write one answer with. `sample` tells a question's answers apart."""

    problem: Problem
    procedure: Procedure
    sample: int
    judge: Judge | None

    def top_passages(self) -> list[int]:
        return self.problem.retrieve("", self.procedure.passages or 0)

    def supports(self, writer: Writer, passages: list[int]) -> bool:
        """Whether the judge finds the writer's sentence in these passages. The step is charged for it."""
        assert self.judge
        pair = pair_for(claim_of(writer.step.sentence, self.problem), [self.problem.passages[n] for n in passages])
        [verdict] = self.judge([pair])
        writer.step.charge("judge", Cost(calls=1, prompt_tokens=verdict.tokens, seconds=verdict.seconds))
        return verdict.supported

    def sentence_by_sentence(self, next_sentence: Callable[[Writer], Routine[None]]) -> Routine[list[Step]]:
        """Every baseline ends by the rule that the search does."""

        def step(writer: Writer) -> Routine[None]:
            if not (yield from writer.decide_to_end()):
                yield from next_sentence(writer)

        writing, steps = self.procedure.writing, list[Step]()
        assert writing
        while len(steps) < writing.depth and not (steps and steps[-1].end):
            writer = Writer(self.problem, steps[:], ("draft", self.sample, len(steps)), writing, self.procedure.seed)
            steps.append((yield from writer.guarded(step(writer))))
        return steps
