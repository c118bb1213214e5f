"""Drawing questions from a part, and saying of each reply whether it came again."""

import heapq
import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from citeaudit.engines.near_ties import TOLERANCES, NearTies, Place, Tie
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.stages.reference_parts import RunPart
from citeaudit.rerun.verify.differences import differences, digest_of
from citeaudit.rerun.verify.remaking import Remaker, key_of

MOST_TRIES = 24


@dataclass(frozen=True)
class Checked:
    """Of one question in one cell. A `near tie` came again, once the ties with these `gaps` went the other way.

    With no gap, it came again when it was asked alone, where a batch rounds otherwise.
    """

    cell: str
    question: str
    compared: Literal["tokens and scores", "scores"]
    result: Literal["same", "near tie", "differs"]
    differences: list[str] = field(default_factory=list)
    gaps: list[float] = field(default_factory=list)


class Verification:
    """Each run of the part has its own draw. A timed cell, or one with no row a question, is not made again."""

    def __init__(self, part: RunPart, questions: int, seed: int) -> None:
        self.name, self._tolerance, self.remaker = part.settings.preset, TOLERANCES[part.settings.dtype], Remaker(part)
        runs: dict[tuple[str, str, str], list[Scored]] = {}
        for cell in (cell for cell in part.scored if cell.views and not cell.labels.timed):
            runs.setdefault((cell.kind, cell.labels.dataset, cell.labels.model), []).append(cell)
        self.draws = []
        for run, cells in runs.items():
            asked = sorted(set().union(*(cell.questions for cell in cells)))
            drawn = random.Random(f"{seed} {self.name} {run}").sample(asked, min(questions, len(asked)))
            self.draws.append((cells, drawn))

    @property
    def seconds(self) -> float:
        return sum(self.remaker.seconds(map(key_of, cells), drawn) for cells, drawn in self.draws)

    def outcomes(self) -> Iterator[Checked]:
        with TemporaryDirectory() as calls:
            self._shared = NearTies(self._tolerance, calls=Path(calls))
            yield from self._outcomes()

    def _outcomes(self) -> Iterator[Checked]:
        for cells, drawn in self.draws:
            self.remaker.fetch(cells[0].study)
            again = self.remaker.scores(map(key_of, cells), drawn)
            for cell in cells:
                asked = set(again[key_of(cell)].notes["asked"])
                for question in sorted(asked ^ cell.questions):
                    why = "it is asked, but has no row" if question in asked else "it has a row, but is not asked"
                    yield Checked(cell.name, question, "scores", "differs", [why])
                for question in (question for question in drawn if question in asked & cell.questions):
                    yield self._outcome(cell, again[key_of(cell)], question)

    def _outcome(self, stored: Scored, again: Scored, question: str) -> Checked:
        name, digest = stored.name, digest_of(stored, question)
        compared: Literal["tokens and scores", "scores"] = "tokens and scores" if digest else "scores"
        if not (found := differences(stored, again, question, self._tolerance)):
            return Checked(name, question, compared, "same")
        # No other choice of tokens explains other scores of the same tokens.
        if digest != digest_of(again, question) and (turned := self._ties_that_explain(stored, question)) is not None:
            return Checked(name, question, compared, "near tie", found, [tie.gap for tie in turned])
        return Checked(name, question, compared, "differs", found)

    def _ties_that_explain(self, stored: Scored, question: str) -> list[Tie] | None:
        """Tries the question alone, and then with the closest ties turned, those of the least summed gap first."""
        queue, known = [(0.0, list[Tie]())], set[frozenset[tuple[Place, int]]]()
        for _ in range(MOST_TRIES):
            if not queue:
                break
            total, turned = heapq.heappop(queue)
            ties = replace(self._shared, turned={tie.place: tie.token for tie in turned}, met=[])
            again = self.remaker.scores([key_of(stored)], [question], ties)[key_of(stored)]
            if not differences(stored, again, question, self._tolerance):
                return turned
            # Turning a choice that comes before a turned one would undo that.
            for tie in (tie for tie in ties.met if not any(tie.place.leads_to(one.place) for one in turned)):
                if (both := frozenset((one.place, one.token) for one in [*turned, tie])) not in known:
                    known.add(both)
                    heapq.heappush(queue, (total + tie.gap, [*turned, tie]))
        return None
