"""Rows of a JSON, JSON Lines, CSV, Excel or Parquet file, as people save them."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from citeaudit.errors import InputError
from citeaudit.files import (
    MAX_DATA_BYTES,
    MEGABYTE,
    check_nesting,
    files_in,
    parse_json_values,
    read_text,
    require_file,
)
from citeaudit.text import words

HEADER_WITHIN_ROWS = 50
MAX_ROWS = 1_048_576
TABLE_SUFFIXES = (".parquet", ".jsonl", ".csv", ".tsv", ".xlsx", ".json", ".ndjson", ".xlsm")
_UNREAD_SUFFIXES = (".xls", ".ods", ".numbers")
NumberedRows = list[tuple[int, list[str]]]
# Given the names in a row, says whether that row is the header.
HeaderTest = Callable[[list[str]], bool]


@dataclass(frozen=True)
class FileRow:
    """`fields` is keyed by `column_key`. A table's repeated columns become a list."""

    where: str
    number: int
    fields: dict[str, Any]


def column_key(name: str) -> str:
    """Letter case, spaces and punctuation do not tell columns apart."""
    return re.sub(r"[\W_]+", "_", name.replace("İ", "i").lower().replace("ı", "i").replace("\u0307", "")).strip("_")


def keyed(value: dict[str, Any]) -> dict[str, Any]:
    return {column_key(name): item for name, item in value.items()}


def is_json(path: Path, encoding: str | None) -> bool:
    """A name such as `answers.txt` or `run.score` says nothing, so the text's start decides."""
    if path.suffix.lower() in (*TABLE_SUFFIXES, *_UNREAD_SUFFIXES):
        return path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    return bool(re.match(r"\s*(?:\[\s*)?\{", read_text(path, encoding)))


def read_json_rows(path: Path, encoding: str | None = None) -> list[FileRow]:
    """A list, an object with the list under `data`, or one object a line."""
    values = parse_json_values(read_text(path, encoding), path)
    unit = "line"
    if len(values) == 1:
        whole = values[0][1]
        whole = keyed(whole).get("data", whole) if isinstance(whole, dict) else whole
        if isinstance(whole, list):
            values, unit = list(enumerate(whole, 1)), "item"
    rows = []
    for number, value in values:
        if not isinstance(value, dict):
            raise InputError(f"{path}, {unit} {number}: expected an object, not {repr(value)[:60]}")
        if value:
            rows.append(FileRow(f"{path}, {unit} {number}", number, keyed(value)))
    if not rows:
        raise InputError(f"{path}: holds no rows")
    return rows


def read_rows(path: Path, is_header: HeaderTest, wanted: str, encoding: str, sheet: str | None = None) -> list[FileRow]:
    """`wanted` describes the header, for the message when no row is one."""
    if path.is_dir():
        return _read_folder(path, is_header, wanted, encoding, sheet)
    if is_json(path, encoding):
        return read_json_rows(path, encoding)
    if path.suffix.lower() == ".parquet":
        return _read_parquet(path)
    if path.suffix.lower() in _UNREAD_SUFFIXES:
        raise InputError(f"{path}: this format is not read; save it as .xlsx, .csv or .jsonl")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _read_workbook(path, is_header, wanted, sheet)
    text = read_text(path, encoding)
    csv.field_size_limit(MAX_DATA_BYTES)
    # The separator is the one that turns some row into the header.
    heads = {mark: list(islice(_split(text, mark, None), HEADER_WITHIN_ROWS)) for mark in ",;\t|"}
    for mark, head in heads.items():
        if (start := _header_position(head, is_header)) is not None:
            return _under_header(list(_split(text, mark, path))[start:], str(path))
    raise _no_header(path, wanted, heads.values())


def _read_folder(folder: Path, is_header: HeaderTest, wanted: str, encoding: str, sheet: str | None) -> list[FileRow]:
    """The files of one format. A published data set often holds the same rows in others too."""
    # Excel keeps a lock file beside a workbook that is open.
    files = [file for file in files_in(folder) if not file.name.startswith("~$")]
    chosen: list[FileRow] = []
    for suffix in (*TABLE_SUFFIXES, *_UNREAD_SUFFIXES):
        for_suffix = [file for file in files if file.suffix.lower() == suffix]
        # A .json file beside them may be the data set's description of itself.
        beside = bool(chosen) and suffix == ".json"
        for_suffix = [file for file in for_suffix if not (beside and read_text(file, encoding).strip() == "{}")]
        rows = [row for file in for_suffix for row in read_rows(file, is_header, wanted, encoding, sheet)]
        if beside:
            rows = [row for row in rows if is_header(list(row.fields)) and row.fields.keys() & chosen[0].fields.keys()]
        if chosen and rows and _words_by_row(rows) != _words_by_row(chosen):
            raise InputError(
                f"{folder}: its {suffix} files, such as {for_suffix[0].name}, hold other rows than those that start "
                f"at {chosen[0].where}; name one file, or keep one format in the folder"
            )
        chosen = chosen or rows
    if not chosen:
        raise InputError(f"{folder}: this folder holds no {', '.join(TABLE_SUFFIXES)} file")
    return chosen


