"""What scoring a file gives."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from statistics import fmean
from typing import Any, Literal

from citeaudit.exhibits.numbers import interval, number
from citeaudit.stats.intervals import Estimate, estimate
from citeaudit.stats.samples import Scale, Scores, collect
from citeaudit.text import count

State = Literal["answered", "empty", "refusal"]
# Why a statement is not supported, the worst first.
CAUSES = ("contradicted", "not supported", "names nothing", "uncited", "no verdict")


@dataclass(frozen=True)
class ScoredStatement:
    """`citations` are places in the list of passages. `evidence` is the part of those that is most like it."""

    text: str
    citations: list[int]
    supported: bool | None
    score: float | None
    cause: str | None
    evidence: str | None
    premise: str

    def row(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "premise"}


@dataclass
class ScoredQuestion:
    """Where verdicts are missing, `scores` count them as no, and `ceilings` as yes."""

    where: str
    id: str | None
    text: str | None
    scores: Scores
    statements: list[ScoredStatement] | None = None
    state: State = "answered"
    ceilings: Scores = field(default_factory=dict)

    @property
    def wording(self) -> str:
        """Its text, whatever the white space."""
        return " ".join((self.text or "").split())

    @property
    def key(self) -> str:
        """Its repeats have the same."""
        return self.wording or self.id or ""


def bounded_interval(found: dict[str, Any], digits: int, factor: float) -> str:
    """An estimate as JSON has it. Where it has an `at_most`, that is `50.0 to 75.0 [41.2, 82.0]`."""
    text = interval(found["value"], found["low"], found["high"], digits, factor)
    return text.replace(" [", f" to {number(found['at_most'], digits, factor)} [") if "at_most" in found else text


def mean_scores(repeats: list[Scores]) -> Scores:
    """A ratio's numerator and denominator are averaged apart."""
    means: Scores = {}
    for metric in dict.fromkeys(metric for scores in repeats for metric in scores):
        values: list[Any] = [scores[metric] for scores in repeats if metric in scores]
        is_ratio = isinstance(values[0], tuple)
        means[metric] = (fmean(v[0] for v in values), fmean(v[1] for v in values)) if is_ratio else fmean(values)
    return means


@dataclass
class FileScores:
    """`extra` are more keys for the JSON, and `notes` are for a reader. A warning says that a number may mislead."""

    questions: list[ScoredQuestion]
    scales: dict[str, Scale]
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def units(self) -> list[list[ScoredQuestion]]:
        """Each question's repeats, which are not independent of each other."""
        groups: dict[str | int, list[ScoredQuestion]] = {}
        for row, question in enumerate(self.questions):
            groups.setdefault(question.key or row, []).append(question)
        return list(groups.values())

    @property
    def repeats(self) -> str | None:
        """In words."""
        if len(self.units) == len(self.questions):
            return None
        return (
            f"The {len(self.questions):,} rows are of {count(len(self.units), 'question')}. A question's repeats are "
            "averaged, and count once. If they are different questions, add --column question=id."
        )

    def _estimates(self, at_most: bool) -> dict[str, Estimate]:
        units = ([one.scores | one.ceilings if at_most else one.scores for one in unit] for unit in self.units)
        scores = {str(at): mean_scores(unit) for at, unit in enumerate(units)}
        return {name: estimate(sample) for name, sample in collect([scores], self.scales).items()}

    @cached_property
    def ceilings(self) -> dict[str, Estimate]:
        """Of the metrics that missing verdicts leave open."""
        open_ = {name for one in self.questions for name, most in one.ceilings.items() if most != one.scores[name]}
        return {name: found for name, found in self._estimates(True).items() if name in open_} if open_ else {}

    @cached_property
    def metrics(self) -> dict[str, Estimate]:
        """Where verdicts are missing, the value is the least that it can be, and the interval holds either way."""
        found = self._estimates(False)
        return found | {name: replace(found[name], high=most.high) for name, most in self.ceilings.items()}

    def rows(self) -> list[dict[str, Any]]:
        def value(score: Any) -> float | None:
            if isinstance(score, tuple):
                return score[0] / score[1] if score[1] else None
            return None if score is None else float(score)

        return [
            {"id": one.id, "question": one.text}
            | {name: value(one.scores.get(name)) for name in self.metrics}
            | ({} if one.statements is None else {"statements": [own.row() for own in one.statements]})
            for one in self.questions
        ]

    def statement_rows(self) -> list[dict[str, Any]]:
        return [{"id": q.id, "question": q.text} | one.row() for q in self.questions for one in q.statements or []]

    def worst(self) -> list[tuple[ScoredQuestion, ScoredStatement]]:
        """The statements that are not supported: by their cause, and then the judge's surest first."""
        found = [(question, one) for question in self.questions for one in question.statements or [] if one.cause]
        return sorted(found, key=lambda pair: (CAUSES.index(pair[1].cause or ""), pair[1].score or 0))

    def estimates(self) -> dict[str, dict[str, Any]]:
        """Each metric as JSON has it."""
        found = {name: asdict(one) for name, one in self.metrics.items()}
        for name, most in self.ceilings.items():
            found[name]["at_most"] = most.value
        return found

    def as_json(self) -> dict[str, Any]:
        return {"metrics": self.estimates(), "questions": self.rows(), "warnings": self.warnings} | self.extra
