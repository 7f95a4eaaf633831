"""Everything that is known of two stores, and whether B passes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np

from ...model.errors import BadInput
from ...model.quantities import plural
from ...store.integrity import Place
from ...store.reading import machine_notice, on_machine
from ...store.scan import scan
from ...store.store import Store
from .differences import Difference, differences_of
from .pairing import Pairing, pair_results
from .results import Result, result_of
from .statistics import Integers, rows_of_groups
from .times import times_of
from .verdicts import Findings, judge

DEFAULT_NOISE = 0.04
_USUAL_SWING = 2.0
#: Seconds that a lone sample can lose to the scheduler.
_INTERRUPTION = 0.02


@dataclass(frozen=True)
class Side:
    directory: Path
    results: list[Result]
    damaged: dict[Place, str]
    machine_notice: str = ""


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
    def of(cls, a: Side, b: Side, min_noise: float = DEFAULT_NOISE) -> "Comparison":
        pairing = pair_results(a.results, b.results)
        if not pairing.pairs:
            why = "no experiment and parameters in common"
            if pairing.ambiguous:
                why = "no pair of points: those that differ only in their settings have several candidates"
            if damaged := a.damaged | b.damaged:
                place, damage = next(iter(damaged.items()))
                why += f"; {plural(len(damaged), 'record')} could not be read, such as {place} ({damage})"
            raise BadInput(f"{a.directory} and {b.directory} have {why}")
        findings = judge(times_of(pairing.pairs), min_noise)
        return cls(a, b, pairing, findings, [each for pair in pairing.pairs for each in differences_of(pair)])

    def _untested_threshold(self, limit: float) -> float:
        """Without a test, a ratio must be over the limit by all that the machine may have drifted."""
        return (1 + limit) * float(np.fmax.reduce(self.findings["store"].high, initial=_USUAL_SWING))

    def far_slower_untested(self, limit: float) -> Integers:
        """Indices into the findings of the scope 'time'."""
        findings, threshold = self.findings["time"], self._untested_threshold(limit)
        table = findings.times.table
        measured = np.flatnonzero(table["is_measured"])
        stands_out = table["b"] - table["a"] > _INTERRUPTION
        for rows in rows_of_groups(table["pair"][measured]):
            if rows.shape[1] > 1:
                stands_out[measured[rows]] |= np.median(findings.ratio[measured[rows]], 1, keepdims=True) > threshold
        return np.flatnonzero(table["is_measured"] & ~findings.is_tested & (findings.ratio > threshold) & stands_out)

    def failures(self, limit: float) -> list[str]:
        """Why B does not pass `--fail-slower`; nothing if it does."""
        reasons = []
        slower = {
            scope: int((each.have("slower") & (each.ratio > 1 + limit)).sum()) for scope, each in self.findings.items()
        }
        if places := ["the store" if scope == "store" else plural(n, scope) for scope, n in slower.items() if n]:
            reasons.append(f"significantly slower by more than {limit * 100:g}%: {', '.join(places)}")
        if untested := len(self.far_slower_untested(limit)):
            threshold = self._untested_threshold(limit)
            reasons.append(f"{plural(untested, 'time')} with one sample, at over {threshold:.3g} times A's")
        if broken := self.pairing.broken:
            reasons.append(f"{plural(len(broken), 'point')} ok in A went wrong or did not finish in B")
        if changed := sum(each.kind == "output" for each in self.differences):
            reasons.append(f"the output of {plural(changed, 'point')} changed")
        if self.b.damaged:
            reasons.append(f"{plural(len(self.b.damaged), 'record')} of B could not be read")
        if not self.findings["time"].is_tested.any():
            reasons.append("no time could be tested: that needs a point that is ok on both sides, with repeats over 1")
        return reasons