def _words_by_row(rows: list[FileRow]) -> list[list[str]]:
    """What is the same in every format, where one holds a list and another that list as text."""
    return sorted(sorted(words(" ".join(map(as_text, row.fields.values())))) for row in rows)


def _read_parquet(path: Path) -> list[FileRow]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    require_file(path)
    try:
        with ParquetFile(path) as file:
            unpacked = sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups))
            if file.metadata.num_rows > MAX_ROWS or unpacked > MAX_DATA_BYTES:
                raise InputError(f"{path}: more than the limit of {MAX_ROWS:,} rows or {MAX_DATA_BYTES // MEGABYTE} MB")
            values = file.read().to_pylist()
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path}: not a readable Parquet file ({str(error).splitlines()[0]})") from error
    check_nesting(values, path)
    rows = [
        FileRow(f"{path}, row {number}", number, keyed(value))
        for number, value in enumerate(values, 1)
        if any(map(as_text, value.values()))
    ]
    if not rows:
        raise InputError(f"{path}: holds no rows")
    return rows


def _split(text: str, separator: str, strict_for: Path | None) -> Iterable[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=bool(strict_for))
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if number > MAX_ROWS:
                raise InputError(f"{strict_for}: more than the limit of {MAX_ROWS:,} rows")
            # A table that was copied from a chat keeps its code fence.
            if any(cell.strip() for cell in cells) and not re.fullmatch(r"```\w*", "".join(cells).strip()):
                yield number, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise InputError(f"{strict_for}, row {number + 1}: a quotation mark is unpaired ({error})") from error


def _read_workbook(path: Path, is_header: HeaderTest, wanted: str, sheet: str | None) -> list[FileRow]:
    import openpyxl

    require_file(path)
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_DATA_BYTES:
                raise InputError(f"{path}: unpacks to more than the limit of {MAX_DATA_BYTES // MEGABYTE} MB")
        books = [openpyxl.load_workbook(path, read_only=True, data_only=cached) for cached in (True, False)]
        grids = {page.title: _cells(page, books[1][page.title]) for page in books[0].worksheets}
    except (BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError(f"{path}: not a readable Excel workbook ({error})") from error
    for book in books:
        book.close()
    if sheet is not None:
        if not (named := {name: grid for name, grid in grids.items() if name.lower() == sheet.lower()}):
            raise InputError(f"{path}: no sheet {sheet!r}; it has: {', '.join(grids)}")
        grids = named
    starts = {name: start for name, grid in grids.items() if (start := _header_position(grid, is_header)) is not None}
    if not starts:
        raise _no_header(path, wanted, grids.values())
    if len(starts) > 1:
        raise InputError(f"{path}: several sheets could be meant ({', '.join(starts)}); name one with --sheet")
    [(name, start)] = starts.items()
    return _under_header(grids[name][start:], f"{path}, sheet {name}")


def _cells(computed: Any, typed: Any) -> NumberedRows:
    """A formula gives its saved value. With none saved, a cell that starts with `=` is its own text."""
    from openpyxl.utils.escape import unescape

    grid = []
    for page in (computed, typed):
        page.reset_dimensions()
    for number, pairs in enumerate(zip(computed.values, typed.values, strict=True), 1):
        # Excel stores a carriage return as _x000D_.
        cells = [unescape(as_text(raw if value is None else value)) for value, raw in zip(*pairs, strict=True)]
        if any(cells):
            grid.append((number, cells))
    return grid


def as_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip()


def _header_position(grid: NumberedRows, is_header: HeaderTest) -> int | None:
    for position, (_, cells) in enumerate(grid[:HEADER_WITHIN_ROWS]):
        if is_header([column_key(cell) for cell in cells]):
            return position
    return None


def _no_header(path: Path, wanted: str, grids: Iterable[NumberedRows]) -> InputError:
    rows = [cells for grid in grids for _, cells in grid[:HEADER_WITHIN_ROWS]]
    if not rows:
        return InputError(f"{path}: holds no rows")
    likeliest = max(rows, key=lambda cells: sum(0 < len(cell) <= 30 for cell in cells))
    found = ", ".join(repr(cell[:30]) for cell in likeliest[:40] if cell)
    return InputError(f"{path}: no header row with {wanted}; columns found: {found}")


def _under_header(grid: NumberedRows, where: str) -> list[FileRow]:
    names, rows = [column_key(cell) for cell in grid[0][1]], []
    for number, cells in grid[1:]:
        if [column_key(cell) for cell in cells] == names:
            continue
        if extra := next((cell for cell in cells[len(names) :] if cell), None):
            raise InputError(
                f"{where}, row {number}: more cells than the header has, from {extra[:40]!r} on; "
                "put quotation marks around text that holds the separator"
            )
        columns: dict[str, list[str]] = {}
        for name, cell in zip(names, cells + [""] * len(names), strict=False):
            if name:
                columns.setdefault(name, []).append(cell)
        fields = {name: values[0] if len(values) == 1 else values for name, values in columns.items()}
        rows.append(FileRow(f"{where}, row {number}", number, fields))
    if not rows:
        raise InputError(f"{where}: holds no rows under its header")
    return rows
