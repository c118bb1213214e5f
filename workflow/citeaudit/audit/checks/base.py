"""What a check takes and gives."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Annotated, ClassVar

from pydantic import Field

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks.tolerance import ROUNDING
from citeaudit.audit.ledger import CellAddress, Ledger
from citeaudit.audit.printed import Count, Number
from citeaudit.exhibits.charts import Chart
from citeaudit.exhibits.tables import Table
from citeaudit.validation import Strict


class About(Enum):
    """What a finding is about. A `CLAIM` is in our words, and a `SENTENCE` is quoted from the paper."""

    CLAIM = auto()
    SENTENCE = auto()
    TYPED_LEDGER = auto()
    UNREAD_TABLE = auto()
    TABLE_OF_WORDS = auto()


@dataclass(frozen=True)
class Finding:
    """A check that needs no claim also gives its `kind`, the claim that it tested, `where` that stands, and the
    `cells` that it rests on.
    """

    verdict: ClaimVerdict
    reason: str
    assumed: str = ROUNDING
    exhibits: list[Table | Chart] = field(default_factory=list)
    kind: str = ""
    says: str = ""
    where: str = ""
    cells: list[CellAddress] = field(default_factory=list)
    about: About = About.CLAIM


class Check(Strict, ABC):
    """Its fields are the arguments that a claim gives under `with`."""

    against_every_row: ClassVar[bool] = False

    @abstractmethod
    def run(self, ledger: Ledger, name: str) -> Finding:
        """`name` is the claim's, for naming exhibits."""


class Noise(Strict):
    """A plausible spread of paired differences, from outside the paper. It gives scale, never a verdict."""

    questions: Annotated[Count, Field(gt=0)]
    deviations: list[Annotated[Number, Field(gt=0)]] = Field(min_length=1)

    def standard_errors(self) -> list[float]:
        return [deviation / math.sqrt(self.questions) for deviation in sorted(self.deviations)]


def named_cells(failing: list[tuple[str, str]]) -> str:
    return f" It fails at: {'; '.join(', '.join(key) for key in failing)}." if failing else ""
