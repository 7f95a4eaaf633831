"""Which record of B measures the same point as which record of A."""

import functools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from operator import attrgetter

from msgspec import Struct

from ...model.experiment import SETTINGS, Value
from ...model.record import FAILURES
from .results import Result

Sides = tuple[list[Result], list[Result]]


class Pair(Struct, frozen=True, gc=False):
    a: Result
    b: Result

    @property
    def lacks_quality(self) -> bool:
        """A side is an older record. Its times do not say what they include, which is what they include today."""
        return self.a.lacks_quality or self.b.lacks_quality

    @property
    def is_ok(self) -> bool:
        return self.a.status == self.b.status == "ok"

    @property
    def settings(self) -> dict[str, tuple[Value, Value]]:
        """Those that differ."""
        if self.a.settings == self.b.settings:
            return {}
        return {name: (a, b) for name, a, b in zip(SETTINGS, self.a.settings, self.b.settings, strict=True) if a != b}


@dataclass
class Pairing:
    pairs: list[Pair] = field(default_factory=list)
    only_a: list[Result] = field(default_factory=list)
    only_b: list[Result] = field(default_factory=list)
    ambiguous: list[Sides] = field(default_factory=list)

    @property
    def broken(self) -> list[Result]:
        """B's records that went wrong where A's are ok. Having several candidates in A is no excuse."""
        worked = [pair.b for pair in self.pairs if pair.a.status == "ok"]
        worked += [b for in_a, in_b in self.ambiguous if any(a.status == "ok" for a in in_a) for b in in_b]
        return [b for b in worked if b.status in FAILURES]


def _grouped(in_a: list[Result], in_b: list[Result], key: Callable[[Result], Hashable]) -> Iterable[Sides]:
    groups: dict[Hashable, Sides] = defaultdict(lambda: ([], []))
    for side, results in enumerate((in_a, in_b)):
        for result in results:
            groups[key(result)][side].append(result)
    return groups.values()


def _nearest(result: Result, candidates: list[Result]) -> Result | None:
    """The candidate whose differing settings are a strict subset of every other's, if there is one."""
    differing = [Pair(result, candidate).settings.keys() for candidate in candidates]
    best = min(range(len(candidates)), key=lambda index: len(differing[index]))
    is_clear = all(differing[best] < other for index, other in enumerate(differing) if index != best)
    return candidates[best] if is_clear else None


def _exact_pairs(in_a: list[Result], in_b: list[Result]) -> list[Pair]:
    return [Pair(a[0], b[0]) for a, b in _grouped(in_a, in_b, attrgetter("settings")) if len(a) == len(b) == 1]


def _nearest_pairs(in_a: list[Result], in_b: list[Result]) -> list[Pair]:
    return [Pair(a, b) for a in in_a if (b := _nearest(a, in_b)) is not None and _nearest(b, in_a) is a]


@functools.lru_cache(maxsize=10_000)
def _sort_key(value: Value) -> tuple[float, str]:
    return (value, "") if isinstance(value, int | float) else (0, str(value))


def _in_reading_order(results: Iterable[Result]) -> list[Result]:
    return sorted(results, key=lambda result: (result.experiment, *map(_sort_key, result.params.values())))


def pair_results(results_a: Iterable[Result], results_b: Iterable[Result]) -> Pairing:
    pairing = Pairing()
    for in_a, in_b in _grouped(_in_reading_order(results_a), _in_reading_order(results_b), attrgetter("work")):
        if len(in_a) == len(in_b) == 1:
            pairing.pairs.append(Pair(*in_a, *in_b))
            continue
        while in_a and in_b and (found := _exact_pairs(in_a, in_b) or _nearest_pairs(in_a, in_b)):
            pairing.pairs += found
            taken_a, taken_b = {pair.a.id for pair in found}, {pair.b.id for pair in found}
            in_a = [a for a in in_a if a.id not in taken_a]
            in_b = [b for b in in_b if b.id not in taken_b]
        if in_a and in_b:
            pairing.ambiguous.append((in_a, in_b))
        else:
            pairing.only_a += in_a
            pairing.only_b += in_b
    return pairing
