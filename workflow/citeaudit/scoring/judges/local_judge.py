"""A model on this machine as the judge of a user's file: on a GPU if there is one, with progress and a cache."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from time import monotonic

from citeaudit.engines.base import Runtime
from citeaudit.engines.call_cache import CallCache
from citeaudit.errors import InputError
from citeaudit.files import digest, files_in
from citeaudit.records import Verdict
from citeaudit.scoring.judges.pairs import Judge, JudgeForm, Pair, ReasonedVerdict

_PAIRS_A_STEP, _SECONDS_BETWEEN_LINES = 32, 10


def _revision(model: str) -> str:
    """Of the weights that are here, or else of the hub's latest."""
    if Path(model).is_dir():
        return digest([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files_in(Path(model))])
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(model, "config.json")
        # The hub's cache keeps a file in a folder named after its commit.
        return Path(cached if isinstance(cached, str) else hf_hub_download(model, "config.json")).parent.name
    except Exception as error:  # The hub's client raises many kinds, some of its HTTP library's.
        raise InputError(f"cannot load the model {model!r}: {str(error).splitlines()[0]}") from error


def local_judge(model: str, form: JudgeForm, folder: Path, afresh: bool) -> Judge:
    """The model is loaded at the first pair that the cache in `folder` lacks."""
    versions = digest(version("transformers"), form.prompt, form.label)
    runtime = Runtime(revisions={model: _revision(model)}, cache=folder, versions=versions, afresh=afresh)

    @cache
    def loaded() -> Judge:
        from citeaudit.engines.torch.loading import has_gpu
        from citeaudit.scoring.judges.model_judges import load_model_judge

        return load_model_judge(model, replace(runtime, gpus={model: [0]} if has_gpu() else {}), form)

    def stream(pairs: list[Pair]) -> Iterator[tuple[int, Verdict]]:
        # Pairs of one length pad each other least.
        order = sorted(range(len(pairs)), key=lambda at: len(pairs[at].premise) + len(pairs[at].claim))
        judge, printed = loaded(), monotonic()
        for start in range(0, len(order), _PAIRS_A_STEP):
            if monotonic() - printed > _SECONDS_BETWEEN_LINES:
                print(f"citeaudit: judged {start:,} of this round's {len(pairs):,} pairs", file=sys.stderr, flush=True)
                printed = monotonic()
            step = order[start : start + _PAIRS_A_STEP]
            yield from zip(step, judge([pairs[at] for at in step]), strict=True)

    calls = CallCache(model, runtime)
    return lambda pairs: calls.as_they_arrive(pairs, stream, ReasonedVerdict, lambda verdict: True)
