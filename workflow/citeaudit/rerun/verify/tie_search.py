"""Looking for the close choices of tokens that went the other way when a stored reply was made."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from citeaudit.engines.near_ties import NearTies, Place, Tie
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.verify.differences import differing_pieces

MOST_TRIES = 16


@dataclass
class TieSearch:
    """Of one question. Its cells share calls, so the choices `found` to explain one are tried first in the next."""

    question: str
    shared: NearTies
    remake: Callable[[Scored, NearTies], Scored]
    found: set[tuple[Place, int]] = field(default_factory=set)

    def tries(self, stored: Scored) -> Iterator[tuple[list[Tie], Scored]]:
        """The question alone, and then with ties turned: the fewest and the closest first.

        An answer in pieces is mended a piece at a time, so only the ties of the first that differs are turned.
        """
        queue, known = [(0, 0.0, list[Tie]())], set[frozenset[tuple[Place, int]]]()
        for _ in range(MOST_TRIES):
            if not queue:
                break
            _, cost, turned = heapq.heappop(queue)
            ties = replace(self.shared, turned={tie.place: tie.token for tie in turned}, met=[])
            yield turned, (again := self.remake(stored, ties))
            pieces = differing_pieces(stored, again, self.question)
            for tie in ties.met_for(pieces[0]) if pieces else ties.met:
                # Turning a choice that comes before a turned one would undo that.
                undoes = any(tie.place.leads_to(one.place) for one in turned)
                both = frozenset((one.place, one.token) for one in [*turned, tie])
                if not undoes and both not in known:
                    known.add(both)
                    heapq.heappush(queue, (len(pieces), cost + self._cost(tie), [*turned, tie]))

    def _cost(self, tie: Tie) -> float:
        return 0.0 if (tie.place, tie.token) in self.found else tie.gap + self.shared.tolerance / 20
