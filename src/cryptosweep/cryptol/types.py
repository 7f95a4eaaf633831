"""Types, sizes and constraints, which are all terms of one shape."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping

from .limits import MAX_NUMBER_BITS, MAX_TYPE_PARTS, UnlocatedError

_SERIALS = itertools.count()


#: The size operator that marks its argument as a `Guess`. No program can spell it.
GUESS = "a guess of"


class Guess(int):
    """A size that nothing in the program states, or one computed from such a size."""


class Var:
    """An unknown, until it has a `solution`; or, if rigid, a parameter of a definition."""

    __slots__ = ("is_rigid", "is_size", "level", "name", "serial", "solution")

    def __init__(self, name: str, is_size: bool | None, level: int, is_rigid: bool = False) -> None:
        self.name = name
        #: None until a parameter's first use shows whether it is a size or a type.
        self.is_size = is_size
        #: How many polymorphic signatures enclose it.
        self.level = level
        self.is_rigid = is_rigid
        self.serial = next(_SERIALS)
        self.solution: Type | None = None


class Con:
    """A type constructor, a size operator or a predicate, with its arguments."""

    __slots__ = ("_hash", "arguments", "guesses", "head", "parts", "variables")

    def __init__(self, head: str, *arguments: Type) -> None:
        self.head = head
        self.arguments = arguments
        self.parts: int = 1 + sum([each.parts if isinstance(each, Con) else 1 for each in arguments])
        if self.parts > MAX_TYPE_PARTS:
            raise UnlocatedError(f"a type here has more than {MAX_TYPE_PARTS:,} parts")
        #: In the order of their appearance, so that inference is repeatable.
        self.variables: tuple[Var, ...] = tuple({each: None for term in arguments for each in variables(term)})
        self.guesses: tuple[bool, ...] = tuple([each for term in arguments for each in guesses(term)])
        self._hash = hash((head, arguments))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Con) and (self.head, self.arguments) == (other.head, other.arguments)

    def __hash__(self) -> int:
        return self._hash


Type = Var | Con | int


def variables(term: Type) -> tuple[Var, ...]:
    return term.variables if isinstance(term, Con) else (term,) if isinstance(term, Var) else ()


def guesses(term: Type) -> tuple[bool, ...]:
    """For each number in the term, whether it is a guess. Equality of terms ignores that."""
    if isinstance(term, Con):
        return (True,) if term.head == GUESS else term.guesses
    return (isinstance(term, Guess),) if isinstance(term, int) else ()


BIT = Con("Bit")
INTEGER = Con("Integer")
INF = Con("inf")


def unknowns(term: Type) -> list[Var]:
    return [each for each in variables(term) if not each.is_rigid]


def sequence(length: Type, element: Type = BIT) -> Con:
    return Con("[]", length, element)


def function(argument: Type, result: Type) -> Con:
    return Con("->", argument, result)


def _power(base: int, exponent: int) -> int:
    # Past the cap, any value will do that `size` refuses.
    return 1 << MAX_NUMBER_BITS if (base.bit_length() - 1) * exponent > MAX_NUMBER_BITS else int(base**exponent)


# Total functions. A constraint beside each use rules out negative differences and division by zero.
SIZE_OPERATORS: dict[str, Callable[..., int]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: max(a - b, 0),
    "*": lambda a, b: a * b,
    "/": lambda a, b: a // b if b else 0,
    "%": lambda a, b: a % b if b else 0,
    "/^": lambda a, b: -(-a // b) if b else 0,
    "%^": lambda a, b: -a % b if b else 0,
    "^^": _power,
    GUESS: Guess,
    "min": min,
    "max": max,
    "width": int.bit_length,
    "lg2": lambda a: max(a - 1, 0).bit_length(),
    "lengthFromThenTo": lambda first, then, last: max((last - first) // (then - first) + 1, 0) if then != first else 0,
}


def _with_infinity(operator: str, left: Type, right: Type) -> Type | None:
    other = right if left == INF else left
    if operator in ("+", "max", "width", "lg2", GUESS):
        return INF
    if operator == "min":
        return other
    if operator in ("-", "/", "/^") and left == INF:
        return INF
    if variables(other):
        return None
    if operator == "*":
        return 0 if other == 0 else INF
    if operator == "^^":
        return 1 if right == 0 else left if left in (0, 1) else INF
    return left if operator == "%" and left != INF else 0


def size(operator: str, *arguments: Type) -> Type:
    """The operator's term, computed as far as its arguments allow."""
    if all([isinstance(each, int) for each in arguments]):
        value = SIZE_OPERATORS[operator](*arguments)
        if value.bit_length() > MAX_NUMBER_BITS:
            raise UnlocatedError(f"a size here has more than {MAX_NUMBER_BITS:,} bits")
        return Guess(value) if Guess in map(type, arguments) else value
    left, right = arguments[0], arguments[-1]
    if INF in arguments and (known := _with_infinity(operator, left, right)) is not None:
        return known
    if Guess in map(type, arguments):  # a guessed 0 must outlive the sum
        return Con(operator, *arguments)
    neutral = {"+": 0, "-": 0, "max": 0, "*": 1, "/": 1}.get(operator)
    if right == neutral or (operator in ("min", "max") and left == right):
        return left
    if left == neutral and operator in ("+", "max", "*"):
        return right
    return Con(operator, *arguments)


