"""From a user's text to a parameter's checked value."""

import math
import os
import re
from fractions import Fraction
from pathlib import Path

from ..model import quantities
from ..model.errors import BadInput, error_context, quoted, resolve_name
from ..model.experiment import Experiment, Parameter, Value

_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True}
_BOOLEANS |= {"false": False, "no": False, "off": False, "0": False}
_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]*|0x[0-9a-f]+")
_POWER = re.compile(r"([+-]?)([1-9][0-9]{0,5})(?:\^|\*\*)([0-9]{1,4})([+-][0-9]{1,20})?")
_SIGNED_HEX = re.compile(r"[+-]0x[0-9a-f]+")
#: Python writes no integer of over 4,300 digits as text.
_MAX_ENTRY_BITS = 10_000


def boolean(text: str) -> bool:
    if text.strip().lower() not in _BOOLEANS:
        raise BadInput(f"{quoted(text)} is neither true nor false")
    return _BOOLEANS[text.strip().lower()]


def _entry_value(text: str) -> int:
    """Unlike a parameter's number, an entry may be a negative power, or have thousands of bits."""
    if power := _POWER.fullmatch(text):
        sign, base, exponent, offset = power.groups(default="0")
        return int(f"{sign}1") * int(pow(int(base), int(exponent))) + int(offset)
    return int(text, 16) if _SIGNED_HEX.fullmatch(text) else quantities.whole_number(text)


def _entry(text: str) -> str:
    """Hex stays hex, since it may stand for a string of bits."""
    if _PLAIN_INTEGER.fullmatch(text):
        return re.sub("^0x0+(?=.)", "0x", text)
    number = _entry_value(text)
    if number.bit_length() > _MAX_ENTRY_BITS:
        raise BadInput(f"{quoted(text)} is too large")
    return str(number)


def _vector(text: str) -> str:
    """One spelling for each vector."""
    quantities.refuse_split_number(text)
    listed = text.strip().strip("[]").strip().lower().replace("\N{MINUS SIGN}", "-")
    entries = re.split(r"\s*,\s*|\s+", listed)
    return ",".join(map(_entry, entries))


def _file(text: str, base: Path) -> str:
    path = os.path.abspath(base / os.path.expanduser(text))
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        raise BadInput(f"cannot read the file {path!r}")
    return path


def exact_real(parameter: Parameter, text: str, decimal_comma: bool = False) -> Fraction:
    """A parameter that is never above 1 may be given as a percentage."""
    maximum = parameter.max_magnitude
    is_percentage = maximum <= 1 and text.strip().endswith("%")
    exact = quantities.number(text.strip().removesuffix("%") if is_percentage else text, decimal_comma, maximum)
    return exact / 100 if is_percentage else exact


def _real(parameter: Parameter, text: str, decimal_comma: bool) -> float:
    exact = exact_real(parameter, text, decimal_comma)
    return float(exact) if abs(exact) < 10**300 else math.inf


def _check_range(name: str, parameter: Parameter, value: Value, text: str) -> None:
    if not parameter.range or not isinstance(value, int | float):
        return
    low, high = parameter.range
    if not low <= value <= high:
        may_be_percentage = parameter.type == "real" and parameter.max_magnitude <= 1 and "%" not in text
        hint = f"; did you mean {value:g}%?" if may_be_percentage and low <= value / 100 <= high else ""
        raise BadInput(f"{name} must be from {low} to {high}, not {quoted(text)}{hint}")


def check_list(experiment: Experiment, name: str, listed: str) -> None:
    """For a parameter's values with commas between them, which a number may have too."""
    parameter = experiment.parameters[name]
    if parameter.is_number:
        with error_context(name):
            quantities.refuse_split_number(listed, has_decimals=parameter.type == "real")


def parse_value(experiment: Experiment, name: str, text: str, base: Path, decimal_comma: bool = False) -> Value:
    """`base` is what a relative path starts from."""
    parameter = experiment.parameters[name]
    kind = parameter.type
    value: Value
    with error_context(name):
        if not text.strip() and kind != "text":  # which may be a list of nothing
            raise BadInput("the value is missing")
        if kind == "integer" and parameter.choices and text.strip()[0].isalpha():
            return resolve_name(text, parameter.choices, "word for a number")
        if kind == "boolean" and text.strip().lower() in parameter.choices:
            return text.strip().lower()
        if kind == "integer":
            value = quantities.whole_number(text, decimal_comma)
        elif kind == "real":
            value = _real(parameter, text, decimal_comma)
        elif kind == "boolean":
            value = boolean(text)
        elif kind == "vector":
            value = _vector(text)
        elif kind == "file":
            value = _file(text, base)
        elif kind == "choice" and experiment.can_vary(name):
            value = resolve_name(text, parameter.choices, "value")
        else:
            value = text.strip().lower() if kind == "choice" else text
    if not experiment.can_vary(name) and value != parameter.default:
        raise BadInput(f"{experiment.name} does not use {name}, so {quoted(text)} would be a false label")
    _check_range(name, parameter, value, text)
    return value


def split_assignment(word: str) -> tuple[str, str]:
    name, equals, text = word.partition("=")
    if not equals or not name:
        raise BadInput(f"expected key=value, not {quoted(word)}")
    return name, text
