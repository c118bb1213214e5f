"""Re-runs and audits papers on citations in RAG. Three functions are public; see docs/scoring.md."""

from typing import Any

from citeaudit.errors import InputError

__all__ = ["InputError", "audit_paper", "compare", "score"]


def __getattr__(name: str) -> Any:
    # They bring pandas, which no command should wait for.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from citeaudit import api

    return getattr(api, name)
