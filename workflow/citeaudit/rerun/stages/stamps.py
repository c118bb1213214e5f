"""Tables and figures keep fixed names, in folders that may hold a user's files. So a rule's output is a stamp.

A stamp is a folder, named by its analysis's fingerprint. It lists what the stage wrote, with checksums, and has
copies for `snakemake --report`. Once one of the files is gone or changed, a stamp of another number is asked for.
"""

import itertools
import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

from citeaudit.files import file_digest, write_whole
from citeaudit.rerun.stages.sources import ScoreSource

_LIST = "written.json"
_COPIED = (".csv", ".svg", ".txt")


def _home(source: ScoreSource) -> Path:
    return Path("results", source.name, ".stamps")


def _holds(stamp: Path, folder: Path) -> bool:
    with suppress(OSError, ValueError, AttributeError):
        listed = json.loads((stamp / _LIST).read_bytes())
        return bool(listed) and all(file_digest(folder / name) == checksum for name, checksum in listed.items())
    return False


def stamp_for(source: ScoreSource, stage: str) -> Path:
    for stamp in sorted(_home(source).glob(f"{source.fingerprint}.*.{stage}")):
        if _holds(stamp, source.folder):
            return stamp
    stamps = (_home(source) / f"{source.fingerprint}.{number}.{stage}" for number in itertools.count())
    return next(stamp for stamp in stamps if not stamp.exists())


def write_stamp(stamp: Path, folder: Path, written: list[Path]) -> None:
    for path in written:
        if path.suffix in _COPIED:
            write_whole(stamp / path.name, path.read_bytes())
    listed = {os.path.relpath(path, folder): file_digest(path) for path in written}
    write_whole(stamp / _LIST, json.dumps(listed, indent=1) + "\n")


def remove_outdated(source: ScoreSource, output: Path) -> None:
    """Before a stage writes, so that what it replaces is never taken for the result of earlier settings."""
    for old in [*_home(source).glob("*"), *source.work.parent.glob("*")]:
        superseded = old.suffix == output.suffix and old != output
        if superseded or not old.name.startswith(source.fingerprint):
            if old.is_dir():
                shutil.rmtree(old, ignore_errors=True)
            else:
                old.unlink(missing_ok=True)
