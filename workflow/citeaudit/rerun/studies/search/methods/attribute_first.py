"""Attribute First (Slobodkin et al., arXiv 2403.17104): select spans, group them, write a sentence from each group."""

from typing import NamedTuple

from citeaudit.rerun.studies.search.records import Step
from citeaudit.rerun.studies.search.writing.routines import Routine
from citeaudit.rerun.studies.search.writing.writer import Draft, Writer
from citeaudit.sentences import split_sentences


class _Span(NamedTuple):
    passage: int
    text: str


def _numbered(spans: list[_Span]) -> str:
    return "\n".join(f"Sentence {number}: {span.text}" for number, span in enumerate(spans, 1))


def _plan(task: Draft, writer: Writer) -> Routine[list[list[_Span]]]:
    selected, plan, prompts = list[_Span](), list[list[_Span]](), task.procedure.prompts
    for position in task.top_passages():
        if spans := [_Span(position, text) for text in split_sentences(task.problem.passages[position].text)]:
            selected += yield from writer.pick("select", prompts["select"], spans, passages=_numbered(spans))
    while selected and len(plan) < writer.writing.depth:
        plan.append((yield from writer.pick("plan", prompts["plan"], selected, passages=_numbered(selected))))
        selected = [span for span in selected if span not in plan[-1]]
    return plan


def draft(task: Draft) -> Routine[list[Step]]:
    plan: list[list[_Span]] = []

    def next_sentence(writer: Writer) -> Routine[None]:
        if not writer.earlier:
            plan.extend((yield from _plan(task, writer)))
        if not plan:
            writer.step.end = True
            return
        group = plan.pop(0)
        writer.texts = {n: " ".join(span.text for span in group if span.passage == n) for n, _ in group}
        writer.step.retrieved = list(writer.texts)
        yield from writer.write(writer.prompts.write[task.problem.task])
        writer.step.cited = writer.step.retrieved if writer.step.sentence else []

    return task.sentence_by_sentence(next_sentence)
