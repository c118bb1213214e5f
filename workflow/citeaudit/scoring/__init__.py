"""Scoring and comparing anyone's answers: `citeaudit score` and `compare`. The studies are scored by the same code."""
