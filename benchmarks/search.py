"""Growing Think&Cite's trees whole, against the arithmetic that they need."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from citeaudit.datasets.alce import read_alce
from citeaudit.datasets.fetch import fetch
from citeaudit.engines import open_engine
from citeaudit.engines.base import Continuation, Likelihood, Reply, Request, Runtime
from citeaudit.engines.call_cache import CachedEngine
from citeaudit.engines.prompting import Prompter
from citeaudit.records import Verdict
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.studies.search.answering import Answerer
from citeaudit.rerun.studies.search.grid import procedure_for
from citeaudit.rerun.studies.search.methods import WHOLE_TREE
from citeaudit.rerun.studies.search.settings import Search, SearchJob
from citeaudit.rerun.studies.search.writing.problems import problems_for
from citeaudit.scoring.judges import model_of
from citeaudit.scoring.judges.loading import as_named, load_judge
from citeaudit.scoring.judges.pairs import Pair

from benchmarks import floor
from benchmarks.measure import CORES, ROOT, in_shards, timed

PRESET, QUESTIONS = "trees-pilot", 4
# What the planner gives each model of that preset.
ROOM_MB = 1375


@dataclass
class ModelCalls:
    """By language model, each prompt with its reply or scored text. By pair, the tokens that the judge read."""

    sequences: dict[str, list[tuple[list[int], list[int]]]] = field(default_factory=dict)
    judged: dict[Pair, int] = field(default_factory=dict)


class RecordedEngine(CachedEngine):
    """It is loaded at once, so that loading is not timed."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        super().__init__(open_engine(name, runtime), name, runtime)
        self._prompter = Prompter(name, runtime)
        self._written: list[tuple[Request, Reply]] = []
        self._scored: list[Continuation] = []
        super().score([Continuation("a", "b")])

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        replies = super().generate(requests)
        self._written += zip(requests, replies, strict=True)
        return replies

    def score(self, continuations: Sequence[Continuation]) -> list[Likelihood]:
        self._scored += continuations
        return super().score(continuations)

    def sequences(self) -> list[tuple[list[int], list[int]]]:
        """A choice among fixed replies needs only its first token."""
        encode = self._prompter.vocabulary.encode
        written = [
            (self._prompter.encode(request), reply.token_ids[:1] if request.choices else reply.token_ids)
            for request, reply in self._written
        ]
        return written + [(encode(one.context), encode(one.text)) for one in self._scored]


def grow(shard: int, barrier: Any, questions: int) -> tuple[float, ModelCalls]:
    settings, calls = load_settings(ROOT / "params.yaml", PRESET), ModelCalls()
    search = settings.of(Search)
    [run], pair = search.runs, search.generation_reward
    names = [run.model, pair.tuned, pair.reference]
    runtime = Runtime(threads=1, batch=settings.resources.batch, rooms_mb=dict.fromkeys(names, ROOM_MB))
    engines = {name: RecordedEngine(name, runtime) for name in names}
    classifier = load_judge(model_of(search.judge), runtime)

    def judge(pairs: Sequence[Pair]) -> list[Verdict]:
        verdicts = classifier(pairs)
        calls.judged.update(zip(pairs, (verdict.tokens for verdict in verdicts), strict=True))
        return verdicts

    procedure = procedure_for(WHOLE_TREE, search, run.model, settings.seed, settings.dtype)
    dataset = settings.datasets[run.dataset]
    job = SearchJob(
        reading=dataset.reading(),
        questions=questions,
        split=run.split,
        development=search.development,
        procedure=procedure,
    )
    problems = problems_for(job, "asqa", read_alce(fetch(cast(str, dataset.source))), runtime)
    classifier([Pair("a", "b")])
    answerer = Answerer(procedure, engines.__getitem__, lambda name: as_named(name, judge))
    barrier.wait()
    seconds: dict[str, float] = {}
    with timed(seconds, "growing"):
        answerer.answer(problems[shard::CORES])
    calls.sequences = {name: own.sequences() for name, own in engines.items()}
    return seconds["growing"], calls


def main(scale: float) -> None:
    questions = max(CORES, round(QUESTIONS * scale))
    print(f"Whole trees of 39 nodes: {questions} ASQA questions, with the models of {PRESET}, in float32", flush=True)
    speed, shards = sum(in_shards(floor.matrix_speed)), in_shards(grow, questions)
    # The run ends with its slower shard.
    seconds, calls = max(own for own, _ in shards), [own for _, own in shards]
    judge = model_of(load_settings(ROOT / "params.yaml", PRESET).of(Search).judge)
    operations = {
        name: floor.operations([sequence for own in calls for sequence in own.sequences[name]], name)
        for name in calls[0].sequences
    }
    judged = {pair: tokens for own in calls for pair, tokens in own.judged.items()}
    operations[judge] = floor.encoder_operations(list(judged.values()), judge)
    for name, own in operations.items():
        print(f"  {name}: {own / sum(operations.values()):.0%} of the arithmetic")
    least = sum(operations.values()) / speed
    print(
        f"  {seconds / questions:.0f} s a tree; the floor is {least / questions:.0f} s at {speed / 1e9:.0f} GFLOP/s; "
        f"we take {seconds / least:.2f} times that; the target is 2",
        flush=True,
    )
