"""The audit of a paper's published numbers. It needs no model."""

from typing import Literal

ClaimVerdict = Literal["supported", "contradicted", "inconclusive", "untestable"]
