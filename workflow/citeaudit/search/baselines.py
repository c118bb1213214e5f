"""What the search is compared with. Each gives an answer's steps."""

from citeaudit.attribution.statements import split_sentences
from citeaudit.config.search import Writing
from citeaudit.records.types import Step
from citeaudit.search.problems import Problem
from citeaudit.search.routines import Routine
from citeaudit.search.writer import Writer


def single_pass(
    problem: Problem, writing: Writing, seed: int, sample: int, passages: int | None
) -> Routine[list[Step]]:
    """Retrieve once for the question, then write and cite. With no `passages`, write from memory."""
    steps: list[Step] = []
    retrieved = problem.retrieve("", passages) if passages else []
    while len(steps) < writing.depth and not (steps and steps[-1].end):
        writer = Writer(problem, steps, ("draft", sample, len(steps)), writing, seed)
        writer.step.retrieved = retrieved
        steps.append((yield from writer.guarded(_next_sentence(writer))))
    return steps


def _next_sentence(writer: Writer) -> Routine[None]:
    if (yield from writer.decide_to_end()):
        return
    problem, step = writer.problem, writer.step
    if step.retrieved:
        yield from writer.write(writer.prompts.write[problem.task])
        yield from writer.cite()
    else:
        yield from writer.write(writer.prompts.recall[problem.task])
        # As in ALCE, a closed-book sentence is cited afterwards, with the passage that matches it best.
        step.cited = problem.retrieve(step.sentence, 1) if step.sentence else []


def copy_passage(problem: Problem) -> list[Step]:
    """The top passage, citing itself. It needs no model, and shows how far the citation metrics can be gamed."""
    top = problem.retrieve("", 1)
    text = " ".join(problem.passages[top[0]].text.replace("[", "(").replace("]", ")").split())
    parts = text.split(",") if problem.task == "qampari" else split_sentences(text)
    return [Step(sentence=sentence, retrieved=top, cited=top) for part in parts if (sentence := part.strip(".!?, "))]
