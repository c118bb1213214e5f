"""`unmeasured`: the paper prints no number for the claim."""

from citeaudit.audit.checks.base import Check, Finding
from citeaudit.audit.ledger import Ledger


class Unmeasured(Check):
    lacking: str

    def run(self, ledger: Ledger, name: str) -> Finding:
        assumed = "The ledger says that no table measures this."
        return Finding("untestable", f"Not derivable from the tables: {self.lacking}.", assumed)
