"""Each method, as its arguments to a `Procedure`: an ablation is the full search with one of them changed.

A `kind` other than `tree` is a function here that writes one answer; `answering.py` lists them.
"""

from collections.abc import Callable
from typing import Any

from citeaudit.own_code import is_own
from citeaudit.rerun.studies.search.tree.replay import expansions_in

WHOLE_TREE, CITE_FIRST = "whole-tree", "cite-first"
# The controls that cite badly on purpose, and so are no rivals to a search.
BADLY_CITING = ("wrong-passage", CITE_FIRST)


def _full(search: Any, **tree: int) -> dict[str, Any]:
    rewards = {"generation_reward": search.generation_reward, "judge": search.judge}
    return {"kind": "tree", "tree": search.tree.model_copy(update=tree), **rewards}


def _one_path(search: Any) -> dict[str, Any]:
    return _full(search, children=1, iterations=search.writing.depth) | {"generation_reward": None, "judge": None}


def _one_pass(search: Any) -> dict[str, Any]:
    return {"kind": "single-pass", "passages": search.baseline_passages}


def _baseline(kind: str, search: Any, *prompts: str, passages: int | None = None) -> dict[str, Any]:
    own = {name: search.baseline_prompts[name] for name in prompts}
    return {"kind": kind, "prompts": own, "passages": passages or search.baseline_passages}


_NO_MODEL = {"model": None, "dtype": "float32", "writing": None}
# ALCE condenses twice the passages that its vanilla reads.
METHODS: dict[str, Callable[[Any], dict[str, Any]]] = {
    "think-cite": _full,
    "no-search": _one_path,
    CITE_FIRST: lambda s: _one_path(s) | {"writing": s.writing.model_copy(update={"citing": "first"})},
    "no-reflection": lambda s: _full(s, reflections=0),
    "no-generation-reward": lambda s: _full(s) | {"generation_reward": None},
    "no-attribution-reward": lambda s: _full(s) | {"judge": None},
    WHOLE_TREE: lambda s: _full(s, iterations=expansions_in(s.tree.children, s.writing.depth)) | {"every_node": True},
    "vanilla": _one_pass,
    "closed-book": lambda s: {"kind": "closed-book"},
    "copy-passage": lambda s: {"kind": "copy-passage"} | _NO_MODEL,
    "wrong-passage": lambda s: {"kind": "wrong-passage"} | _NO_MODEL,
    "oracle-reward": lambda s: _full(s) | {"generation_reward": None, "oracle": True},
    "rerank": lambda s: _one_pass(s) | {"samples": s.rerank_samples, "judge": s.judge},
    "summary": lambda s: _baseline("summary", s, "summary", passages=2 * s.baseline_passages),
    "snippet": lambda s: _baseline("snippet", s, "snippet", passages=2 * s.baseline_passages),
    "interact": lambda s: _baseline("interact", s, "summary", "wants_check", "check", passages=2 * s.baseline_passages),
    "inline-search": lambda s: _baseline("inline-search", s, "wants_search", passages=1),
    "vtg": lambda s: _baseline("vtg", s, "evidence") | {"judge": s.judge},
    "attribute-first": lambda s: _baseline("attribute-first", s, "select", "plan"),
}


_SEARCHES = (
    "think-cite",
    "no-reflection",
    "no-generation-reward",
    "no-attribution-reward",
    "oracle-reward",
    WHOLE_TREE,
)


def arguments_of(method: str, search: Any) -> dict[str, Any]:
    return _baseline(method, search) | {"judge": search.judge} if is_own(method) else METHODS[method](search)


def is_search(method: str) -> bool:
    """The search, a sweep of it, or a variant that still grows a tree."""
    return method.partition(":")[0] in _SEARCHES
