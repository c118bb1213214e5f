"""An answer that only declines to answer. It cites nothing because it states nothing, so it is counted apart."""

import re
from collections.abc import Sequence

from citeaudit.scoring.answers.statements import Statement

_SOURCES = r"(?:documents?|passages?|contexts?|sources?|texts?|search results?|information|excerpts?)"
_DECLINES = re.compile(
    r"\b(?:I|we)(?:['’]m|['’]re| am| are| was| were)? (?:\w+ly |still )?"
    r"(?:can['’]?t|cannot|(?:could|do|did)(?:n['’]t| not)|unable to|not able to) (?:\w+ )?"
    r"(?:find|answer|know|have|tell|say|provide|determine|locate|see|help)\b"
    rf"|\b{_SOURCES} (?:\w+ ){{0,3}}?(?:do|does|did)(?:n['’]t| not) (?:\w+ )?"
    r"(?:contain|provide|mention|say|include|specify|answer|address|cover)\b"
    r"|\b(?:no|not enough|insufficient|isn['’]t enough) (?:\w+ )?information\b|^\W*no answer\W*$"
    r"|bilmiyorum|bulamadım|(?:yanıtlay|cevaplay|yanıt ver|cevap ver)[ae]m[ıi]yorum|bilgi (?:yok|bulunma|yer alm)",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"\W*(?:(?:I['’]m |I am )?sorry|I apologi[sz]e|üzgünüm)\W*$|\W*(?:please|could you|if you|let me know|lütfen)\b",
    re.IGNORECASE,
)
_GOES_ON = re.compile(r"\b(?:but|however|although|though|ancak|fakat|ama)\b|;", re.IGNORECASE)


def _declines(sentence: str) -> bool:
    """ "I could not find the year, but it was built by Romans" states something."""
    return bool((match := _DECLINES.search(sentence)) and not _GOES_ON.search(sentence, match.end()))


def is_refusal(statements: Sequence[Statement]) -> bool:
    claims = [statement.claim for statement in statements]
    only_declines = all(_declines(claim) or _COURTESY.match(claim) for claim in claims)
    return only_declines and any(map(_declines, claims)) and not any(statement.numbers for statement in statements)
