"""The prelude's names that are not written in Cryptol.

A list's length comes from its type, and its argument is forced only for an element. That lets a list use itself.
"""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from . import arithmetic, integers
from .arithmetic import from_integer, literal, numberwise, to_integer, unless_overflowing
from .bits import Bit, Logic
from .integers import Integer
from .limits import Place
from .types import BIT, INTEGER, Con, Guess, Type, Var, ground, guesses, size
from .values import (
    Sequence,
    Thunk,
    Value,
    as_bit,
    as_sequence,
    branch,
    filled,
    flatten,
    leaves,
    length_of,
    pointwise,
    ready,
    word,
)


@dataclass
class Use:
    """One use of a primitive, with its type arguments under the names that the prelude gives them."""

    logic: Logic
    place: Place
    arguments: Mapping[str, Type]
    bindings: Mapping[Var, Type]

    def type(self, name: str) -> Type:
        return ground(self.arguments[name], self.bindings)

    def finite(self, name: str) -> int:
        value = self.type(name)
        assert isinstance(value, int)
        return value

    def sequence(self, length: Type, compute: Callable[[int], Value]) -> Sequence:
        return Sequence(self.logic.counter, length_of(length), compute)

    def integer(self, operand: Thunk) -> Integer:
        return to_integer(self.logic, operand.force())

    def numberwise(self, operands: list[Thunk], compute: Callable[..., Value]) -> Value:
        return numberwise(self.logic.counter, self.type("a"), operands, compute)

    def filled(self, bit: Bit) -> Value:
        return filled(self.logic.counter, self.type("a"), bit)

    def failure(self, what: str) -> Value:
        return self.filled(self.logic.failing(self.place, what))


Binary = Callable[[Use, Thunk, Thunk], Value]


def _error(use: Use, message: Thunk) -> Value:
    codes = [use.logic.known(flatten(each)) for each in message.sequence().elements()]
    return use.failure("error " + ascii("".join(chr(code or ord("?")) for code in codes[:200])))


def _range(step: Callable[[Use], int]) -> Callable[[Use], Value]:
    def elements(use: Use) -> Value:
        first, stride, term = use.finite("first"), step(use), use.type("a")
        return use.sequence(use.type("len"), lambda index: literal(use.logic, use.place, term, first + index * stride))

    return elements


def _progression(use: Use, first: Thunk, then: Thunk | None = None) -> Value:
    logic, term = use.logic, use.type("a")

    def element(index: int) -> Value:
        start, offset = to_integer(logic, first.force()), integers.constant(logic, index)
        if then:
            offset = integers.multiply(logic, integers.subtract(logic, to_integer(logic, then.force()), start), offset)
        return from_integer(logic, use.place, term, integers.add(logic, start, offset))

    return Sequence(logic.counter, None, element)


def _holds_integer(term: Type) -> bool:
    return isinstance(term, Con) and (term == INTEGER or any(map(_holds_integer, term.arguments)))


def _complement(use: Use, operand: Thunk) -> Value:
    if _holds_integer(use.type("a")):  # through a signature that does not ask for Logic
        raise use.place.error("~ is applied to a number that has no width; state one, as in (n : [8])")
    return pointwise(use.logic.counter, operand.force(), operand.force(), lambda bit, _: use.logic.negate(bit))


def _bitwise(gate: Callable[[Logic, Bit, Bit], Bit], decided_by: bool | None = None) -> Binary:
    def apply(use: Use, left: Thunk, right: Thunk) -> Value:
        logic = use.logic
        if decided_by is not None and left.force() is (logic.true if decided_by else logic.false):
            return left.force()
        return pointwise(logic.counter, left.force(), right.force(), functools.partial(gate, logic))

    return apply


def _or(use: Use, left: Thunk, right: Thunk) -> Value:
    if not any(guesses(use.type("a"))):
        return _bitwise(Logic.either, decided_by=True)(use, left, right)
    # Ones on the left do not hide an overflow on the right.
    return _bitwise(lambda logic, one, other: logic.needing(other, logic.either(one, other)))(use, left, right)


def _comparison(less: bool, equal: bool, greater: bool) -> Binary:
    def apply(use: Use, left: Thunk, right: Thunk) -> Value:
        ones: list[Bit] = []
        others: list[Bit] = []
        for one, other in zip(leaves(left.force()), leaves(right.force()), strict=True):
            if isinstance(one, Integer) and isinstance(other, Integer):
                first, second = integers.aligned(one, other)
                ones += [second[0], *first[1:]]  # the signs change sides, since a set one is the lesser
                others += [first[0], *second[1:]]
            else:
                ones.append(as_bit(one))
                others.append(as_bit(other))
        use.logic.counter.visit(use.place)
        return use.logic.compare(ones, others, less, equal, greater)

    return apply


