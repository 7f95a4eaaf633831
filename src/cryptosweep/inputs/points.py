"""Makes a point of checked values: fills in vectors' lengths and what `security` chooses, and hashes its files."""

from collections.abc import Callable, Mapping

from ..files import file_hash
from ..model.budget import Budget
from ..model.errors import BadInput
from ..model.experiment import Experiment, Params, Value
from ..model.point import Point, point_id
from ..toolchain import programs


def input_hash(path: str, is_program: bool) -> str:
    return programs.hash_of(path) if is_program else file_hash(path)


def _with_lengths(experiment: Experiment, values: Mapping[str, Value]) -> Params:
    params = {**experiment.defaults, **values}
    for name, rules in experiment.length_rules.items():
        for rule in rules if name not in values else ():
            if params[rule.vector] is not None and all(params[key] in among for key, among in rule.when.items()):
                params[name] = str(params[rule.vector]).count(",") + 1
                break
    return params


def make_point(
    experiment: Experiment,
    values: Mapping[str, Value],
    budget: Budget,
    origin: str = "",
    hash_input: Callable[[str, bool], str] = input_hash,
) -> Point:
    """A caller that makes many points passes a cached `input_hash`, so that each file is read once."""
    given = experiment.non_default(_with_lengths(experiment, {**experiment.chosen_for_level(values), **values}))
    inputs = {
        name: hash_input(str(path), name in experiment.programs_in(given))
        for name, path in given.items()
        if experiment.parameters[name].type == "file"
    }
    if 0 < len(given.keys() & experiment.dataset_files) < len(experiment.dataset_files):
        raise BadInput(f"give all of {', '.join(experiment.dataset_files)}, or none")
    return Point(experiment, given, inputs, point_id(experiment.name, given, inputs), budget, origin)
