"""An audit as a reviewer reads it: how much was checked, and then the findings, worst first."""

import textwrap
from collections import Counter
from collections.abc import Iterator

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks.base import About
from citeaudit.audit.run import Audit, Audited
from citeaudit.exhibits.tables import markdown_text
from citeaudit.text import count, listed

_WORST_FIRST: tuple[ClaimVerdict, ...] = ("contradicted", "inconclusive", "untestable", "supported")
_WIDTH = 110


def summary(result: Audit, paper: str) -> str:
    verdicts = Counter(claim.verdict for claim in result.claims if claim.paper == paper and not claim.is_unread)
    tally = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in _WORST_FIRST if verdicts[verdict])
    if paper not in result.coverage:
        return f"{count(verdicts.total(), 'claim')}: {tally}."
    return f"{result.coverage[paper]}. {f'Findings: {tally}' if tally else 'No check applies'}."


def _is_always_shown(claim: Audited) -> bool:
    """The user has asked how a ledger compares, so that it agrees is an answer too."""
    return claim.verdict in _WORST_FIRST[:2] or claim.about is About.TYPED_LEDGER


def _shown(result: Audit, paper: str, everything: bool) -> tuple[list[Audited], list[Audited]]:
    """The findings, and the tables of numbers that were not checked."""
    own = [claim for claim in result.claims if claim.paper == paper]
    findings = [c for c in own if not c.is_unread and (everything or _is_always_shown(c))]
    unread = [c for c in own if c.is_unread and (everything or c.about is About.UNREAD_TABLE)]
    return sorted(findings, key=lambda claim: _WORST_FIRST.index(claim.verdict)), unread


def _claim_in_words(claim: Audited) -> str:
    return f"“{claim.says}” ({claim.where})" if claim.about is About.SENTENCE else claim.says


def as_text(result: Audit, paper: str, everything: bool) -> Iterator[str]:
    def wrapped(text: str) -> str:
        return textwrap.fill(text, _WIDTH, initial_indent="  ", subsequent_indent="  ")

    findings, unread = _shown(result, paper, everything)
    yield from (result.titles[paper], summary(result, paper), "")
    for claim in findings:
        yield f"{claim.verdict.upper()}  {claim.claim}"
        yield from (wrapped(_claim_in_words(claim)), wrapped(" ".join([claim.reason, *claim.notes])), "")
    reasons = [claim.reason for claim in unread]
    if everything and paper in result.coverage and (unchecked := result.coverage[paper].unchecked):
        reasons.append(f"No check applies to {listed(unchecked)}.")
    if reasons:
        yield from ("NOT CHECKED", *map(wrapped, reasons), "")


def as_review(result: Audit, paper: str, everything: bool) -> Iterator[str]:
    """In Markdown."""
    findings, unread = _shown(result, paper, everything)
    yield from (f"### Check of the numbers in {markdown_text(result.titles[paper])}", "", summary(result, paper), "")
    for claim in findings:
        text = " ".join([_claim_in_words(claim), claim.reason, *claim.notes])
        yield f"- **{claim.verdict.capitalize()}.** {markdown_text(text)}"
    yield from (f"- **Not checked.** {markdown_text(claim.reason)}" for claim in unread)
    yield from [""] if findings or unread else []
