"""Which record of B measures the same point as which record of A."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from ..sweep.families import SETTINGS, Json, Value, experiments
from ..sweep.integrity import FINE
from ..sweep.points import beyond_defaults

type Sides = tuple[list[Json], list[Json]]


@dataclass(frozen=True, eq=False)
class Pair:
    a: Json
    b: Json

    @property
    def experiment(self) -> str:
        return str(self.a["experiment"])

    @property
    def is_ok(self) -> bool:
        return bool(self.a["status"] == self.b["status"] == "ok")

    @property
    def settings(self) -> dict[str, tuple[Value, Value]]:
        """Those that differ."""
        both = {name: (self.a["params"].get(name), self.b["params"].get(name)) for name in SETTINGS}
        return {name: (a, b) for name, (a, b) in both.items() if a != b}


@dataclass
class Pairing:
    pairs: list[Pair] = field(default_factory=list)
    only_a: list[Json] = field(default_factory=list)
    only_b: list[Json] = field(default_factory=list)
    ambiguous: list[Sides] = field(default_factory=list)

    @property
    def broken(self) -> list[Json]:
        """B's records that went wrong where A's are ok. Having several candidates in A is no excuse."""
        sides = [([pair.a], [pair.b]) for pair in self.pairs] + self.ambiguous
        worked = [in_b for in_a, in_b in sides if any(a["status"] == "ok" for a in in_a)]
        return [b for in_b in worked for b in in_b if b["status"] not in FINE]


def _work(record: Json) -> Hashable:
    """What is run. Defaults are left out, so that a record from before a parameter was added still pairs."""
    experiment = experiments().get(record["experiment"])
    params = beyond_defaults(experiment, record["params"]) if experiment else record["params"]
    params = params | (record["provenance"].get("inputs") or {})
    given = frozenset((name, value) for name, value in params.items() if name not in SETTINGS and value is not None)
    return record["experiment"], given


def _settings(record: Json) -> Hashable:
    return tuple(record["params"].get(name) for name in SETTINGS)


def _grouped(in_a: list[Json], in_b: list[Json], key: Callable[[Json], Hashable]) -> Iterable[Sides]:
    groups: dict[Hashable, Sides] = defaultdict(lambda: ([], []))
    for side, records in enumerate((in_a, in_b)):
        for record in records:
            groups[key(record)][side].append(record)
    return groups.values()


def _nearest(record: Json, candidates: list[Json]) -> Json | None:
    """The candidate whose differing settings are a strict subset of every other's, if there is one."""
    differing = [Pair(record, candidate).settings.keys() for candidate in candidates]
    best = min(range(len(candidates)), key=lambda index: len(differing[index]))
    is_clear = all(differing[best] < other for index, other in enumerate(differing) if index != best)
    return candidates[best] if is_clear else None


def _exact_pairs(in_a: list[Json], in_b: list[Json]) -> list[Pair]:
    return [Pair(a[0], b[0]) for a, b in _grouped(in_a, in_b, _settings) if len(a) == len(b) == 1]


def _nearest_pairs(in_a: list[Json], in_b: list[Json]) -> list[Pair]:
    return [Pair(a, b) for a in in_a if (b := _nearest(a, in_b)) is not None and _nearest(b, in_a) is a]


def _in_reading_order(record: Json) -> list[tuple[float, str]]:
    values = [record["experiment"], *record["params"].values()]
    return [(value, "") if isinstance(value, int | float) else (0, str(value)) for value in values]


def pair_records(records_a: Iterable[Json], records_b: Iterable[Json]) -> Pairing:
    pairing = Pairing()
    ordered_a, ordered_b = sorted(records_a, key=_in_reading_order), sorted(records_b, key=_in_reading_order)
    for in_a, in_b in _grouped(ordered_a, ordered_b, _work):
        while in_a and in_b and (found := _exact_pairs(in_a, in_b) or _nearest_pairs(in_a, in_b)):
            pairing.pairs += found
            taken_a, taken_b = {pair.a["id"] for pair in found}, {pair.b["id"] for pair in found}
            in_a = [a for a in in_a if a["id"] not in taken_a]
            in_b = [b for b in in_b if b["id"] not in taken_b]
        if in_a and in_b:
            pairing.ambiguous.append((in_a, in_b))
        else:
            pairing.only_a += in_a
            pairing.only_b += in_b
    return pairing
