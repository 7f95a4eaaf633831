"""The prelude's names that are not written in Cryptol.

A list's length comes from its type, and its argument is forced only for an element. That lets a list use itself.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from .bits import Bit, Logic
from .limits import Place
from .types import Type, Var, ground, size
from .values import (
    Sequence,
    Thunk,
    Value,
    as_bit,
    as_sequence,
    branch,
    filled,
    flatten,
    length_of,
    number,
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
        return Sequence(self.logic.meter, length_of(length), compute)

    def filled(self, bit: Bit) -> Value:
        return filled(self.logic.meter, self.type("a"), bit)

    def failure(self, what: str) -> Value:
        return self.filled(self.logic.failing(self.place, what))


type Binary = Callable[[Use, Thunk, Thunk], Value]


def _error(use: Use, message: Thunk) -> Value:
    codes = [use.logic.known(flatten(each)) for each in message.sequence().elements()]
    return use.failure("error " + ascii("".join(chr(code or ord("?")) for code in codes[:200])))


def _range(use: Use, step: int, length: Type) -> Value:
    first, width = use.finite("first"), use.finite("bits")
    return use.sequence(length, lambda index: number(use.logic, first + index * step, width))


def _from_then_to(use: Use) -> Value:
    first, then, last = use.finite("first"), use.finite("next"), use.finite("last")
    return _range(use, then - first, size("lengthFromThenTo", first, then, last))


def _from_then(use: Use, first: Thunk, then: Thunk) -> Value:
    logic = use.logic

    def element(index: int) -> Value:
        start = flatten(first.force())
        step = logic.subtract(flatten(then.force()), start)
        return word(logic, logic.add(start, logic.multiply(step, flatten(number(logic, index, len(start))))))

    return Sequence(logic.meter, None, element)


def _complement(use: Use, operand: Thunk) -> Value:
    return pointwise(use.logic.meter, operand.force(), operand.force(), lambda bit, _: use.logic.negate(as_bit(bit)))


def _bitwise(gate: Callable[[Logic, Bit, Bit], Bit], decided_by: bool | None = None) -> Binary:
    def apply(use: Use, left: Thunk, right: Thunk) -> Value:
        logic = use.logic
        if decided_by is not None and left.force() is (logic.true if decided_by else logic.false):
            return left.force()
        return pointwise(logic.meter, left.force(), right.force(), lambda x, y: gate(logic, as_bit(x), as_bit(y)))

    return apply


def _comparison(less: bool, equal: bool, greater: bool) -> Binary:
    def apply(use: Use, left: Thunk, right: Thunk) -> Value:
        operands = flatten(left.force()), flatten(right.force())
        use.logic.meter.visit(use.place)
        return use.logic.compare(*operands, less, equal, greater)

    return apply


def _is_word(value: Value) -> bool:
    return isinstance(value, Sequence) and value.length != 0 and isinstance(value.at(0), Bit)


def _arithmetic(circuit: Callable[[Use, list[Bit], list[Bit]], list[Bit]]) -> Binary:
    def apply(use: Use, left: Thunk, right: Thunk) -> Value:
        def combine(one: Value, other: Value) -> Value:
            operands = flatten(one), flatten(other)
            use.logic.meter.visit(use.place)
            return word(use.logic, circuit(use, *operands))

        return pointwise(use.logic.meter, left.force(), right.force(), combine, _is_word)

    return apply


def _shift(direction: int, rotates: bool) -> Binary:
    def apply(use: Use, operand: Thunk, amount: Thunk) -> Value:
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

        bits = flatten(amount.force())
        if (distance := use.logic.known(bits)) is not None:
            return moved(operand, use.logic.true, distance).force()
        use.logic.meter.spend(len(bits) ** 2 // 64)  # for the long integers
        for position, bit in enumerate(reversed(bits)):
            operand = moved(operand, bit, 1 << position)
        return operand.force()

    return apply


def _append(use: Use, front: Thunk, back: Thunk) -> Value:
    count = use.finite("front")
    return use.sequence(
        size("+", count, use.type("back")),
        lambda index: front.sequence().at(index) if index < count else back.sequence().at(index - count),
    )


def _index(from_end: bool) -> Binary:
    def apply(use: Use, operand: Thunk, index: Thunk) -> Value:
        items, bits = operand.sequence(), flatten(index.force())
        known = use.logic.known(bits)

        def select(start: int, left: int) -> Value:
            """Among the elements from `start` that the last `left` bits of the index tell apart."""
            use.logic.meter.spend(1 + left // 64)
            if items.length is not None and start >= items.length:
                return use.failure(f"an index is past the end of a list of {items.length}")
            if not left:
                return items.at((items.length or 0) - 1 - start if from_end else start)
            upper = start + (1 << (left - 1))
            return branch(use.logic, bits[-left], lambda: select(upper, left - 1), lambda: select(start, left - 1))

        return select(0, len(bits)) if known is None else select(known, 0)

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
    "number": lambda use: number(use.logic, use.finite("val"), use.finite("bits")),
    "fromTo": lambda use: _range(use, 1, use.finite("last") - use.finite("first") + 1),
    "fromThenTo": _from_then_to,
}
_UNARY: dict[str, Callable[[Use, Thunk], Value]] = {
    "error": _error,
    "complement": _complement,
    "take": lambda use, operand: use.sequence(use.type("front"), lambda index: operand.sequence().at(index)),
    "drop": _drop,
    "split": _split,
    "join": _join,
    "transpose": _transpose,
    "reverse": _reverse,
}
_BINARY: dict[str, Binary] = {
    "infFromThen": _from_then,
    "&&": _bitwise(Logic.both, decided_by=False),
    "||": _bitwise(Logic.either, decided_by=True),
    "^": _bitwise(Logic.differ),
    "==": _comparison(False, True, False),
    "!=": _comparison(True, False, True),
    "<": _comparison(True, False, False),
    "<=": _comparison(True, True, False),
    ">": _comparison(False, False, True),
    ">=": _comparison(False, True, True),
    "+": _arithmetic(lambda use, left, right: use.logic.add(left, right)),
    "-": _arithmetic(lambda use, left, right: use.logic.subtract(left, right)),
    "*": _arithmetic(lambda use, left, right: use.logic.multiply(left, right)),
    "/": _arithmetic(lambda use, left, right: use.logic.divide(left, right, use.place)[0]),
    "%": _arithmetic(lambda use, left, right: use.logic.divide(left, right, use.place)[1]),
    "^^": _arithmetic(lambda use, left, right: use.logic.power(left, right)),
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


def primitive(name: str, use: Use) -> Value:
    if name in _CONSTANTS:
        return _CONSTANTS[name](use)
    if name in _UNARY:
        return lambda operand: _UNARY[name](use, operand)
    return lambda left: lambda right: _BINARY[name](use, left, right)
