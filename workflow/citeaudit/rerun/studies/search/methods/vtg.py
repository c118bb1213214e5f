"""VTG (Sun et al., arXiv 2312.09075): an NLI model verifies each sentence, against a memory that evolves."""

from functools import partial

from citeaudit.rerun.studies.search.records import Step
from citeaudit.rerun.studies.search.writing.routines import Routine
from citeaudit.rerun.studies.search.writing.writer import Draft, Writer, claim_of
from citeaudit.sentences import LINE_END

_TRIALS, _QUERIES, _PASSAGES_A_QUERY, _QUERY_TOKENS = 3, 2, 2, 20


def _verified(task: Draft, writer: Writer) -> list[int]:
    """The fewest passages that support the sentence, from its citations or else from the whole memory."""
    step, entails = writer.step, partial(task.supports, writer)
    kept = next((group for group in (step.cited, step.retrieved) if group and entails(group)), [])
    for position in kept:
        if (rest := [other for other in kept if other != position]) and entails(rest):
            kept = rest
    return kept


def _find_evidence(task: Draft, writer: Writer) -> Routine[list[int]]:
    found, prompt, step = [], task.procedure.prompts["evidence"], writer.step
    for _ in range(_QUERIES):
        call, claim = f"query {len(step.queries)}", claim_of(step.sentence, task.problem)
        query = yield from writer.ask(call, prompt, _QUERY_TOKENS, temperature=1.0, stop=LINE_END, sentence=claim)
        step.queries.append(query)
        found += task.problem.retrieve(query, _PASSAGES_A_QUERY)
    return found


def draft(task: Draft) -> Routine[list[Step]]:
    long_term, short_term = task.top_passages(), list[int]()

    def next_sentence(writer: Writer) -> Routine[None]:
        step = writer.step
        for trial in range(_TRIALS):
            if trial:
                short_term[:] = yield from _find_evidence(task, writer)
            step.retrieved, step.cited = list(dict.fromkeys(long_term + short_term)), []
            yield from writer.write_and_cite(attempt=trial)
            if not step.sentence:
                return
            if verified := _verified(task, writer):
                step.cited = verified
                break
        long_term.extend(step.cited)

    return task.sentence_by_sentence(next_sentence)
