"""Study 1's grid on XQuAD: ours, a plain loop, and vLLM's CPU build."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from citeaudit.datasets.collection import read_collection
from citeaudit.datasets.fetch import fetch
from citeaudit.engines import open_engine
from citeaudit.engines.base import Request, Runtime
from citeaudit.engines.canary import prove
from citeaudit.engines.prompting import Prompter
from citeaudit.engines.serving import Serving
from citeaudit.engines.vllm.names import BUILT_IN
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.studies.guided.design.experiment import Experiment
from citeaudit.rerun.studies.guided.settings import ARMS, Arm, GuidedJob, backend_of

from benchmarks import floor
from benchmarks.measure import CORES, MODEL, ROOT, alone, in_shards, report_ratio, timed
from benchmarks.plain_loop import PlainLoop

QUESTIONS = 32
TURNS = (0, 1, 2)
# The loop's replies are independent of each other, so a sample gives its pace. Each arm has other questions.
LOOP_QUESTIONS_A_CELL = 1
VLLM_ARMS = [arm for arm in ARMS if arm != "lmfe"]
VLLM_ON_A_CPU = {
    "VLLM_CPU_KVCACHE_SPACE": "4",
    "VLLM_CPU_OMP_THREADS_BIND": "0-1",
    "VLLM_HOST_IP": "127.0.0.1",
    "GLOO_SOCKET_IFNAME": "lo",
    "VLLM_NO_USAGE_STATS": "1",
}
Seconds = dict[Any, float]


def requests_for(questions: int, turns: int, arms: Sequence[Arm], preset: str = "quick") -> list[list[Request]]:
    """By question, then arm."""
    settings = load_settings(ROOT / "params.yaml", preset)
    reading, conversation = settings.datasets["xquad-en"].reading(), settings.guided.conversation
    collection = read_collection(reading, fetch("xquad.en.json"))
    job = GuidedJob(
        reading=reading, questions=questions, model=MODEL, arm="none", turns=turns, conversation=conversation
    )
    trials = Experiment(job, collection).trials
    experiments = [Experiment(job.model_copy(update={"arm": arm}), collection, trials) for arm in arms]
    return [[experiment.request(question) for experiment in experiments] for question in trials.tests]


def ours(shard: int, barrier: Any, questions: int, arms: Sequence[Arm]) -> tuple[Seconds, list[Any]]:
    seconds: Seconds = {}
    runtime, sequences = Runtime(threads=1, batch=24), []
    with timed(seconds, "start"):
        engine, prompter = open_engine(MODEL, runtime), Prompter(MODEL, runtime)
        for backend in {backend_of(arm) for arm in arms}:
            prove(engine, backend)
    for turns in TURNS:
        requests = [request for own in requests_for(questions, turns, arms)[shard::CORES] for request in own]
        barrier.wait()
        with timed(seconds, turns):
            replies = engine.generate(requests)
        sequences += [(prompter.encode(asked), r.token_ids) for asked, r in zip(requests, replies, strict=True)]
    return seconds, sequences


def loop(questions: int, device: str = "cpu", dtype: str = "float32") -> Seconds:
    torch.set_num_threads(CORES)
    seconds: Seconds = {}
    plain, position = PlainLoop(MODEL, device, dtype), 0
    for request in requests_for(1, 0, ARMS)[0]:
        plain.tokens(Request(request.messages[:1], 1, guidance=request.guidance))
    for turns in TURNS:
        requests = requests_for(questions, turns, ARMS)
        for arm in list(range(len(ARMS))) * LOOP_QUESTIONS_A_CELL:
            with timed(seconds, turns):
                plain.tokens(requests[(position := position + 1) % questions][arm])
    return {turns: spent * questions / LOOP_QUESTIONS_A_CELL for turns, spent in seconds.items()}


def in_vllm(questions: int, backend: str) -> Seconds:
    """The unguided arm shares XGrammar's engine, and so its prefix cache."""
    seconds: Seconds = {}
    arms = [arm for arm in VLLM_ARMS if (backend_of(arm) or "xgrammar") == backend]
    with timed(seconds, "start"):
        engine = open_engine(MODEL, Runtime(serving={MODEL: Serving(engine="vllm", memory_share=0.3)}), backend)
        prove(engine, backend)
    for turns in TURNS:
        requests = [request for own in requests_for(questions, turns, arms) for request in own]
        with timed(seconds, turns):
            engine.generate(requests)
    return seconds


def _vllm(questions: int) -> Seconds:
    seconds: Seconds = dict.fromkeys(["start", *TURNS], 0.0)
    for backend in BUILT_IN:
        with TemporaryDirectory() as folder:
            result = Path(folder, "seconds.json")
            command = [ROOT / ".venv-vllm-cpu/bin/python", "-m", __name__, str(questions), backend, result]
            quiet = {"VLLM_LOGGING_LEVEL": "ERROR"}
            subprocess.run(command, cwd=ROOT, env=os.environ | VLLM_ON_A_CPU | quiet, check=True)
            for key, spent in json.loads(result.read_text()):
                seconds[key] += spent
    return seconds


def _ours(questions: int, arms: Sequence[Arm]) -> tuple[Seconds, float, list[Any]]:
    shards = in_shards(ours, questions, arms)
    slowest = {key: max(seconds[key] for seconds, _ in shards) for key in ["start", *TURNS]}
    return {turns: slowest[turns] for turns in TURNS}, slowest["start"], [s for _, own in shards for s in own]


def main(scale: float) -> None:
    questions = max(CORES, round(QUESTIONS * scale))
    print(f"Study 1's grid: {questions} XQuAD questions, {len(TURNS)} turn counts, {MODEL}, float32", flush=True)
    seconds, start, sequences = _ours(questions, ARMS)
    speed = sum(in_shards(floor.matrix_speed))
    print(f"  the floor: {floor.operations(sequences) / speed:.0f} s at {speed / 1e9:.0f} GFLOP/s", flush=True)
    report_ratio("the loop, six arms", alone(loop, questions), seconds, "turn counts", 12)
    theirs = _vllm(questions)
    report_ratio("vLLM, five arms", {t: theirs[t] for t in TURNS}, _ours(questions, VLLM_ARMS)[0], "turn counts", 2)
    print(f"  start-up, not counted above: vLLM's three engines {theirs['start']:.0f} s, ours {start:.0f} s")


if __name__ == "__main__":
    Path(sys.argv[3]).write_text(json.dumps(list(in_vllm(int(sys.argv[1]), sys.argv[2]).items())))
