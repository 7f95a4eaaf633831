"""Where a number leads: its record, and the command that repeats it."""

import itertools
import json
import shlex

from ..families import outside_folder_of
from ..locations import PROGRAM
from ..model.budget import Budget
from ..model.record import RankCores, Record
from ..store.commands import words_of
from ..store.integrity import to_json
from ..store.labels import renames_of


def command_of(record: Record) -> str:
    """With the record's budget where that is larger than usual, or the point might be skipped."""
    stored = record.provenance.budget.as_limits()
    larger = [f"{name}={stored[name]}" for name, usual in Budget().as_limits().items() if stored[name] > usual]
    options = ["--budget", ",".join(larger)] if larger else []
    options += [word for folder in outside_folder_of(record.experiment) for word in ("--family", str(folder))]
    return f"{PROGRAM} one {shlex.join(words_of(record) + options)}"


def _ranges(numbers: list[int]) -> str:
    """Such as 0-3, 8."""
    runs = itertools.groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    ends = [[number for _, number in run] for _, run in runs]
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in ends)


def _text_of_rank(own: RankCores) -> str:
    groups: dict[tuple[int, str], list[int]] = {}
    for cpu, socket, kind in zip(own.cpus, own.sockets, own.kinds or itertools.repeat(""), strict=False):
        groups.setdefault((socket, kind), []).append(cpu)
    places = [
        f"{kind} {'CPU' if len(cpus) == 1 else 'CPUs'} {_ranges(cpus)} of socket {socket}".strip()
        for (socket, kind), cpus in groups.items()
    ]
    return f"on {own.node}, {'pinned to' if own.pinned else 'not pinned, sharing'} {' and '.join(places)}"


def lines_of_cores(record: Record) -> list[str]:
    """A sentence for each rank."""
    ranks = record.provenance.cores
    return [f"{f'Rank {i} ran' if len(ranks) > 1 else 'Ran'} {_text_of_rank(own)}." for i, own in enumerate(ranks)]


def lines_of_times(record: Record) -> list[str]:
    """What a reader should know before trusting its times."""
    disturbed = [name for name, metric in record.metrics.items() if record.quality_of(metric) == "disturbed"]
    lines = [f"Disturbed: {', '.join(disturbed)}."] if disturbed else []
    renamed = [f"{new} as {old}" for old, new in renames_of(record).items() if new in record.metrics]
    return lines + [f"Its times have today's names here. It stores {', '.join(renamed)}."] * bool(renamed)


def text_of_record(record: Record) -> str:
    """JSON, with a line for each field and each metric. The checksum is of the stored form, and so is left out."""
    fields = json.loads(to_json(record))
    texts = {name: json.dumps(value) for name, value in fields.items() if name != "checksum"}
    if record.metrics:
        metrics = (f"  {json.dumps(name)}: {json.dumps(metric)}" for name, metric in fields["metrics"].items())
        texts["metrics"] = "{\n" + ",\n".join(metrics) + "}"
    return "{" + ",\n".join(f'"{name}": {text}' for name, text in texts.items()) + "}"
