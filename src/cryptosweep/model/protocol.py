"""What a driver may say, by docs/protocol.md, and what is filled in where it says less."""

import math
import re
import statistics
from typing import Any

import msgspec
from msgspec import Struct, field

from .errors import BadInput, error_context, quoted
from .experiment import SETTINGS, Experiment, MetricDescription, Parameter, Value
from .record import Metric, RankCores
from .security import StatedSecurity

VERSION = 1

_EXPERIMENT_NAME = re.compile(r"\w[\w.+-]{0,99}", re.ASCII)
_NAME = re.compile(r"[A-Za-z_]\w{0,99}", re.ASCII)
_MAX_INTEGER = 2**63 - 1
#: The settings of an experiment that declares none. drivers/harness/experiment.cpp has the same.
_SETTINGS = {
    "repeats": Parameter("integer", 5, "accepted samples, each with fresh keys and its own check", (1, 10000)),
    "precision": Parameter(
        "real", None, "such as 2%: samples on until each interval is that narrow, or the budget ends", (0.001, 0.5)
    ),
    "seed": Parameter("integer", 1, "draws the inputs and the scheme's randomness", (0, _MAX_INTEGER)),
    "threads": Parameter("integer", 1, "OpenMP threads in each rank", (1, 1)),
    "ranks": Parameter("integer", 1, "MPI ranks", (1, 1)),
    "backend": Parameter(
        "choice", "auto", "which kernels run; auto takes the fastest that the CPU has", choices=("auto",)
    ),
    "oversubscribe": Parameter("boolean", False, "run even with more threads than cores"),
}
#: Of a scheme that does not describe `security`. drivers/harness/levels.cpp has the same.
_LEVEL = Parameter(
    "integer", None, "bits that it must reach, by the cheapest accepted parameters; else the point is skipped", (1, 256)
)
_DEFAULT_TYPES = {"integer": (int,), "real": (int, float), "boolean": (bool,)}
_RESULT_KEYS = ("status", "reason", "output", "derived", "digests", "security", "metrics", "series", "provenance")


class _Described(Struct, forbid_unknown_fields=True):
    summary: str = ""
    security_note: str = ""
    function_class: str = ""
    is_scheme: bool = True
    parameters: dict[str, dict[str, Any]] = field(default_factory=dict)
    metrics: dict[str, dict[str, Any]] = field(default_factory=dict)


class _Description(Struct, forbid_unknown_fields=True):
    protocol: int
    experiments: dict[str, Any]


class _Provenance(Struct, forbid_unknown_fields=True):
    """The fields that are the driver's to give."""

    compiler: str | None = None
    libraries: dict[str, str] | None = None
    host: str | None = None
    cpu: str | None = None
    gpu: str | None = None
    backend: str | None = None
    aes_register_bits: int | None = None
    threads: int | None = None
    ranks: int | None = None
    cores: tuple[RankCores, ...] = ()
    governor: str | None = None
    probe_seconds: float | None = None
    cpu_seconds: float | None = None
    disk_full: bool = False


def _checked(fields: object, schema: type[Struct]) -> Any:
    """Also refuses an unknown key, which a stored record's reader would pass over."""
    try:
        checked = msgspec.convert(fields, schema)
    except msgspec.ValidationError as error:
        raise BadInput(str(error)) from None
    assert isinstance(fields, dict)
    if unknown := fields.keys() - set(schema.__struct_fields__):
        raise BadInput(f"unknown key {quoted(min(unknown))}; choose from {', '.join(schema.__struct_fields__)}")
    return checked


def _require_name(name: str, pattern: re.Pattern[str], signs: str) -> None:
    if not pattern.fullmatch(name):
        raise BadInput(f"the name may have up to 100 letters, digits and {signs}")


def _is_allowed(value: Value, parameter: Parameter) -> bool:
    if isinstance(value, str) and (parameter.choices or parameter.type == "choice"):
        return value in parameter.choices
    if type(value) not in _DEFAULT_TYPES.get(parameter.type, (str,)):
        return False
    return not (parameter.range and isinstance(value, int | float)) or parameter.range[0] <= value <= parameter.range[1]


def _parameter(name: str, fields: dict[str, Any]) -> dict[str, Any]:
    _require_name(name, _NAME, "_")
    fields = fields | {key: value for key, value in (("default", None), ("help", "")) if key not in fields}
    parameter = _checked(fields, Parameter)
    if parameter.type == "choice" and not parameter.choices:
        raise BadInput("a choice needs `choices`")
    if parameter.default is not None and not _is_allowed(parameter.default, parameter):
        raise BadInput(f"its default, {parameter.default!r}, is not of its type, or not among its values")
    for level in parameter.levels:
        if not _is_allowed(level.value, parameter):
            raise BadInput(f"its value for {level.bits} bits, {level.value!r}, is not one that it takes")
    for choice, variant in parameter.variants.items():
        with error_context(f"the variant for {quoted(choice)}"):
            _require_name(variant, _NAME, "_")
    if name in SETTINGS and parameter.type != _SETTINGS[name].type:
        raise BadInput(f"every experiment has this setting, and its type is {_SETTINGS[name].type}")
    if name in ("threads", "ranks", "oversubscribe", "backend") and parameter.default != _SETTINGS[name].default:
        raise BadInput(f"the default of this setting is {_SETTINGS[name].default!r}")
    return fields


