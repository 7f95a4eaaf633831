"""A comparison for programs: as JSON, and as CSV with a row a finding, difference or unpaired point."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from ..sweep import files
from ..sweep.families import Json
from ..sweep.status import words_of
from .comparison import Comparison, Side
from .differences import Difference
from .pairing import Pair
from .verdicts import LEVEL, Finding

PROVENANCE = ("host", "cpu", "gpu", "backend", "commit", "build")
_COLUMNS = (
    *("kind", "experiment", "point", "settings", "metric", "unit", "a", "b"),
    *("ratio", "low", "high", "p", "verdict", "times", "id_a", "id_b"),
)


def label_of(record: Json) -> str:
    return shlex.join(words_of(record))


def settings_of(pair: Pair) -> str:
    return ", ".join(f"{name} {a} -> {b}" for name, (a, b) in pair.settings.items())


def provenance_of(side: Side) -> dict[str, list[str]]:
    ran = [record["provenance"] for record in side.records if record["status"] != "skipped"]
    return {name: sorted({str(each[name]) for each in ran if each.get(name)}) for name in PROVENANCE}


def _place(pair: Pair) -> Json:
    names = {"experiment": pair.experiment, "point": label_of(pair.a), "settings": settings_of(pair)}
    return names | {"id_a": pair.a["id"], "id_b": pair.b["id"]}


def _finding(finding: Finding) -> Json:
    first, scope = finding.times[0], finding.scope
    row: Json = {"kind": scope}
    if scope != "store":
        row |= _place(first.pair) if scope in ("point", "time") else {"experiment": first.pair.experiment}
    if scope in ("metric", "time"):
        row["metric"] = first.metric
    if scope == "time":
        row |= {"unit": "s", "a": first.a, "b": first.b}
    row |= {"ratio": finding.ratio, "low": finding.low, "high": finding.high, "p": finding.p}
    return row | {"verdict": finding.verdict, "times": len(finding.times)}


def _difference(each: Difference) -> Json:
    return {"kind": each.kind, **_place(each.pair), "metric": each.name, "unit": each.unit, "a": each.a, "b": each.b}


def unpaired(comparison: Comparison) -> Iterator[Json]:
    pairing = comparison.pairing
    groups = [("only-a", "a", pairing.only_a), ("only-b", "b", pairing.only_b)]
    for in_a, in_b in pairing.ambiguous:
        groups += [("ambiguous", "a", in_a), ("ambiguous", "b", in_b)]
    for kind, side, records in groups:
        for record in records:
            names = {"kind": kind, "experiment": record["experiment"], "point": label_of(record)}
            yield names | {side: record["status"], f"id_{side}": record["id"]}


def _side(side: Side) -> Json:
    damaged = [str(place) for place in side.contents.damaged]
    return {"store": str(side.directory), "points": len(side.records), "damaged": damaged} | provenance_of(side)


def as_json(comparison: Comparison, limit: float | None) -> Json:
    failures = None if limit is None else comparison.failures(limit)
    return {
        "a": _side(comparison.a),
        "b": _side(comparison.b),
        "pairs": len(comparison.pairing.pairs),
        "confidence": 1 - LEVEL,
        "findings": [_finding(each) for each in comparison.findings],
        "differences": [_difference(each) for each in comparison.differences],
        "unpaired": list(unpaired(comparison)),
        "gate": None if limit is None else {"limit": limit, "passed": not failures, "reasons": failures},
    }


def write_csv(comparison: Comparison, path: Path) -> None:
    rows = [*map(_finding, comparison.findings), *map(_difference, comparison.differences), *unpaired(comparison)]
    files.write_csv(path, [_COLUMNS, *([files.inert(row.get(name)) for name in _COLUMNS] for row in rows)])
