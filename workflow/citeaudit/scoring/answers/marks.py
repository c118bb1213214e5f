"""Citation marks as real systems write them."""

import re
import unicodedata

_LONGEST_RANGE = 100
_NUMBER = r"\^?\d{1,10}"
MARK = re.compile(rf"[\[【［〔]\s*{_NUMBER}(?:\s*(?:[-–—~,;，、]|and)\s*{_NUMBER})*\s*[\]】］〕]")
# The commas between marks go with them.
MARKS = re.compile(rf" ?{MARK.pattern}(?:(?:[ ,;，、]*|[-–]){MARK.pattern})*")
OTHER_STYLE = re.compile(
    r"[\[【](?:[^\W\d]{1,12}[ _:#-]{0,2}\d{1,6}(?:[,;][^\]】]{1,60})?|\d+(?:[:†]|, ?[^\W\d])[^\]】]{1,60})[\]】]"
    r"|\((?:source|doc|document|passage|ref|kaynak)s?[ _:#-]{0,2}\d[^)]{0,30}\)|\(doc_id\)|<cite\b|\\cite|cite.?turn\d",
    re.IGNORECASE,
)


def numbers_in(marks: str) -> list[int]:
    """`[1, 3-5]` and `[1], [3]-[5]` are 1, 3, 4 and 5."""
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?:]?\s*[-–—~]\s*\[?\^?(\d+))?", unicodedata.normalize("NFKC", marks)):
        low, high = int(first), int(last or first)
        numbers += range(low, high + 1) if 0 <= high - low < _LONGEST_RANGE else (low, high)
    return numbers
