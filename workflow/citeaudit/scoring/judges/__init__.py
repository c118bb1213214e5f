"""Judges, which say whether passages support a statement."""

DEFAULT_JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli+excerpt"
OVERLAP = "overlap"
EXCERPT = "+excerpt"


def model_of(judge: str) -> str:
    """The model behind a judge's name."""
    return judge.removesuffix(EXCERPT)
