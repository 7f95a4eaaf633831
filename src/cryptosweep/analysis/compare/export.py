"""A comparison for programs: as JSON, and as CSV with a row a finding, difference or unpaired point."""

import itertools
import json
import shlex
from collections.abc import Iterator
from pathlib import Path

from ... import files
from ...families import as_given
from ...model.experiment import Value, assignments
from .comparison import Comparison, Side
from .pairing import Pair
from .results import ORIGIN, Result
from .verdicts import LEVEL

_COLUMNS = (
    *("kind", "experiment", "point", "settings", "metric", "unit", "a", "b"),
    *("ratio", "low", "high", "p", "verdict", "times", "id_a", "id_b", "disturbed"),
)
Row = dict[str, Value]


def label_of(result: Result) -> str:
    return shlex.join([result.experiment, *assignments(as_given(result.experiment, result.given))])


def settings_of(pair: Pair) -> str:
    return ", ".join(f"{name} {a} -> {b}" for name, (a, b) in pair.settings.items())


def provenance_of(side: Side) -> dict[str, list[str]]:
    origins = {result.origin for result in side.results if result.status != "skipped"}
    return {name: sorted({each[index] or "" for each in origins} - {""}) for index, name in enumerate(ORIGIN)}


def _names(pair: Pair) -> Row:
    names: Row = {"experiment": pair.a.experiment, "point": label_of(pair.a), "settings": settings_of(pair)}
    return names | {"id_a": pair.a.id, "id_b": pair.b.id}


def _findings(comparison: Comparison) -> Iterator[Row]:
    for scope, findings in comparison.findings.items():
        for pair, own in itertools.groupby(findings, lambda finding: finding.pair):
            names: Row = {} if scope == "store" else {"experiment": pair.a.experiment}
            names = _names(pair) if scope in ("point", "time") else names
            for each in own:
                row: Row = {"kind": scope, **names}
                if scope in ("metric", "time"):
                    row["metric"] = each.metric
                if scope == "time":
                    row |= {"unit": "s", "a": each.a, "b": each.b}
                row |= {"ratio": each.ratio, "low": each.low, "high": each.high, "p": each.p}
                yield row | {"verdict": each.verdict, "times": each.times, "disturbed": each.disturbed}


def _differences(comparison: Comparison) -> Iterator[Row]:
    for each in comparison.differences:
        row: Row = {"kind": each.kind, **_names(each.pair), "metric": each.name}
        yield row | {"unit": each.unit, "a": each.a, "b": each.b, "disturbed": int(each.is_disturbed)}


def unpaired(comparison: Comparison) -> Iterator[tuple[str, str, Result]]:
    """Each with its kind and its side."""
    pairing = comparison.pairing
    groups = [("only-a", "a", pairing.only_a), ("only-b", "b", pairing.only_b)]
    for in_a, in_b in pairing.ambiguous:
        groups += [("ambiguous", "a", in_a), ("ambiguous", "b", in_b)]
    return ((kind, side, result) for kind, side, results in groups for result in results)


def _unpaired(comparison: Comparison) -> Iterator[Row]:
    for kind, side, result in unpaired(comparison):
        names: Row = {"kind": kind, "experiment": result.experiment, "point": label_of(result)}
        yield names | {side: result.status, f"id_{side}": result.id}


def _side(side: Side) -> dict[str, object]:
    damaged = [str(place) for place in side.damaged]
    counts = {"points": len(side.results), "disturbed": side.disturbed, "without_quality": side.without_quality}
    origin = {**provenance_of(side), "probe_seconds": side.probe_seconds}
    return {"store": str(side.directory), **counts, "damaged": damaged, **origin}


def json_pieces(comparison: Comparison, limit: float | None) -> Iterator[str]:
    """One JSON object in pieces, since a large comparison's would not fit in memory."""
    head = {"a": _side(comparison.a), "b": _side(comparison.b), "pairs": len(comparison.pairing.pairs)}
    yield json.dumps(head | {"confidence": 1 - LEVEL}).removesuffix("}")
    for name, rows_of in (("findings", _findings), ("differences", _differences), ("unpaired", _unpaired)):
        yield f', "{name}": ['
        rows, separator = rows_of(comparison), ""
        while block := list(itertools.islice(rows, 1000)):
            yield separator + json.dumps(block)[1:-1]
            separator = ", "
        yield "]"
    failures = None if limit is None else comparison.failures(limit)
    gate = None if limit is None else {"limit": limit, "passed": not failures, "reasons": failures}
    yield f', "gate": {json.dumps(gate)}}}\n'


def write_csv(comparison: Comparison, path: Path) -> None:
    rows = itertools.chain(_findings(comparison), _differences(comparison), _unpaired(comparison))
    cells = ([files.escape_formula(row.get(name)) for name in _COLUMNS] for row in rows)
    files.write_csv(path, itertools.chain([_COLUMNS], cells))
