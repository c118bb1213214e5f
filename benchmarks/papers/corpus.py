"""Public papers whose LaTeX source lies beside their PDF. Only their addresses and checksums are committed."""

import csv
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pooch

from benchmarks.measure import ROOT

HERE = Path(__file__).parent
_DOWNLOADS = ROOT / "data/downloads/papers"


@dataclass(frozen=True)
class Pair:
    name: str
    pdf: Path
    source: Path


def rows_of(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((HERE / name).read_text().splitlines()))


def pairs(split: str) -> list[Pair]:
    """`split` is `development` or `kept aside`."""
    found, files = [], rows_of("files.csv")
    for paper in (row for row in rows_of("papers.csv") if row["split"] == split):
        folder = _DOWNLOADS / paper["name"]
        for file in (row for row in files if row["paper"] == paper["name"]):
            url = f"https://raw.githubusercontent.com/{paper['repository']}/{paper['commit']}/{quote(file['path'])}"
            target = folder / file["name"]
            target.parent.mkdir(parents=True, exist_ok=True)
            pooch.retrieve(url, file["sha256"], target.name, target.parent)
        found.append(Pair(paper["name"], folder / paper["pdf"], folder / paper["main"]))
    return found
