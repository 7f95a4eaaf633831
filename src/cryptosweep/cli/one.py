"""`cryptosweep one`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ..execution.single import measure_one
from ..families import outside_folder_of
from ..inputs.budgets import parse_budget_flags
from ..inputs.words import point_from_words, point_like
from ..model.experiment import Params, assignments, format_value
from ..model.point import Point
from ..model.quantities import format_duration, format_size, with_decimals
from ..model.record import Metric, Record
from ..store.integrity import to_json
from ..store.labels import security_of
from ..toolchain.descriptions import use_families
from .options import BudgetOption, FamilyOption, ScratchOption, require_scratch


def _sampling_of(metric: Metric) -> str:
    facts = [" to ".join(map(format_duration, metric.interval))] if metric.interval else []
    if metric.retaken:
        facts.append(f"{metric.retaken:,} retaken")
    if metric.first is not None:
        facts.append(f"first call {format_duration(metric.first)}")
    if metric.includes:
        facts.append(f"includes {' and '.join(metric.includes)}")
    return f"  ({', '.join(facts)})" if facts else ""


def _format_metric(record: Record, metric: Metric) -> str:
    value = metric.value
    text = f"{value:,}" if isinstance(value, int) else with_decimals(value, 6)
    if metric.is_time:
        text = format_duration(value)
    elif metric.unit == "B":
        text += " B" + (f" ({format_size(value)})" if value >= 2**20 else "")
    marks = [mark for mark in (metric.basis, record.quality_of(metric)) if mark not in ("measured", "steady", None)]
    return text + (f"  [{', '.join(marks)}]" if marks else "") + _sampling_of(metric)


def _print_record(point: Point, record: Record) -> None:
    facts: Params = {"status": record.status, "reason": record.reason, "output": record.output}
    facts["derived"] = " ".join(assignments(record.derived)) or None
    if record.is_ok:
        facts["security"] = str(security_of(record)) or None
    metrics = record.metrics
    facts |= {name: _format_metric(record, metrics[name]) for name in point.experiment.metrics if name in metrics}
    if point.experiment.can_vary("backend"):
        facts["backend"] = record.provenance.backend
    print(point)
    width = max(map(len, facts))
    for name, fact in facts.items():
        if fact is not None:
            print(f"  {name:<{width}}  {format_value(fact)}")


def command(
    words: Annotated[list[str] | None, typer.Argument(metavar="EXPERIMENT key=value...")] = None,
    like: Annotated[
        str | None,
        typer.Option(metavar="RECORD.json", help="Start from a record's parameters; FILE.jsonl:LINE for a packed one."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the record.")] = False,
    keep: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the keys and the ciphertext there.")] = None,
    under: Annotated[
        str | None, typer.Option(metavar="COMMAND", help="Run the driver under a debugger or a profiler, such as gdb.")
    ] = None,
    budget: BudgetOption = None,
    scratch: ScratchOption = None,
    family: FamilyOption = None,
) -> int:
    """Measure one point, here and now."""
    require_scratch(scratch)
    limits = parse_budget_flags(budget or [])
    use_families(family or [])
    if like:
        from ..store.reading import read_record  # the rest of the store would slow every other call

        earlier = read_record(like)
        use_families(outside_folder_of(earlier.experiment))  # the store may have named it, and it may have changed
        point = point_like(earlier, words or [], limits)
    else:
        point = point_from_words(words or [], limits)
    record = measure_one(point, keep, scratch and os.path.abspath(scratch), under)
    if as_json:
        print(to_json(record))
    else:
        _print_record(point, record)
    return int(record.is_failure)
