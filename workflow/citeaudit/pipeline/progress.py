"""A job's progress, in whole lines: bars from parallel jobs would overwrite each other and litter logs."""

import sys
from datetime import timedelta
from time import monotonic

SECONDS_BETWEEN_LINES = 20


class Progress:
    def __init__(self, name: str, total: int, done: int) -> None:
        self._name, self._total, self._resumed_at, self._started = name, total, done, monotonic()
        self.reach(done)

    def advance(self, questions: float) -> None:
        self._done += questions
        if monotonic() - self._printed > SECONDS_BETWEEN_LINES:
            self.reach(self._done)

    def reach(self, done: float) -> None:
        self._done, self._printed = done, monotonic()
        line = f"{self._name}: {done / self._total:.0%} of {self._total} questions"
        if self._resumed_at < done < self._total:
            left = (monotonic() - self._started) * (self._total - done) / (done - self._resumed_at)
            line += f", about {timedelta(seconds=round(left))} left"
        print(line, file=sys.stderr, flush=True)
