"""A project folder, for a citeaudit that is installed and not cloned."""

from pathlib import Path

from citeaudit.errors import InputError
from citeaudit.files import BUNDLED, PARAMS, read_text, write_whole
from citeaudit.rerun.plan.pins import PINS_FILE

_PRESETS = ("quick", "real", "paper", "paper-2x80")
# params.yaml comes last, since it marks a finished project.
_COPIED = (*(f"presets/{name}.yaml" for name in _PRESETS), "workflow/profiles/slurm/config.yaml", PARAMS)
_IGNORED = "/.snakemake/\n/data/downloads/\n/results/\n"


def make_project(folder: Path) -> None:
    """No file that is already there is touched."""
    if (folder / PARAMS).exists():
        raise InputError(f"{folder / PARAMS} is already there, and is left as it is")
    files = {".gitignore": _IGNORED} | {name: read_text(BUNDLED / name) for name in (str(PINS_FILE), *_COPIED)}
    try:
        for name, content in files.items():
            if not (path := folder / name).exists():
                write_whole(path, content)
    except OSError as error:
        raise InputError(f"cannot make a project in {folder}: {error.strerror}") from error
