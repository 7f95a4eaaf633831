"""A sweep before it is expanded: its size is known, and checked, first."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from ..model import quantities
from ..model.budget import Budget, Limits
from ..model.errors import BadInput, error_context, resolve_name, warn
from ..model.experiment import Experiment, Params, Value
from ..model.point import Point
from .points import input_hash, make_point
from .values import check_list, parse_value, split_assignment

MAX_POINTS = 1_000_000


@dataclass(frozen=True)
class Entry:
    """Each row, crossed with the grid, less the excluded."""

    experiment: Experiment
    rows: list[tuple[str, Params]]  #: each with its file and line
    budget: Budget
    grid: dict[str, Sequence[Value]] = field(default_factory=dict)
    exclude: list[dict[str, Sequence[Value]]] = field(default_factory=list)
    #: Where one grid lists several experiments: its file and line, and the keys that they all have.
    shared: tuple[str, tuple[str, ...]] | None = None

    @property
    def size(self) -> int:
        return len(self.rows) * math.prod(len(values) for values in self.grid.values())

    def points(self, limits: Limits) -> Iterator[Point]:
        budget = self.budget.with_limits(limits)
        hash_input = functools.cache(input_hash)
        for origin, row in self.rows:
            for combination in itertools.product(*self.grid.values()):
                values = row | dict(zip(self.grid, combination, strict=True))
                point = make_point(self.experiment, values, budget, origin, hash_input)
                if not self.exclude or not any(_matches(rule, point.params) for rule in self.exclude):
                    yield structs.replace(point, group=self._group_of(values)) if self.shared else point

    def _group_of(self, values: Params) -> str:
        where, names = self.shared or ("", ())
        return repr((where, sorted((name, value) for name, value in values.items() if name in names)))


def _matches(rule: dict[str, Sequence[Value]], params: Params) -> bool:
    return all(params[name] in values for name, values in rule.items())


def shared_parameter(name: str, experiments: Sequence[Experiment]) -> str:
    """For a key that need only suit some of a sweep's experiments."""
    known = dict.fromkeys(key for experiment in experiments for key in experiment.parameters)
    return resolve_name(name, known, "parameter")


def experiments_using(name: str, text: str, experiments: Sequence[Experiment]) -> list[Experiment]:
    """The experiments that get a sweep-wide value. If it suits none, all that have the key, so that one refuses it."""
    having = [experiment for experiment in experiments if name in experiment.parameters]
    using = [experiment for experiment in having if experiment.can_vary(name)] or having
    if name != "backend":
        return using
    return [each for each in using if text.strip().lower() in each.parameters[name].choices] or using


def with_overrides(entries: list[Entry], overrides: Sequence[str]) -> list[Entry]:
    """Each --set key=v1,v2 replaces that key, in the experiments that use it."""
    experiments = list({entry.experiment: None for entry in entries})
    seen = set()
    for word in overrides:
        with error_context("--set"):
            key, text = split_assignment(word)
            name = shared_parameter(key, experiments)
            if name in seen:
                raise BadInput(f"{name} is given twice")
            seen.add(name)
            axes = _axes(name, text, experiments)
        entries = [
            replace(entry, grid=entry.grid | {name: axes[entry.experiment]}) if entry.experiment in axes else entry
            for entry in entries
        ]
    return entries


def _axes(name: str, text: str, experiments: Sequence[Experiment]) -> dict[Experiment, list[Value]]:
    axes: dict[Experiment, list[Value]] = {}
    maximum = 0.0
    for experiment in experiments_using(name, "", experiments):
        parameter = experiment.parameters[name]
        check_list(experiment, name, text)
        if parameter.is_number:
            maximum = max(maximum, parameter.max_magnitude)
        for part in [text] if parameter.type in ("vector", "text") else text.split(","):
            if name != "backend" or experiment in experiments_using(name, part, experiments):
                axes.setdefault(experiment, []).append(parse_value(experiment, name, part, Path()))
    if quantities.could_be_one_number(text, maximum):
        warn(f"--set {name}={text} is read as {text.count(',') + 1} values, and not as {text.replace(',', '')}")
    return axes


def expand(entries: list[Entry], limits: Limits) -> list[Point]:
    """Each point once, with the largest budget that any entry gives it."""
    size = sum(entry.size for entry in entries)
    if size > MAX_POINTS:
        where = max(entries, key=lambda entry: entry.size).rows[0][0]
        raise BadInput(f"{where}: the sweep has {size:,} points, and the limit is {MAX_POINTS:,}")
    points: dict[str, Point] = {}
    for entry in entries:
        for point in entry.points(limits):
            known = points.setdefault(point.id, point)
            if known is not point and (known.budget != point.budget or point.group):
                budget = known.budget.widened(point.budget)
                points[point.id] = structs.replace(known, budget=budget, group=known.group or point.group)
    if not points:
        raise BadInput("the sweep has no points")
    return list(points.values())
