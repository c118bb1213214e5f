"""How large a model is, from its configuration and the headers of its weights. Nothing is downloaded to disk."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from citeaudit.engines.weight_files import is_all_bfloat16, local_weights
from citeaudit.rerun.cells.grid import UNPINNED

_SECONDS = 3


@dataclass(frozen=True)
class Size:
    """`keys_and_values` are the numbers kept for each token, and 0 for a model that keeps none."""

    parameters: float
    keys_and_values: int = 0
    vocabulary: int = 150_000
    widened_by_layer: bool = False


def _keys_and_values(config: dict[str, Any]) -> int:
    heads = config.get("num_attention_heads") or config.get("n_head") or 1
    head = config.get("head_dim") or (config.get("hidden_size") or config.get("n_embd") or 0) // heads
    layers = config.get("num_hidden_layers") or config.get("n_layer") or 0
    return 2 * layers * (config.get("num_key_value_heads") or heads) * head


def _described(name: str, revision: str | None) -> tuple[dict[str, Any], dict[Any, int]]:
    """The configuration and the parameters of each dtype: from the disk if the weights are there, or else the hub."""
    import huggingface_hub as hub
    from huggingface_hub.utils import build_hf_headers

    if stored := local_weights(name, revision):
        return json.loads((stored.folder / "config.json").read_bytes()), stored.parameters
    weights = hub.get_safetensors_metadata(name, revision=revision, timeout=_SECONDS)
    url, headers = hub.hf_hub_url(name, "config.json", revision=revision), build_hf_headers()
    config = hub.get_session().get(url, headers=headers, timeout=_SECONDS).raise_for_status().json()
    return config, weights.parameter_count


@cache
def size_of(name: str, pin: str) -> Size | None:
    """Where those cannot be had, a name such as Qwen2.5-72B tells enough for an estimate."""
    with suppress(Exception):  # The preflight says why, and the hub's client raises many kinds.
        config, parameters = _described(name, None if pin == UNPINNED else pin)
        causal = any("CausalLM" in kind or "LMHead" in kind for kind in config.get("architectures") or [])
        config = config.get("text_config") or config
        kept = _keys_and_values(config) if causal else 0
        return Size(sum(parameters.values()), kept, config["vocab_size"], causal and is_all_bfloat16(parameters))
    if re.search(r"t5.xxl", name):
        return Size(11e9)
    named = re.search(r"(?<![\w.])(\d+(?:\.\d+)?)([BM])\b", name)
    return Size(float(named[1]) * {"B": 1e9, "M": 1e6}[named[2]]) if named else None
