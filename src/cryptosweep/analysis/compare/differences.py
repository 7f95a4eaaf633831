"""What is compared exactly: statuses, outputs, digests, sizes and counts."""

from dataclasses import dataclass

from ..sweep.families import Json, Value
from .pairing import Pair

#: Resident pages, which no two runs have alike.
_MEMORY_SUFFIXES = ("_memory", "_heap")
_MEMORY_TOLERANCE = 0.1
#: Libraries of mathematics round their last digits differently.
_FLOAT_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Difference:
    pair: Pair
    kind: str  #: status, output, digest, memory or value
    name: str
    a: Value
    b: Value
    unit: str = ""


def _status(record: Json) -> str:
    return str(record["status"]) + (f": {record['reason']}" if record["reason"] else "")


def _metric_difference(pair: Pair, name: str) -> Difference | None:
    in_a, in_b = pair.a["metrics"].get(name), pair.b["metrics"].get(name)
    unit = (in_a or in_b)["unit"]
    if not (in_a and in_b):
        return Difference(pair, "value", name, in_a and in_a["value"], in_b and in_b["value"], unit)
    a, b = in_a["value"], in_b["value"]
    if in_b["unit"] != unit:
        return Difference(pair, "value", name, f"{a} {unit}", f"{b} {in_b['unit']}")
    if a == b or (unit == "s" and min(a, b) > 0):  # a time of zero has no ratio, so it is reported here
        return None
    kind = "memory" if name.endswith(_MEMORY_SUFFIXES) else "value"
    tolerance = _MEMORY_TOLERANCE if kind == "memory" else _FLOAT_TOLERANCE if isinstance(a, float) else 0
    if tolerance and abs(b - a) <= tolerance * abs(a):
        return None
    return Difference(pair, kind, name, a, b, unit)


def differences_of(pair: Pair) -> list[Difference]:
    a, b = pair.a, pair.b
    if not pair.is_ok:
        is_same_skip = a["status"] == b["status"] == "skipped"
        return [] if is_same_skip else [Difference(pair, "status", "status", _status(a), _status(b))]
    found = []
    if "seed" not in pair.settings:  # another seed draws other inputs and keys
        if a["output"] != b["output"]:
            found.append(Difference(pair, "output", "output", a["output"], b["output"]))
        for name in a["digests"] | b["digests"]:
            if a["digests"].get(name) != b["digests"].get(name):
                found.append(Difference(pair, "digest", name, a["digests"].get(name), b["digests"].get(name)))
    return found + [each for name in a["metrics"] | b["metrics"] if (each := _metric_difference(pair, name))]
