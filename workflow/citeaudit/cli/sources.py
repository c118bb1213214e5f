"""What `check` shows of a data set that `params.yaml` names, before its columns are known."""

from pathlib import Path

from citeaudit.datasets.fetch import fetch
from citeaudit.datasets.rows import read_rows
from citeaudit.datasets.settings import GUIDED_LAYOUTS, Dataset
from citeaudit.errors import InputError
from citeaudit.files import PARAMS, content_digest, files_in, project_file
from citeaudit.rerun.plan.params import load_settings


def named_dataset(name: Path) -> Dataset | None:
    """A file of that name comes first."""
    dataset = None if name.exists() else load_settings(project_file(PARAMS)).datasets.get(str(name))
    if dataset and dataset.layout not in GUIDED_LAYOUTS:
        raise InputError(f"{name} has the layout {dataset.layout}; check reads the questions of study 1")
    return dataset


def contents(dataset: Dataset) -> tuple[Path, dict[str, str]]:
    path = fetch(dataset.source) if dataset.source else project_file(dataset.path or "")
    rows = read_rows(path, lambda names: sum(map(bool, names)) > 1, "two columns", dataset.encoding, dataset.sheet)
    return path, {
        "files": ", ".join(file.relative_to(path).as_posix() for file in files_in(path)) or path.name,
        "checksum": content_digest(path),
        "columns": ", ".join(dict.fromkeys(name for row in rows for name in row.fields)),
    }
