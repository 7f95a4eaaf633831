"""A single point, from words such as EXPERIMENT key=value."""

from pathlib import Path

from ..families import experiment_named
from ..model.budget import Budget, Limits
from ..model.errors import BadInput
from ..model.experiment import Experiment, assignments
from ..model.point import Point
from ..model.record import Record
from .points import make_point
from .values import parse_value, split_assignment


def _texts(experiment: Experiment, words: list[str]) -> dict[str, str]:
    texts = {}
    for key, text in map(split_assignment, words):
        if (name := experiment.parameter_named(key)) in texts:
            raise BadInput(f"the key '{name}' is repeated")
        texts[name] = text
    return texts


def _point(experiment: Experiment, texts: dict[str, str], budget: Budget) -> Point:
    values = {name: parse_value(experiment, name, text, Path()) for name, text in texts.items()}
    return make_point(experiment, values, budget)


def point_from_words(words: list[str], limits: Limits) -> Point:
    if not words:
        raise BadInput("name an experiment, or give --like RECORD.json; `list` shows the experiments")
    experiment = experiment_named(words[0])
    return _point(experiment, _texts(experiment, words[1:]), Budget(**limits))


def point_like(record: Record, words: list[str], limits: Limits) -> Point:
    """The record's point, with the changes that the key=value words make."""
    experiment = experiment_named(record.experiment)
    chosen = experiment.chosen_for_level(record.params).items()  # these follow a change of `security`
    given = {name: value for name, value in experiment.as_given(record.params).items() if (name, value) not in chosen}
    texts = _texts(experiment, assignments(given))
    changes = _texts(experiment, words)
    for name, rules in experiment.length_rules.items():
        if any(rule.vector in changes for rule in rules):
            texts.pop(name, None)  # the new vector sets it
    point = _point(experiment, texts | changes, record.provenance.budget.with_limits(limits))
    for name, digest in record.provenance.inputs.items():
        if name not in changes and point.inputs.get(name) != digest:
            raise BadInput(f"{texts.get(name)} has changed since the record was made; give {name}=PATH")
    return point
