"""Proposes a value for one unknown of an equation between sizes.

The equation stays among the constraints afterwards, so a wrong proposal is an error and never a wrong program.
"""

import functools
from collections import Counter

from .limits import MAX_TYPE_PARTS, UnlocatedError
from .types import INF, Con, Guess, Type, Var, holds, instantiated, size, unknowns, variables

#: Each factor, a variable or an operator other than + - *, with its exponent.
Monomial = frozenset[tuple[Type, int]]
Polynomial = dict[Monomial, int]
Proposal = tuple[Var, Type, list[Con]]

_ONE: Monomial = frozenset()
_MAX_SIZE_TRIED = 1024


def _plus(left: Polynomial, right: Polynomial, sign: int = 1) -> Polynomial:
    total = dict(left)
    for monomial, coefficient in right.items():
        total[monomial] = total.get(monomial, 0) + sign * coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _polynomial(term: Type) -> Polynomial:
    if isinstance(term, int):
        return {_ONE: term} if term else {}
    if isinstance(term, Var) or term.head not in ("+", "-", "*"):
        return {frozenset({(term, 1)}): 1}
    left, right = [_polynomial(each) for each in term.arguments]
    if term.head != "*":
        return _plus(left, right, 1 if term.head == "+" else -1)
    if len(left) * len(right) > MAX_TYPE_PARTS:
        raise UnlocatedError(f"a size here has more than {MAX_TYPE_PARTS:,} parts")
    product: Polynomial = {}
    for monomial, coefficient in left.items():
        factors = Counter(dict(monomial))
        row = {frozenset((factors + Counter(dict(other))).items()): coefficient * by for other, by in right.items()}
        product = _plus(product, row)
    return product


def difference(left: Type, right: Type) -> Polynomial:
    return _plus(_polynomial(left), _polynomial(right), -1)


def _part(polynomial: Polynomial, sign: int) -> Type:
    """The sum of the terms of one sign, without that sign."""
    total: Type = 0
    for monomial, coefficient in polynomial.items():
        if coefficient * sign > 0:
            ordered = sorted(monomial, key=lambda factor: [each.serial for each in variables(factor[0])])
            factors = [factor for factor, exponent in ordered for _ in range(exponent)]
            product: Type = abs(coefficient)
            total = size("+", total, functools.reduce(functools.partial(size, "*"), factors, product))
    return total


def _linear(gap: Polynomial, unknown: Var) -> tuple[Polynomial, Polynomial] | None:
    """(a, b) such that the gap is a * unknown - b, where neither mentions the unknown."""
    slope: Polynomial = {}
    rest: Polynomial = {}
    for monomial, coefficient in gap.items():
        others = monomial - {(unknown, 1)}
        if any(unknown in variables(factor) for factor, _ in others):
            return None
        if others == monomial:
            rest[monomial] = -coefficient
        else:
            slope[others] = coefficient
    return (slope, rest) if slope and min(slope.values()) > 0 else None


def _quotient(dividend: Polynomial, divisor: Polynomial) -> Polynomial | None:
    if len(divisor) != 1:
        return None
    [(factors, scale)] = divisor.items()
    if any(coefficient % scale or not factors <= monomial for monomial, coefficient in dividend.items()):
        return None
    return {monomial - factors: coefficient // scale for monomial, coefficient in dividend.items()}


def _solve_linear(left: Type, right: Type) -> Proposal | None:
    candidates = unknowns(Con("==", left, right))
    for gap in (difference(left, right), difference(right, left)):
        for unknown in candidates:
            if not (line := _linear(gap, unknown)):
                continue
            slope, rest = line
            exact = _quotient(rest, slope)
            is_plain_sum = exact is not None and set(slope) == {_ONE} and min(exact.values(), default=0) >= 0
            if len(candidates) > 1 and not is_plain_sum:
                continue
            added, taken = _part(exact or rest, 1), _part(exact or rest, -1)
            value = size("-", added, taken)
            if exact is None:
                value = size("/", value, _part(slope, 1))
            # With numbers alone, the equation itself shows that the value fails, and in clearer words.
            return unknown, value, [Con(">=", added, taken)] if variables(added) or variables(taken) else []
    return None


def _alternatives(term: Type) -> list[Type]:
    """Terms whose minimum is this one."""
    if isinstance(term, Con) and term.head in ("min", "+", "*"):
        left, right = [_alternatives(each) for each in term.arguments]
        if term.head == "min":
            return left + right
        if len(left) * len(right) <= 64:
            return [size(term.head, one, other) for one in left for other in right]
    return [term]


def _solve_recursive(whole: Type, parts: Type, is_last_resort: bool) -> Proposal | None:
    """A list that is longer than the part of itself that it reads ends only where another arm does."""

    def is_longer(alternative: Type) -> bool:
        gap = difference(alternative, whole)
        return bool(gap) and min(gap.values()) > 0 and (is_last_resort or _ONE in gap)

    alternatives = _alternatives(parts)
    bounds = [each for each in alternatives if not is_longer(each)]
    if len(bounds) == len(alternatives):
        return None
    bound: Type = INF
    bound = functools.reduce(functools.partial(size, "min"), bounds, bound)
    return None if set(unknowns(whole)) & set(unknowns(bound)) else propose(whole, bound, is_last_resort)


def smallest(unknown: Var, constraints: list[Con]) -> int | None:
    """For constraints with no other variable."""
    for value in range(_MAX_SIZE_TRIED + 1):
        if all(holds(instantiated(each, {unknown: value})) for each in constraints):
            return value
    return None


def has_one_solution(equation: Con) -> bool:
    """Among the small numbers."""
    unknown, *others = equation.variables
    first = None if others else smallest(unknown, [equation])
    return first is not None and smallest(unknown, [equation, Con("!=", unknown, first)]) is None


def propose(left: Type, right: Type, is_last_resort: bool) -> Proposal | None:
    """An unknown, its value, and what that value needs. As a last resort it may be one solution of several."""
    sides = ((left, right), (right, left))
    for one, other in sides:
        if isinstance(one, Var) and not one.is_rigid and one not in variables(other):
            return one, other, []
    for one, other in sides:
        if other == INF:
            return (unknowns(one)[0], INF, []) if len(unknowns(one)) == 1 else None
    if set(unknowns(left)) & set(unknowns(right)):
        for one, other in sides:
            if proposal := _solve_recursive(one, other, is_last_resort):
                return proposal
        if not is_last_resort:
            return None
    if (proposal := _solve_linear(left, right)) or not is_last_resort:
        return proposal
    equation = Con("==", left, right)
    if len(equation.variables) == 1 and unknowns(equation):
        value = smallest(equation.variables[0], [equation])
        if value is None:
            return None
        return equation.variables[0], value if has_one_solution(equation) else Guess(value), []
    for one, other in sides:
        open_arms = [each for each in _alternatives(one) if unknowns(each)]
        if len(open_arms) == 1 and open_arms != [one] and not unknowns(other):
            return propose(open_arms[0], other, False)
    return None


def lower_bound(unknown: Var, larger: Type, smaller: Type) -> Type | None:
    """The least value of the unknown for which larger >= smaller, if that is linear in it."""
    if larger is unknown and unknown not in variables(smaller):
        return smaller
    if not (line := _linear(difference(larger, smaller), unknown)):
        return None
    slope, added, taken = _part(line[0], 1), _part(line[1], 1), _part(line[1], -1)
    needed = size("-", size("max", added, taken), taken)
    return size("/", size("+", needed, size("-", slope, 1)), slope)
