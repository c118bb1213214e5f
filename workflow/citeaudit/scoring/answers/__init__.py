"""Answers in prose with marks such as [1], and ALCE's metrics for them."""

from typing import Literal

Rules = Literal["alce", "strict"]
