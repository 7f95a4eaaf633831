"""What is compared exactly: statuses, outputs, digests, sizes and counts."""

from typing import Literal

from msgspec import Struct

from ...model.experiment import Value
from .pairing import Pair
from .results import Result

#: Resident pages, which no two runs have alike.
_MEMORY_SUFFIXES = ("_memory", "_heap")
_MEMORY_TOLERANCE = 0.1
#: Libraries of mathematics round their last digits differently.
_FLOAT_TOLERANCE = 1e-9

Kind = Literal["status", "output", "digest", "memory", "value"]


class Difference(Struct, frozen=True, gc=False):
    pair: Pair
    kind: Kind
    name: str
    a: Value
    b: Value
    unit: str = ""

    @property
    def is_time(self) -> bool:
        return _is_time(self.unit)

    @property
    def is_disturbed(self) -> bool:
        return self.is_time and self.name in (*self.pair.a.disturbed, *self.pair.b.disturbed)


def _is_time(unit: str) -> bool:
    return unit == "s" or unit.startswith("s with ")


def _status(result: Result) -> str:
    return result.status + (f": {result.reason}" if result.reason else "")


def _value_difference(pair: Pair, name: str, unit: str, a: int | float, b: int | float) -> Difference | None:
    if _is_time(unit) and a > 0 < b:  # a time of zero has no ratio, so it is reported here
        return None
    kind: Kind = "memory" if name.endswith(_MEMORY_SUFFIXES) else "value"
    tolerance = _MEMORY_TOLERANCE if kind == "memory" else _FLOAT_TOLERANCE if isinstance(a, float) else 0
    return None if abs(b - a) <= tolerance * abs(a) else Difference(pair, kind, name, a, b, unit)


def _metric_differences(
    pair: Pair, values_a: list[int | float], values_b: list[int | float]
) -> list[Difference | None]:
    if pair.a.units == pair.b.units:
        metrics = zip(pair.a.units, values_a, values_b, strict=True)
        return [_value_difference(pair, name, unit, a, b) for (name, unit), a, b in metrics if a != b]
    in_a, in_b = (
        {name: (value, unit) for (name, unit), value in zip(units, values, strict=True)}
        for units, values in ((pair.a.units, values_a), (pair.b.units, values_b))
    )
    found: list[Difference | None] = []
    for name, (_, unit) in (in_a | in_b).items():
        (a, unit_a), (b, unit_b) = in_a.get(name, (None, unit)), in_b.get(name, (None, unit))
        if a is None or b is None:
            found.append(Difference(pair, "value", name, a, b, unit))
        elif unit_a != unit_b and not (pair.lacks_quality and _is_time(unit_a) and _is_time(unit_b)):
            are_times = _is_time(unit_a) and _is_time(unit_b)
            found.append(Difference(pair, "value", name, f"{a} {unit_a}", f"{b} {unit_b}", "s" if are_times else ""))
        else:
            found.append(_value_difference(pair, name, unit, a, b))
    return found


def differences_of(pair: Pair) -> list[Difference]:
    if not pair.is_ok:
        is_same_skip = pair.a.status == pair.b.status == "skipped"
        return [] if is_same_skip else [Difference(pair, "status", "status", _status(pair.a), _status(pair.b))]
    (output_a, digests_a, values_a), (output_b, digests_b, values_b) = pair.a.exact_values(), pair.b.exact_values()
    found = []
    if "seed" not in pair.settings:  # another seed draws other inputs and keys
        if output_a != output_b:
            found.append(Difference(pair, "output", "output", output_a, output_b))
        for name in digests_a | digests_b if digests_a != digests_b else ():
            if digests_a.get(name) != digests_b.get(name):
                found.append(Difference(pair, "digest", name, digests_a.get(name), digests_b.get(name)))
    return [*found, *filter(None, _metric_differences(pair, values_a, values_b))]
