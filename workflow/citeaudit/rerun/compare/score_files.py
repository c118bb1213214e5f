"""Scores on disk, with no text of the sources: a CSV a cell, and an index with what is not a score."""

import csv
import io
import json
from dataclasses import asdict
from pathlib import Path

from citeaudit.files import digest, write_whole
from citeaudit.rerun.cells.cell import Labels, readable
from citeaudit.rerun.compare.scored import Scored
from citeaudit.stats.samples import Scale, Scores, collect

INDEX = "index.jsonl"


def _spelt(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _as_csv(cell: Scored) -> str:
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for view, samples in cell.views.items():
        for metric, sample in samples.items():
            whole = (sample.denominators == 1).all()
            for name, above, below in zip(sample.ids, sample.numerators, sample.denominators, strict=True):
                row = rows.setdefault((view, name), {"view": view, "question": name})
                row[metric] = _spelt(above) if whole else f"{_spelt(above)} of {_spelt(below)}"
    text = io.StringIO()
    writer = csv.DictWriter(text, list({name: None for row in rows.values() for name in row}), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows.values())
    return text.getvalue()


def write_scores(folder: Path, cells: list[Scored]) -> None:
    lines = []
    for cell in cells:
        labels = cell.labels.stored()
        name = f"{readable(map(str, labels.values()), 40)}_{digest(labels)[:6]}.csv" if cell.views else None
        if name:
            write_whole(folder / name, _as_csv(cell))
        scales = {metric: asdict(sample.scale) for view in cell.views.values() for metric, sample in view.items()}
        views = {view: list(samples) for view, samples in cell.views.items()}
        entry = {
            "study": cell.study,
            "kind": cell.kind,
            "labels": labels,
            "file": name,
            "views": views,
            "scales": scales,
        }
        lines.append(json.dumps(entry | {"notes": cell.notes}, separators=(",", ":")))
    write_whole(folder / INDEX, "".join(f"{line}\n" for line in lines))


def score_files(folder: Path) -> list[Path]:
    """All that `write_scores` wrote there."""
    names = [json.loads(line)["file"] for line in (folder / INDEX).read_bytes().splitlines()]
    return [folder / Path(name).name for name in [*names, INDEX] if name]


def _score(text: str) -> float | tuple[float, float]:
    above, _, below = text.partition(" of ")
    return (float(above), float(below)) if below else float(above)


def read_scores(folder: Path) -> list[Scored]:
    cells = []
    for entry in map(json.loads, (folder / INDEX).read_bytes().splitlines()):
        scores: dict[str, dict[str, Scores]] = {view: {} for view in entry["views"]}
        lines = (folder / entry["file"]).read_text(encoding="utf-8").splitlines() if entry["file"] else []
        for row in csv.DictReader(lines):
            view, name = row.pop("view"), row.pop("question")
            scores[view][name] = {metric: _score(text) for metric, text in row.items() if text}
        views = {
            view: collect([scores[view]], {metric: Scale(**entry["scales"][metric]) for metric in metrics})
            for view, metrics in entry["views"].items()
        }
        cells.append(Scored(entry["study"], entry["kind"], Labels(**entry["labels"]), views, entry["notes"]))
    return cells
