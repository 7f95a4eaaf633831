"""Arithmetic by type. A word of stated width wraps, an Integer grows, and a word of guessed width overflows."""

from collections.abc import Callable

from . import integers
from .bits import Bit, Logic
from .integers import Integer
from .limits import Place, StepCounter
from .types import BIT, INTEGER, Con, Guess, Type
from .values import Sequence, Thunk, Value, call, flatten, length_of, number, part, word

OVERFLOW = "a number here is used as bits, and is negative or outgrows its literals; state its width, as in (n : [8])"


class Overflow(Exception):
    """The guessed widths do not give the program's meaning."""

    def __init__(self, place: Place) -> None:
        self.place = place


def _width(term: Type) -> int:
    assert isinstance(term, Con) and isinstance(term.arguments[0], int)
    return term.arguments[0]


def _wraps(term: Type) -> bool:
    return term != INTEGER and not isinstance(_width(term), Guess)


def unless_overflowing(logic: Logic, place: Place, overflows: Bit, bits: list[Bit]) -> Value:
    if not bits and overflows is not logic.false:  # no bit is there to carry the fault
        raise Overflow(place)
    return word(logic, logic.choose_word(overflows, [logic.failing(place, OVERFLOW)] * len(bits), bits))


def to_integer(logic: Logic, value: Value) -> Integer:
    return value if isinstance(value, Integer) else integers.unsigned(logic, flatten(value))


def from_integer(logic: Logic, place: Place, term: Type, value: Integer) -> Value:
    if term == INTEGER:
        return value
    width = _width(term)
    logic.counter.spend(width)
    if _wraps(term):
        return word(logic, value.resized(width))
    overflows = logic.negate(logic.is_zero(value.bits[: max(len(value.bits) - width, 1)]))
    if overflows is logic.true and value.sign is logic.false:  # at once, since a recursion's end may depend on it
        raise Overflow(place)
    return unless_overflowing(logic, place, overflows, value.resized(width))


def literal(logic: Logic, place: Place, term: Type, value: int) -> Value:
    if term == INTEGER:
        return integers.constant(logic, value)
    width = 1 if term == BIT else _width(term)
    if value < 0 or value.bit_length() > width:
        raise Overflow(place)
    return number(logic, value, width).at(0) if term == BIT else number(logic, value, width)


def numberwise(counter: StepCounter, term: Type, operands: list[Thunk], compute: Callable[..., Value]) -> Value:
    """Calls `compute` with the type and the operands' values of each word or Integer in the type, lazily."""
    assert isinstance(term, Con)
    counter.spend()
    if term == INTEGER or (term.head == "[]" and term.arguments[1] == BIT):
        return compute(term, *[each.force() for each in operands])

    def at(inner: Type, index: int) -> Value:
        return numberwise(counter, inner, [part(each, index) for each in operands], compute)

    def later(inner: Type, index: int) -> Thunk:
        return Thunk(lambda: at(inner, index))

    def applied(function: Thunk, argument: Thunk) -> Thunk:
        return Thunk(lambda: call(function.force(), argument))

    if term.head == "()":
        return tuple([later(each, index) for index, each in enumerate(term.arguments)])
    length, inner = term.arguments
    if term.head == "[]":
        return Sequence(counter, length_of(length), lambda index: at(inner, index))
    return lambda argument: numberwise(counter, inner, [applied(each, argument) for each in operands], compute)


def binary(logic: Logic, place: Place, operator: str, term: Type, left: Value, right: Value) -> Value:
    """One of + - * / % on two numbers of the type."""
    if _wraps(term):
        words = flatten(left), flatten(right)
        logic.counter.visit(place)
        if operator in ("/", "%"):
            return word(logic, logic.divide(*words, place)[operator == "%"])
        return word(logic, {"+": logic.add, "-": logic.subtract, "*": logic.multiply}[operator](*words))
    numbers = to_integer(logic, left), to_integer(logic, right)
    logic.counter.visit(place)
    if operator in ("/", "%"):
        result = integers.divide(logic, *numbers, place)[operator == "%"]
    else:
        result = {"+": integers.add, "-": integers.subtract, "*": integers.multiply}[operator](logic, *numbers)
    return from_integer(logic, place, term, result)


def power(logic: Logic, place: Place, exponent: Integer, term: Type, base: Value) -> Value:
    failure = logic.failing(place, "an exponent is negative")
    if _wraps(term):
        bits = flatten(base)
        logic.counter.visit(place)
        bits = logic.power(bits, exponent.bits[1:]) if bits else []
        return word(logic, logic.choose_word(exponent.sign, [failure] * len(bits), bits))
    result = to_integer(logic, base)
    logic.counter.visit(place)
    result = integers.power(logic, result, exponent.bits[1:])
    return from_integer(logic, place, term, integers.choose(logic, exponent.sign, Integer([failure]), result))
