"""Everything that is known of two stores, and whether B passes."""

import functools
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from ..sweep.contents import Contents
from ..sweep.errors import BadInput
from ..sweep.families import Json
from ..sweep.quantities import plural
from ..sweep.reading import as_shown, read_stores
from ..sweep.store import Store
from .differences import Difference, differences_of
from .pairing import Pair, Pairing, pair_records
from .times import times_of
from .verdicts import Finding, judge

DEFAULT_NOISE = 0.04
_USUAL_SWING = 2.0
#: Seconds that a lone sample can lose to the scheduler.
_INTERRUPTION = 0.02


@dataclass(frozen=True)
class Side:
    directory: Path
    contents: Contents

    @classmethod
    def read(cls, directory: Path, machine: str | None = None) -> "Side":
        return cls(directory, read_stores([Store.existing(directory)], machine))

    @functools.cached_property
    def records(self) -> list[Json]:
        return [as_shown(record) for record in self.contents.outcomes(with_skips=True)]


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    pairing: Pairing
    findings: list[Finding]
    differences: list[Difference]

    @classmethod
    def of(cls, a: Side, b: Side, least_noise: float = DEFAULT_NOISE) -> "Comparison":
        pairing = pair_records(a.records, b.records)
        if not pairing.pairs:
            why = "no experiment and parameters in common"
            if pairing.ambiguous:
                why = "no pair of points: those that differ only in their settings have several candidates"
            if damaged := a.contents.damaged | b.contents.damaged:
                place, damage = next(iter(damaged.items()))
                why += f"; {plural(len(damaged), 'record')} could not be read, such as {place} ({damage})"
            raise BadInput(f"{a.directory} and {b.directory} have {why}")
        findings = judge([time for pair in pairing.pairs for time in times_of(pair)], least_noise)
        return cls(a, b, pairing, findings, [each for pair in pairing.pairs for each in differences_of(pair)])

    def in_scope(self, scope: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.scope == scope]

    def _untested_bar(self, limit: float) -> float:
        """Without a test, a ratio must be over the limit by all that the machine may have drifted."""
        return (1 + limit) * max([_USUAL_SWING, *(each.high for each in self.in_scope("store") if each.high)])

    def far_slower_untested(self, limit: float) -> list[Finding]:
        bar = self._untested_bar(limit)
        measured = [finding for finding in self.in_scope("time") if finding.times[0].is_measured]
        ratios: dict[Pair, list[float]] = defaultdict(list)
        for finding in measured:
            ratios[finding.times[0].pair].append(finding.ratio)
        return [
            finding
            for finding in measured
            for time in finding.times
            if finding.p is None and finding.ratio > bar
            if time.b - time.a > _INTERRUPTION or (len(ratios[time.pair]) > 1 and median(ratios[time.pair]) > bar)
        ]

    def failures(self, limit: float) -> list[str]:
        """Why B does not pass `--fail-slower`; nothing if it does."""
        reasons = []
        slower = [each.scope for each in self.findings if each.verdict == "slower" and each.ratio > 1 + limit]
        if slower:
            scopes = dict.fromkeys(slower)
            places = ["the store" if scope == "store" else plural(slower.count(scope), scope) for scope in scopes]
            reasons.append(f"significantly slower by more than {limit * 100:g}%: {', '.join(places)}")
        if untested := self.far_slower_untested(limit):
            bar = self._untested_bar(limit)
            reasons.append(f"{plural(len(untested), 'time')} with one sample, at over {bar:.3g} times A's")
        if broken := self.pairing.broken:
            reasons.append(f"{plural(len(broken), 'point')} ok in A went wrong or did not finish in B")
        if changed := sum(each.kind == "output" for each in self.differences):
            reasons.append(f"the output of {plural(changed, 'point')} changed")
        if damaged := self.b.contents.damaged:
            reasons.append(f"{plural(len(damaged), 'record')} of B could not be read")
        if all(finding.p is None for finding in self.findings):
            reasons.append("no time could be tested: that needs a point that is ok on both sides, with repeats over 1")
        return reasons
