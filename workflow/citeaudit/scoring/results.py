"""What scoring a file gives."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from citeaudit.stats.intervals import Estimate, estimate
from citeaudit.stats.samples import Scale, Scores, collect


def _without_premise(statement: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in statement.items() if key != "premise"}


@dataclass
class ScoredQuestion:
    where: str
    id: str | None
    text: str | None
    scores: Scores
    statements: list[dict[str, Any]] | None = None


@dataclass
class FileScores:
    """`extra` are more keys for the JSON, and `notes` are for a reader. A warning says that a number may mislead."""

    questions: list[ScoredQuestion]
    scales: dict[str, Scale]
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def metrics(self) -> dict[str, Estimate]:
        scores = {str(number): question.scores for number, question in enumerate(self.questions)}
        return {name: estimate(sample) for name, sample in collect([scores], self.scales).items()}

    def rows(self) -> list[dict[str, Any]]:
        def value(score: Any) -> float | None:
            if isinstance(score, tuple):
                return score[0] / score[1] if score[1] else None
            return None if score is None else float(score)

        return [
            {"id": one.id, "question": one.text}
            | {name: value(one.scores.get(name)) for name in self.metrics}
            | ({} if one.statements is None else {"statements": list(map(_without_premise, one.statements))})
            for one in self.questions
        ]

    def as_json(self) -> dict[str, Any]:
        metrics = {name: asdict(found) for name, found in self.metrics.items()}
        return {"metrics": metrics, "questions": self.rows(), "warnings": self.warnings} | self.extra
