"""The names and values that a view may use, checked alike on the command line and in a sweep file."""

from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from ..model import quantities
from ..model.errors import BadInput, error_context, quoted, resolve_name
from ..model.experiment import Experiment, format_value
from ..model.record import Record
from ..model.security import Keys, Notion, Standing
from ..model.views import DERIVED_PREFIX, ORIGIN_KEYS, SECURITY_KEYS, Page
from .values import boolean, parse_value

_SECURITY_CHOICES = {"security_keys": Keys, "security_notion": Notion, "security_standing": Standing}
_SECURITY_FLAGS = ("security_post_quantum", "security_hides_function")


def page_named(text: str) -> Page:
    pages: dict[str, Page] = {page: page for page in get_args(Page)}
    return pages[resolve_name(text, pages, "page")]


def size_to_extrapolate(text: str) -> float:
    if not 0 < (size := quantities.number(text)) < 10**100:
        raise BadInput(f"{quoted(text)} is not a size above 0 and below 1e100")
    return float(size)


def split_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


class Names:
    """Those of some experiments. Records add their derived values, and the names of experiments that are unknown."""

    def __init__(self, experiments: Iterable[Experiment], records: Iterable[Record] | None = None) -> None:
        self._experiments = list(experiments)
        self._has_records = records is not None
        self._experiment_names = {each.name: None for each in self._experiments}
        parameters: dict[str, object] = {name: None for each in self._experiments for name in each.parameters}
        metrics: dict[str, object] = {name: None for each in self._experiments for name in each.metrics}
        derived: dict[str, object] = {}
        for record in records or ():
            self._experiment_names[record.experiment] = None
            parameters |= record.params
            metrics |= record.metrics
            derived |= record.derived
        #: Each spelling, with the name that it stands for.
        self._keys = {name: name for name in ("experiment", *parameters, *derived, *ORIGIN_KEYS, *SECURITY_KEYS)}
        self._keys |= {DERIVED_PREFIX + name: DERIVED_PREFIX + name for name in derived}
        self._keys |= {field: key for key, field in SECURITY_KEYS.items() if field not in (*self._keys, *metrics)}
        self._metrics = {name: name for name in metrics}

    def _resolve(self, text: str, known: dict[str, str], what: str) -> str:
        """No description lists derived values, so before there are records only their prefix can tell them."""
        if text.startswith(DERIVED_PREFIX) and text != DERIVED_PREFIX and not self._has_records:
            return text
        return known[resolve_name(text, known, what)]

    def key(self, text: str) -> str:
        if text in self._metrics and text not in self._keys:
            raise BadInput(f"{text} is a metric, and here a parameter is needed, such as experiment")
        return self._resolve(text, self._keys, "parameter")

    def axis(self, text: str) -> str:
        return self._resolve(text, self._keys | self._metrics, "parameter or metric")

    def metric(self, text: str) -> str:
        """A key is taken too, such as security_bits."""
        return self._resolve(text, self._metrics | self._keys, "metric")

    def is_number(self, key: str) -> bool:
        """False where it is sure not to be one."""
        if parameters := [each.parameters[key] for each in self._experiments if key in each.parameters]:
            return any(parameter.is_number for parameter in parameters)
        if key in SECURITY_KEYS:
            return key in ("security_bits", "security_collusion")
        return key not in ("experiment", *ORIGIN_KEYS)

    def require_number(self, key: str) -> None:
        if not self.is_number(key):
            raise BadInput(f"a number is needed, and {key} is none")

    def values(self, key: str, listed: str) -> list[str]:
        """With commas between them, unless commas are part of one."""
        types = {each.parameters[key].type for each in self._experiments if key in each.parameters}
        if types & {"vector", "text"} or key in ("machine", "security_note"):
            return [self.value(key, listed)]
        if self.is_number(key):
            with error_context(key):
                quantities.refuse_split_number(listed, has_decimals="real" in types)
        return [self.value(key, text) for text in listed.split(",")]

    def value(self, key: str, text: str) -> str:
        """As a record spells it. It must suit one of the experiments that have the key."""
        refusals = []
        for experiment in self._experiments:
            if key in experiment.parameters and experiment.parameters[key].type != "file":
                try:
                    return format_value(parse_value(experiment, key, text, Path()))
                except BadInput as refusal:
                    refusals.append(refusal)
        if refusals:
            raise refusals[0]
        with error_context(key):
            return self._other_value(key, text.strip())

    def _other_value(self, key: str, text: str) -> str:
        if not text:
            raise BadInput("the value is missing")
        if key == "experiment":
            return resolve_name(text, self._experiment_names, "experiment")
        if key in _SECURITY_CHOICES:
            return resolve_name(text, get_args(_SECURITY_CHOICES[key]), "value")
        if key in _SECURITY_FLAGS:
            return format_value(boolean(text))
        return text
