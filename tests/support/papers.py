"""Small model-written papers."""

import copy

RESULTS = [
    ["Model", "A", "B", "C", "Avg."],
    ["One", "60.0", "70.0", "80.3", "70.1"],
    ["Two", "50.5", "61.0", "72.0", "61.1"],
    ["Three", "40.0", "55.0", "91.0", "62.0"],
    ["Four", "45.0", "52.0", "68.0", "55.0"],
    ["Five", "30.0", "44.0", "58.0", "44.0"],
]


def markdown(rows, caption="Table 1: Accuracy."):
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([caption, "", head, "|" + "---|" * len(rows[0]), *body, "", ""])


def changed(rows, **cells):
    """A cell is named by its row's number and its column's, as r2c4."""
    rows = copy.deepcopy(rows)
    for name, text in cells.items():
        rows[int(name[1])][int(name[3])] = text
    return rows


def grid(text):
    return [line.split("|") for line in text.split(";")]
