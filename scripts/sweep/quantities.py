"""Numbers, sizes and times: as people type them, and as they like to read them."""

import re
from fractions import Fraction

from .errors import BadInput, shown

_DECIMAL = re.compile(r"[+-]?(\d{1,40}\.?\d{0,40}|\.\d{1,40})(e[+-]?\d{1,3})?", re.ASCII)
_POWER = re.compile(r"(\d{1,6})(?:\^|\*\*)([+-]?\d{1,3})([+-]\d{1,20})?", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(( \d{3})+|(,\d{3}){2,}|(\.\d{3}){2,})", re.ASCII)
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_SIZE_UNITS = {"": 1, "k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}
_TIME_UNITS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}


def number(text: str, decimal_comma: bool = False) -> Fraction:
    """Exactly, from 1000, 1e3, 10_000, 2^20, 2^31-1 or 0x10."""
    plain = " ".join(text.split()).lower().replace("_", "").replace("\N{MINUS SIGN}", "-")
    if _GROUPED.fullmatch(plain):
        plain = re.sub(r"[ ,.]", "", plain)
    if decimal_comma:
        plain = plain.replace(",", ".")
    if _DECIMAL.fullmatch(plain):
        return Fraction(plain)
    if re.fullmatch(r"0x[0-9a-f]{1,40}", plain):
        return Fraction(int(plain, 16))
    if (power := _POWER.fullmatch(plain.replace(" ", ""))) and int(power[1]) > 0:
        return Fraction(power[1]) ** int(power[2]) + int(power[3] or 0)
    raise BadInput(f"{shown(text)} is not a number")


def whole_number(text: str, decimal_comma: bool = False) -> int:
    if _AMBIGUOUS.fullmatch(text.strip()):
        digits = re.sub("[.,]", "", text.strip())
        raise BadInput(f"{shown(text)} could be a decimal or {digits}; leave the separator out")
    value = number(text, decimal_comma)
    if value.denominator != 1:
        raise BadInput(f"{shown(text)} is not a whole number")
    return value.numerator


def _with_unit(text: str, suffix: str, units: dict[str, int], example: str) -> float:
    parts = re.fullmatch(rf"(.*?\d\.?)\s*({'|'.join(units)}){suffix}", text.strip().lower())
    if parts is None or not 0 < number(parts[1]) * units[parts[2]] < 2**62:
        raise BadInput(f"{shown(text)} is not an amount such as {example}")
    return float(number(parts[1]) * units[parts[2]])


def size(text: str) -> int:
    """Bytes. K, M, G and T are powers of 1024, as in Slurm."""
    return int(_with_unit(text, "(?:i?b)?", _SIZE_UNITS, "500M or 8G"))


def seconds(text: str) -> float:
    return _with_unit(text, "", _TIME_UNITS, "600, 10m or 2h")


def three_digits(value: float) -> str:
    """At least three significant digits, and all that stand before the point."""
    if value == 0 or abs(value) >= 99.95:
        return f"{value:,.0f}"
    if abs(value) < 1e-6:
        return f"{value:.2e}"
    return f"{value:.{2 - int(f'{value:.2e}'.split('e')[1])}f}"


def readable_size(count: float) -> str:
    for unit, scale in (("TiB", 2**40), ("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if count >= scale:
            return f"{three_digits(count / scale)} {unit}"
    return f"{count:.0f} B"


def readable_time(duration: float) -> str:
    for unit, scale, start in (("h", 3600, 7200), ("min", 60, 120), ("s", 1, 1), ("ms", 1e-3, 1e-3)):
        if duration >= start:
            return f"{three_digits(duration / scale)} {unit}"
    return f"{three_digits(duration * 1e6)} us"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
