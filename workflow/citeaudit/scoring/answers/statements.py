"""From an answer's text to statements and their citations, under ALCE's rules or the strict ones."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from citeaudit.records import Document
from citeaudit.scoring.answers import Rules

MAX_CITATIONS = 3
Splitter = Callable[[str], list[str]]
_MARK = re.compile(r"\[(\d+)")


@dataclass(frozen=True)
class Statement:
    """`marks` is what it adds to precision's denominator. With no `cited`, it is unsupported."""

    claim: str
    cited: tuple[Document, ...]
    marks: int
    over_limit: bool = False
    numbers: tuple[int, ...] = ()


def without_marks(text: str) -> str:
    return re.sub(r" ?\[\d+", "", text).replace(" |", "").replace("]", "")


def cleaned(output: str, rules: Rules) -> str:
    if rules == "alce":
        return output.strip().split("\n")[0].replace("<|im_end|>", "")
    text = output.replace("<|im_end|>", "").strip()
    text = re.sub(r"\[\d+(?:\s*,\s*\d+)+\]", lambda m: "".join(f"[{n}]" for n in re.findall(r"\d+", m[0])), text)
    return re.sub(r"""([.!?]["')”]?)((?: *\[\d+\])+)""", r"\2\1", text)


def list_items(text: str) -> list[str]:
    return [item.strip() for item in text.rstrip().rstrip(".").rstrip(",").split(",")]


def numbers_and_claim(sentence: str) -> tuple[list[int], str]:
    # No real mark has more than ten digits, and int() refuses thousands of them.
    return [int(digits.lstrip("0")[:10] or 0) for digits in _MARK.findall(sentence)], without_marks(sentence).strip()


def citing(claim: str, numbers: list[int], docs: Sequence[Document], rules: Rules, most: int | None) -> Statement:
    """Only the first `most` marks are read."""
    if rules == "strict":
        numbers = list(dict.fromkeys(numbers))
    lowest = 0 if rules == "alce" and docs else 1
    in_range = all(lowest <= number <= len(docs) for number in numbers)
    read = numbers[:most]
    return Statement(
        claim=claim,
        cited=tuple(docs[number - 1] for number in read) if in_range else (),
        marks=len(read) if in_range or rules == "strict" else 0,
        over_limit=len(numbers) > MAX_CITATIONS,
        numbers=tuple(numbers),
    )
