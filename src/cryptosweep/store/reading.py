"""Stores as a command shows them: joined, narrowed to one machine on request, and never silent about a choice."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from .. import files
from ..model.errors import BadInput, quoted
from ..model.quantities import plural
from ..model.record import Record
from .contents import Contents
from .family_list import recall_families_of
from .integrity import Damaged, NewerFormat, Place, parse_record
from .scan import scan
from .store import Store


def read_record(name: str) -> Record:
    """From FILE.json, or FILE.jsonl:LINE."""
    packed = re.fullmatch(r"(.*\.jsonl):([1-9]\d*)", name)
    place = Place(Path(packed[1]), int(packed[2])) if packed else Place(Path(name))
    for store in list(place.file.absolute().parents)[1:3]:  # of a packed record, and of a loose one
        recall_families_of(store)
    try:
        return parse_record(_line_at(place) if packed else files.read_text(place.file).encode())
    except Damaged as damage:
        raise BadInput(f"{place} is not a record: {damage}") from None
    except NewerFormat as error:
        raise error.at(place) from None


def _line_at(place: Place) -> bytes:
    """A pack may be far larger than any file that is read whole."""
    try:
        with place.file.open("rb") as file:
            return next((text for line, text in enumerate(file, start=1) if line == place.line), b"")
    except OSError as error:
        raise BadInput(f"cannot read {place.file}: {error.strerror}") from None


def machine_notice(contents: Contents) -> str:
    """Empty unless a current record stands in front of another machine's times."""
    others = contents.of_other_machines()
    if not others:
        return ""
    points = {entry.id for entry in others}
    current = " and ".join(sorted({contents.current[point_id].facts.machine for point_id in points}))
    earlier = " and ".join(sorted({entry.facts.machine for entry in others}))
    wrong = sum(entry.facts.status == "wrong" for entry in others)
    caveat = f", with {plural(wrong, 'wrong answer')}" if wrong else ""
    return (
        f"Several machines have measured {plural(len(points), 'point')}. The later records are current, from "
        f"{current}; those from {earlier} are kept too{caveat}. "
        "report, compare, plot and table take one machine's with --machine."
    )


def tell_of_damage(contents: Contents) -> None:
    for place, damage in contents.damaged.items():
        print(f"{place} is damaged ({damage}), and left out", file=sys.stderr)


def tell_of_machines(contents: Contents) -> None:
    if notice := machine_notice(contents):
        print(notice, file=sys.stderr)


def on_machine(contents: Contents, name: str) -> Contents:
    """`name` is part of a CPU's or GPU's name, or a host."""
    entries = [entry for entry in contents.everything() if entry.id in contents.current]
    named = [entry for entry in entries if name.casefold() in entry.facts.machine.casefold()]
    chosen = named or [entry for entry in entries if entry.facts.host == name]
    if not chosen:
        known = sorted({entry.facts.machine for entry in entries} - {""})
        raise BadInput(f"--machine: no record is from {quoted(name)}; the records are from {'; '.join(known)}")
    # A skip, a crash or a timeout names only its host, and so goes with that host's other records.
    hosts = {entry.facts.host for entry in named}
    chosen += [entry for entry in entries if not entry.facts.machine and entry.facts.host in hosts]
    return Contents((structs.replace(entry, in_history=False) for entry in chosen), contents.damaged)


def read_stores(stores: Sequence[Store], machine: str | None = None) -> Contents:
    parts = scan([store.directory for store in stores])
    damaged = {place: damage for part in parts for place, damage in part.damaged.items()}
    contents = Contents((entry for part in parts for entry in part.everything()), damaged)
    return on_machine(contents, machine) if machine else contents
