"""Think&Cite with its four ablations: ours, and the same algorithm one call at a time with no cache."""

from collections.abc import Callable
from typing import Any

from citeaudit.datasets.alce import read_alce
from citeaudit.datasets.fetch import fetch
from citeaudit.engines.base import Continuation, Runtime
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.studies.search.answering import Answerer, models_for
from citeaudit.rerun.studies.search.grid import procedure_for
from citeaudit.rerun.studies.search.settings import Method, SearchJob
from citeaudit.rerun.studies.search.writing.problems import Problem, problems_for
from citeaudit.scoring.judges.pairs import Pair

from benchmarks.measure import CORES, MODEL, ROOT, alone, in_shards, report_ratio, timed

QUESTIONS = 8
METHODS: list[Method] = ["think-cite", "no-search", "no-reflection", "no-generation-reward", "no-attribution-reward"]


def _ready(questions: int, runtime: Runtime) -> tuple[list[Problem], Callable[[list[Problem]], object]]:
    settings = load_settings(ROOT / "params.yaml", "quick")
    search, (engine, judge) = settings.search, models_for(runtime)
    procedures = [procedure_for(method, search, MODEL, settings.seed, settings.dtype) for method in METHODS]
    reading = settings.datasets["asqa"].reading()
    job = SearchJob(reading=reading, questions=questions, development=search.development, procedure=procedures[0])
    problems = problems_for(job, "asqa", read_alce(fetch("asqa_first_100_examples.json")), runtime)
    # Models load at their first call.
    judge(search.judge)([Pair("a", "b")])
    for name in (MODEL, search.generation_reward.reference):
        engine(name).score([Continuation("a", "b")])
    return problems, lambda some: [Answerer(procedure, engine, judge).answer(some) for procedure in procedures]


def ours(shard: int, barrier: Any, questions: int) -> float:
    (problems, answer), seconds = _ready(questions, Runtime(threads=1, batch=24)), dict[int, float]()
    barrier.wait()
    with timed(seconds, shard):
        answer(problems[shard::CORES])
    return seconds[shard]


def one_call_at_a_time(questions: int) -> dict[int, float]:
    (problems, answer), seconds = _ready(questions, Runtime(threads=CORES, batch=1, reuse=False)), dict[int, float]()
    for position, problem in enumerate(problems):
        with timed(seconds, position % CORES):
            answer([problem])
    return seconds


def main(scale: float) -> None:
    questions = max(CORES, round(QUESTIONS * scale))
    print(f"Think&Cite and its four ablations: {questions} ASQA questions, quick's trees, float32", flush=True)
    # The run ends with its slower shard, so each half of the questions is charged half of that.
    seconds = dict.fromkeys(range(CORES), max(in_shards(ours, questions)) / CORES)
    report_ratio("one call at a time", alone(one_call_at_a_time, questions), seconds, "halves of the questions", 4)
