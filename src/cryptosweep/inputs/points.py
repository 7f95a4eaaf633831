"""A point: one experiment at one choice of parameters."""

import hashlib
import json
import shlex
from collections.abc import Mapping
from dataclasses import dataclass

from . import downloads, programs
from .budget import Budget
from .errors import BadInput
from .families import Experiment, Json, Value, experiments
from .files import file_hash


def assignments(values: Mapping[str, Value]) -> list[str]:
    """As `one` takes them."""
    return [f"{name}={format_value(value)}" for name, value in values.items()]


def format_value(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)


def beyond_defaults(experiment: Experiment, values: Mapping[str, Value]) -> dict[str, Value]:
    defaults = experiment.defaults
    return {name: value for name, value in values.items() if value != defaults.get(name)}


def point_id(experiment: Experiment, given: Mapping[str, Value], inputs: Mapping[str, str]) -> str:
    """An input file counts by its hash, and not by its path."""
    identity = json.dumps([experiment.name, {**given, **inputs}], sort_keys=True)
    return hashlib.sha256(identity.encode()).hexdigest()[:16]


def is_compiled(experiment: Experiment, name: str, path: Value) -> bool:
    return "compiled" in experiment.parameters[name] and programs.is_source(str(path))


@dataclass(frozen=True)
class Point:
    experiment: Experiment
    given: dict[str, Value]  #: only what differs from the defaults
    inputs: dict[str, str]  #: the hash of each input file
    id: str
    budget: Budget
    origin: str  #: the file and line that asked for it

    @classmethod
    def make(cls, experiment: Experiment, values: Mapping[str, Value], budget: Budget, origin: str = "") -> "Point":
        given = beyond_defaults(experiment, _with_lengths(experiment, values))
        inputs = {
            name: (programs.hash_of if is_compiled(experiment, name, path) else file_hash)(str(path))
            for name, path in given.items()
            if experiment.parameters[name]["type"] == "file"
        }
        if 0 < len(given.keys() & experiment.dataset_files) < len(experiment.dataset_files):
            raise BadInput(f"give all of {', '.join(experiment.dataset_files)}, or none")
        return cls(experiment, given, inputs, point_id(experiment, given, inputs), budget, origin)

    @property
    def params(self) -> dict[str, Value]:
        return self.experiment.defaults | self.given

    @property
    def datasets(self) -> set[str]:
        """Those that stand in for files that were not given."""
        return {dataset for name, (dataset, _) in self.experiment.dataset_files.items() if name not in self.given}

    @property
    def compiled(self) -> list[str]:
        """The parameters that name a Cryptol program."""
        return [name for name in self.inputs if is_compiled(self.experiment, name, self.given[name])]

    @property
    def for_driver(self) -> dict[str, Value]:
        """What was given, with the datasets' files and the compiled programs."""
        stand_ins = self.experiment.dataset_files.items()
        datasets = {name: str(downloads.folder_of(dataset) / file) for name, (dataset, file) in stand_ins}
        return datasets | self.given | {name: str(programs.compiled_path(self.inputs[name])) for name in self.compiled}

    @property
    def needs_gpu(self) -> bool:
        return self.given.get("backend") == "cuda"

    def count(self, name: str) -> int:
        """Of threads or ranks."""
        return int(self.given.get(name) or 1)

    def __str__(self) -> str:
        words = [word if len(word) < 60 else word[:57] + "..." for word in assignments(self.given)]
        return shlex.join([self.experiment.name, *words])

    def to_json(self) -> Json:
        return vars(self) | {"experiment": self.experiment.name, "budget": vars(self.budget)}

    @classmethod
    def from_json(cls, fields: Json) -> "Point":
        experiment = experiments()[fields["experiment"]]
        return cls(**fields | {"experiment": experiment, "budget": Budget(**fields["budget"])})


def datasets_of(points: list[Point]) -> list[str]:
    return sorted({dataset for point in points for dataset in point.datasets})


def programs_of(points: list[Point]) -> dict[str, str]:
    """The path of each Cryptol program, by its hash."""
    return {point.inputs[name]: str(point.given[name]) for point in points for name in point.compiled}


def prepare_inputs(points: list[Point]) -> None:
    """What the workflow's fetch and compile rules do, for the commands that go without it."""
    for digest, path in programs_of(points).items():
        programs.ensure(digest, path)
    for dataset in datasets_of(points):
        downloads.ensure(dataset)


def _with_lengths(experiment: Experiment, values: Mapping[str, Value]) -> dict[str, Value]:
    filled = experiment.defaults | dict(values)
    for name, parameter in experiment.parameters.items():
        for rule in parameter.get("length_of", ()):
            applies = all(filled[key] in allowed for key, allowed in rule["when"].items())
            if name not in values and applies and filled[rule["vector"]] is not None:
                filled[name] = str(filled[rule["vector"]]).count(",") + 1
                break
    return filled
