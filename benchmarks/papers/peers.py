"""`python -m benchmarks.papers.peers`: other readers on the development papers. It needs `pip install camelot-py`.

Each is given the table's place on the page, and is scored on the numbers alone: each in its row, and in its order.
"""

import random
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from functools import cache, partial
from pathlib import Path
from typing import Any

import pypdfium2
from citeaudit.audit.printed import is_printed, parse_printed
from citeaudit.audit.readers.grids import PageBox, PrintedGrid
from citeaudit.audit.readers.latex import read_latex
from citeaudit.audit.readers.pdf import read_pdf

from benchmarks.measure import timed
from benchmarks.papers.corpus import pairs

_TABLES, _MARGIN = 80, 8
_TRANSFORMER = "microsoft/table-transformer-structure-recognition-v1.1-all"
Texts = list[list[str]]


def _numbers(rows: Texts) -> list[list[Decimal]]:
    """A number that spans columns counts once."""
    cells = [[" ".join(text.split()) for text in row] for row in rows]
    found = [list(dict.fromkeys(parse_printed(t) for t in row if "." in t and is_printed(t))) for row in cells]
    return [row for row in found if row]


def _texts(grid: PrintedGrid) -> Texts:
    return [[entry.text for entry in line.entries] for line in grid.lines]


def _area(grid: PrintedGrid) -> PageBox:
    pages, left, bottom, right, top = zip(*(e.box for line in grid.lines for e in line.entries if e.box), strict=True)
    return PageBox(pages[0], min(left) - _MARGIN, min(bottom) - 3, max(right) + _MARGIN, max(top) + 3)


def _camelot(flavor: str, path: Path, area: PageBox) -> Texts:
    import camelot

    corners = f"{area.left},{area.top},{area.right},{area.bottom}"
    tables = camelot.read_pdf(str(path), str(area.page + 1), flavor=flavor, table_areas=[corners], suppress_stdout=True)
    return tables[0].data if tables else []


@cache
def _model() -> Any:
    from transformers import TableTransformerForObjectDetection

    return TableTransformerForObjectDetection.from_pretrained(_TRANSFORMER).eval()


def _table_transformer(path: Path, area: PageBox) -> Texts:
    import torch

    page = pypdfium2.PdfDocument(path)[area.page]
    left, top, width, height = area.left - 10, area.top + 10, area.right - area.left + 20, area.top - area.bottom + 20
    crop = (left, top - height, page.get_width() - left - width, page.get_height() - top)
    image = page.render(scale=min(1000 / max(width, height), 4), crop=crop, rev_byteorder=True).to_numpy()[..., :3]
    pixels = (torch.tensor(image) / 255 - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor([0.229, 0.224, 0.225])
    with torch.no_grad():
        found = _model()(pixels.permute(2, 0, 1)[None])
    scores, labels = found.logits[0].softmax(-1).max(-1)
    rows, columns = list[tuple[float, float]](), list[tuple[float, float]]()
    for at in scores.argsort(descending=True).tolist():
        x, y, across, down = found.pred_boxes[0, at].tolist()
        name = _model().config.id2label.get(int(labels[at])) if scores[at] > 0.5 else ""
        spans, middle, size = (rows, y, down) if name == "table row" else (columns, x, across)
        if name in ("table row", "table column") and not any(a < middle < b for a, b in spans):
            spans.append((middle - size / 2, middle + size / 2))
    cells, text = [["" for _ in columns] for _ in rows], page.get_textpage()
    for index, letter in enumerate(text.get_text_range()[: text.count_chars()]):
        west, south, east, north = text.get_charbox(index, loose=True)
        x, y = ((west + east) / 2 - left) / width, (top - (south + north) / 2) / height
        row = next((n for n, (a, b) in enumerate(sorted(rows)) if a <= y < b), None)
        column = next((n for n, (a, b) in enumerate(sorted(columns)) if a <= x < b), None)
        if row is not None and column is not None:
            cells[row][column] += letter
    return cells


def main() -> None:
    tables = []
    for paper in pairs("development"):
        grids = [grid for grid in read_pdf(paper.pdf).grids if _numbers(_texts(grid))]
        for truth in filter(None, (_numbers(_texts(grid)) for grid in read_latex(paper.source).grids)):
            values = {value for row in truth for value in row}
            same = [g for g in grids if 2 * len(values & {v for row in _numbers(_texts(g)) for v in row}) > len(values)]
            tables += [(paper.pdf, same[0], truth)] if len(same) == 1 else []
    readers: dict[str, Callable[[Path, PageBox], Texts]] = {
        "Camelot, stream": partial(_camelot, "stream"),
        "Camelot, network": partial(_camelot, "network"),
        "Table Transformer": _table_transformer,
    }
    right, seconds = Counter[str](), dict[str, float]()
    for path, grid, truth in random.Random(0).sample(tables, _TABLES):
        right["ours"] += _numbers(_texts(grid)) == truth
        for name, read in readers.items():
            with timed(seconds, name):
                try:
                    right[name] += _numbers(read(path, _area(grid))) == truth
                except (ValueError, IndexError, TypeError) as error:
                    print(f"{name} failed on {path.parent.name}, {grid.label}: {error}")
    for name, number in right.items():
        print(
            f"{name}: {number} of {_TABLES}" + (f", {seconds[name] / _TABLES:.1f} s a table" if name in seconds else "")
        )


if __name__ == "__main__":
    main()
