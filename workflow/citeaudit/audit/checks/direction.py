"""Whether higher or lower is better, as far as a name or a caption says."""

import re

_HIGHER = re.compile(
    r"(?i)↑|higher[^.;]{0,20}better|\b(?:acc|accuracy|accuracies|f1|f-score|bleu|rouge|em|exact match|auc|auroc"
    r"|precision|recall|mrr|ndcg|correlation|psnr|ssim|m?iou|speed-?up|throughput|success)\b"
)
_LOWER = re.compile(
    r"(?i)↓|lower[^.;]{0,20}better|\b(?:errors?|err|loss|ppl|perplexity|[wc]er|r?mse|mae|fid|nll|latency|lpips"
    r"|false (?:positive|negative)s?|fpr)\b"
)
# In a caption these are as often what was varied as what was measured.
_COST = re.compile(r"(?i)\b(?:time|runtime|seconds|params|cost|size|memory)\b")
_UNCLEAR = re.compile(
    r"(?i)\b(?:reduc\w+|decrease|drop|saving\w*|saved|attack|asr|jailbreak|gap|slope|bias|calibration|coverage|ratio"
    r"|detect\w+|correct\w+|degrad\w+|forgetting)\b"
)


def of_caption(text: str) -> int:
    """1 where higher is better, -1 where lower is, and 0 where that is not said, or both are."""
    return ("↑" in text) - ("↓" in text) or bool(_HIGHER.search(text)) - bool(_LOWER.search(text))


def is_unclear(name: str) -> bool:
    """`Error reduction` is no error, and a slope may be best at 1."""
    return bool(_UNCLEAR.search(name)) and not re.search("[↑↓]", name)


def of_name(name: str) -> int:
    if is_unclear(name):
        return 0
    return of_caption(name) or -(bool(_COST.search(name)) and not _HIGHER.search(name))


def names_a_metric(text: str) -> bool:
    return bool(_HIGHER.search(text) or _LOWER.search(text))
