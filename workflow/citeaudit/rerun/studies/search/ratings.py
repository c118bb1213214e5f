"""R_g's log-ratios for answers that people have rated. Nothing is generated."""

from collections.abc import Iterator, Sequence

from citeaudit.datasets.ratings import RatedQuestion
from citeaudit.engines.base import Continuation, Engine
from citeaudit.rerun.studies.search.records import RatedReward, RatingsRecord
from citeaudit.scoring.answers.statements import without_marks
from citeaudit.sentences import split_sentences


def _continuations(opening: str, sentences: list[str]) -> Iterator[Continuation]:
    for number, sentence in enumerate(sentences):
        yield Continuation(opening + " ".join(sentences[:number]), f" {sentence}" if number else sentence)


def rate(questions: Sequence[RatedQuestion], tuned: Engine, reference: Engine) -> list[RatingsRecord]:
    """Both models read what they would in the search."""
    records = []
    for asked in questions:
        rated, openings = [], [tuned.render([{"role": "user", "content": asked.question}]), tuned.render([])]
        for answer in asked.answers:
            sentences = split_sentences(text := without_marks(answer.text))
            parts, count = [part for opening in openings for part in _continuations(opening, sentences)], len(sentences)
            ours, theirs = tuned.score(parts), reference.score(parts)
            ratios = [a.log_probability - b.log_probability for a, b in zip(ours, theirs, strict=True)]
            rated.append(
                RatedReward(
                    system=answer.system,
                    utility=answer.utility,
                    correctness=answer.correctness,
                    words=len(text.split()),
                    tokens=[one.tokens for one in ours[:count]],
                    log_ratios=ratios[:count],
                    unasked_log_ratios=ratios[count:],
                )
            )
        records.append(RatingsRecord(id=asked.id, part=asked.part, answers=rated))
    return records
