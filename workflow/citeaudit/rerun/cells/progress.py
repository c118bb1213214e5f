"""A job's progress, in whole lines: bars from parallel jobs would overwrite each other and litter logs."""

import sys
from datetime import timedelta
from time import monotonic

# A short job says nothing: its stage has a line already.
SECONDS_OF_SILENCE, SECONDS_BETWEEN_LINES = 120, 30
# A batch's prompts are all being read before its first reply ends, so the first records say little of the pace.
_SHARE_BEFORE_AN_ESTIMATE, _RECORDS_BEFORE_AN_ESTIMATE = 0.2, 200


class Progress:
    """Counts nothing until it is started."""

    def __init__(self, name: str) -> None:
        self._name, self._total = name, 0

    def start(self, total: int, done: int) -> None:
        self._total, self._resumed_at, self._started, self._printed = total, done, monotonic(), float("-inf")
        self.reach(done)

    def advance(self, records: float) -> None:
        if self._total:
            self.reach(min(self._done + records, self._total - 0.5))

    def reach(self, done: float) -> None:
        self._done = done
        if not self._total or monotonic() - self._started < SECONDS_OF_SILENCE:
            return
        if done < self._total and monotonic() - self._printed < SECONDS_BETWEEN_LINES:
            return
        self._printed = monotonic()
        line = f"{self._name}: {done / self._total:.0%} of {self._total:,} records"
        made, seconds = done - self._resumed_at, monotonic() - self._started
        enough = made >= min(_RECORDS_BEFORE_AN_ESTIMATE, _SHARE_BEFORE_AN_ESTIMATE * (self._total - self._resumed_at))
        if enough and done < self._total:
            left = seconds * (self._total - done) / made
            line += f", about {timedelta(seconds=round(left))} left"
        print(line, file=sys.stderr, flush=True)
