"""Each method's name as a procedure: an ablation is the full search with one argument changed."""

from typing import Any

from citeaudit.config.common import Dtype
from citeaudit.config.search import Method, Procedure, Search, Sweeps


def procedure_for(method: Method, search: Search, model: str, seed: int, dtype: Dtype) -> Procedure:
    common: dict[str, Any] = {"seed": seed, "retrieval": search.retrieval}
    if method == "copy-passage":
        return Procedure(kind="copy-passage", **common)
    common |= {"model": model, "dtype": dtype, "writing": search.writing}
    full = {"tree": search.tree, "generation_reward": search.generation_reward, "judge": search.judge}
    chain = search.tree.model_copy(update={"children": 1, "iterations": search.writing.depth})
    one_pass = {"kind": "single-pass", "passages": search.baseline_passages}
    arguments: dict[Method, dict[str, Any]] = {
        "think-cite": full,
        "no-search": {"tree": chain},
        "no-reflection": full | {"tree": search.tree.model_copy(update={"reflections": 0})},
        "no-generation-reward": full | {"generation_reward": None},
        "no-attribution-reward": full | {"judge": None},
        "vanilla": one_pass,
        "rerank": one_pass | {"samples": search.rerank_samples, "judge": search.judge},
        "closed-book": {"kind": "closed-book"},
    }
    return Procedure.model_validate({"kind": "tree"} | common | arguments[method])


def swept(full: Procedure, sweeps: Sweeps) -> dict[str, Procedure]:
    """One procedure for each swept value that differs from the full search's, as `think-cite:children=3`."""
    variants = {}
    for setting, values in sweeps:
        part = "generation_reward" if setting == "form" else "tree"
        for value in values:
            changed = full.model_copy(update={part: getattr(full, part).model_copy(update={setting: value})})
            if changed != full:
                variants[f"think-cite:{setting}={value}"] = changed
    return variants
