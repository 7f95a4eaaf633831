"""Shows how far a run is: one line that changes on a terminal, and plain lines elsewhere."""

import sys
import time
from collections import Counter

from .quantities import counted, readable_time
from .workspace import Workspace

_SECONDS_BETWEEN_LINES = 30


class Progress:
    def __init__(self, work: Workspace) -> None:
        self.work = work
        self.start = self.last_line = time.monotonic()
        batches = work.plan["batches"].values()
        self.points = sum(batch["points"] for batch in batches)
        self.seconds = sum(batch["seconds"] for batch in batches)
        self.is_drawn = False
        if self.points:
            print(f"Measuring {counted(self.points, 'point')} in {counted(len(batches), 'job')}", file=sys.stderr)

    def _line(self) -> str:
        statuses: Counter[str] = Counter()
        seconds_done = 0.0
        for batch in self.work.started_batches():
            for event in self.work.events(batch):
                if event[0] == "end" and len(event) == 4:
                    statuses[event[2]] += 1
                    seconds_done += float(event[3])
        parts = [f"{statuses.total():,} of {self.points:,} points"]
        parts += [f"{count:,} {status}" for status, count in statuses.items() if status != "ok"]
        if statuses.total() == self.points:
            parts.append("making the report")
        elif seconds_done > self.seconds / 100:
            left = (time.monotonic() - self.start) * (self.seconds / seconds_done - 1)
            parts.append(f"about {readable_time(max(left, 1))} left")
        return ", ".join(parts)

    def update(self) -> None:
        if not self.points:
            return
        since = time.monotonic() - self.last_line
        if sys.stderr.isatty() and since >= (2 if self.work.request.profile.uses_slurm else 0.5):
            print(f"\r{self._line()}\x1b[K", end="", file=sys.stderr, flush=True)
            self.is_drawn = True
        elif since >= _SECONDS_BETWEEN_LINES:
            print(self._line(), file=sys.stderr, flush=True)
        else:
            return
        self.last_line = time.monotonic()

    def close(self) -> None:
        if self.is_drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