def _experiment(name: str, fields: object) -> dict[str, Any]:
    _require_name(name, _EXPERIMENT_NAME, "_ . + -")
    described = _checked(fields, _Described)
    for key, parameter in described.parameters.items():
        with error_context(f"parameter {quoted(key)}"):
            described.parameters[key] = _parameter(key, parameter)
            for rule in parameter.get("length_of", ()):
                if unknown := {rule["vector"], *rule["when"]} - described.parameters.keys():
                    raise BadInput(f"`length_of` names {quoted(min(unknown))}, which is no parameter")
            for level in parameter.get("levels", ()):
                if unknown := level.get("when", {}).keys() - described.parameters.keys():
                    raise BadInput(f"`levels` names {quoted(min(unknown))}, which is no parameter")
    has_levels = any(each.get("levels") for each in described.parameters.values())
    if described.is_scheme or has_levels:
        level = described.parameters.setdefault("security", msgspec.to_builtins(_LEVEL))
        if has_levels and (level["type"] != "integer" or level["default"] is not None or level.get("choices")):
            raise BadInput("`levels` need the parameter `security` to be an integer with no default")
    for key, setting in _SETTINGS.items():
        described.parameters.setdefault(key, msgspec.to_builtins(setting))
    for key, metric in described.metrics.items():
        with error_context(f"metric {quoted(key)}"):
            _require_name(key, _NAME, "_")
            metric.setdefault("help", "")
            if _checked(metric, MetricDescription).unit in ("ms", "us", "ns", "seconds", "bytes"):
                raise BadInput("give times in the unit s, and sizes in B")
    return msgspec.structs.asdict(described)


def experiments_in(answer: object) -> dict[str, Any]:
    """The answer to `describe` as an experiments.json holds it. Raises BadInput for what is wrong with it."""
    if isinstance(answer, dict) and answer.get("protocol", VERSION) != VERSION:
        raise BadInput(f"it speaks protocol {answer['protocol']!r}, and this release speaks {VERSION}")
    experiments = _checked(answer, _Description).experiments
    if not experiments:
        raise BadInput("it has no experiments")
    for name, fields in experiments.items():
        with error_context(f"experiment {quoted(name)}"):
            experiments[name] = _experiment(name, fields)
    return dict(experiments)


def _metric(given: object, unit: str) -> dict[str, Any]:
    fields: dict[str, Any] = {"unit": unit, "basis": "measured"}
    fields |= given if isinstance(given, dict) else {"value": given}
    metric = _checked({"value": 0} | fields, Metric)
    if metric.unit != unit:
        raise BadInput(f"its unit is {quoted(metric.unit)}, and the description says {quoted(unit)}")
    numbers = [metric.value, *metric.samples, *(metric.interval or ())]
    numbers += filter(None, (metric.first, metric.cpu, metric.cycles, metric.instructions))
    if not all(abs(number) < 1e300 for number in numbers):
        raise BadInput("it is not a finite number")
    if metric.samples:
        median = statistics.median(metric.samples)
        if not math.isclose(fields.setdefault("value", median), median):
            raise BadInput("its value is not the median of its samples")
    elif "value" not in fields:
        raise BadInput("it has neither a value nor samples")
    if metric.is_time and metric.basis == "measured":
        if min(metric.samples or [metric.value]) < 0:
            raise BadInput("a time cannot be negative")
        fields["quality"] = metric.quality or "unjudged"
    return fields


def checked_result(answer: dict[str, Any], experiment: Experiment, level: int = 0) -> dict[str, Any]:
    """The answer to `run` as fields of a record, which is skipped if its label misses `level`.

    Raises BadInput for what is wrong with it.
    """
    if unknown := answer.keys() - set(_RESULT_KEYS):
        raise BadInput(f"unknown key {quoted(min(unknown))}; choose from {', '.join(_RESULT_KEYS)}")
    result = dict(answer)
    with error_context("provenance"):
        _checked(result.get("provenance", {}), _Provenance)
    with error_context("security"):
        label = _checked(result.get("security", {}), StatedSecurity)
    if level and experiment.is_scheme and result["status"] == "ok" and (reason := label.shortfall(level)):
        result |= {"status": "skipped", "reason": reason, "output": None, "digests": {}, "series": {}}
    if not isinstance(metrics := result.get("metrics", {}), dict):
        raise BadInput("`metrics` is not an object")
    result["metrics"] = {}
    for name, fields in metrics.items() if result["status"] == "ok" else ():  # no number outlives a failed check
        with error_context(f"metric {quoted(name)}"):
            if name not in experiment.metrics:
                raise BadInput("the description does not have it")
            result["metrics"][name] = _metric(fields, experiment.metrics[name].unit)
    return result
