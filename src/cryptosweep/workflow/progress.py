"""Shows how far a run is, from its jobs' logs: one line that changes on a terminal, and plain lines elsewhere."""

import re
import sys
import time
from collections import Counter

from ..execution.activity import GIVEN_UP, PlanSummary, events_of, plan_of, read_notices, running_in
from ..model.quantities import format_duration, plural
from ..store.store import Store

_SECONDS_BETWEEN_LINES = 30


class Progress:
    def __init__(self, store: Store, run: str, in_place: bool) -> None:
        self.store, self.run, self.in_place = store, run, in_place
        self.plan: PlanSummary | None = None
        self._last_shown = time.monotonic()
        self._kinds_of_notice: set[str] = set()

    def _show_notices(self) -> None:
        """One of each kind, since fifty jobs may meet the same fate."""
        for line in read_notices(self.store):
            if (kind := re.sub(r"\d+", "", line)) not in self._kinds_of_notice:
                self._kinds_of_notice.add(kind)
                self.close()
                print(line.removeprefix(GIVEN_UP), file=sys.stderr)

    def line(self, plan: PlanSummary) -> str:
        batches = events_of(self.store, self.run)
        ended = [event for events in batches for event in events if event.state not in ("started", "deferred")]
        running = [time.time() - events[-1].time for events in batches if running_in(events)]
        parts = [f"{len(ended):,} of {len(plan.points):,} points"]
        parts += [
            f"{count:,} {state}" for state, count in Counter(each.state for each in ended).items() if state != "ok"
        ]
        if len(ended) >= len(plan.points):
            parts.append("making the report")
        elif running:
            # The estimates, corrected more and more by how the finished points kept to theirs.
            estimated, taken = sum(event.estimate for event in ended), sum(event.seconds for event in ended)
            pace = (taken + plan.seconds / 10) / (estimated + plan.seconds / 10)
            left = ((plan.seconds - estimated) * pace - sum(running)) / len(running)
            parts.append(f"about {format_duration(left)} left" if left >= 1 else "nearly done")
        return ", ".join(parts)

    def update(self) -> None:
        if self.plan is None:
            self.plan = plan_of(self.store, self.run)
            if self.plan and self.plan.points:
                points, jobs = plural(len(self.plan.points), "point"), plural(self.plan.batches, "job")
                print(f"Measuring {points} in {jobs}", file=sys.stderr)
        elif self.plan.points:
            self._show_notices()
            interval = (2 if self.plan.uses_slurm else 0.5) if self.in_place else _SECONDS_BETWEEN_LINES
            if time.monotonic() - self._last_shown >= interval:
                line = self.line(self.plan)
                print(f"\r{line}\x1b[K" if self.in_place else f"{line}\n", end="", file=sys.stderr, flush=True)
                self._last_shown = time.monotonic()

    def close(self) -> None:
        if self.in_place:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
