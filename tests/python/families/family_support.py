"""Typed records and the papers' scripts, for the families' tests."""

import msgspec
from support import ROOT

from cryptosweep.families import load_script
from cryptosweep.model.record import Record


def typed(record):
    """A record as `one --json` prints it, as a Record."""
    return msgspec.convert(record, Record)


def stored(experiment, store=ROOT / "results" / "reference"):
    """The records of a packed store that are ok."""
    packed = msgspec.json.Decoder(Record).decode_lines((store / "points" / f"{experiment}.jsonl").read_bytes())
    return [record for record in packed if record.is_ok]


def plot_script(paper):
    return load_script(ROOT / "scripts" / "plot" / f"{paper}.py")
