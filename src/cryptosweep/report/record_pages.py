"""Where a number leads: its record, and the command that repeats it."""

import json
import re
import shlex

from ..sweep.budget import Budget
from ..sweep.families import Json
from ..sweep.status import PROGRAM, words_of


def file_name(experiment: str) -> str:
    return re.sub(r"[^\w-]", "_", experiment)


def page_of(experiment: str) -> str:
    return f"records/{file_name(experiment)}.html"


def command_of(record: Json) -> str:
    """With the record's budget where that is larger than usual, or the point might be skipped."""
    stored = record["provenance"].get("budget") or {}
    larger = [f"{name}={stored[name]}" for name, usual in vars(Budget()).items() if stored.get(name, 0) > usual]
    return f"{PROGRAM} one {shlex.join(words_of(record) + (['--budget', ','.join(larger)] if larger else []))}"


def text_of_record(record: Json) -> str:
    """JSON, with a line for each field and each metric. The checksum is of the stored form, and so is left out."""

    def lines(fields: Json, indent: str) -> str:
        return ",\n".join(
            f"{indent}{json.dumps(name)}: "
            + (f"{{\n{lines(value, '  ')}}}" if value is record["metrics"] and value else json.dumps(value))
            for name, value in fields.items()
            if name != "checksum"
        )

    return f"{{{lines(record, '')}}}"
