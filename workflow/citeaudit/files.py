"""Reading, writing and hashing files, within stated limits."""

import hashlib
import json
import re
import uuid
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any

from citeaudit.errors import InputError

PARAMS = "params.yaml"
MEGABYTE = 2**20
MAX_DATA_BYTES = 1024 * MEGABYTE
MAX_SETTINGS_BYTES = MEGABYTE
MAX_NESTING = 64
MAX_SETTINGS_VALUES = 200_000
_PAPER_SUFFIXES = (".pdf", ".tex", ".md", ".markdown", ".gz", ".tgz", ".tar", ".zip")
_ESCAPES = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(?P<lone>\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE)

_PACKAGE = Path(__file__).parent
# A wheel carries the workflow inside the package; a checkout has it two levels up.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent.parent


def project_file(name: str) -> Path:
    """The project's own copy of a file, or else the one that ships with citeaudit."""
    return BUNDLED / name if not Path(name).exists() and (BUNDLED / name).exists() else Path(name)


def require_file(path: Path, limit: int = MAX_DATA_BYTES) -> None:
    if not path.exists() or path.is_dir():
        raise InputError(f"{path}: {'this is a folder, not a file' if path.is_dir() else 'no such file'}")
    if path.stat().st_size > limit:
        raise InputError(f"{path}: larger than the limit of {limit // MEGABYTE} MB")


def read_text(path: Path, encoding: str | None = None, limit: int = MAX_DATA_BYTES) -> str:
    """`encoding` is None where the user has no way to name one. It may end in `:replace`, as in PYTHONIOENCODING."""
    require_file(path, limit)
    try:
        codec, _, errors = (encoding or "utf-8").partition(":")
        return path.read_text(codec, errors or None).removeprefix("\ufeff")
    except UnicodeError as error:
        remedy = "name its encoding with --encoding, such as cp1254 or utf-16" if encoding else "save it so"
        raise InputError(f"{path}: this is not {encoding or 'UTF-8'} text; {remedy}") from error
    except LookupError as error:
        raise InputError(f"--encoding: unknown encoding {encoding!r}") from error


def check_nesting(value: Any, where: object, max_values: float = float("inf")) -> None:
    level, seen = [value], 0
    for _ in range(MAX_NESTING + 1):
        holders = [item for item in level if isinstance(item, dict | list)]
        seen += sum(map(len, holders))
        if seen > max_values:
            raise InputError(f"{where}: more than the limit of {max_values:,} values")
        if not holders:
            return
        level = [child for item in holders for child in (item.values() if isinstance(item, dict) else item)]
    raise InputError(f"{where}: nested deeper than the limit of {MAX_NESTING} levels")


@lru_cache(maxsize=64)
def _parsed_yaml(text: str, as_strings: bool) -> Any:
    """A run reads its settings, pins and prompts many times over, and parsing is slow."""
    from ruamel.yaml import YAML

    return YAML(typ="base" if as_strings else "safe", pure=True).load(text)


def read_yaml(path: Path, *, as_strings: bool = False) -> Any:
    """With `as_strings`, every scalar stays as typed, so that 3.20 keeps its zero."""
    from ruamel.yaml import YAMLError

    text = read_text(path, limit=MAX_SETTINGS_BYTES)
    try:
        value = _parsed_yaml(text, as_strings)
    except (YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        raise InputError(f"{path}{line}: not valid YAML: {getattr(error, 'problem', error)}") from error
    except RecursionError as error:
        raise InputError(f"{path}: nested deeper than the limit of {MAX_NESTING} levels") from error
    check_nesting(value, path, MAX_SETTINGS_VALUES)
    return deepcopy(value)


def as_yaml(value: Any, comment: str) -> str:
    from io import StringIO

    from ruamel.yaml import YAML

    writer, text = YAML(typ="safe", pure=True), StringIO()
    # It would fold a long key over two lines, which it then cannot read.
    writer.default_flow_style, writer.width = False, 1_000_000
    writer.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    writer.dump(value, text)
    return f"# {comment}\n{text.getvalue()}"


def gigabytes(megabytes: float) -> str:
    """Memory is planned in Slurm's megabytes, of 2**20 bytes, and shown in GB of 10**9."""
    return f"{megabytes * MEGABYTE / 1e9:.1f}"


def write_yaml(path: Path, value: Any, comment: str) -> None:
    write_whole(path, as_yaml(value, comment))


def without_lone_surrogates(json_text: str) -> str:
    """JSON can escape half of a character, which no encoder or tokenizer takes. It becomes U+FFFD."""
    if "\\ud" not in json_text and "\\uD" not in json_text:
        return json_text
    return _ESCAPES.sub(lambda match: r"\ufffd" if match["lone"] else match[0], json_text)


def parse_json_values(text: str, where: object) -> list[tuple[int, Any]]:
    """Each top-level value with its line: one for JSON, many for JSON Lines."""
    text = without_lone_surrogates(text)
    decoder, values, position, line = json.JSONDecoder(), list[tuple[int, Any]](), 0, 1
    while True:
        start = json.decoder.WHITESPACE.match(text, position).end()  # type: ignore[attr-defined]
        if start == len(text):
            return values
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except ValueError as error:
            raise InputError(f"{where}: not valid JSON: {error}") from error
        except RecursionError as error:
            raise InputError(f"{where}: nested deeper than the limit of {MAX_NESTING} levels") from error
        check_nesting(value, where)
        values.append((line, value))
        line += text.count("\n", start, position)


def write_whole(path: Path, text: str | bytes) -> None:
    """Rename into place, so that no reader and no second writer ever meets half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        # A file's name, or a server's reply, may hold what UTF-8 cannot.
        scratch.write_bytes(text.encode(errors="backslashreplace") if isinstance(text, str) else text)
        scratch.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def whole_lines(path: Path) -> list[str]:
    """The lines of a file of work in progress, less a last one that a crash tore."""
    return [line.decode(errors="replace") for line in path.read_bytes().split(b"\n")[:-1]]


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def content_digest(path: Path, of_file: Callable[[Path], str] = file_digest) -> str:
    """Of a file, or of a folder's files that are not hidden."""
    if not path.is_dir():
        return of_file(path)
    return digest({file.relative_to(path).as_posix(): of_file(file) for file in files_in(path)})


def files_in(folder: Path) -> list[Path]:
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [path for path in found if "/." not in f"/{path.relative_to(folder).as_posix()}"]


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def seed_from(*parts: Any) -> int:
    """A seed that depends on what is asked, never on order or batch."""
    return int(digest(*parts)[:15], 16)


def is_ledger(path: Path) -> bool:
    """arXiv names a download by its number alone, so a file of any other name is told by how it starts."""
    if path.is_dir() or path.suffix.lower() in _PAPER_SUFFIXES:
        return False
    return not starts_with(path, b"%PDF", b"\x1f\x8b")


def starts_with(path: Path, *signatures: bytes) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(8).startswith(signatures)


def ledger_paths() -> list[Path]:
    return sorted(project_file("data/papers").glob("*.yaml"))


def paper_paths() -> list[Path]:
    """The ledgers, and then the papers' own files and folders beside them."""
    others = (path for path in project_file("data/papers").glob("[!.]*") if path.stem.lower() != "readme")
    return [*ledger_paths(), *sorted(path for path in others if not is_ledger(path))]
