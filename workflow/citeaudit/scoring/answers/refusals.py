"""An answer that only declines to answer. It cites nothing because it states nothing, so it is counted apart."""

import re
from collections.abc import Sequence

from citeaudit.scoring.answers.statements import Statement

_GIVEN = "provided|given|retrieved|available|supplied|above|cited|attached"
# The answer's own sources. "The GDPR text" is a subject like any other.
_SOURCES = (
    rf"(?:(?:^|\b(?:the|these|this|your|those) )(?:(?:{_GIVEN}) )?)"
    r"(?:documents?|passages?|contexts?|sources?|texts?|search results?|information|excerpts?)"
)
_NOT = r"(?:n['’]t| not)"
_WAYS_TO_DECLINE = (
    r"\b(?:I|we)(?:['’]m|['’]re| am| are| was| were)? (?:\w+ly |still )?"
    rf"(?:can['’]?t|cannot|(?:could|do|did){_NOT}|unable to|not able to) (?:\w+ )?"
    r"(?:find|answer|know|have|tell|say|provide|determine|locate|see|help|assist|comply)\b",
    rf"{_SOURCES} (?:\w+ ){{0,3}}?(?:do|does|did){_NOT} (?:\w+ )?"
    r"(?:contain|provide|mention|say|include|specify|answer|address|cover)\b",
    rf"\b(?:cannot|can['’]t|(?:is|are|was){_NOT}) (?:be )?(?:\w+ly )?"
    rf"(?:determined|answered|found|available|mentioned|provided|specified|stated) (?:from|in|based on) {_SOURCES}",
    rf"\bno (?:\w+ )?mention\b.*{_SOURCES}|{_SOURCES} (?:\w+ ){{1,2}}no (?:\w+ )?(?:information|mention)\b",
    r"(?:^|\bthere(?: is|['’]s) |\b(?:I|we) (?:have|found) )(?:no|not enough|insufficient) (?:\w+ )?information\b",
    r"\bthere isn['’]t enough information\b|^no answer\W*$",
    r"bilmiyorum|bulamadım|(?:yanıtlay|cevaplay|yanıt ver|cevap ver)[ae]m[ıi]yorum|bilgi (?:yok|bulunma|yer alm)",
)
_DECLINES = re.compile("|".join(_WAYS_TO_DECLINE), re.IGNORECASE)
_APOLOGY = r"(?:(?:I['’]m |I am )?sorry|I apologi[sz]e|unfortunately|however|üzgünüm|maalesef)\b"
_COURTESY = re.compile(
    r"(?:could you|let me know|feel free|lütfen)\b"
    r"|please (?:ask|provide|share|clarify|rephrase|specify|give|try|let|consult|check|refer|contact)\b"
    r"|if you\b.*\b(?:let me know|feel free|please (?:provide|share)|I can|I['’](?:d|ll)|I would|I will)\b",
    re.IGNORECASE,
)
_BETWEEN_CLAUSES = re.compile(r"\b(?:but|however|although|though|ancak|fakat|ama)\b|, (?:so|yet)\b|;", re.IGNORECASE)
_CONCEDES = re.compile(r"^\W*(?:although|though|even though|while)\b([^,]*),", re.IGNORECASE)


def _clauses(sentence: str) -> list[str]:
    """Each is read apart, since "I could not find the year, but it was built by Romans" states something."""
    pieces = _BETWEEN_CLAUSES.split(_CONCEDES.sub(r"\1;", sentence))
    return [clause for piece in pieces if (clause := re.sub(rf"^\W*(?:{_APOLOGY}\W*)?", "", piece, flags=re.I))]


def is_refusal(statements: Sequence[Statement]) -> bool:
    clauses = [clause for statement in statements for clause in _clauses(statement.claim)]
    declining = [bool(_DECLINES.search(clause)) for clause in clauses]
    only = all(declines or _COURTESY.match(clause) for clause, declines in zip(clauses, declining, strict=True))
    return only and any(declining) and not any(statement.numbers for statement in statements)
