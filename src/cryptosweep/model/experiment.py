"""An experiment, as its driver describes it."""

import functools
import math
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, field

from .errors import resolve_name
from .security import not_reached

Value = bool | int | float | str | None
Params = dict[str, Value]

#: The settings that decide only how many samples are taken.
SAMPLING_SETTINGS = ("repeats", "precision")
#: Every experiment has these. They say how a point is run, and not what is run.
SETTINGS = (*SAMPLING_SETTINGS, "seed", "threads", "ranks", "backend", "oversubscribe")


class LengthRule(Struct, frozen=True):
    """Unless it is given, the parameter is the length of `vector`, where the other parameters are among `when`."""

    vector: str
    when: dict[str, list[Value]]


class Level(Struct, frozen=True, omit_defaults=True):
    """A value that the field accepts for a `security` of up to `bits`, where the other parameters are among `when`."""

    bits: int
    value: Value
    when: dict[str, list[Value]] = {}

    def applies_to(self, params: Mapping[str, Value]) -> bool:
        """Values count as they are typed, so the empty text stands for a parameter that is not given."""
        return all(format_value(params[name]) in map(format_value, among) for name, among in self.when.items())


class Parameter(Struct, frozen=True, omit_defaults=True):
    type: Literal["integer", "real", "boolean", "choice", "text", "vector", "file"]
    default: Value
    help: str
    range: tuple[int | float, int | float] | None = None
    choices: tuple[str, ...] = ()
    length_of: tuple[LengthRule, ...] = ()
    dataset: str | None = None  #: DATASET/FILE, which is used unless the user gives a file
    compiled: bool = False  #: the file may be a Cryptol program
    variants: dict[str, str] = {}  #: the choices that run in a variant of the driver, with its name
    levels: tuple[Level, ...] = ()  #: the cheapest first

    @property
    def is_number(self) -> bool:
        return self.type in ("integer", "real")

    @property
    def max_magnitude(self) -> float:
        return float(max(map(abs, self.range))) if self.range else math.inf


class MetricDescription(Struct, frozen=True):
    unit: str
    help: str


class Experiment(Struct, frozen=True, eq=False, dict=True):
    name: str
    family: str
    summary: str
    security_note: str = ""
    function_class: str = ""  #: what a scheme computes, such as inner-product; empty for any other experiment
    is_scheme: bool = True  #: a scheme takes `security`, and its label must reach that
    parameters: dict[str, Parameter] = field(default_factory=dict)
    metrics: dict[str, MetricDescription] = field(default_factory=dict)

    def __hash__(self) -> int:
        return hash(self.name)

    @functools.cached_property
    def defaults(self) -> Params:
        return {name: parameter.default for name, parameter in self.parameters.items()}

    @functools.cached_property
    def dataset_files(self) -> dict[str, tuple[str, str]]:
        """The dataset and its file, for each parameter that has one."""
        parts = {name: each.dataset.partition("/") for name, each in self.parameters.items() if each.dataset}
        return {name: (dataset, file) for name, (dataset, _, file) in parts.items()}

    @functools.cached_property
    def compiled_parameters(self) -> list[str]:
        return [name for name, parameter in self.parameters.items() if parameter.compiled]

    @functools.cached_property
    def real_parameters(self) -> frozenset[str]:
        return frozenset(name for name, parameter in self.parameters.items() if parameter.type == "real")

    @functools.cached_property
    def length_rules(self) -> dict[str, tuple[LengthRule, ...]]:
        return {name: parameter.length_of for name, parameter in self.parameters.items() if parameter.length_of}

    @functools.cached_property
    def variants(self) -> frozenset[str]:
        return frozenset(name for parameter in self.parameters.values() for name in parameter.variants.values())

    def parameter_named(self, name: str) -> str:
        return resolve_name(name, self.parameters, f"{self.name} parameter")

    def can_vary(self, name: str) -> bool:
        """False for threads, ranks or backend where they would change nothing."""
        parameter = self.parameters[name]
        return name not in SETTINGS or (parameter.range != (1, 1) and parameter.choices != ("auto",))

    def non_default(self, values: Mapping[str, Value]) -> Params:
        defaults = self.defaults
        return {name: value for name, value in values.items() if value != defaults.get(name)}

    def _levels_for(self, values: Mapping[str, Value]) -> dict[str, list[Level]]:
        """Each parameter's levels that apply beside these values; none without a `security`."""
        if not level_in(values):
            return {}
        params = {**self.defaults, **values}
        found = {
            name: [level for level in each.levels if level.applies_to(params)] for name, each in self.parameters.items()
        }
        return {name: levels for name, levels in found.items() if levels}

    def chosen_for_level(self, values: Mapping[str, Value]) -> Params:
        """What `security` chooses, for parameters that are not given. One that cannot reach it keeps its default."""
        return {
            name: next((each.value for each in levels if each.bits >= level_in(values)), self.defaults[name])
            for name, levels in self._levels_for(values).items()
        }

    def shortfall(self, params: Mapping[str, Value]) -> str | None:
        """Why the parameters miss their `security`, as far as their levels tell."""
        for name, levels in self._levels_for(params).items():
            best = max(each.bits for each in levels)
            own = max((each.bits for each in levels if each.value == params[name]), default=None)
            if best < level_in(params) and (own is not None or params[name] == self.defaults[name]):
                return not_reached(level_in(params), f"no {name} is accepted for more than {best} bits")
            if own is not None and own < level_in(params):
                weak = f"{name}={format_value(params[name])} is accepted for {own} bits; leave it out to have it chosen"
                return not_reached(level_in(params), weak)
        return None

    def as_given(self, params: Mapping[str, Value]) -> Params:
        """The values that give this very point: no defaults, but for one that `security` would replace."""
        params = {**self.defaults, **params}
        chosen = self.chosen_for_level(params)
        return {
            name: value
            for name, value in params.items()
            if value != self.defaults.get(name) or value != chosen.get(name, value)
        }

    def variant_for(self, values: Mapping[str, Value]) -> str:
        """The variant of the driver that runs these values; empty for the driver itself."""
        named = (self.parameters[name].variants.get(str(value)) for name, value in values.items())
        return next(filter(None, named), "")

    def programs_in(self, values: Mapping[str, Value]) -> list[str]:
        """The parameters whose value is a Cryptol program, and not a compiled one."""
        return [name for name in self.compiled_parameters if str(values.get(name)).lower().endswith(".cry")]


def level_in(values: Mapping[str, Value]) -> int:
    """The bits of `security`, or 0 without it."""
    return level if isinstance(level := values.get("security"), int) else 0


def format_value(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)


def assignments(values: Mapping[str, Value]) -> list[str]:
    """key=value, as `one` takes them."""
    return [f"{name}={format_value(value)}" for name, value in values.items()]
