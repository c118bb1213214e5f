"""Signs that a table was not read as it is printed. Such a table gets no verdict."""

import re

from citeaudit.audit.printed import is_printed

_NUMBER = r"[+−-]?\d*[.,]?\d+%?"
_TWO_NUMBERS = re.compile(rf"(?:^|\s){_NUMBER}(?: ?± ?{_NUMBER})? {_NUMBER}(?:$|[\s±])")
_UNKNOWN = re.compile(r"\\[A-Za-z]+|\ufffd")


def sign_of_misreading(texts: dict[str, dict[str, str]]) -> str:
    """Of the cells by row and column, as they were named."""
    columns = next(iter(texts.values()))
    numbers = {c: sum(is_printed(row[c]) or is_printed(row[c], True) for row in texts.values()) for c in columns}
    for name, row in texts.items():
        values = [column for column, text in row.items() if is_printed(text)]
        if values and re.fullmatch(r"row \d+", name) and any(not other.startswith("row ") for other in texts):
            return f"its {name} has no name"
        if re.search(r"[a-z)\]] \d+\.\d\d*(?: \d+\.\d+)+$", name):
            return f"the name of its row {name!r} ends in numbers"
        for text in row.values():
            if is_printed(text) or not re.search(r"\d", text):
                continue
            if _TWO_NUMBERS.search(text) and not re.search("[A-Za-z]{3}", text):
                return f"its row {name!r} has {text!r} in one cell"
            if _UNKNOWN.search(text) and len(text.split()) < 6:
                return f"its row {name!r} has {text!r}, with a macro or a sign that is not known"
    repeated = [name for name in texts if name.endswith(" (2)") and texts.get(name[:-4]) == texts[name]]
    if repeated:
        return f"its row {repeated[0]!r} stands twice"
    for column in (column for column in columns if numbers[column]):
        if column.endswith(" (2)") and column[:-4] in columns and len(column.rpartition(" / ")[2].split()) > 4:
            return f"the names of several columns seem run together, as {column[:-4]!r}"
        if re.fullmatch(r"column \d+", column):
            return f"its {column} has no name"
    return ""
