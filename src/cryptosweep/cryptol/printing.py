"""Output values, written as Cryptol writes them."""

from collections.abc import Iterator

from .limits import MAX_NUMBER_BITS
from .types import BIT, INTEGER, Con, Type, sequence

_ESCAPES = {7: "\\a", 8: "\\b", 9: "\\t", 10: "\\n", 11: "\\v", 12: "\\f", 13: "\\r", 34: '\\"', 92: "\\\\"}


def _number(bits: Iterator[bool], width: int) -> int:
    return int("".join(["0", *["01"[next(bits)] for _ in range(width)]]), 2)


def _string(codes: list[int]) -> str:
    text = ""
    for code, following in zip(codes, [*codes[1:], 0], strict=False):
        if code in _ESCAPES or 32 <= code < 127:
            text += _ESCAPES.get(code, chr(code))
        else:  # the empty escape keeps a digit from joining the code before it
            text += f"\\{code}" + "\\&" * (chr(following) in "0123456789")
    return f'"{text}"'


def show_value(term: Type, bits: Iterator[bool], widths: Iterator[int]) -> str:
    """Takes as many bits as a value of the type has, and from `widths` how many each Integer has."""
    assert isinstance(term, Con)
    if term == BIT:
        return str(next(bits))
    if term == INTEGER:
        rest, sign = next(widths) - 1, next(bits)
        return str(_number(bits, rest) - (sign << rest))
    if term.head == "()":
        return f"({', '.join([show_value(each, bits, widths) for each in term.arguments])})"
    length, element = term.arguments
    assert isinstance(length, int)
    if element == BIT:
        value = _number(bits, length)
        return str(value) if length <= MAX_NUMBER_BITS else hex(value)
    if element == sequence(8):
        return _string([_number(bits, 8) for _ in range(length)])
    return f"[{', '.join([show_value(element, bits, widths) for _ in range(length)])}]"
