"""Stores as a command shows them: joined, narrowed to one machine on request, and never silent about a choice."""

import sys
from collections.abc import Sequence
from dataclasses import replace

from ..relabel.kpabe import with_true_metrics
from .contents import Contents, machine_of
from .errors import BadInput, quoted
from .families import Json, experiments
from .quantities import plural
from .security import security_of
from .store import Store


def as_shown(record: Json) -> Json:
    """With its true security label, and the defaults of parameters that were added after it. This is never stored."""
    experiment = experiments().get(record["experiment"])
    params = experiment.defaults | record["params"] if experiment else record["params"]
    return with_true_metrics(record) | {"params": params, "security": vars(security_of(record))}


def machine_notice(contents: Contents) -> str:
    """Empty unless a current record stands in front of another machine's times."""
    others = contents.of_other_machines()
    if not others:
        return ""
    points = {record["id"] for record in others}
    current = sorted({machine_of(contents.records[point_id]) for point_id in points})
    wrong = sum(record["status"] == "wrong" for record in others)
    return (
        f"Several machines have measured {plural(len(points), 'point')}. The later records are current, from "
        f"{' and '.join(current)}; those from {' and '.join(sorted(set(map(machine_of, others))))} are kept too"
        f"{f', with {plural(wrong, "wrong answer")}' if wrong else ''}. "
        "report and compare take one machine's with --machine."
    )


def tell_of_machines(contents: Contents) -> None:
    if notice := machine_notice(contents):
        print(notice, file=sys.stderr)


def _on_machine(contents: Contents, name: str) -> Contents:
    """A skip, a crash or a timeout names only its host, and so goes with that host's other records."""
    stored = [
        replace(each, in_history=False) for each in contents.everything() if each.record["id"] in contents.records
    ]
    named = [
        each for each in stored if machine_of(each.record) and name.casefold() in machine_of(each.record).casefold()
    ]
    chosen = named or [each for each in stored if each.record["provenance"].get("host") == name]
    if not chosen:
        known = sorted({machine_of(each.record) for each in stored} - {""})
        raise BadInput(f"--machine: no record is from {quoted(name)}; the records are from {'; '.join(known)}")
    hosts = {each.record["provenance"].get("host") for each in named}
    chosen += [
        each for each in stored if not machine_of(each.record) and each.record["provenance"].get("host") in hosts
    ]
    return Contents.of(chosen, contents.damaged)


def read_stores(stores: Sequence[Store], machine: str | None = None) -> Contents:
    """`machine` is part of a CPU's or GPU's name, or a host."""
    parts = [store.read() for store in stores]
    damaged = {place: damage for part in parts for place, damage in part.damaged.items()}
    contents = Contents.of((each for part in parts for each in part.everything()), damaged)
    return _on_machine(contents, machine) if machine else contents
