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

MOST_TRIES = 16


@dataclass(frozen=True)
class Checked:
    """Of one question in one cell. A `near tie` came again, once the ties with these `gaps` went the other way.

    With no gap, it came again when it was asked alone, where a batch rounds otherwise. An `unstable` one did
    not come again, but this machine itself gave other tokens for it alone than in a batch.
    """

    cell: str
    question: str
    compared: Literal["tokens and scores", "scores"]
    result: Literal["same", "near tie", "unstable", "differs"]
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
        if digest and digest == digest_of(again, question):
            return Checked(name, question, compared, "differs", found)
        with TemporaryDirectory() as calls:
            for turned, retried in self._tries(stored, question, NearTies(self._tolerance, calls=Path(calls))):
                if not differences(stored, retried, question, self._tolerance):
                    return Checked(name, question, compared, "near tie", found, [tie.gap for tie in turned])
                if not turned and digest_of(retried, question) != digest_of(again, question):
                    return Checked(name, question, compared, "unstable", found)
        return Checked(name, question, compared, "differs", found)

    def _tries(self, stored: Scored, question: str, shared: NearTies) -> Iterator[tuple[list[Tie], Scored]]:
        """The question alone, and then with ties turned: the fewest and the closest first."""
        queue, known = [(0.0, list[Tie]())], set[frozenset[tuple[Place, int]]]()
        for _ in range(MOST_TRIES):
            if not queue:
                break
            cost, turned = heapq.heappop(queue)
            ties = replace(shared, turned={tie.place: tie.token for tie in turned}, met=[])
            yield turned, self.remaker.scores([key_of(stored)], [question], ties)[key_of(stored)]
            # Turning a choice that comes before a turned one would undo that.
            for tie in (tie for tie in ties.met if not any(tie.place.leads_to(one.place) for one in turned)):
                if (both := frozenset((one.place, one.token) for one in [*turned, tie])) not in known:
                    known.add(both)
                    heapq.heappush(queue, (cost + tie.gap + self._tolerance / 20, [*turned, tie]))
