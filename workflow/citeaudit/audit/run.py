"""Running every claim of some ledgers."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks import finding
from citeaudit.audit.checks.against_paper import against
from citeaudit.audit.checks.automatic import observed, with_ids
from citeaudit.audit.checks.base import About, Finding
from citeaudit.audit.counts import Counts, corrected
from citeaudit.audit.coverage import Coverage, coverage_of
from citeaudit.audit.evidence import printed_rows
from citeaudit.audit.faults import Faults
from citeaudit.audit.ledger import Call, Ledger, ledger_from, read_ledger
from citeaudit.audit.readers import extraction
from citeaudit.audit.readers.grids import PageBox
from citeaudit.exhibits.charts import Chart
from citeaudit.exhibits.tables import Row, Table
from citeaudit.files import is_ledger, read_yaml


@dataclass(frozen=True)
class Audited:
    paper: str
    claim: str
    verdict: ClaimVerdict
    reason: str
    says: str
    where: str
    seen: str
    assumed: str
    notes: list[str] = field(default_factory=list)
    caveat: str = ""
    exhibit: str | None = None
    model: str = ""
    about: About = About.CLAIM

    @property
    def is_unread(self) -> bool:
        return self.about in (About.UNREAD_TABLE, About.TABLE_OF_WORDS)

    def row(self) -> Row:
        return {name: value for name, value in asdict(self).items() if name != "about"}


@dataclass(frozen=True)
class Audit:
    """`boxes` has, by paper and claim, where a PDF prints the cells that the claim's finding rests on."""

    titles: dict[str, str]
    claims: list[Audited]
    exhibits: list[Table | Chart]
    evidence: dict[tuple[str, str], list[Table]] = field(default_factory=dict)
    coverage: dict[str, Coverage] = field(default_factory=dict)
    boxes: dict[tuple[str, str], list[PageBox]] = field(default_factory=dict)

    def table(self) -> Table:
        shown = [
            {"paper": c.paper, "claim": c.claim, "verdict": c.verdict, "reason": " ".join([c.reason, *c.notes])}
            for c in self.claims
        ]
        rows = [claim.row() | {"notes": " ".join(claim.notes)} for claim in self.claims]
        return Table("verdicts", "What each paper's own published numbers say of its claims.", rows, shown)


def _exhibit_for(found: Finding, call: Call, corrected_tables: list[Table | Chart]) -> str | None:
    """The check's own, or else the corrected form of the table that it reads."""
    read = [exhibit for exhibit in corrected_tables if exhibit.name == call.arguments.get("table")]
    return next((exhibit.name for exhibit in [*found.exhibits, *read]), None)


def _audited(ledger: Ledger, name: str, findings: list[Finding], exhibit: str | None) -> Audited:
    """The first finding is that of the claim's own check, and the others those under `also`."""
    claim, (found, *others) = ledger.claims[name], findings
    if found.verdict == "supported" and any(other.verdict == "contradicted" for other in others):
        found = replace(found, verdict="inconclusive", reason=f"{found.reason} But a further check fails.")
    if claim.observation:
        ours = "Our observation, and no claim of the authors', so it has no verdict."
        found = replace(found, verdict="untestable", reason=f"{ours} {found.reason}")
    basis = ledger.tables.get(str(claim.arguments.get("table")))
    seen = "second-hand" if basis and basis.entry.seen == "second-hand" else claim.seen
    reason = f"{found.reason} {claim.caveat}".strip()
    reason += "" if seen == "first-hand" else " (From second-hand sources, not the paper's text.)"
    row = Audited(ledger.paper, name, found.verdict, reason, claim.says, claim.where, seen, found.assumed)
    return replace(row, notes=[one.reason for one in others], caveat=claim.caveat, exhibit=exhibit, model=claim.model)


def _audit_one(path: Path, typed: Path | None) -> Audit:
    read = extraction.Extraction(read_yaml(path, as_strings=True), {}) if is_ledger(path) else extraction.extract(path)
    ledger, claims, exhibits, findings = ledger_from(read.ledger, path, faults := Faults(path)), [], [], {}
    for name, table in ledger.tables.items():
        if table.entry.out_of:
            with faults.at("tables", name, "out_of"):
                exhibits += corrected(Counts(ledger, name))
    for name, claim in ledger.claims.items():
        findings[name] = list[Finding]()
        for keys, call in [((), claim), *((("also", str(n)), call) for n, call in enumerate(claim.also))]:
            with faults.at("claims", name, *keys, "with"):
                findings[name].append(finding(call, ledger, name))
    faults.tell()
    for name, claim in ledger.claims.items():
        claims.append(_audited(ledger, name, findings[name], _exhibit_for(findings[name][0], claim, exhibits)))
        exhibits += findings[name][0].exhibits
    by_table = list(observed(ledger)) if ledger.check_tables else []
    unclaimed = list(with_ids(by_table))
    for name, one in [*unclaimed, *(against(read_ledger(typed), ledger) if typed else ())]:
        row = Audited(ledger.paper, name, one.verdict, one.reason, one.says, one.where, "first-hand", one.assumed)
        claims.append(replace(row, about=one.about))
    evidence = {(ledger.paper, name): printed_rows(claim, ledger) for name, claim in ledger.claims.items()}
    coverage = {ledger.paper: coverage_of(ledger, by_table)} if ledger.check_tables else {}
    boxes = {(ledger.paper, name): [read.boxes[c] for c in one.cells if c in read.boxes] for name, one in unclaimed}
    return Audit({ledger.paper: ledger.title}, claims, exhibits, evidence, coverage, boxes)


def audit(paths: list[Path], typed: Path | None = None) -> Audit:
    """Of ledgers, or of papers' own files. The ledger `typed` is held against each."""
    return merged([_audit_one(path, typed) for path in paths])


def _under(paper: str, part: Audit) -> Audit:
    """The audit of one paper, under another ID."""
    return replace(
        part,
        titles=dict.fromkeys([paper], *part.titles.values()),
        claims=[replace(claim, paper=paper) for claim in part.claims],
        evidence={(paper, name): tables for (_, name), tables in part.evidence.items()},
        coverage=dict.fromkeys([paper], *part.coverage.values()) if part.coverage else {},
        boxes={(paper, name): boxes for (_, name), boxes in part.boxes.items()},
    )


def merged(parts: list[Audit]) -> Audit:
    whole = Audit({}, [], [])
    for number, part in enumerate(parts, 1):
        # Many papers are called main.pdf.
        if (paper := next(iter(part.titles))) in whole.titles:
            part = _under(f"{paper} ({number})", part)
        whole.titles.update(part.titles)
        whole.evidence.update(part.evidence)
        whole.coverage.update(part.coverage)
        whole.boxes.update(part.boxes)
        whole.claims.extend(part.claims)
        for exhibit in part.exhibits:
            # Two papers may both have a table-3.
            twins = [e for e in whole.exhibits if type(e) is type(exhibit) and e.name.partition("~")[0] == exhibit.name]
            whole.exhibits.append(replace(exhibit, name=f"{exhibit.name}~{len(twins) + 1}") if twins else exhibit)
    return whole
