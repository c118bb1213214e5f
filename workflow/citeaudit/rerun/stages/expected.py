"""The check of a machine: a run's replies against those that are committed. `make expected` writes them anew."""

import json
from collections.abc import Iterator
from pathlib import Path

from citeaudit.errors import InputError, reported
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Row, Table
from citeaudit.files import PARAMS, parse_json_values, project_file, read_text, write_whole
from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.cells.provenance import processor
from citeaudit.rerun.cells.reading import iter_records, read_header
from citeaudit.rerun.plan.plan import load_plan
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies import STUDIES
from citeaudit.validation import Strict, validate

_OTHERS = (
    "The report lists the others. A processor may round a near tie between two tokens the other way, so a few can "
    "differ. Many mean a fault, or another version of a library."
)


class ExpectedReply(Strict):
    """`design` is the cell's hash, less the libraries' versions. `digest` is of the reply's tokens."""

    cell: str
    design: str
    question: str
    digest: str
    text: str


def expected_files(settings: Settings) -> list[Path]:
    return [project_file(settings.expected)] if settings.expected else []


def replies_of(cells: list[Cell]) -> Iterator[ExpectedReply]:
    for cell in cells:
        if (kind := STUDIES[cell.study].replies.get(cell.of_kind)) and not cell.labels.timed:
            name = cell.name.removesuffix(f"_{cell.hash}")
            for one in iter_records(cell.path, kind):
                yield ExpectedReply(cell=name, design=cell.design, question=one.id, digest=one.digest, text=one.text)


def machine_check(settings: Settings, cells: list[Cell]) -> Section | None:
    """None if a reply has no expected one: with other settings, data or models, the run is the user's own."""
    [path] = expected_files(settings)
    lines = parse_json_values(read_text(path), path)
    stored = (validate(ExpectedReply, value, f"{path}, line {line}") for line, value in lines)
    expected = {(one.design, one.question): one for one in stored}
    rows: list[Row] = []
    total = 0
    for ours in replies_of(cells):
        if not (theirs := expected.get((ours.design, ours.question))):
            return None
        total += 1
        if ours.digest != theirs.digest:
            rows.append({"cell": ours.cell, "question": ours.question, "expected": theirs.text, "found": ours.text})
    if not total:
        return None
    made_on = {read_header(cell.path).hardware.get("processor") for cell in cells}
    who = "This machine" if made_on <= {processor()} else "Another machine made the stored cells, and it"
    result = f"{who} reproduced {total - len(rows):,} of {total:,} expected replies, token for token."
    if not rows:
        return Section("This machine", [result], anchor="machine")
    table = Table("machine_check", "The replies that are not the expected ones.", rows)
    return Section("This machine", [result, _OTHERS], [table], "machine")


def write_expected(params: Path) -> Path:
    plan = load_plan(params, None)
    if not plan.settings.expected or plan.missing:
        raise InputError(f"{plan.settings.preset} must name a file as `expected`, and have all its cells")
    lines = (json.dumps(reply.model_dump(), ensure_ascii=False) + "\n" for reply in replies_of(plan.cells))
    write_whole(path := Path(plan.settings.expected), "".join(lines))
    return path


if __name__ == "__main__":
    with reported():
        print(f"Wrote {write_expected(Path(PARAMS))}")
