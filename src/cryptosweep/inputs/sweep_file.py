"""Reads a sweep file into entries and views. Every refusal names the file and line."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from ..families import experiment_named
from ..model import quantities
from ..model.budget import Budget, Limits
from ..model.errors import BadInput, error_context
from ..model.experiment import Experiment, Params, Value
from ..model.views import DEFAULT_PAGE, Page
from ..toolchain.descriptions import use_families
from .budgets import parse_limit
from .grid import MAX_POINTS, Entry, experiments_using, shared_parameter
from .point_lists import read_point_list
from .values import check_list, exact_real, parse_value
from .view_names import Names, page_named
from .views import LocatedView, read_figure, read_table
from .yaml_nodes import Node, read_yaml


@dataclass(frozen=True)
class SweepFile:
    entries: list[Entry]  #: those of the targets that it includes come first, in their order
    views: list[LocatedView]
    page: Page


def _value(experiment: Experiment, name: str, node: Node) -> Value:
    is_vector = node.is_list and experiment.parameters[name].type == "vector"
    text = ", ".join(item.text() for item in node.items()) if is_vector else node.text()
    with error_context(node.where):
        if node.is_null:
            raise BadInput(f'{name}: {text} is no value; leave the key out for the default, or write "" for no text')
        if is_vector:
            quantities.refuse_split_number(node.as_typed())
        return parse_value(experiment, name, text, node.path.parent)


def _range(experiment: Experiment, name: str, node: Node) -> Sequence[Value]:
    fields = node.fields_among(("from", "to", "step", "times"))
    kind = experiment.parameters[name].type
    if kind not in ("integer", "real"):
        raise BadInput(f"{node.where}: {name} is not a number, so it cannot be a range")
    if not {"from", "to"} <= fields.keys() or {"step", "times"} <= fields.keys():
        raise BadInput(f"{node.where}: a range has from and to, and either step or times")
    for end in ("from", "to"):
        _value(experiment, name, fields[end])
    real = partial(exact_real, experiment.parameters[name])
    parse: Callable[[str], int | Fraction] = quantities.whole_number if kind == "integer" else real
    numbers = {key: Fraction(field.parsed(parse)) for key, field in fields.items()}
    first, last = numbers["from"], numbers["to"]
    convert = int if kind == "integer" else float
    if "times" in numbers:
        if numbers["times"] <= 1 or not 0 < first <= last:
            raise BadInput(f"{node.where}: a range with times needs 0 < from <= to and times above 1")
        values: list[Value] = []
        while first <= last:
            values.append(convert(first))
            first *= numbers["times"]
            if len(values) > 2000:
                raise BadInput(f"{node.where}: a range with times may have at most 2000 values")
        return values
    step = numbers.get("step", Fraction(1))
    if step == 0 or (last - first) / step < 0:
        raise BadInput(f"{node.where}: the range is empty; its step must lead from 'from' to 'to'")
    count = (last - first) // step + 1
    if count > MAX_POINTS:
        raise BadInput(f"{node.where}: the range has {count:,} points, and the limit is {MAX_POINTS:,}")
    if kind == "integer":
        return range(int(first), int(first + count * step), int(step))
    return [float(first + index * step) for index in range(count)]


def _axis(experiment: Experiment, name: str, node: Node) -> Sequence[Value]:
    if node.is_mapping:
        return _range(experiment, name, node)
    if node.is_quoted:
        return [_value(experiment, name, node)]
    if not node.items():
        raise BadInput(f"{node.where}: {name} has no values")
    if node.is_list:
        with error_context(node.where):
            check_list(experiment, name, node.as_typed())
    return [_value(experiment, name, item) for item in node.items()]


def _fields_for(experiment: Experiment, listed: list[Experiment], node: Node) -> dict[str, Node]:
    """Where an entry lists several experiments, a key applies to those that have it."""
    if len(listed) == 1:
        return node.fields(experiment.parameter_named)
    fields = node.fields(lambda name: shared_parameter(name, listed))
    return {name: value for name, value in fields.items() if experiment in experiments_using(name, "", listed)}


def _axes(experiment: Experiment, fields: dict[str, Node]) -> dict[str, Sequence[Value]]:
    return {name: _axis(experiment, name, values) for name, values in fields.items()}


def _values(experiment: Experiment, fields: dict[str, Node]) -> Params:
    return {name: _value(experiment, name, node) for name, node in fields.items()}


def _rows(experiment: Experiment, listed: list[Experiment], node: Node) -> list[tuple[str, Params]]:
    rows = []
    for item in node.items():
        if item.is_mapping or item.is_list:
            rows.append((item.where, _values(experiment, _fields_for(experiment, listed, item))))
        else:
            rows += item.parsed(lambda name: read_point_list(node.path.parent / name, experiment))
    if not rows:
        raise BadInput(f"{node.where}: there are no points")
    return rows


def _exclusions(experiment: Experiment, listed: list[Experiment], node: Node) -> list[dict[str, Sequence[Value]]]:
    """A rule with a key that the experiment lacks matches none of its points."""
    rules = [(rule, _fields_for(experiment, listed, rule)) for rule in node.items()]
    return [_axes(experiment, own) for rule, own in rules if own and len(own) == len(rule.fields(str))]


def _limits(fields: dict[str, Node]) -> Limits:
    limits: Limits = {}
    if "budget" in fields:
        for name, node in fields["budget"].fields_among(Budget().as_limits()).items():
            limits |= node.parsed(partial(parse_limit, name))
    return limits


def _entry(experiment: Experiment, listed: list[Experiment], where: str, fields: dict[str, Node]) -> Entry:
    rows = _rows(experiment, listed, fields["points"]) if "points" in fields else [(where, {})]
    grid = _axes(experiment, _fields_for(experiment, listed, fields["grid"])) if "grid" in fields else {}
    for origin, row in rows:
        if both := row.keys() & grid.keys():
            raise BadInput(f"{origin}: the key '{min(both)}' is repeated: the grid has it too")
    exclude = _exclusions(experiment, listed, fields["exclude"]) if "exclude" in fields else []
    common = tuple(name for name in experiment.parameters if all(name in each.parameters for each in listed))
    return Entry(experiment, rows, Budget(), grid, exclude, (where, common) if len(listed) > 1 else None)


def _entries(node: Node, budget: Budget) -> list[Entry]:
    """One for each experiment that it lists."""
    fields = node.fields_among(("experiment", "grid", "points", "exclude", "budget"))
    names = fields["experiment"].items() if "experiment" in fields else []
    if not (listed := list({name.parsed(experiment_named): None for name in names})):
        raise BadInput(f"{node.where}: the entry names no experiment")
    entries = [_entry(experiment, listed, node.where, fields) for experiment in listed]
    return [replace(entry, budget=budget.with_limits(_limits(fields))) for entry in entries]


def _with_defaults(entry: Entry, defaults: dict[str, Node], users: dict[str, list[Experiment]]) -> Entry:
    own = {
        name: node
        for name, node in defaults.items()
        if entry.experiment in users[name] and name not in entry.grid and not all(name in row for _, row in entry.rows)
    }
    values = _values(entry.experiment, own)
    return replace(entry, rows=[(where, values | row) for where, row in entry.rows])


def _all_entries(root: Node, fields: dict[str, Node], include: Callable[[str, Path], list[Entry]]) -> list[Entry]:
    path = root.path
    for folder in fields["families"].items() if "families" in fields else []:
        folder.parsed(lambda name: use_families([path.parent / os.path.expanduser(name)]))
    limits = _limits(fields)
    entries = []
    for target in fields["include"].items() if "include" in fields else []:
        included = target.parsed(lambda name: include(name, path.parent))
        entries += [replace(entry, budget=entry.budget.with_limits(limits)) for entry in included]
    if "experiments" in fields:
        entries += [entry for node in fields["experiments"].items() for entry in _entries(node, Budget(**limits))]
    if not entries:
        raise BadInput(f"{root.where}: the sweep lists no experiments")
    if "defaults" not in fields:
        return entries
    experiments = list({entry.experiment: None for entry in entries})
    defaults = fields["defaults"].fields(lambda name: shared_parameter(name, experiments))
    users = {
        name: experiments_using(name, "" if node.is_list else node.text(), experiments)
        for name, node in defaults.items()
    }
    return [_with_defaults(entry, defaults, users) for entry in entries]


def read_sweep(path: Path, include: Callable[[str, Path], list[Entry]]) -> SweepFile:
    """`include` reads another target, given its name and the folder to look in."""
    root = read_yaml(path)
    fields = root.fields_among(
        ("families", "defaults", "budget", "experiments", "include", "figures", "tables", "page")
    )
    entries = _all_entries(root, fields, include)
    page = fields["page"].parsed(page_named) if "page" in fields else DEFAULT_PAGE
    names = Names({entry.experiment: None for entry in entries})
    readers = {"figures": read_figure, "tables": read_table}
    views = [read(node, names, page) for key, read in readers.items() if key in fields for node in fields[key].items()]
    return SweepFile(entries, views, page)
