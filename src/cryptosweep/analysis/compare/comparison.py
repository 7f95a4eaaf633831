"""Everything that is known of two stores, and whether B passes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np

from ...model.errors import BadInput
from ...model.quantities import plural
from ...model.record import Record
from ...store.integrity import Place
from ...store.reading import machine_notice, on_machine
from ...store.scan import scan
from ...store.store import Store
from . import DEFAULT_NOISE
from .differences import Difference, differences_of
from .pairing import Pairing, pair_results
from .results import Result, result_of
from .times import Integers, times_of
from .verdicts import MAX_SWING, Finding, Findings, judge

#: Seconds that a lone sample can lose to the scheduler.
_INTERRUPTION = 0.02


@dataclass(frozen=True)
class Side:
    directory: Path
    results: list[Result]
    damaged: dict[Place, str]
    machine_notice: str = ""

    @property
    def probe_seconds(self) -> float | None:
        """The median over the records that have one."""
        probes = [result.probe_seconds for result in self.results if result.probe_seconds]
        return float(np.median(probes)) if probes else None

    @property
    def disturbed(self) -> int:
        """A number of times."""
        return sum(len(result.disturbed) for result in self.results)

    @property
    def without_quality(self) -> int:
        """A number of points."""
        return sum(result.lacks_quality for result in self.results)


def read_sides(directories: Sequence[Path], machines: Sequence[str | None]) -> Iterator[Side]:
    stores = scan([Store.existing(directory).directory for directory in directories], result_of)
    for directory, machine, whole in zip(directories, machines, stores, strict=True):
        contents = on_machine(whole, machine) if machine else whole
        results = [contents.outcome_entry(point_id, with_skips=True).excerpt for point_id in contents.current]
        yield Side(directory, cast(list[Result], results), contents.damaged, machine_notice(contents))


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    pairing: Pairing
    findings: dict[str, Findings]  #: by scope
    differences: list[Difference]

    @classmethod
    def of(cls, a: Side, b: Side, noise: float = DEFAULT_NOISE) -> "Comparison":
        pairing = pair_results(a.results, b.results)
        if not pairing.pairs:
            why = "no experiment and parameters in common"
            if pairing.ambiguous:
                why = "no pair of points: those that differ only in their settings have several candidates"
            if damaged := a.damaged | b.damaged:
                place, damage = next(iter(damaged.items()))
                why += f"; {plural(len(damaged), 'record')} could not be read, such as {place} ({damage})"
            raise BadInput(f"{a.directory} and {b.directory} have {why}")
        findings = judge(times_of(pairing.pairs), noise)
        return cls(a, b, pairing, findings, [each for pair in pairing.pairs for each in differences_of(pair)])

    def having(self, verdict: str) -> list[Finding]:
        """The findings of all scopes that are 'slower', or that are 'faster'."""
        return [each for scope in self.findings.values() for each in scope.at(np.flatnonzero(scope.have(verdict)))]

    def far_slower_untested(self, limit: float) -> Integers:
        """Indices into the findings of the scope 'time'. Without a test, a ratio must be beyond any swing in speed."""
        findings = self.findings["time"]
        table = findings.times.table
        is_far = findings.ratio > (1 + limit) * MAX_SWING * np.exp(table["disturbance"])
        is_far &= table["b"] - table["a"] > _INTERRUPTION
        return np.flatnonzero(table["is_measured"] & ~findings.is_tested & is_far)

    def failures(self, limit: float) -> list[str]:
        """Why B does not pass `--fail-slower`; nothing if it does."""
        reasons = []
        slower = {
            scope: int((each.have("slower") & (each.ratio > 1 + limit)).sum()) for scope, each in self.findings.items()
        }
        if places := ["the store" if scope == "store" else plural(n, scope) for scope, n in slower.items() if n]:
            reasons.append(f"significantly slower by more than {limit * 100:g}%: {', '.join(places)}")
        if untested := len(self.far_slower_untested(limit)):
            threshold = (1 + limit) * MAX_SWING
            reasons.append(f"{plural(untested, 'time')} with one sample, at over {threshold:.3g} times A's")
        if broken := self.pairing.broken:
            reasons.append(f"{plural(len(broken), 'point')} ok in A went wrong or did not finish in B")
        if changed := sum(each.kind == "output" for each in self.differences):
            reasons.append(f"the output of {plural(changed, 'point')} changed")
        if self.b.damaged:
            reasons.append(f"{plural(len(self.b.damaged), 'record')} of B could not be read")
        times = self.findings["time"]
        if not times.is_tested.any():
            reasons.append("no time could be tested: that needs a point that is ok on both sides, with repeats over 1")
        elif times.disturbed[times.is_tested].all():
            reasons.append("no time could be tested, since all are disturbed: run again with --rerun disturbed")
        return reasons


def compare_records(a: Iterable[Record], b: Iterable[Record], noise: float = DEFAULT_NOISE) -> Comparison:
    """For records that are in memory, one a point."""
    side_a, side_b = (Side(Path(name), list(map(result_of, each)), {}) for name, each in (("A", a), ("B", b)))
    return Comparison.of(side_a, side_b, noise)
