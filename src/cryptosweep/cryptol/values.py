"""Lazy values, and what is done alike to values of any type."""

from __future__ import annotations

from collections.abc import Callable

from .bits import Bit, Logic
from .integers import Integer, aligned
from .limits import StepCounter, UnlocatedError
from .types import BIT, INTEGER, Con, Type


def _circular() -> Value:
    raise UnlocatedError("a value here is needed to compute itself")


class Thunk:
    __slots__ = ("_compute", "_value")

    def __init__(self, compute: Callable[[], Value]) -> None:
        self._compute = compute
        self._value: Value | None = None

    def force(self) -> Value:
        if self._value is None:
            compute, self._compute = self._compute, _circular
            self._value = compute()
        return self._value

    def sequence(self) -> Sequence:
        value = self.force()
        assert isinstance(value, Sequence)
        return value


class Sequence:
    """Computes each element when it is first needed. The length is None if it is infinite."""

    __slots__ = ("_compute", "_counter", "_elements", "length")

    def __init__(self, counter: StepCounter, length: int | None, compute: Callable[[int], Value]) -> None:
        self.length = length
        self._counter = counter
        self._compute = compute
        self._elements: dict[int, Value | None] = {}

    def at(self, index: int) -> Value:
        if index not in self._elements:
            self._counter.spend()
            self._elements[index] = None
            self._elements[index] = self._compute(index)
        value = self._elements[index]
        return _circular() if value is None else value

    def elements(self) -> list[Value]:
        assert self.length is not None
        self._counter.spend(self.length)  # first, so that a huge list is refused at once
        return [self.at(index) for index in range(self.length)]


Value = Bit | Integer | Sequence | tuple[Thunk, ...] | Callable[[Thunk], "Value"]


def ready(value: Value) -> Thunk:
    return Thunk(lambda: value)


def as_bit(value: Value) -> Bit:
    assert isinstance(value, Bit)
    return value


def as_sequence(value: Value) -> Sequence:
    assert isinstance(value, Sequence)
    return value


def call(function: Value, argument: Thunk) -> Value:
    assert callable(function)
    return function(argument)


def part(whole: Thunk, index: int) -> Thunk:
    """Of a tuple or a list."""

    def compute() -> Value:
        value = whole.force()
        return value[index].force() if isinstance(value, tuple) else whole.sequence().at(index)

    return Thunk(compute)


def length_of(size: Type) -> int | None:
    return size if isinstance(size, int) else None


def word(logic: Logic, bits: list[Bit]) -> Sequence:
    return Sequence(logic.counter, len(bits), bits.__getitem__)


def number(logic: Logic, value: int, width: int) -> Sequence:
    return Sequence(logic.counter, width, lambda index: logic.true if value >> (width - 1 - index) & 1 else logic.false)


def leaves(value: Value) -> list[Bit | Integer]:
    """Of a value of a comparable type, in the order of comparison."""
    if isinstance(value, Bit | Integer):
        return [value]
    parts = [each.force() for each in value] if isinstance(value, tuple) else as_sequence(value).elements()
    return [leaf for each in parts for leaf in leaves(each)]


def flatten(word: Value) -> list[Bit]:
    return [as_bit(each) for each in as_sequence(word).elements()]


def filled(counter: StepCounter, term: Type, bit: Bit) -> Value:
    """The value of the type in which every bit is the given one."""
    assert isinstance(term, Con)
    if term == BIT:
        return bit
    if term == INTEGER:
        return Integer([bit])
    if term.head == "()":
        return tuple([ready(filled(counter, each, bit)) for each in term.arguments])
    inner = filled(counter, term.arguments[1], bit)
    return Sequence(counter, length_of(term.arguments[0]), lambda _: inner) if term.head == "[]" else lambda _: inner


def pointwise(counter: StepCounter, left: Value, right: Value, gate: Callable[[Bit, Bit], Bit]) -> Value:
    """Combines the corresponding bits of two values of one type, lazily."""

    def both(one: Value, other: Value) -> Value:
        return pointwise(counter, one, other, gate)

    def both_later(one: Thunk, other: Thunk) -> Thunk:
        return Thunk(lambda: both(one.force(), other.force()))

    counter.spend()
    if isinstance(left, Bit):
        return gate(left, as_bit(right))
    if isinstance(left, Integer) and isinstance(right, Integer):
        return Integer([gate(one, other) for one, other in zip(*aligned(left, right), strict=True)])
    if isinstance(left, Sequence):
        return Sequence(counter, left.length, lambda index: both(left.at(index), as_sequence(right).at(index)))
    if isinstance(left, tuple) and isinstance(right, tuple):
        return tuple([both_later(one, other) for one, other in zip(left, right, strict=True)])
    return lambda argument: both(call(left, argument), call(right, argument))


def branch(logic: Logic, condition: Bit, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
    """Evaluates one side if the condition is the same for every input, and else merges the two."""
    if condition is logic.true:
        return then()
    if condition is logic.false:
        return otherwise()
    return pointwise(logic.counter, then(), otherwise(), lambda one, other: logic.choose(condition, one, other))