def substitute(term: Type, values: Mapping[Var, Type]) -> Type:
    """The term with its solved unknowns and the given variables replaced, and its sizes computed."""
    if isinstance(term, Var):
        if term.solution is None:
            return values.get(term, term)
        term.solution = substitute(term.solution, {})
        return substitute(term.solution, values) if values else term.solution
    if isinstance(term, int) or not any([each.solution is not None or each in values for each in term.variables]):
        return term
    arguments = [substitute(each, values) for each in term.arguments]
    return size(term.head, *arguments) if term.head in SIZE_OPERATORS else Con(term.head, *arguments)


def resolved(term: Type) -> Type:
    return substitute(term, {})


def instantiated(constraint: Con, values: Mapping[Var, Type]) -> Con:
    result = substitute(constraint, values)
    assert isinstance(result, Con)
    return result


def is_size(term: Type) -> bool:
    if isinstance(term, Con):
        return term == INF or term.head in SIZE_OPERATORS
    return isinstance(term, int) or bool(term.is_size)


def ground(term: Type, values: Mapping[Var, Type]) -> Type:
    """As `substitute`. What is then still unknown has no constraint, and gets the smallest value."""
    term = substitute(term, values)
    left = variables(term)
    return substitute(term, {each: Guess(0) if each.is_size else BIT for each in left}) if left else term


def holds(constraint: Con) -> bool:
    """For a constraint on sizes that has no variables."""
    left, right = constraint.arguments[0], constraint.arguments[-1]
    if constraint.head == "fin":
        return left != INF
    if constraint.head == ">=":
        return left == INF or (isinstance(left, int) and isinstance(right, int) and left >= right)
    return (left == right) == (constraint.head == "==")


def show(term: Type) -> str:
    text = _show(resolved(term), False)
    return text if len(text) <= 100 else text[:97] + "..."


def _show(term: Type, is_nested: bool) -> str:
    if isinstance(term, int):
        return str(term)
    if isinstance(term, Var):
        return term.name if term.is_rigid else f"?{term.name}"
    if term.head == GUESS:
        return _show(term.arguments[0], is_nested)
    if term.head == "[]":
        length, element = term.arguments
        return f"[{_show(length, False)}]{'' if element == BIT else _show(element, True)}"
    if term.head == "()":
        return f"({', '.join([_show(each, False) for each in term.arguments])})"
    parts = [_show(each, True) for each in term.arguments]
    text = " ".join([term.head, *parts]) if term.head[0].isalpha() else f" {term.head} ".join(parts)
    return f"({text})" if is_nested and parts else text
