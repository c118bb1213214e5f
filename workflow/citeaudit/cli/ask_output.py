"""What `ask` does and prints."""

from pathlib import Path

from citeaudit.cli.output import print_json, print_rows, say
from citeaudit.datasets.passages import read_passages
from citeaudit.engines.base import Runtime
from citeaudit.errors import InputError
from citeaudit.files import PARAMS, project_file
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.studies.search.answering import Answerer, models_for
from citeaudit.rerun.studies.search.grid import procedure_for
from citeaudit.rerun.studies.search.settings import Search
from citeaudit.rerun.studies.search.writing.problems import Problem, make_retriever
from citeaudit.scoring.answers.citations import pair_for
from citeaudit.scoring.answers.metrics import AlceScorer
from citeaudit.scoring.judges import calibration


def show_answer(
    question: str,
    path: Path,
    encoding: str,
    model: str | None,
    judge_name: str | None,
    iterations: int | None,
    as_json: bool,
) -> None:
    if not question.strip():
        raise InputError("the question is empty")
    passages, settings = read_passages(path, encoding), load_settings(project_file(PARAMS))
    tree = settings.of(Search).tree.model_copy(update={"iterations": iterations or settings.of(Search).tree.iterations})
    search = settings.of(Search).model_copy(update={"tree": tree, "judge": judge_name or settings.of(Search).judge})
    model = model or next((run.model for run in search.runs), search.generation_reward.tuned)
    procedure = procedure_for("think-cite", search, model, settings.seed, settings.dtype)
    runtime = Runtime(dtype=settings.dtype, serving=settings.models, gpus=settings.gpus_for(procedure.models()))
    problem = Problem("ask", question.strip(), "asqa", make_retriever(passages, search.retrieval, runtime))
    engine_for, judge_for = models_for(runtime)
    [record] = Answerer(procedure, engine_for, judge_for).answer([problem])
    if record.error:
        raise InputError(f"no answer: {record.error}")

    answer, judge = record.answers[-1], judge_for(search.judge)
    cited, sentences = record.docs_of(answer), []
    for statement in AlceScorer(judge, "strict").statements(question, answer.output, cited):
        verdict = judge([pair_for(statement.claim, statement.cited)])[0] if statement.cited else None
        support = {
            "supported": bool(verdict and verdict.supported),
            "probability": verdict.probability if verdict else 0.0,
        }
        sentences.append(
            {"sentence": statement.claim, "cited": [cited.index(doc) + 1 for doc in statement.cited], **support}
        )
    if as_json:
        docs = [doc.model_dump() for doc in cited]
        written = {"question": question, "output": answer.output, "docs": docs, "sentences": sentences}
        print_json(written | {"model": model, "judge": search.judge})
        return
    say(f"{answer.output or 'The model wrote no answer.'}\n")
    rows = [
        [str(s["sentence"]), str(s["cited"]), f"{'yes' if s['supported'] else 'no'} ({s['probability']:.2f})"]
        for s in sentences
    ]
    print_rows(["sentence", "cites", "supported"], rows)
    for number, doc in enumerate(cited, 1):
        say(f"[{number}] {doc.title + ': ' if doc.title else ''}{doc.text}")
    measured = calibration.in_words(search.judge, calibration.recorded().get(search.judge))
    say(f"\nWritten by {model}. Support is the verdict of the judge that the search optimised; {measured}.")
