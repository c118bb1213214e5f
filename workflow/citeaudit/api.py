"""The public functions: paths or data frames in, data frames out. Bad input raises InputError."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, TypeAlias

import pandas as pd
from pydantic import Field, create_model

from citeaudit.audit.run import audit
from citeaudit.errors import InputError
from citeaudit.files import BUNDLED
from citeaudit.scoring.comparing import compare_files
from citeaudit.scoring.files import score_file
from citeaudit.scoring.labels import add_labels
from citeaudit.scoring.options import ScoringOptions
from citeaudit.scoring.setup import ScoringSetup
from citeaudit.validation import Strict, validate

PathOrFrame: TypeAlias = str | PathLike[str] | pd.DataFrame


def _scoring(columns: Mapping[str, str] | None, keywords: dict[str, Any]) -> ScoringSetup:
    """`schema` is a name that pydantic keeps for itself, so each field goes by an alias."""
    declared: dict[str, Any] = {
        f"{one.name}_": (
            one.type,
            Field(one.default, alias=one.name, ge=one.metadata.get("min"), le=one.metadata.get("max")),
        )
        for one in fields(ScoringOptions)
    }
    given = keywords | {"columns": [f"{role}={name}" for role, name in (columns or {}).items()]}
    checked = validate(create_model("Keywords", __base__=Strict, **declared), given, "the arguments")
    return ScoringSetup(ScoringOptions(**checked.model_dump(by_alias=True)))


@contextmanager
def _as_files(sources: Sequence[PathOrFrame]) -> Iterator[list[Path]]:
    with TemporaryDirectory() as folder:
        paths = []
        for number, source in enumerate(sources, 1):
            if isinstance(source, pd.DataFrame):
                paths.append(Path(folder, f"frame-{number}.json"))
                frame = source.reset_index(drop=not any(source.index.names))
                frame.to_json(paths[-1], orient="records", double_precision=15)
            else:
                paths.append(Path(source))
        yield paths


def _warn(messages: list[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)


def score(
    source: PathOrFrame,
    *,
    by: Literal["metric", "question", "statement"] = "metric",
    labels: PathOrFrame | None = None,
    labels_encoding: str = "utf-8",
    columns: Mapping[str, str] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """As `citeaudit score`, with a row for each metric, question or statement. `attrs` has the rest of its JSON."""
    if by not in ("metric", "question", "statement"):
        raise InputError(f"by: expected metric, question or statement, not {by!r}")
    with _as_files([source] if labels is None else [source, labels]) as paths:
        result = score_file(paths[0], _scoring(columns, options))
        for path in paths[1:]:
            add_labels(result, path, labels_encoding)
    _warn(result.warnings)
    if by == "metric":
        frame = pd.DataFrame([{"metric": name} | asdict(found) for name, found in result.metrics.items()])
    else:
        frame = pd.DataFrame(result.statement_rows() if by == "statement" else result.rows())
    frame.attrs = {"warnings": result.warnings, **result.extra}
    return frame


def compare(
    *sources: PathOrFrame,
    metric: str | Sequence[str],
    margin: float = 0.05,
    columns: Mapping[str, str] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """As `citeaudit compare`, with a row for each later source and metric."""
    names = [f"frame {n}" if isinstance(one, pd.DataFrame) else str(one) for n, one in enumerate(sources, 1)]
    with _as_files(sources) as paths:
        metrics = [metric] if isinstance(metric, str) else list(metric)
        compared = compare_files(paths, metrics, margin, _scoring(columns, options), names)
    _warn(compared.warnings)
    return pd.DataFrame(compared.rows)


def audit_paper(*paths: str | PathLike[str]) -> pd.DataFrame:
    """As `citeaudit audit`, with a row for each claim or check."""
    chosen = list(map(Path, paths)) or sorted((BUNDLED / "data/papers").glob("*.yaml"))
    return pd.DataFrame(claim.row() for claim in audit(chosen).claims)
