"""A folder of our outputs may hold the user's files too. Only those that we wrote are replaced or removed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from citeaudit.errors import InputError
from citeaudit.files import write_whole

MANIFEST = ".written-by-citeaudit"


def written_in(folder: Path) -> list[Path]:
    """Our files, with the list of them."""
    if not (folder / MANIFEST).exists():
        return []
    listed = set((folder / MANIFEST).read_text(encoding="utf-8", errors="replace").splitlines())
    return sorted(path for path in folder.iterdir() if path.name in listed or path.name == MANIFEST)


def _ours(folder: Path, names: set[str]) -> set[str]:
    """An exhibit that is there in each of our formats is ours too, as in a folder that has no list."""
    incomplete = {Path(name).stem for name in names if not (folder / name).exists()}
    listed = {path.name for path in written_in(folder)} - {MANIFEST}
    return listed | {name for name in names if Path(name).stem not in incomplete}


def _list(folder: Path, names: set[str]) -> None:
    write_whole(folder / MANIFEST, "".join(f"{name}\n" for name in sorted(names)))


@contextmanager
def replacing_ours(folder: Path) -> Iterator[Path]:
    """Gives an empty folder, whose files then take the place of those that we wrote in `folder` before."""
    with TemporaryDirectory() as scratch:
        yield Path(scratch)
        new = {path.name: path.read_bytes() for path in Path(scratch).iterdir()}
    old = _ours(folder, set(new))
    for name in sorted(new.keys() - old):
        if (folder / name).exists() and (folder / name).read_bytes() != new[name]:
            raise InputError(f"{folder / name}: citeaudit did not write it, and has a file of that name; move yours")
    # First, so that a run that is stopped halfway leaves none of our files unlisted.
    _list(folder, old | set(new))
    for name, content in new.items():
        write_whole(folder / name, content)
    for name in old - set(new):
        (folder / name).unlink()
    _list(folder, set(new))
