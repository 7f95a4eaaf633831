"""Symbolic bits, which are BDDs over the input in reading order, and the circuits that combine them."""

import os
import time
from typing import NamedTuple

from oxidd.bdd import BDDFunction, BDDManager
from oxidd.util import DDMemoryError

from .limits import MAX_BDD_SECONDS, MAX_NODES, Place, StepCounter, UnlocatedError

_STACK_VARIABLE = "OXIDD_STACK_SIZE"


class Fault(NamedTuple):
    place: Place
    what: str


class Bit:
    __slots__ = ("faults", "value")

    def __init__(self, value: BDDFunction, faults: dict[Fault, BDDFunction] | None = None) -> None:
        self.value = value
        #: The inputs on which it has no value, by cause. They are errors only if a valid input's output needs it.
        self.faults = faults

    def is_same(self, other: "Bit") -> bool:
        return self is other or (self.value == other.value and self.faults == other.faults)


def _manager() -> BDDManager:
    """Its threads would reserve 1 GiB of stack each, which a login node's limit on address space may refuse."""
    is_ours = _STACK_VARIABLE not in os.environ
    os.environ.setdefault(_STACK_VARIABLE, str(64 << 20))
    try:
        return BDDManager(MAX_NODES, MAX_NODES // 8, 1)
    finally:
        if is_ours:
            del os.environ[_STACK_VARIABLE]


class Logic:
    """A constant bit is always the object `true` or `false`. Words are lists, most significant bit first."""

    def __init__(self, input_bits: int, counter: StepCounter) -> None:
        self.counter = counter
        self._manager = _manager()
        self._seconds = 0.0
        self.inputs = [Bit(self._manager.var(each)) for each in self._manager.add_vars(input_bits)]
        self.true, self.false = Bit(self._manager.true()), Bit(self._manager.false())

    def failing(self, place: Place, what: str) -> Bit:
        return Bit(self.false.value, {Fault(place, what): self.true.value})

    def _ite(self, condition: BDDFunction, then: BDDFunction, otherwise: BDDFunction) -> BDDFunction:
        started = time.thread_time()
        try:
            result = condition.ite(then, otherwise)
        except DDMemoryError:
            result = self._ite_after_collecting(condition, then, otherwise)
        # One operation can take long without making nodes, so neither other cap bounds the time.
        self._seconds += time.thread_time() - started
        if self._seconds > MAX_BDD_SECONDS:
            raise UnlocatedError(
                f"the decision diagrams take more than {MAX_BDD_SECONDS} s; try another order of the bits"
            )
        return result

    def _ite_after_collecting(self, condition: BDDFunction, then: BDDFunction, otherwise: BDDFunction) -> BDDFunction:
        self._manager.gc()
        try:
            if self._manager.num_inner_nodes() < MAX_NODES // 2:
                return condition.ite(then, otherwise)
        except DDMemoryError:
            pass
        raise UnlocatedError(
            f"the decision diagrams outgrow {MAX_NODES:,} nodes; read bits that depend on each other close together"
        )

    def choose(self, condition: Bit, then: Bit, otherwise: Bit) -> Bit:
        self.counter.spend()
        if condition is self.true:
            return then
        if condition is self.false:
            return otherwise
        value = self._ite(condition.value, then.value, otherwise.value)
        if (condition.faults or then.faults or otherwise.faults) and (
            faults := self._faults(condition, then, otherwise)
        ):
            return Bit(value, faults)
        return self.true if value == self.true.value else self.false if value == self.false.value else Bit(value)

    def _faults(self, condition: Bit, then: Bit, otherwise: Bit) -> dict[Fault, BDDFunction]:
        always, never = self.true.value, self.false.value
        first, second, third = condition.faults or {}, then.faults or {}, otherwise.faults or {}
        faults = {}
        for fault in first | second | third:
            self.counter.spend()
            in_branch = self._ite(condition.value, second.get(fault, never), third.get(fault, never))
            if (inputs := self._ite(first.get(fault, never), always, in_branch)) != never:
                faults[fault] = inputs
        return faults

    def needing(self, needed: Bit, result: Bit) -> Bit:
        """The result, with the faults of a bit that it does not otherwise depend on."""
        return self.choose(needed, result, result) if needed.faults else result

    def negate(self, bit: Bit) -> Bit:
        return self.choose(bit, self.false, self.true)

    def both(self, left: Bit, right: Bit) -> Bit:
        return self.choose(left, right, self.false)

    def either(self, left: Bit, right: Bit) -> Bit:
        return self.choose(left, self.true, right)

    def differ(self, left: Bit, right: Bit) -> Bit:
        return self.choose(left, self.negate(right), right)

    def known(self, word: list[Bit]) -> int | None:
        if all([bit is self.true or bit is self.false for bit in word]):
            return int("".join(["0", *["1" if bit is self.true else "0" for bit in word]]), 2)
        return None

    def compare(self, left: list[Bit], right: list[Bit], less: bool, equal: bool, greater: bool) -> Bit:
        """Lexicographic, with the given result for each outcome. From the end, each step adds only a few nodes."""
        if_less, result, if_greater = [self.true if each else self.false for each in (less, equal, greater)]
        for one, other in zip(reversed(left), reversed(right), strict=True):
            result = self.choose(one, self.choose(other, result, if_greater), self.choose(other, if_less, result))
        return result

    def is_zero(self, word: list[Bit]) -> Bit:
        return self.compare(word, [self.false] * len(word), False, True, False)

    def _add(self, left: list[Bit], right: list[Bit], carry: Bit) -> list[Bit]:
        total = []
        for one, other in zip(reversed(left), reversed(right), strict=True):
            differs = self.differ(one, other)
            total.append(self.differ(differs, carry))
            if len(total) < len(left):
                carry = self.choose(differs, carry, one)
        return total[::-1]

    def add(self, left: list[Bit], right: list[Bit]) -> list[Bit]:
        return self._add(left, right, self.false)

    def subtract(self, left: list[Bit], right: list[Bit]) -> list[Bit]:
        return self._add(left, [self.negate(bit) for bit in right], self.true)

    def choose_word(self, condition: Bit, then: list[Bit], otherwise: list[Bit]) -> list[Bit]:
        return [self.choose(condition, one, other) for one, other in zip(then, otherwise, strict=True)]

    def multiply(self, left: list[Bit], right: list[Bit]) -> list[Bit]:
        product = [self.false] * len(left)
        for shift, bit in enumerate(reversed(right)):
            if bit is not self.false:
                row = [self.both(bit, each) for each in left[shift:]]
                product[: len(row)] = self.add(product[: len(row)], row)
        return product

    def power(self, base: list[Bit], exponent: list[Bit]) -> list[Bit]:
        result = [self.false] * (len(base) - 1) + [self.true]
        for bit in exponent:
            result = self.multiply(result, result)
            if bit is not self.false:
                result = self.choose_word(bit, self.multiply(result, base), result)
        return result

    def divide(self, dividend: list[Bit], divisor: list[Bit], place: Place) -> tuple[list[Bit], list[Bit]]:
        """The quotient and the remainder."""
        quotient, remainder, wide = [], [self.false] * len(divisor), [self.false, *divisor]
        for bit in dividend:
            remainder = [*remainder, bit]
            quotient.append(fits := self.compare(remainder, wide, False, True, True))
            remainder = self.choose_word(fits, self.subtract(remainder, wide), remainder)[1:]
        is_zero = self.is_zero(divisor)
        failure = [self.failing(place, "division by zero")] * len(divisor)
        return self.choose_word(is_zero, failure, quotient), self.choose_word(is_zero, failure, remainder)
