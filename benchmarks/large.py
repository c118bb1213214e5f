"""Study 1's grid with a 1.7B model: against the floor, and against llama.cpp."""

import resource
from dataclasses import dataclass
from pathlib import Path

from citeaudit.engines import open_engine
from citeaudit.engines.base import Request, Runtime
from citeaudit.engines.canary import prove
from citeaudit.engines.prompting import Prompter
from citeaudit.engines.torch.cpu_weights import has_bfloat16
from citeaudit.rerun.studies.guided.settings import ARMS, backend_of
from citeaudit.validation import Dtype

from benchmarks import floor, llama_cpp
from benchmarks.grid import requests_for
from benchmarks.measure import CORES, alone, in_shards, report_ratio, timed

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
QUESTIONS, TURNS = 16, (0, 2)
# What the planner gives this model in float32.
ROOM_MB = 1536


@dataclass(frozen=True)
class Measured:
    seconds: dict[int, float]
    sequences: list[tuple[list[int], list[int]]]
    loading_gb: float
    writing_gb: float

    def __str__(self) -> str:
        return (
            f"{sum(self.seconds.values()):.0f} s for {sum(len(reply) for _, reply in self.sequences):,} tokens; peak "
            f"memory {self.loading_gb:.1f} GB while loading and {self.writing_gb:.1f} while writing; the target is 9"
        )


def _peak_gb() -> float:
    """Since the last call."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    Path("/proc/self/clear_refs").write_text("5")
    return peak


def ours(grid: dict[int, list[list[Request]]], dtype: Dtype) -> Measured:
    """In one process on both cores, as the pipeline runs a model of this size."""
    runtime = Runtime(threads=CORES, batch=24, dtype=dtype, rooms_mb={MODEL: ROOM_MB})
    engine, prompter = open_engine(MODEL, runtime), Prompter(MODEL, runtime)
    for backend in {backend_of(arm) for arm in ARMS}:
        prove(engine, backend)
    loading, seconds, sequences = _peak_gb(), dict[int, float](), []
    for turns, questions in grid.items():
        requests = [request for own in questions for request in own]
        with timed(seconds, turns):
            replies = engine.generate(requests)
        sequences += [(prompter.encode(asked), r.token_ids) for asked, r in zip(requests, replies, strict=True)]
    return Measured(seconds, sequences, loading, _peak_gb())


def main(scale: float) -> None:
    each = max(1, round(QUESTIONS * scale / len(TURNS)))
    grid = {
        turns: requests_for(each * len(TURNS), turns, ARMS, "guided-pilot")[n * each :][:each]
        for n, turns in enumerate(TURNS)
    }
    print(f"Study 1's grid with {MODEL}: {each} XQuAD questions for each of the turn counts {TURNS}", flush=True)
    speed, exact = sum(in_shards(floor.matrix_speed)), alone(ours, grid, "float32")
    least = floor.operations(exact.sequences, MODEL) / speed
    print(f"  float32: {exact}")
    print(
        f"  the floor: {least:.0f} s at {speed / 1e9:.0f} GFLOP/s; we take "
        f"{sum(exact.seconds.values()) / least:.2f} times that; the target is 1.3",
        flush=True,
    )
    measured = {"float32": exact}
    if has_bfloat16():
        halved = measured["bfloat16"] = alone(ours, grid, "bfloat16")
        same = sum(a == b for a, b in zip(exact.sequences, halved.sequences, strict=True))
        print(f"  bfloat16: {halved}. {same} of its {len(exact.sequences)} replies are float32's", flush=True)
    else:
        print("  bfloat16: not run; this processor has no instructions for it, so float32 is our quickest", flush=True)
    quickest, prompter = (
        min(measured, key=lambda dtype: sum(measured[dtype].seconds.values())),
        Prompter(MODEL, Runtime()),
    )
    for precisions, dtype, target in ((["q8_0"], quickest, 1), (["f16", "bf16"], "float32", 2)):
        weights, flags = llama_cpp.quickest(MODEL, precisions, grid[0][0], prompter)
        theirs, written = llama_cpp.seconds_for(weights, flags, grid, prompter)
        print(f"  llama.cpp with {' '.join([weights.name, *flags])} wrote {written:,} tokens")
        print(f"  it was built for {', '.join(llama_cpp.features(weights, flags))}")
        report_ratio(f"  beside our {dtype}", theirs, measured[dtype].seconds, "turn counts", target)
