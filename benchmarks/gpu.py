"""The torch engine against a plain loop, and a judge's pace, on the first CUDA device."""

import torch
from citeaudit.datasets.fetch import fetch
from citeaudit.datasets.wice import read_wice
from citeaudit.engines import open_engine
from citeaudit.engines.base import Runtime
from citeaudit.engines.canary import prove
from citeaudit.rerun.studies.guided.settings import ARMS, backend_of
from citeaudit.scoring.judges.loading import load_judge
from citeaudit.scoring.judges.pairs import Pair

from benchmarks.grid import QUESTIONS, TURNS, Seconds, loop, requests_for
from benchmarks.measure import CORES, MODEL, report_ratio, timed

JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


def _ours(questions: int, runtime: Runtime) -> Seconds:
    seconds: Seconds = {}
    engine = open_engine(MODEL, runtime)
    for backend in {backend_of(arm) for arm in ARMS}:
        prove(engine, backend)
    for turns in TURNS:
        requests = [request for own in requests_for(questions, turns, ARMS) for request in own]
        with timed(seconds, turns):
            engine.generate(requests)
    return seconds


def _judge(runtime: Runtime) -> None:
    seconds: Seconds = {}
    pairs = [Pair(chunk, claim.text) for claim in read_wice(fetch("wice_claim_test.jsonl")) for chunk in claim.chunks]
    judge = load_judge(JUDGE, runtime)
    judge([Pair("The first call loads the model.", "It does.")])
    with timed(seconds, JUDGE):
        judge(pairs)
    print(f"  {JUDGE}: {len(pairs) / seconds[JUDGE]:.0f} pairs a second, over WiCE's {len(pairs):,}", flush=True)


def main(scale: float) -> None:
    if not torch.cuda.is_available():
        raise SystemExit("this part needs a GPU, and torch sees none")
    questions, dtype = max(1, round(QUESTIONS * scale)), "bfloat16"
    print(f"On {torch.cuda.get_device_name()}, in {dtype}: {questions} XQuAD questions, {MODEL}", flush=True)
    runtime = Runtime(dtype=dtype, gpus={MODEL: [0], JUDGE: [0]}, threads=CORES, batch=24)
    ours = _ours(questions, runtime)
    print(f"  ours peaked at {torch.cuda.max_memory_allocated() / 1e9:.1f} GB of the GPU's memory", flush=True)
    report_ratio("the loop, six arms", loop(questions, "cuda", dtype), ours, "turn counts")
    _judge(runtime)
