"""A paper's LaTeX files as one text, in which each line knows where it came from."""

import gzip
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from citeaudit.audit.readers.grids import MAX_PAPER_BYTES, MAX_SOURCE_BYTES
from citeaudit.audit.readers.latex.branches import without_comments
from citeaudit.errors import InputError
from citeaudit.files import MEGABYTE, files_in, require_file

MAX_DEPTH, MAX_INPUTS = 20, 2000
_INPUT = re.compile(
    r"\\(?:input|include|subfile)(?:\s*\{([^{}]*)\}|\s+([\w./-]+))|\\(?:sub)?import\{([^{}]*)\}\{([^{}]*)\}"
)
# Stands in the text for an input that was not found, with its number in `missing`.
MISSING_INPUT = re.compile(r"\\missinginput\{(\d+)\}")
_PACKAGE = re.compile(r"\\usepackage(?:\[[^\]]*\])?\{([^{}]*)\}")
Files = Callable[[str], bytes | None]


def _too_large(path: Path, limit: int) -> InputError:
    return InputError(f"{path}: holds more than the limit of {limit // MEGABYTE} MB")


def _unpacked(path: Path) -> dict[str, bytes]:
    """In memory, so that no name in an archive ever becomes a path."""

    def members() -> Iterator[tuple[str, int, Callable[[], bytes]]]:
        if tarfile.is_tarfile(path):
            with tarfile.open(path) as tar:
                for one in filter(tarfile.TarInfo.isfile, tar):
                    yield one.name, one.size, tar.extractfile(one).read  # type: ignore[union-attr]
        elif zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                yield from ((one.filename, one.file_size, archive.open(one).read) for one in archive.infolist())
        else:
            # arXiv packs a paper of one file without tar.
            with gzip.open(path) as stream:
                text = stream.read(MAX_SOURCE_BYTES + 1)
            yield "main.tex", len(text), lambda: text

    found, total = {}, 0
    try:
        for name, size, read in members():
            if (total := total + size) > MAX_PAPER_BYTES:
                raise _too_large(path, MAX_PAPER_BYTES)
            if name.lower().endswith((".tex", ".tab", ".txt", ".sty")):
                found[posixpath.normpath(name)] = read()
    except (OSError, EOFError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: not a PDF, LaTeX, Markdown, ledger or readable archive ({error})") from error
    return found


def _in_folder(folder: Path) -> Files:
    def read(name: str) -> bytes | None:
        file = (folder / name.replace("\0", "")).resolve()
        if not (file.is_relative_to(folder.resolve()) and file.is_file()):
            return None
        require_file(file, MAX_SOURCE_BYTES)
        return file.read_bytes()

    return read


def _bare(content: bytes) -> str:
    return without_comments(content.decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n"))


def _main_of(path: Path, names: list[str], read: Files) -> str:
    mains = [
        n for n in names if re.search(r"\\documentclass(?![^{]*\{(?:subfiles|standalone)\})", _bare(read(n) or b""))
    ]
    mains = [name for name in mains if Path(name).stem.lower() in ("main", "ms", "paper")][:1] or mains
    # A template's own example may lie beside the paper, as ACL's does. It has no table, or far fewer.
    if len(mains) > 1:
        tables = {name: "".join(_assembled(path, name, read).lines).count("begin{tabular") for name in mains}
        mains = [name for name in mains if 2 * tables[name] >= max(tables.values())]
    if len(mains) != 1:
        found = f"several files could be the main one ({', '.join(mains)}); name one" if mains else ""
        raise InputError(f"{path}: {found or 'no .tex file here has a documentclass'}")
    return mains[0]


@dataclass
class LatexSource:
    """`missing` are the inputs that are not inside the paper's folder, each with its place.

    `styles` is the text of the packages that are.
    """

    lines: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    missing: list[tuple[str, str]] = field(default_factory=list)
    styles: str = ""


def read_source(path: Path) -> LatexSource:
    read: Files
    if path.is_dir():
        read = _in_folder(path)
        main = _main_of(
            path, [f.relative_to(path).as_posix() for f in files_in(path) if f.suffix.lower() == ".tex"], read
        )
    elif path.suffix.lower() == ".tex":
        require_file(path, MAX_SOURCE_BYTES)
        read, main = _in_folder(path.resolve().parent), path.resolve().name
    else:
        require_file(path, MAX_PAPER_BYTES)
        read, main = (files := _unpacked(path)).get, _main_of(path, list(files), files.get)
    return _assembled(path, main, read)


def _assembled(path: Path, main: str, read: Files) -> LatexSource:
    source, sizes = LatexSource(), list[int]()

    def add(name: str, depth: int) -> None:
        text = _bare(read(name) or b"")
        if depth and r"\documentclass" in text:
            text = re.sub(r"\\(?:begin|end)\{document\}", "", text)
        sizes.append(len(text))
        if depth > MAX_DEPTH or len(sizes) > MAX_INPUTS:
            raise InputError(f"{path}: more than the limit of {MAX_INPUTS:,} inputs, or nested over {MAX_DEPTH} deep")
        if sum(sizes) > MAX_SOURCE_BYTES:
            raise _too_large(path, MAX_SOURCE_BYTES)
        for number, line in enumerate(text.split("\n"), 1):
            place, position = f"{name}, line {number}", 0
            for match in [*_INPUT.finditer(line), None]:
                source.lines.append(line[position : match and match.start()])
                source.places.append(place)
                if match:
                    position, wanted = match.end(), "/".join(filter(None, match.groups())).strip()
                    stems = (posixpath.join(posixpath.dirname(near), wanted) for near in (main, name))
                    options = (posixpath.normpath(stem + end) for stem in stems for end in (".tex", ""))
                    if found := next((option for option in options if read(option) is not None), None):
                        add(found, depth + 1)
                    else:
                        source.lines[-1] += rf"\missinginput{{{len(source.missing)}}}"
                        source.missing.append((wanted, place))

    add(main, 0)
    packages = {name.strip() for names in _PACKAGE.findall("".join(source.lines)) for name in names.split(",")}
    for name in sorted(packages)[:MAX_INPUTS]:
        source.styles += _bare(read(posixpath.normpath(posixpath.join(posixpath.dirname(main), f"{name}.sty"))) or b"")
    return source
