"""How vLLM is asked for each backend, in this process or as a server. Imports no vLLM."""

import json
import shlex

from citeaudit.engines.backends import BACKENDS
from citeaudit.engines.base import Guidance

BUILT_IN = {name: library.in_vllm for name, library in BACKENDS.items() if library.in_vllm}
LMFE_PROCESSOR = "citeaudit.engines.vllm_lmfe:LmfeProcessor"
LMFE_ARGUMENT = "citeaudit_lmfe_schema"
# The V2 model runner has another interface for logits processors.
V1_RUNNER = {"VLLM_USE_V2_MODEL_RUNNER": "0"}
# FlashInfer's sampler needs a system nvcc (vLLM issue 49497), and Outlines may need over 5 s to compile a schema.
DEFAULTS = {"VLLM_USE_FLASHINFER_SAMPLER": "0", "VLLM_REGEX_COMPILATION_TIMEOUT_S": "0", "VLLM_NO_USAGE_STATS": "1"}


def lmfe_arguments(guidance: Guidance) -> dict[str, str]:
    return {LMFE_ARGUMENT: json.dumps(guidance.schema)}


def serve_command(model: str, backend: str) -> str:
    own = ["--structured-outputs-config.backend", BUILT_IN[backend]] if backend in BUILT_IN else []
    settings = [f"{name}={value}" for name, value in (DEFAULTS | ({} if own else V1_RUNNER)).items()]
    return shlex.join([*settings, "vllm", "serve", model, *(own or ["--logits-processors", LMFE_PROCESSOR])])
