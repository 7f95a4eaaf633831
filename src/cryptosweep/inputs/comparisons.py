"""A family's comparisons.yaml: which of its times stand beside which of ours. docs/peers.md defines each key."""

import re
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field, structs

from ..families import experiments, family_folders
from ..model.errors import BadInput
from ..model.experiment import Experiment, Params, format_value
from ..schemas import read_yaml, require_name, yaml_context
from .values import parse_value

#: A parameter's value in the name of some work, as in "a product of {pairings} pairings".
PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Time(Struct, frozen=True, forbid_unknown_fields=True):
    work: str
    metric: str
    our_metric: str = ""
    unlike: str = ""


class Comparison(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    peer: str
    library: str = ""
    experiment: str
    when: Params = field(default_factory=dict)
    ours: str
    at: Params = field(default_factory=dict)
    unlike: str = ""
    times: Annotated[list[Time], Meta(min_length=1)]


def comparisons_file(family: str) -> Path:
    return family_folders()[family] / "comparisons.yaml"


def _experiment(name: str) -> Experiment:
    require_name(name, experiments(), "experiment")
    return experiments()[name]


def _checked_values(experiment: Experiment, values: Params, path: Path, *keys: str | int) -> Params:
    checked = {}
    for name, value in values.items():
        with yaml_context(path, *keys, name):
            require_name(name, experiment.parameters, f"{experiment.name} parameter")
            checked[name] = parse_value(experiment, name, format_value(value), path.parent)
    return checked


def _require_time(experiment: Experiment, metric: str) -> None:
    require_name(metric, experiment.metrics, f"{experiment.name} metric")
    if experiment.metrics[metric].unit != "s":
        raise BadInput(f"{metric} of {experiment.name} is not a time")


def _checked(comparison: Comparison, path: Path, index: int) -> Comparison:
    with yaml_context(path, index, "experiment"):
        theirs = _experiment(comparison.experiment)
    with yaml_context(path, index, "ours"):
        ours = _experiment(comparison.ours)
    times = [structs.replace(time, our_metric=time.our_metric or time.metric) for time in comparison.times]
    for number, time in enumerate(times):
        with yaml_context(path, index, "times", number):
            _require_time(theirs, time.metric)
            _require_time(ours, time.our_metric)
            for name in PLACEHOLDER.findall(time.work):
                require_name(name, theirs.parameters, f"{theirs.name} parameter")
    return structs.replace(
        comparison,
        library=comparison.library or comparison.peer,
        when=_checked_values(theirs, comparison.when, path, index, "when"),
        at=_checked_values(ours, comparison.at, path, index, "at"),
        times=times,
    )


def of_family(family: str) -> list[Comparison]:
    """Checked against the experiments, and with every default filled in."""
    path = comparisons_file(family)
    listed = read_yaml(path, list[Comparison]) if path.exists() else []
    return [_checked(comparison, path, index) for index, comparison in enumerate(listed)]
