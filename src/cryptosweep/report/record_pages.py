"""Where a number leads: its record, and the command that repeats it."""

import json
import shlex

from ..locations import PROGRAM
from ..model.budget import Budget
from ..model.record import Record
from ..store.commands import words_of
from ..store.integrity import to_json


def command_of(record: Record) -> str:
    """With the record's budget where that is larger than usual, or the point might be skipped."""
    stored = record.provenance.budget.as_limits()
    larger = [f"{name}={stored[name]}" for name, usual in Budget().as_limits().items() if stored[name] > usual]
    return f"{PROGRAM} one {shlex.join(words_of(record) + (['--budget', ','.join(larger)] if larger else []))}"


def text_of_record(record: Record) -> str:
    """JSON, with a line for each field and each metric. The checksum is of the stored form, and so is left out."""
    fields = json.loads(to_json(record))
    texts = {name: json.dumps(value) for name, value in fields.items() if name != "checksum"}
    if record.metrics:
        metrics = (f"  {json.dumps(name)}: {json.dumps(metric)}" for name, metric in fields["metrics"].items())
        texts["metrics"] = "{\n" + ",\n".join(metrics) + "}"
    return "{" + ",\n".join(f'"{name}": {text}' for name, text in texts.items()) + "}"
