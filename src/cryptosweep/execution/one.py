"""`cryptosweep one`: a single point, here and now. Nothing is stored."""

import json
import re
import sys
from pathlib import Path

from . import build, records
from .budget import Budget, Limits
from .documents import read_text
from .driver import Driver
from .errors import BadInput
from .families import Experiment, Json, Value, experiment_named
from .integrity import FINE, Damaged, Place, parse_record
from .machines import Machines
from .measure import Conditions, measure
from .points import Point, assignments, beyond_defaults, prepare_inputs, format_value
from .profile import Profile
from .quantities import format_size, format_duration, with_decimals
from .security import security_of
from .values import parse_value, split_assignment


def _texts(experiment: Experiment, words: list[str]) -> dict[str, str]:
    texts = {}
    for key, text in map(split_assignment, words):
        if (name := experiment.parameter_named(key)) in texts:
            raise BadInput(f"the key '{name}' is repeated")
        texts[name] = text
    return texts


def _values(experiment: Experiment, texts: dict[str, str]) -> dict[str, Value]:
    return {name: parse_value(experiment, name, text, Path.cwd()) for name, text in texts.items()}


def point_from_words(words: list[str], limits: Limits) -> Point:
    if not words:
        raise BadInput("name an experiment, or give --like RECORD.json; `list` shows the experiments")
    experiment = experiment_named(words[0])
    return Point.make(experiment, _values(experiment, _texts(experiment, words[1:])), Budget(**limits))


def _read_record(name: str) -> Json:
    """From FILE.json, or FILE.jsonl:LINE."""
    packed = re.fullmatch(r"(.*\.jsonl):([1-9]\d*)", name)
    place = Place(Path(packed[1]), int(packed[2])) if packed else Place(Path(name))
    text = read_text(place.file)
    if place.line:
        text = "".join(text.split("\n")[place.line - 1 : place.line])
    try:
        return parse_record(text.encode(), place)
    except Damaged as damage:
        raise BadInput(f"{place} is not a record: {damage}") from None


def point_like(name: str, words: list[str], limits: Limits) -> Point:
    record = _read_record(name)
    experiment = experiment_named(record["experiment"])
    texts = _texts(experiment, assignments(beyond_defaults(experiment, record["params"])))
    changes = _texts(experiment, words)
    for key, parameter in experiment.parameters.items():
        if any(rule["vector"] in changes for rule in parameter.get("length_of", ())):
            texts.pop(key, None)  # the new vector sets it
    stored = record["provenance"].get("budget", {})
    budget = Budget(**{key: stored[key] for key in vars(Budget()) if key in stored}).changed(limits)
    point = Point.make(experiment, _values(experiment, texts | changes), budget)
    for key, digest in record["provenance"].get("inputs", {}).items():
        if key not in changes and point.inputs.get(key) != digest:
            raise BadInput(f"{texts.get(key)} has changed since the record was made; give {key}=PATH")
    return point


def _print_readably(point: Point, record: Json) -> None:
    facts: dict[str, Value] = {"status": record["status"], "reason": record["reason"], "output": record["output"]}
    facts["derived"] = " ".join(assignments(record["derived"])) or None
    if record["status"] == "ok":
        facts["security"] = str(security_of(record)) or None
    for name in point.experiment.metrics:
        if metric := record["metrics"].get(name):
            value, unit = metric["value"], metric["unit"]
            text = f"{value:,}" if isinstance(value, int) else with_decimals(value, 6)
            if unit == "s":
                text = format_duration(value)
            elif unit == "B":
                text += " B" + (f" ({format_size(value)})" if value >= 2**20 else "")
            facts[name] = text + ("" if metric["basis"] == "measured" else f"  [{metric['basis']}]")
    if len(point.experiment.parameters["backend"]["choices"]) > 1:
        facts["backend"] = record["provenance"]["backend"]
    print(point)
    width = max(map(len, facts))
    for name, fact in facts.items():
        if fact is not None:
            print(f"  {name:<{width}}  {format_value(fact)}")


def run_one(point: Point, as_json: bool, keep: Path | None, scratch: str | None) -> int:
    profile, machines = Profile(), Machines.local()
    cuda = profile.cuda if machines.gpu_families([point]) else ""
    prepare_inputs([point])
    build.ensure_driver(point.experiment.family, profile.mpi, cuda)
    driver = Driver.on_host(point.experiment.family, profile.mpi, cuda)
    (estimate,) = driver.estimate([point])
    record = records.new_record(point, driver, records.current_commit(), run=None)
    if reason := machines.reason_to_skip(point, estimate):
        record = records.skipped(record, reason)
    else:
        if keep:
            try:
                keep.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise BadInput(f"--keep: cannot make the folder {keep}: {error.strerror}") from None
        conditions = Conditions(
            profile,
            machines.cores_per_rank(point),
            point.budget.memory,
            estimate["disk"],
            scratch,
            str(keep.absolute()) if keep else None,
            lambda: print("Waiting for cores that other points are timed on", file=sys.stderr),
        )
        result, log = measure(point, driver, conditions)
        if result["status"] == "bad-input":
            raise BadInput(result["reason"])
        if result["status"] == "failed":
            print(log, file=sys.stderr)
        record = records.completed(record, result)
    if as_json:
        print(json.dumps(record))
    else:
        _print_readably(point, record)
    return 0 if record["status"] in FINE else 1
