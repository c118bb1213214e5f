"""Drawing questions from a part, and saying of each reply whether it came again."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from citeaudit.engines.near_ties import TOLERANCES, NearTies
from citeaudit.files import digest
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.stages.reference_parts import RunPart
from citeaudit.rerun.verify.differences import differences, digest_of
from citeaudit.rerun.verify.remaking import Remaker, key_of
from citeaudit.rerun.verify.tie_search import TieSearch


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
            with TemporaryDirectory() as calls:
                searches = {question: self._search(question, Path(calls)) for question in drawn}
                for cell in cells:
                    yield from self._of_cell(cell, again[key_of(cell)], searches)

    def _search(self, question: str, calls: Path) -> TieSearch:
        def remake(stored: Scored, ties: NearTies) -> Scored:
            return self.remaker.scores([key_of(stored)], [question], ties)[key_of(stored)]

        return TieSearch(question, NearTies(self._tolerance, calls=calls / digest(question)), remake)

    def _of_cell(self, stored: Scored, again: Scored, searches: dict[str, TieSearch]) -> Iterator[Checked]:
        asked = set(again.notes["asked"])
        for question in sorted(asked ^ stored.questions):
            why = "it is asked, but has no row" if question in asked else "it has a row, but is not asked"
            yield Checked(stored.name, question, "scores", "differs", [why])
        for question, search in searches.items():
            if question in asked & stored.questions:
                yield self._outcome(stored, again, search)

    def _outcome(self, stored: Scored, again: Scored, search: TieSearch) -> Checked:
        question = search.question
        name, tokens = stored.name, digest_of(stored, question)
        compared: Literal["tokens and scores", "scores"] = "tokens and scores" if tokens else "scores"
        if not (found := differences(stored, again, question, self._tolerance)):
            return Checked(name, question, compared, "same")
        # No other choice of tokens explains other scores of the same tokens.
        if tokens and tokens == digest_of(again, question):
            return Checked(name, question, compared, "differs", found)
        is_unstable = False
        for turned, retried in search.tries(stored):
            if not (left := differences(stored, retried, question, self._tolerance)):
                search.found.update((tie.place, tie.token) for tie in turned)
                return Checked(name, question, compared, "near tie", found, [tie.gap for tie in turned])
            if tokens and tokens == digest_of(retried, question):
                return Checked(name, question, compared, "differs", left)
            if not turned:
                is_unstable = digest_of(retried, question) != digest_of(again, question)
        return Checked(name, question, compared, "unstable" if is_unstable else "differs", found)
