"""Numbers, sizes and times: as people type them, and as they like to read them."""

import math
import re
from fractions import Fraction

from .errors import BadInput, quoted

_DECIMAL = re.compile(r"[+-]?(\d{1,40}\.?\d{0,40}|\.\d{1,40})(e[+-]?\d{1,3})?", re.ASCII)
_POWER = re.compile(r"(\d{1,6})(?:\^|\*\*)([+-]?\d{1,3})([+-]\d{1,20})?", re.ASCII)
#: Thousands, and perhaps decimals after another sign: 1 000, 1,000,000 or 1.000,5.
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([ ',.])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?", re.ASCII)
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
#: Two entries of a list, of which the second has a zero in front, as no number on its own would.
_SPLIT_THOUSANDS = re.compile(r"(?<![\w.^])[1-9]\d{0,2}([, ]\d{3})*[, ]0\d\d(?!\w)", re.ASCII)
_SPLIT_DECIMALS = re.compile(r"(?<![\w.^])\d+,0\d+", re.ASCII)
_SIZE_UNITS = {"": 1, "k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}
_TIME_UNITS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}


def _plain(text: str) -> str:
    plain = " ".join(text.split()).lower().replace("_", "")
    return plain.replace("\N{MINUS SIGN}", "-").replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def number(text: str, decimal_comma: bool = False, maximum: float = math.inf) -> Fraction:
    """Exactly, from 1000, 1e3, 10_000, 2^20, 2^31-1 or 0x10.

    1,500 and 1.500 are refused, unless 1500 is beyond `maximum`. Where the point is the only decimal sign, 1.125 is
    taken, since that is the one way to write it; the last zero of 1.500 suggests thousands.
    """
    plain = _plain(text)
    if _AMBIGUOUS.fullmatch(plain):
        decimal, whole = plain.replace(",", "."), int(re.sub("[.,]", "", plain))
        if abs(whole) <= maximum and (decimal_comma or "," in plain or plain.endswith("0")):
            clear = f"{float(decimal):g}" if plain.endswith("0") else decimal + "0"
            raise BadInput(f"{quoted(text)} could be a decimal or {whole}; write {clear} or {whole}")
    elif grouped := _GROUPED.fullmatch(plain):
        plain = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    if decimal_comma:
        plain = plain.replace(",", ".")
    if _DECIMAL.fullmatch(plain):
        return Fraction(plain)
    if re.fullmatch(r"0x[0-9a-f]{1,40}", plain):
        return Fraction(int(plain, 16))
    if (power := _POWER.fullmatch(plain.replace(" ", ""))) and int(power[1]) > 0:
        return Fraction(power[1]) ** int(power[2]) + int(power[3] or 0)
    raise BadInput(f"{quoted(text)} is not a number")


def whole_number(text: str, decimal_comma: bool = False) -> int:
    if _AMBIGUOUS.fullmatch(_plain(text)):
        digits = re.sub("[.,]", "", _plain(text))
        raise BadInput(f"{quoted(text)} could be a decimal or {digits}; leave the separator out")
    value = number(text, decimal_comma)
    if value.denominator != 1:
        raise BadInput(f"{quoted(text)} is not a whole number")
    return value.numerator


def refuse_split_number(listed: str, has_decimals: bool = False) -> None:
    """In a list of numbers, 50,000 is more likely one than two."""
    if split := _SPLIT_THOUSANDS.search(listed) or (_SPLIT_DECIMALS.search(listed) if has_decimals else None):
        raise BadInput(
            f"{quoted(split[0])} could be one number or several; write one as 50000 or 0.05, and several with no zeros"
            " in front"
        )


def could_be_one_number(listed: str, maximum: float) -> bool:
    """As 1,500 could, which is also a good list of two."""
    return bool(re.fullmatch(r"[1-9]\d{0,2}(,\d{3}){1,6}", listed)) and int(listed.replace(",", "")) <= maximum


def _with_unit(text: str, suffix: str, units: dict[str, int], example: str) -> float:
    parts = re.fullmatch(rf"(.*?\d\.?)\s*({'|'.join(units)}){suffix}", text.strip().lower())
    if parts is None or not 0 < number(parts[1]) * units[parts[2]] < 2**62:
        raise BadInput(f"{quoted(text)} is not an amount such as {example}")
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


def with_decimals(value: float, decimals: int) -> str:
    """With more where so few would lose a small number's digits, or pass a rate just under 1 for 1."""
    if 0 < abs(value) < 10 ** (2 - decimals):
        return three_digits(value)
    while value < 1 == round(value, decimals):
        decimals += 1
    return f"{value:,.{decimals}f}"


def format_size(count: float) -> str:
    """Of memory or a disk, in the binary units of a budget."""
    for unit, scale in (("TiB", 2**40), ("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if count >= scale:
            return f"{three_digits(count / scale)} {unit}"
    return f"{count:.0f} B"


def format_decimal_size(count: float) -> str:
    """Of a measured size, in the units of the report's tables and figures."""
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("KB", 1e3)):
        if count >= 0.9995 * scale:
            return f"{three_digits(count / scale)} {unit}"
    return f"{count:.0f} B"


def format_duration(duration: float) -> str:
    for unit, scale, start in (("h", 3600, 7200), ("min", 60, 120), ("s", 1, 1), ("ms", 1e-3, 1e-3)):
        if duration >= start:
            return f"{three_digits(duration / scale)} {unit}"
    return f"{three_digits(duration * 1e6)} us"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
