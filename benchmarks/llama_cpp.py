"""llama.cpp's server, built for this CPU by `make .venv-llama/.setup`, as a peer."""

import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx2
from citeaudit.engines.base import Request
from citeaudit.engines.prompting import Prompter

from benchmarks.measure import CORES, ROOT, timed

HOME = ROOT / ".venv-llama"
QUESTIONS_AT_ONCE = 4
# Repacked weights go to other kernels, such as AMX's. It has none for bfloat16.
_FLAGS: dict[str, list[list[str]]] = {"f16": [[], ["--no-repack"]], "bf16": [[]], "q8_0": [[], ["--no-repack"]]}


def converted(model: str, precision: str) -> Path:
    from huggingface_hub import snapshot_download

    if not (path := HOME / f"{Path(model).name}-{precision}.gguf").exists():
        folder = snapshot_download(model, allow_patterns=["*.json", "*.txt", "model.safetensors"])
        command = [sys.executable, HOME / "llama.cpp/convert_hf_to_gguf.py", folder, "--outtype", precision]
        environment = os.environ | {"PYTHONPATH": str(HOME / "python")}
        subprocess.run([*command, "--outfile", path], env=environment, check=True, capture_output=True)
    return path


@contextmanager
def serving(
    weights: Path, *options: object, program: Path = HOME / "build/bin/llama-server"
) -> Iterator[httpx2.Client]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "--model", weights, "--host", "127.0.0.1", "--port", port, *options]
    with (
        (HOME / "server.log").open("w") as log,
        subprocess.Popen(list(map(str, command)), stdout=log, stderr=log) as process,
    ):
        try:
            with httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=None, trust_env=False) as client:
                while process.poll() is None and not _is_ready(client):
                    time.sleep(0.2)
                if process.returncode is not None:
                    raise ChildProcessError(f"llama.cpp's server ended with {process.returncode}; see {log.name}")
                yield client
        finally:
            process.kill()


def _is_ready(client: httpx2.Client) -> bool:
    with suppress(httpx2.TransportError):
        return client.get("/health").is_success
    return False


def seconds_for(
    weights: Path, flags: list[str], grid: dict[int, list[list[Request]]], prompter: Prompter
) -> tuple[dict[int, float], int]:
    """By turn count, and the tokens written. Each prompt is read once, and copied to a slot for each of its arms."""
    seconds, written, slots = dict[int, float](), 0, QUESTIONS_AT_ONCE * len(next(iter(grid.values()))[0])
    longest = max(len(prompter.encode(own[0])) + own[0].max_tokens for questions in grid.values() for own in questions)
    options = ["--threads", CORES, "--parallel", slots, "--ctx-size", slots * (longest + 8), "--cache-ram", 0]
    with TemporaryDirectory() as saved, serving(weights, *options, *flags, "--slot-save-path", saved) as client:

        def post(path: str, **body: Any) -> Any:
            return client.post(path, json=body).raise_for_status().json()

        def reply(slot: int, prompt: list[int], request: Request) -> int:
            schema = {"json_schema": request.guidance.schema} if request.guidance else {}
            body = {"prompt": prompt, "n_predict": request.max_tokens, "temperature": 0, "id_slot": slot, **schema}
            return post("/completion", **body)["tokens_predicted"]

        for turns, questions in grid.items():
            for start in range(0, len(questions), QUESTIONS_AT_ONCE):
                block = questions[start : start + QUESTIONS_AT_ONCE]
                asked = [(n, prompter.encode(request), request) for n, own in enumerate(block) for request in own]
                with timed(seconds, turns), ThreadPoolExecutor(slots) as pool:
                    for n, prompt in {n: prompt for n, prompt, _ in asked}.items():
                        post("/completion", prompt=prompt[:-1], n_predict=0, id_slot=0)
                        post("/slots/0?action=save", filename=str(n))
                    for slot, (n, _, _) in enumerate(asked):
                        post(f"/slots/{slot}?action=restore", filename=str(n))
                    written += sum(pool.map(lambda one: reply(one[0], *one[1][1:]), enumerate(asked)))
    return seconds, written


def quickest(model: str, precisions: list[str], replies: list[Request], prompter: Prompter) -> tuple[Path, list[str]]:
    """Which kernels are fastest depends on the CPU, so each is tried on the start of one question's replies.

    They fill every slot, and write about as many tokens for each one read as the grid does.
    """
    trial = {0: [[replace(request, max_tokens=16) for request in replies]] * QUESTIONS_AT_ONCE}
    timings: list[tuple[float, Path, list[str]]] = []

    def attempt(weights: Path, flags: list[str]) -> None:
        try:
            timings.append((seconds_for(weights, flags, trial, prompter)[0][0], weights, flags))
        except ChildProcessError as error:
            print(f"  NOT AT ITS BEST: {' '.join([weights.name, *flags])} cannot be tried: {error}", flush=True)

    for name in precisions:
        for flags in _FLAGS[name]:
            attempt(converted(model, name), flags)
    _, weights, flags = min(timings)
    attempt(weights, [*flags, "--flash-attn", "off"])
    return min(timings)[1:]


def features(weights: Path, flags: list[str]) -> list[str]:
    """What the build uses of this processor. One without AVX2 or the like is no fair peer."""
    with serving(weights, *flags, "--ctx-size", 256, "--verbosity", 4):
        log = (HOME / "server.log").read_text()
    return re.findall(r"(\w+) = 1 ", log.partition("| CPU :")[2].partition("\n")[0])
