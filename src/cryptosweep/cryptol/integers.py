"""Cryptol's Integer on symbolic bits. Every result is as wide as its values need, so nothing wraps."""

import operator
from collections.abc import Callable

from .bits import Bit, Logic
from .limits import MAX_NUMBER_BITS, Place, UnlocatedError


def _too_large() -> UnlocatedError:
    return UnlocatedError(f"a number here has more than {MAX_NUMBER_BITS:,} bits")


class Integer:
    """Two's complement, sign first, without repeats of the sign."""

    __slots__ = ("bits",)

    def __init__(self, bits: list[Bit]) -> None:
        start = 0
        while start + 1 < len(bits) and bits[start].is_same(bits[start + 1]):
            start += 1
        self.bits = bits[start:]
        if len(self.bits) > MAX_NUMBER_BITS + 1:
            raise _too_large()

    @property
    def sign(self) -> Bit:
        return self.bits[0]

    def resized(self, width: int) -> list[Bit]:
        """The value modulo 2^width."""
        extra = width - len(self.bits)
        return [self.sign] * extra + self.bits[max(-extra, 0) :]


def constant(logic: Logic, value: int) -> Integer:
    width = value.bit_length() + 1
    logic.counter.spend(width // 8)
    return Integer([logic.true if digit == "1" else logic.false for digit in f"{value % (1 << width):0{width}b}"])


def unsigned(logic: Logic, word: list[Bit]) -> Integer:
    return Integer([logic.false, *word])


def known(logic: Logic, number: Integer) -> int | None:
    logic.counter.spend(len(number.bits) // 8)
    value = logic.known(number.bits)
    return value - (1 << len(number.bits)) if value is not None and number.sign is logic.true else value


def aligned(left: Integer, right: Integer, spare_bits: int = 0) -> tuple[list[Bit], list[Bit]]:
    width = max(len(left.bits), len(right.bits)) + spare_bits
    return left.resized(width), right.resized(width)


def choose(logic: Logic, condition: Bit, then: Integer, otherwise: Integer) -> Integer:
    return Integer(logic.choose_word(condition, *aligned(then, otherwise)))


def _folded(logic: Logic, operation: Callable[[int, int], int], left: Integer, right: Integer) -> Integer | None:
    """The result, if neither operand depends on the input."""
    one, other = known(logic, left), known(logic, right)
    return None if one is None or other is None else constant(logic, operation(one, other))


def add(logic: Logic, left: Integer, right: Integer) -> Integer:
    return _folded(logic, operator.add, left, right) or Integer(logic.add(*aligned(left, right, 1)))


def subtract(logic: Logic, left: Integer, right: Integer) -> Integer:
    return _folded(logic, operator.sub, left, right) or Integer(logic.subtract(*aligned(left, right, 1)))


def multiply(logic: Logic, left: Integer, right: Integer) -> Integer:
    if known(logic, left) is not None:  # the circuit skips the zeros of its right operand
        left, right = right, left
    width = len(left.bits) + len(right.bits)
    return _folded(logic, operator.mul, left, right) or Integer(
        logic.multiply(left.resized(width), right.resized(width))
    )


def _negated_if(logic: Logic, condition: Bit, number: Integer) -> Integer:
    if condition is logic.false:
        return number
    return choose(logic, condition, subtract(logic, constant(logic, 0), number), number)


def magnitude(logic: Logic, number: Integer) -> Integer:
    return _negated_if(logic, number.sign, number)


def divide(logic: Logic, dividend: Integer, divisor: Integer, place: Place) -> tuple[Integer, Integer]:
    """The quotient, rounded down, and the remainder, which has the divisor's sign."""
    one, other = known(logic, dividend), known(logic, divisor)
    if one is not None and other:
        return constant(logic, one // other), constant(logic, one % other)
    modulus = magnitude(logic, divisor)
    quotient, remainder = map(Integer, logic.divide(*aligned(magnitude(logic, dividend), modulus), place))
    is_negative = logic.differ(dividend.sign, divisor.sign)
    rounds_away = logic.both(is_negative, logic.negate(logic.is_zero(remainder.bits)))
    if rounds_away is not logic.false:
        quotient = add(logic, quotient, unsigned(logic, [rounds_away]))
        remainder = choose(logic, rounds_away, subtract(logic, modulus, remainder), remainder)
    return _negated_if(logic, is_negative, quotient), _negated_if(logic, divisor.sign, remainder)


def power(logic: Logic, base: Integer, exponent: list[Bit]) -> Integer:
    result = constant(logic, 1)
    for position, bit in enumerate(reversed(exponent)):
        if position:
            base = multiply(logic, base, base)
        if bit is not logic.false:
            result = choose(logic, bit, multiply(logic, result, base), result)
    return result


def lg2(logic: Logic, number: Integer, place: Place) -> Integer:
    """Rounded up, and 0 for 0: the width of the number before."""
    before = subtract(logic, number, constant(logic, 1))
    result = zero = constant(logic, 0)
    for width, bit in enumerate(reversed(before.bits[1:]), 1):
        result = choose(logic, bit, constant(logic, width), result)
    failure = Integer([logic.failing(place, "lg2 of a negative number")])
    return choose(logic, number.sign, failure, choose(logic, before.sign, zero, result))
