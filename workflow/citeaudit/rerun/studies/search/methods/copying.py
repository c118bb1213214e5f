"""Two answers that need no model, and test the judges."""

from citeaudit.rerun.studies.search.records import Step
from citeaudit.rerun.studies.search.writing.routines import Routine
from citeaudit.rerun.studies.search.writing.writer import Draft
from citeaudit.sentences import split_sentences


def copy_passage(task: Draft) -> Routine[list[Step]]:
    """The top passage, citing itself. It shows how far the citation metrics can be gamed."""
    yield from ()
    problem = task.problem
    top = problem.retrieve("", 1)
    text = " ".join(problem.passages[top[0]].text.replace("[", "(").replace("]", ")").split())
    parts = text.split(",") if problem.task == "qampari" else split_sentences(text)
    return [Step(sentence=sentence, retrieved=top, cited=top) for part in parts if (sentence := part.strip(".!?, "))]


def wrong_passage(task: Draft) -> Routine[list[Step]]:
    """The same text, citing another question's passage. A judge that supports this cannot read."""
    problem, steps = task.problem, (yield from copy_passage(task))
    if not problem.unrelated:
        return [Step(end=True, error="no other question has a passage of its own")]
    problem.passages.append(problem.unrelated)
    return [step.model_copy(update={"cited": [len(problem.passages) - 1]}) for step in steps]