def _arithmetic(operator: str) -> Binary:
    return lambda use, left, right: use.numberwise(
        [left, right], functools.partial(arithmetic.binary, use.logic, use.place, operator)
    )


def _power(use: Use, base: Thunk, exponent: Thunk) -> Value:
    return use.numberwise(
        [base], lambda term, value: arithmetic.power(use.logic, use.place, use.integer(exponent), term, value)
    )


def _lg2(use: Use, operand: Thunk) -> Value:
    def compute(term: Type, value: Value) -> Value:
        logic, place = use.logic, use.place
        return from_integer(logic, place, term, integers.lg2(logic, to_integer(logic, value), place))

    return use.numberwise([operand], compute)


def _from_integer(use: Use, operand: Thunk) -> Value:
    return use.numberwise([], lambda term: from_integer(use.logic, use.place, term, use.integer(operand)))


def _to_signed_integer(use: Use, operand: Thunk) -> Value:
    bits = flatten(operand.force())
    if isinstance(use.type("n"), Guess):  # its first bit is no sign
        bits = flatten(unless_overflowing(use.logic, use.place, bits[0], bits))
    return Integer(bits)


def _shifted(use: Use, operand: Thunk, amount: list[Bit], direction: int, rotates: bool) -> Value:
    length = length_of(use.type("n"))

    def moved(source: Thunk, bit: Bit, distance: int) -> Thunk:
        def element(index: int) -> Value:
            index += direction * distance
            if rotates and length:
                index %= length
            if index < 0 or (length is not None and index >= length):
                return use.filled(use.logic.false)
            return source.sequence().at(index)

        return Thunk(lambda: branch(use.logic, bit, lambda: use.sequence(use.type("n"), element), source.force))

    if (distance := use.logic.known(amount)) is not None:
        return moved(operand, use.logic.true, distance).force()
    use.logic.counter.spend(len(amount) ** 2 // 64)  # for the long integers
    for position, bit in enumerate(reversed(amount)):
        operand = moved(operand, bit, 1 << position)
    return operand.force()


def _shift(direction: int, rotates: bool) -> Binary:
    def apply(use: Use, operand: Thunk, amount: Thunk) -> Value:
        logic, signed = use.logic, use.integer(amount)
        distance = integers.magnitude(logic, signed).bits

        def towards(side: int) -> Value:
            result = _shifted(use, operand, distance, side, rotates)
            if not (isinstance(use.type("n"), Guess) and use.type("a") == BIT):
                return result
            bits = flatten(operand.force())
            if side == -1 and not rotates:  # shifting every bit out does not hide an overflow
                return word(logic, [logic.needing(bits[0], each) for each in flatten(result)])
            restored = flatten(_shifted(use, ready(result), distance, -side, rotates=False))
            lost_bits = logic.compare(restored, bits, True, False, True)
            return unless_overflowing(logic, use.place, lost_bits, flatten(result))

        return branch(logic, signed.sign, lambda: towards(-direction), lambda: towards(direction))

    return apply


def _append(use: Use, front: Thunk, back: Thunk) -> Value:
    count = use.finite("front")
    for operand, length in ((front, count), (back, use.type("back"))):
        if isinstance(length, Guess) and not length:  # no element would ever show that it overflows
            operand.force()
    return use.sequence(
        size("+", count, use.type("back")),
        lambda index: front.sequence().at(index) if index < count else back.sequence().at(index - count),
    )


def _index(from_end: bool) -> Binary:
    def apply(use: Use, operand: Thunk, index: Thunk) -> Value:
        items, (sign, *bits) = operand.sequence(), use.integer(index).bits
        known = use.logic.known(bits)

        def select(start: int, left: int) -> Value:
            """Among the elements from `start` that the last `left` bits of the index tell apart."""
            use.logic.counter.spend(1 + left // 64)
            if items.length is not None and start >= items.length:
                return use.failure(f"an index is past the end of a list of {items.length}")
            if not left:
                return items.at((items.length or 0) - 1 - start if from_end else start)
            upper = start + (1 << (left - 1))
            return branch(use.logic, bits[-left], lambda: select(upper, left - 1), lambda: select(start, left - 1))

        return branch(
            use.logic,
            sign,
            lambda: use.failure("an index is negative"),
            lambda: select(0, len(bits)) if known is None else select(known, 0),
        )

    return apply


def _indices(from_end: bool) -> Binary:
    one = _index(from_end)
    return lambda use, operand, indices: use.sequence(
        use.type("m"), lambda index: one(use, operand, ready(indices.sequence().at(index)))
    )


def _drop(use: Use, operand: Thunk) -> Value:
    count = use.finite("front")
    return use.sequence(use.type("back"), lambda index: operand.sequence().at(count + index))


def _split(use: Use, operand: Thunk) -> Value:
    each = use.finite("each")
    return use.sequence(
        use.type("parts"), lambda part: use.sequence(each, lambda index: operand.sequence().at(part * each + index))
    )


def _join(use: Use, operand: Thunk) -> Value:
    each = use.finite("each")
    return use.sequence(
        size("*", use.type("parts"), each),
        lambda index: as_sequence(operand.sequence().at(index // each)).at(index % each),
    )


def _transpose(use: Use, operand: Thunk) -> Value:
    rows = use.type("a")
    return use.sequence(
        use.type("b"), lambda column: use.sequence(rows, lambda row: as_sequence(operand.sequence().at(row)).at(column))
    )


def _reverse(use: Use, operand: Thunk) -> Value:
    length = use.finite("a")
    return use.sequence(length, lambda index: operand.sequence().at(length - 1 - index))


_CONSTANTS: dict[str, Callable[[Use], Value]] = {
    "True": lambda use: use.logic.true,
    "False": lambda use: use.logic.false,
    "zero": lambda use: use.filled(use.logic.false),
    "undefined": lambda use: use.failure("'undefined' is used"),
    "number": lambda use: literal(use.logic, use.place, use.type("rep"), use.finite("val")),
    **dict.fromkeys(["fromTo", "fromToLessThan"], _range(lambda _: 1)),
    **dict.fromkeys(["fromThen", "fromThenTo"], _range(lambda use: use.finite("next") - use.finite("first"))),
    **dict.fromkeys(["fromToBy", "fromToByLessThan"], _range(lambda use: use.finite("stride"))),
    **dict.fromkeys(["fromToDownBy", "fromToDownByGreaterThan"], _range(lambda use: -use.finite("stride"))),
}
_UNARY: dict[str, Callable[[Use, Thunk], Value]] = {
    "error": _error,
    "complement": _complement,
    "infFrom": _progression,
    "lg2": _lg2,
    "toInteger": Use.integer,
    "toSignedInteger": _to_signed_integer,
    "fromInteger": _from_integer,
    "take": lambda use, operand: use.sequence(use.type("front"), lambda index: operand.sequence().at(index)),
    "drop": _drop,
    "split": _split,
    "join": _join,
    "transpose": _transpose,
    "reverse": _reverse,
}
_BINARY: dict[str, Binary] = {
    "infFromThen": _progression,
    "&&": _bitwise(Logic.both, decided_by=False),
    "||": _or,
    "^": _bitwise(Logic.differ),
    "==": _comparison(False, True, False),
    "!=": _comparison(True, False, True),
    "<": _comparison(True, False, False),
    "<=": _comparison(True, True, False),
    ">": _comparison(False, False, True),
    ">=": _comparison(False, True, True),
    **{operator: _arithmetic(operator) for operator in "+-*/%"},
    "^^": _power,
    "<<": _shift(1, rotates=False),
    ">>": _shift(-1, rotates=False),
    "<<<": _shift(1, rotates=True),
    ">>>": _shift(-1, rotates=True),
    "#": _append,
    "@": _index(from_end=False),
    "!": _index(from_end=True),
    "@@": _indices(from_end=False),
    "!!": _indices(from_end=True),
}


# The size that each of these takes a word's leading zeros into, with no effect on the result.
_PADDED_SIZES = {"#": "front", "drop": "front", "!": "n", "<<": "n", ">>": "n", "toSignedInteger": "n"}


def depends_on_a_guess(name: str, use: Use) -> bool:
    """Would its result change if the guessed widths did?"""
    if name == "complement":
        return any(guesses(use.type("a")))
    return any(isinstance(use.type(each), Guess) for each in use.arguments if each != _PADDED_SIZES.get(name))


def primitive(name: str, use: Use) -> Value:
    if name in _CONSTANTS:
        return _CONSTANTS[name](use)
    if name in _UNARY:
        return lambda operand: _UNARY[name](use, operand)
    return lambda left: lambda right: _BINARY[name](use, left, right)
