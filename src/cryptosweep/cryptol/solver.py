"""Unification, and the constraints that it leaves for later."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ..model.errors import BadInput
from . import classes, equations
from .classes import CLASSES, NUMERIC, OPEN_RANGE, SAME
from .limits import Place, StepCounter, UnlocatedError
from .types import (
    BIT,
    GUESS,
    INF,
    INTEGER,
    Con,
    Type,
    Var,
    holds,
    instantiated,
    is_size,
    resolved,
    sequence,
    show,
    size,
    unknowns,
    variables,
)

_SAMPLES_TRIED, _SAMPLES_KEPT = 200, 40


@dataclass
class Goal:
    place: Place
    constraint: Con
    #: The name that needs it, or the expected and the found type that it comes from.
    origin: str | tuple[Type, Type]

    def failure(self, remark: str = "") -> BadInput:
        if isinstance(self.origin, tuple):
            return self.place.error(f"expected {show(self.origin[0])}, found {show(self.origin[1])}{remark}")
        if self.constraint.head == "Literal" and not remark:
            return self.place.error(f"expected {show(self.constraint.arguments[1])}, found a number")
        return self.place.error(f"{self.origin} needs {show(self.constraint)}{remark or ', which does not hold'}")


def _numbers(term: Type) -> Iterator[int]:
    if isinstance(term, int):
        yield term
    elif isinstance(term, Con):
        for each in term.arguments:
            yield from _numbers(each)


def _is_on_sizes(constraint: Con) -> bool:
    return constraint.head in ("fin", "==", "!=", ">=")


def selector(index: int, whole: Type, part: Type) -> Con:
    return Con("select", index, whole, part)


class Solver:
    def __init__(self, counter: StepCounter, spare_bits: int) -> None:
        self.counter = counter
        self._spare_bits = spare_bits
        self.goals: list[Goal] = []
        #: The constraints of the enclosing signatures.
        self.givens: list[Con] = []
        self.level = 0
        self._solved = 0

    def unknown(self, name: str, is_size: bool = False) -> Var:
        return Var(name, is_size, self.level)

    def require(self, place: Place, constraint: Con, origin: str | tuple[Type, Type]) -> None:
        self._advance(Goal(place, constraint, origin))

    def unify(self, place: Place, expected: Type, found: Type) -> None:
        self._unify(Goal(place, BIT, (expected, found)), expected, found)

    def _unify(self, goal: Goal, left: Type, right: Type) -> None:
        self.counter.spend()
        left, right = resolved(left), resolved(right)
        if left == right:
            return
        if is_size(left):
            self.require(goal.place, Con("==", left, right), goal.origin)
        elif isinstance(left, Var) and not left.is_rigid:
            self._assign(goal, left, right)
        elif isinstance(right, Var) and not right.is_rigid:
            self._assign(goal, right, left)
        elif (
            isinstance(left, Con)
            and isinstance(right, Con)
            and (left.head, len(left.arguments)) == (right.head, len(right.arguments))
        ):
            for one, other in zip(left.arguments, right.arguments, strict=True):
                self._unify(goal, one, other)
        else:
            raise goal.failure()

    def _assign(self, goal: Goal, unknown: Var, value: Type) -> None:
        for each in variables(value):
            if each is unknown:
                raise goal.failure("; no type contains itself")
            if each.is_rigid and each.level > unknown.level:
                raise goal.failure(f"; {each.name} has no meaning outside its signature")
            each.level = min(each.level, unknown.level)
        unknown.solution = value
        self._solved += 1

    def _advance(self, goal: Goal) -> None:
        """Discharges the goal, refutes it, or puts what is left of it among the goals."""
        self.counter.visit(goal.place)
        constraint = goal.constraint = instantiated(goal.constraint, {})
        if constraint in self.givens:
            return
        if constraint.head in CLASSES:
            self._advance_class(goal)
        elif constraint.head == SAME:
            self._unify(goal, *constraint.arguments)
        elif constraint.head == OPEN_RANGE:
            self._advance_open_range(goal)
        elif constraint.head == "select":
            self._advance_selector(goal)
        elif not constraint.variables:
            if not holds(constraint):
                raise goal.failure()
        elif constraint.head == "==":
            if equations.difference(*constraint.arguments) and not self._try_equation(goal, False):
                self.goals.append(goal)
        elif constraint.head != ">=" or constraint.arguments[1] not in (0, constraint.arguments[0]):
            self.goals.append(goal)

    def _try_equation(self, goal: Goal, is_last_resort: bool) -> bool:
        left, right = goal.constraint.arguments
        if not (proposal := equations.propose(left, right, is_last_resort)):
            return False
        unknown, value, needs = proposal
        equation = instantiated(goal.constraint, {unknown: value})
        if not equation.variables and not holds(equation):  # while the message can still name the unknown
            raise goal.failure()
        self._assign(goal, unknown, value)
        for constraint in (*needs, equation):
            self.require(goal.place, constraint, goal.origin)
        return True

    def _advance_class(self, goal: Goal) -> None:
        if classes.must_wait(goal.constraint):
            self.goals.append(goal)
            return
        needs = classes.class_needs(goal.constraint, self.givens)
        if needs is None:
            is_parameter = isinstance(goal.constraint.arguments[-1], Var)
            raise goal.failure(", which the signature does not promise" if is_parameter else "")
        for each in needs:
            self.require(goal.place, each, goal.origin)

    def _advance_open_range(self, goal: Goal) -> None:
        *_, element, length = goal.constraint.arguments
        if (ended := classes.open_range_length(goal.constraint)) is not None:
            self.unify(goal.place, sequence(length, element), sequence(ended, element))
        elif isinstance(element, Var) and element.is_rigid:
            raise goal.place.error(f"this range has no known end in the type {show(element)}; write its last element")
        elif unknowns(element) or unknowns(length):
            self.goals.append(goal)

    def _advance_selector(self, goal: Goal) -> None:
        index, whole, part = goal.constraint.arguments
        assert isinstance(index, int)
        if isinstance(whole, Var) and not whole.is_rigid:
            self.goals.append(goal)
        elif isinstance(whole, Con) and whole.head == "()" and index < len(whole.arguments):
            self.unify(goal.place, part, whole.arguments[index])
        else:
            raise goal.place.error(f"{show(whole)} has no component .{index}")

    def simplify(self) -> None:
        before = -1
        while before != self._solved:
            before = self._solved
            goals, self.goals = {goal.constraint: goal for goal in reversed(self.goals)}, []
            for goal in reversed(goals.values()):
                self._advance(goal)

    def _goals_by_unknown(self, kept: Collection[Var]) -> dict[Var, list[Goal]]:
        found = defaultdict(list)
        for goal in self.goals:
            for each in unknowns(goal.constraint):
                if each.level >= self.level and each not in kept:
                    found[each].append(goal)
        return found

    def default_numbers(self, kept: Collection[Var]) -> bool:
        """Makes the first of the choices that only concern numbers with no stated width."""
        return self._default_types(kept) or self._default_open_range(kept) or self._default_widths(kept)

    def _default_types(self, kept: Collection[Var]) -> bool:
        """A number is an Integer, as in today's Cryptol, unless its bits are used."""
        before = self._solved
        for unknown, goals in self._goals_by_unknown(kept).items():
            asked = {goal.constraint.head for goal in goals if goal.constraint.arguments[-1] is unknown}
            is_selected = any(goal.constraint.head == "select" for goal in goals)
            if not asked.isdisjoint(NUMERIC) and not is_selected:
                self._assign(goals[0], unknown, sequence(self.unknown("bits", True)) if "Logic" in asked else INTEGER)
        if self._solved == before:
            return False
        self.simplify()
        return True

    def _default_open_range(self, kept: Collection[Var]) -> bool:
        """With no stated width to end it, a range is as long as its use asks, and else infinite."""
        for index, goal in enumerate(self.goals):
            if goal.constraint.head != OPEN_RANGE:
                continue
            *_, element, length = goal.constraint.arguments
            if all(each.level >= self.level and each not in kept for each in unknowns(goal.constraint)):
                del self.goals[index]
                if unknowns(length):
                    self.unify(goal.place, sequence(length, element), sequence(INF, element))
                self.simplify()
                return True
        return False

    def _default_widths(self, kept: Collection[Var]) -> bool:
        """Guesses the narrowest width for each word of which nothing else is asked."""
        before = self._solved
        for unknown, goals in self._goals_by_unknown(kept).items():
            constraints = [goal.constraint for goal in goals if goal.constraint != Con("fin", unknown)]
            if all(each.head == ">=" and each.arguments[0] is unknown for each in constraints):
                self._default_size(unknown, goals)
        self.simplify()
        return self._solved != before

    def _default_size(self, unknown: Var, goals: list[Goal]) -> None:
        constraints = [instantiated(goal.constraint, {}) for goal in goals]
        numbers: list[int] = [0]
        value: Type = 0
        for each in constraints:
            if each.head == ">=" and unknowns(each.arguments[0]) == [unknown]:
                bound = equations.lower_bound(unknown, *each.arguments)
                if isinstance(bound, int):
                    numbers.append(bound)
                elif bound is not None:
                    value = size("max", value, bound)
        value = size("max", value, max(numbers))
        own = [each for each in constraints if each.variables == (unknown,) and _is_on_sizes(each)]
        if isinstance(value, int) and not all(holds(instantiated(each, {unknown: value})) for each in own):
            self.counter.spend(1000)
            value = equations.smallest(unknown, own) or value
        wider = size("+", value, self._spare_bits)
        if not isinstance(wider, int) or all(holds(instantiated(each, {unknown: wider})) for each in own):
            value = wider
        self._assign(goals[0], unknown, size(GUESS, value))

    def _guess(self, kept: Collection[Var]) -> bool:
        """Makes one choice that the constraints leave open."""
        if self._default_types(kept) or self._default_open_range(kept):
            return True
        for index, goal in enumerate(self.goals):
            if goal.constraint.head == "==" and all(each.level >= self.level for each in unknowns(goal.constraint)):
                self.counter.spend(1000)
                may_choose = not any(each in kept for each in unknowns(goal.constraint))
                if (may_choose or equations.has_one_solution(goal.constraint)) and self._try_equation(goal, True):
                    del self.goals[index]
                    return True
        if self._default_widths(kept):
            return True
        open_goals = self._goals_by_unknown(kept)
        for unknown, goals in sorted(open_goals.items(), key=lambda entry: bool(entry[0].is_size)):
            if not any(goal.constraint.head in ("==", "select", OPEN_RANGE) for goal in goals):
                if unknown.is_size:
                    self._default_size(unknown, goals)
                else:
                    self._assign(goals[0], unknown, BIT)
                return True
        return False

    def default(self, kept: Collection[Type] = ()) -> None:
        """Settles every unknown that can be settled, but never guesses one that is part of `kept`."""
        self.simplify()
        while self._guess([each for term in kept for each in unknowns(resolved(term))]):
            self.simplify()

    def refuse_ambiguity(self) -> None:
        for goal in sorted(self.goals, key=lambda goal: goal.constraint.head != "=="):
            if any(each.level >= self.level for each in unknowns(goal.constraint)):
                raise goal.place.error(
                    f"cannot infer the unknowns of {show(goal.constraint)}; add a signature or a type argument"
                )

    def close_signature(self) -> tuple[list[Goal], list[Goal]]:
        """The goals that only an enclosing definition can settle, and those that depend on this one's parameters."""

        def is_outer(goal: Goal) -> bool:
            levels = [each.level for each in unknowns(goal.constraint)]
            is_own = any(each.is_rigid and each.level == self.level for each in goal.constraint.variables)
            return not is_own and min(levels, default=0 if self.level > 1 else self.level) < self.level

        self.simplify()
        outer: list[Goal] = []
        while leaving := [goal for goal in self.goals if is_outer(goal)]:
            self.goals = [goal for goal in self.goals if not is_outer(goal)]
            for goal in leaving:
                for each in unknowns(goal.constraint):
                    each.level = min(each.level, self.level - 1)
            outer += leaving
        self.default()
        self.refuse_ambiguity()
        own = [goal for goal in self.goals if _is_on_sizes(goal.constraint)]
        self._look_for_counterexample([goal for goal in own if not unknowns(goal.constraint)])
        return outer + [goal for goal in self.goals if not _is_on_sizes(goal.constraint)], own

    def _look_for_counterexample(self, goals: list[Goal]) -> None:
        """Tries the goals at sizes that the signature allows. Uses are checked again, so a miss does no harm."""
        givens = [each for each in self.givens if _is_on_sizes(each)]
        constraints = givens + [goal.constraint for goal in goals]
        parameters = list({each: None for constraint in constraints for each in constraint.variables})
        nearby = {max(number + step, 0) for each in givens for number in _numbers(each) for step in (-1, 0, 1)}
        finite: list[Type] = [*sorted(nearby | {0, 1, 2, 3, 4, 5, 8, 9})]
        pools = {each: finite if Con("fin", each) in givens else [*finite, INF] for each in parameters}
        generator, kept = random.Random(0), 0
        for _ in range(_SAMPLES_TRIED if goals else 0):
            self.counter.spend(len(givens))
            sample = {each: generator.choice(pool) for each, pool in pools.items()}
            try:
                if not all(holds(instantiated(each, sample)) for each in givens):
                    continue
                failed = [goal for goal in goals if not holds(instantiated(goal.constraint, sample))]
            except UnlocatedError:  # the sample makes a size too large to compute
                continue
            if failed:
                values = ", ".join(f"{each.name} = {show(sample[each])}" for each in failed[0].constraint.variables)
                raise failed[0].failure(f", which fails for {values}; the signature allows that")
            self.counter.spend(len(goals))
            if (kept := kept + 1) == _SAMPLES_KEPT:
                return
