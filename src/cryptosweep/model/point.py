"""A point: one experiment at one choice of parameters."""

import hashlib
import json
import shlex
from collections.abc import Mapping

from msgspec import Struct

from .budget import Budget
from .experiment import Experiment, Params, Value, assignments

_CANONICAL = json.JSONEncoder(sort_keys=True, check_circular=False)


def point_id(experiment: str, given: Mapping[str, Value], inputs: Mapping[str, str]) -> str:
    """An input file counts by its hash, and not by its path."""
    return hashlib.sha256(_CANONICAL.encode([experiment, {**given, **inputs}]).encode()).hexdigest()[:16]


class Point(Struct, frozen=True):
    experiment: Experiment
    given: Params  #: only what differs from the defaults
    inputs: dict[str, str]  #: the hash of each input file
    id: str
    budget: Budget
    origin: str = ""  #: the file and line that asked for it
    group: str = ""  #: shared by the points that one grid cell gave several experiments, which then take turns

    @property
    def params(self) -> Params:
        return self.experiment.defaults | self.given

    @property
    def threads(self) -> int:
        return int(self.given.get("threads") or 1)

    @property
    def ranks(self) -> int:
        return int(self.given.get("ranks") or 1)

    @property
    def oversubscribes(self) -> bool:
        return bool(self.given.get("oversubscribe"))

    @property
    def needs_gpu(self) -> bool:
        return self.given.get("backend") == "cuda"

    @property
    def variant(self) -> str:
        return self.experiment.variant_for(self.params) if self.experiment.variants else ""

    @property
    def datasets(self) -> set[str]:
        """Those that are used in place of files that were not given."""
        return {dataset for name, (dataset, _) in self.experiment.dataset_files.items() if name not in self.given}

    @property
    def programs(self) -> dict[str, str]:
        """The path of each Cryptol program that it names, by the program's hash."""
        return {self.inputs[name]: str(self.given[name]) for name in self.experiment.programs_in(self.given)}

    def __str__(self) -> str:
        given = self.experiment.as_given(self.given)
        words = [word if len(word) < 60 else word[:57] + "..." for word in assignments(given)]
        return shlex.join([self.experiment.name, *words])


class Estimate(Struct, frozen=True):
    """What a point's driver expects it to take."""

    seconds: float
    memory: float
    disk: float
