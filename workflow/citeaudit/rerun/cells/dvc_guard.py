"""Finished cells outlive DVC's checkouts, which delete every file of an output that `dvc.lock` does not list.

Each cell has a second name, a hard link, in a folder that DVC ignores. A user deletes a cell to make it again, so
the two kinds of deletion must be told apart. An empty folder does that: DVC never records one, and a checkout
removes it.
"""

import os
import shutil
import sys
import uuid
from pathlib import Path

# Not imported from store.cells, which would slow the start of each job that stores a cell.
_CELLS = Path("results/cells")
_KEPT, _SEAL = _CELLS / ".kept", _CELLS / ".no-checkout-since"


def _cells_in(folder: Path) -> set[Path]:
    return {path.relative_to(folder) for path in folder.glob("[!.]*/*.jsonl")}


def _link(source: Path, target: Path) -> None:
    if target.exists() and target.samefile(source):
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        os.link(source, scratch)
    except OSError:  # Some file systems have no hard links.
        shutil.copyfile(source, scratch)
    scratch.replace(target)


def keep(cell: Path) -> None:
    if _KEPT.exists():
        _link(cell, _KEPT / cell.relative_to(_CELLS))


def keep_all() -> None:
    """As a run starts in a project that uses DVC. A cell that the user has deleted is let go."""
    if not Path(".dvc").is_dir():
        return
    stored = _cells_in(_CELLS)
    for folder in (_SEAL, _KEPT):
        folder.mkdir(parents=True, exist_ok=True)
    for name in stored:
        keep(_CELLS / name)
    for name in _cells_in(_KEPT) - stored:
        (_KEPT / name).unlink(missing_ok=True)


def restore_after_checkout() -> None:
    if _SEAL.exists() or not _KEPT.exists():
        return
    kept = _cells_in(_KEPT)
    deleted = kept - _cells_in(_CELLS)
    # A checkout may also bring another version of a cell. That is wanted, unless an experiment did it unasked.
    for name in kept if "DVC_EXP_BASELINE_REV" in os.environ else deleted:
        _link(_KEPT / name, _CELLS / name)
    _SEAL.mkdir(exist_ok=True)
    if deleted:
        print(f"citeaudit: put back the cells that DVC's checkout removed: {len(deleted):,}", file=sys.stderr)
