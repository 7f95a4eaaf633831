"""Shows how far a run is: one line that changes on a terminal, and plain lines elsewhere."""

import itertools
import sys
import time
from collections import Counter

from .quantities import plural, format_duration
from .workspace import Workspace

_SECONDS_BETWEEN_LINES = 30


class Progress:
    def __init__(self, work: Workspace) -> None:
        self.work = work
        self.last_line = time.monotonic()
        batches = work.plan["batches"].values()
        self.points = sum(batch["points"] for batch in batches)
        self.seconds = sum(batch["seconds"] for batch in batches)
        self.is_drawn = False
        if self.points:
            print(f"Measuring {plural(self.points, 'point')} in {plural(len(batches), 'job')}", file=sys.stderr)

    def _line(self) -> str:
        statuses: Counter[str] = Counter()
        estimated = taken = 0.0
        running = []
        for batch in self.work.started_batches():
            events = self.work.events(batch)
            for start, end in itertools.pairwise(events):
                if end.kind == "end":
                    statuses[end.detail] += 1
                    estimated += start.estimate
                    taken += end.time - start.time
            running += [time.time() - event.time for event in events[-1:] if event.kind == "start"]
        parts = [f"{statuses.total():,} of {self.points:,} points"]
        parts += [f"{count:,} {status}" for status, count in statuses.items() if status != "ok"]
        if statuses.total() >= self.points:
            parts.append("making the report")
        elif running:
            # The estimates, corrected more and more by how the finished points kept to theirs.
            pace = (taken + self.seconds / 10) / (estimated + self.seconds / 10)
            left = ((self.seconds - estimated) * pace - sum(running)) / len(running)
            parts.append(f"about {format_duration(left)} left" if left >= 1 else "nearly done")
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
