"""A number as a paper prints it. Its trailing zeros say how it was rounded."""

import re
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator

_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_MAX_DIGITS = 12
_MARKS = "*∗†‡§¶♣♠♡♢◇⋆★↑↓ "
_DEVIATION = re.compile(
    r"(.*?\d ?[%kKMBGT×]?)[*∗†‡ ]*(?:_? ?\(? ?(?:±|\+/?-) ?([\d.]+) ?%?\)?|_? ?\( ?([\d.]+) ?%? ?\)"
    r"|\( ?[+\-−↑↓] ?[\d.]+ ?%?[↑↓]? ?\)|[↑↓] ?[\d.]+%?|\[[-−\d.]+ ?[,;–] ?[-−\d.]+\]"
    r"|[_^] ?±? ?([\d.]*\.\d+)|_ ?±? ?(\d+)|[_^] ?\(?[+\-−↑↓] ?[\d.]+%?\)?|\^[a-z]|(?<=\.\d)\^\d|(?<=\.\d\d)\^\d)"
)
_SCALED = re.compile(r"(.*?\d) ?(?:([kKMBGT])|[eE]([+-]?\d\d?)| ?[×x·] ?10\^ ?([+-]?\d\d?))")
_POWERS = {"k": 3, "K": 3, "M": 6, "B": 9, "G": 9, "T": 12}
FRACTION = re.compile(r"(.*\d ?%?) ?\( ?(\d+) ?/ ?(\d+) ?\)")
NO_VALUE = ("-", "--", "---", "–", "—", "−", "n/a", "N/A")


def split_deviation(text: str) -> tuple[str, str | None]:
    """`66.8 ± 2.0†` and `66.8 (2.0)` are 66.8 and 2.0. A change in brackets, as `(+1.2)`, is no deviation.

    What was lowered or raised follows a `_` or a `^`. It is a deviation, a change or a footnote; `10^4` is no number.
    """
    bare = text.strip(_MARKS)
    if _SCALED.fullmatch(bare.replace("−", "-")):
        return bare, None
    if fraction := FRACTION.fullmatch(bare):
        return fraction[1], None
    return (
        (match[1], next(filter(None, match.groups()[1:]), None))
        if (match := _DEVIATION.fullmatch(bare))
        else (bare, None)
    )


def parse_printed(text: Any, is_count: bool = False) -> Decimal:
    """`0,65` and `0.65%` are 0.65. `1,600` is 1600 as a count, and could mean two things otherwise.

    `9 680` is 9680, and `2.45×` is 2.45. `108M` and `3.6e-2` keep the precision that they were printed with.
    """
    if not isinstance(text, str):
        raise ValueError(f"{repr(text)[:40]} is not a number")
    bare = re.sub(r"^%|%$", "", split_deviation(text.strip())[0]).strip().replace("−", "-").replace("–", "-")
    power = 0
    if scaled := _SCALED.fullmatch(bare):
        bare, power = scaled[1], _POWERS[scaled[2]] if scaled[2] else int(scaled[3] or scaled[4])
    bare = re.sub(r"(?<=\d) ?[×x]$|^× ?|(?<=^[+-]) ", "", re.sub(r"(?<=\d)[·⋅](?=\d)", ".", bare))
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}( \d{3})+([.,]\d+)?", bare):
        bare = bare.replace(" ", "")
    if _GROUPED.fullmatch(bare):
        if not is_count and bare.count(",") == 1:
            raise ValueError(f"{text!r} is ambiguous; write {bare.replace(',', '')} or {bare.replace(',', '.')}")
        bare = bare.replace(",", "")
    bare = bare.replace(",", "" if re.fullmatch(rf"{_GROUPED.pattern}\.\d+", bare) else ".")
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", bare, re.ASCII):
        raise ValueError(f"{text[:40]!r} is not a number")
    if is_count and (power or not bare.isdigit()):
        raise ValueError(f"{text!r} is not a whole count")
    if sum(map(str.isdigit, bare)) > _MAX_DIGITS:
        raise ValueError(f"{text[:40]!r} has more than the limit of {_MAX_DIGITS} digits")
    return Decimal(bare).scaleb(power)


def is_printed(text: str, is_count: bool = False) -> bool:
    try:
        parse_printed(text, is_count)
    except ValueError:
        return False
    return True


def rounds_to(exact: Decimal, printed: Decimal) -> bool:
    """An exact half may have gone either way."""
    return abs(exact - printed) <= Decimal("0.5").scaleb(int(printed.as_tuple().exponent))


Number = Annotated[float, BeforeValidator(parse_printed)]
Count = Annotated[int, BeforeValidator(lambda text: parse_printed(text, is_count=True))]
