"""Judges, which say whether passages support a statement."""

OVERLAP = "overlap"
EXCERPT, EVIDENCE = "+excerpt", "+evidence"
BY_LANGUAGE = "by-language"
ENGLISH_JUDGE = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli" + EVIDENCE
MULTILINGUAL_JUDGE = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7" + EVIDENCE


def model_of(judge: str) -> str:
    """The model behind a judge's name."""
    return judge.removesuffix(EXCERPT).removesuffix(EVIDENCE)
