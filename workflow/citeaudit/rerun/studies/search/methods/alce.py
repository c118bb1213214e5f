"""ALCE's baselines. Citations are always judged on the whole passages."""

from citeaudit.rerun.studies.search.records import Step
from citeaudit.rerun.studies.search.writing.routines import Routine
from citeaudit.rerun.studies.search.writing.writer import Draft, Writer
from citeaudit.sentences import LINE_END

_QUERY_TOKENS = 20
_SUMMARY_TOKENS = 72  # ALCE asks for 50 words


def single_pass(task: Draft) -> Routine[list[Step]]:
    """VANILLA: retrieve once for the question, then write and cite."""
    retrieved = task.top_passages()

    def next_sentence(writer: Writer) -> Routine[None]:
        writer.step.retrieved = retrieved
        yield from writer.write_and_cite()

    steps = yield from task.sentence_by_sentence(next_sentence)
    steps[-1].retrieved = retrieved
    return steps


def closed_book(task: Draft) -> Routine[list[Step]]:
    """CLOSEDBOOK with POSTCITE: write from memory, then cite the passage that matches each sentence best."""

    def next_sentence(writer: Writer) -> Routine[None]:
        yield from writer.write(writer.prompts.recall[task.problem.task])
        writer.step.cited = task.problem.retrieve(writer.step.sentence, 1) if writer.step.sentence else []

    return task.sentence_by_sentence(next_sentence)


def condense(task: Draft, writer: Writer, prompt: str) -> Routine[dict[int, str]]:
    """The model's text for each top passage that it does not call irrelevant."""
    texts = {}
    for position in task.top_passages():
        writer.step.retrieved = [position]
        text = yield from writer.ask(prompt, task.procedure.prompts[prompt], _SUMMARY_TOKENS, stop=LINE_END)
        if text and "irrelevant" not in text.lower():
            texts[position] = text
    return texts


def summary(task: Draft, prompt: str = "summary") -> Routine[list[Step]]:
    """SUMM and SNIPPET: answer from a summary or a span of each passage."""
    texts: dict[int, str] = {}

    def next_sentence(writer: Writer) -> Routine[None]:
        if not writer.earlier:
            texts.update((yield from condense(task, writer, prompt)))
        writer.step.retrieved, writer.texts = list(texts), texts
        yield from writer.write_and_cite()

    return task.sentence_by_sentence(next_sentence)


def interact(task: Draft) -> Routine[list[Step]]:
    """INTERACT: the model sees summaries, and before a sentence may check up to three passages in full."""
    summaries, prompts = dict[int, str](), task.procedure.prompts

    def next_sentence(writer: Writer) -> Routine[None]:
        if not writer.earlier:
            summaries.update((yield from condense(task, writer, "summary")))
        writer.step.retrieved, writer.texts = list(summaries), summaries
        if summaries and (yield from writer.agrees("wants check", prompts["wants_check"])):
            checked = yield from writer.pick("check", prompts["check"], list(summaries))
            # As in ALCE, a whole passage is shown for this sentence only.
            writer.texts = {position: text for position, text in summaries.items() if position not in checked}
        yield from writer.write_and_cite()

    return task.sentence_by_sentence(next_sentence)


def inline_search(task: Draft) -> Routine[list[Step]]:
    """INLINESEARCH: the model starts with no passage, and before a sentence may search for one."""

    def next_sentence(writer: Writer) -> Routine[None]:
        step = writer.step
        step.retrieved = writer.earlier[-1].retrieved if writer.earlier else []
        if not step.retrieved or (yield from writer.agrees("wants search", task.procedure.prompts["wants_search"])):
            step.queries = [(yield from writer.ask("query", writer.prompts.query, _QUERY_TOKENS, stop=LINE_END))]
            step.retrieved = task.problem.retrieve(step.queries[0], task.procedure.passages or 1)
        yield from writer.write_and_cite()

    return task.sentence_by_sentence(next_sentence)
