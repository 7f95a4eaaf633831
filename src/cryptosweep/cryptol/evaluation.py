"""Lazy evaluation of a checked tree on symbolic bits."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple

from . import syntax
from .arithmetic import Overflow, literal
from .bits import Logic
from .primitives import Use, depends_on_a_guess, primitive
from .syntax import Definition, Expression, NamePattern, Pattern
from .types import Con, Guess, Type, Var, ground, guesses, holds, show
from .values import Sequence, Thunk, Value, as_bit, branch, call, length_of, part

Variables = dict[NamePattern, Thunk]


class Frame:
    """One activation of a block. It holds each definition's value for each choice of its type arguments."""

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.instances: dict[Hashable, Thunk] = {}


class Environment(NamedTuple):
    variables: Variables
    #: For local definitions only.
    frames: dict[Definition, Frame]
    types: dict[Var, Type]


class Evaluator:
    def __init__(self, logic: Logic, is_widened: bool) -> None:
        """Where the guessed widths were widened, only a word's value may matter, and not how many bits it has."""
        self._logic = logic
        self._is_widened = is_widened
        self._counter = logic.counter
        self._top = Frame(Environment({}, {}, {}))

    def value_of(self, expression: Expression) -> Value:
        return self._evaluate(expression, self._top.environment)

    def _delay(self, expression: Expression, environment: Environment) -> Thunk:
        if isinstance(expression, syntax.Name) and isinstance(expression.target, NamePattern):
            return environment.variables[expression.target]
        return Thunk(lambda: self._evaluate(expression, environment))

    def _with(self, environment: Environment, variables: Variables) -> Environment:
        self._counter.spend(len(environment.variables) // 16)
        return Environment(environment.variables | variables, environment.frames, environment.types)

    def _length(self, size: Type, types: dict[Var, Type]) -> int | None:
        """Of a list that is taken apart."""
        length = ground(size, types)
        if self._is_widened and isinstance(length, Guess):
            raise Overflow(self._counter.place)
        return length_of(length)

    def _match(self, pattern: Pattern, value: Thunk, types: dict[Var, Type]) -> Variables:
        """Forces nothing: types guarantee that a pattern fits."""
        self._counter.spend()
        parts: list[tuple[Pattern, Thunk]]
        match pattern:
            case NamePattern():
                return {pattern: value}
            case syntax.TypedPattern():
                parts = [(pattern.pattern, value)]
            case syntax.AppendPattern():
                front, back = [self._length(each, types) for each in (pattern.front_length, pattern.back_length)]
                parts = [
                    (pattern.front, self._slice(value, 0, front)),
                    (pattern.back, self._slice(value, front or 0, back)),
                ]
            case _:
                parts = [(item, part(value, index)) for index, item in enumerate(pattern.items)]
        return {name: thunk for item, each in parts for name, thunk in self._match(item, each, types).items()}

    def _slice(self, whole: Thunk, start: int, length: int | None) -> Thunk:
        return Thunk(lambda: Sequence(self._counter, length, lambda index: whole.sequence().at(start + index)))

    def _name(self, use: syntax.Name, environment: Environment) -> Value:
        target = use.target
        if isinstance(target, NamePattern):
            return environment.variables[target].force()
        assert target
        written = target.parameters if use.type_arguments is None else use.type_arguments
        self._counter.spend(len(written))
        if target.body is None:
            named = {each.name: argument for each, argument in zip(target.parameters, written, strict=True)}
            applied = Use(self._logic, self._counter.place, named, environment.types)
            if self._is_widened and depends_on_a_guess(target.name, applied):
                raise Overflow(applied.place)
            return primitive(target.name, applied)
        arguments = tuple([ground(each, environment.types) for each in written])
        frame = environment.frames.get(target, self._top)
        key = target, arguments, tuple(map(guesses, arguments))
        if key not in frame.instances:
            types = frame.environment.types | dict(zip(target.parameters, arguments, strict=True))
            self._counter.spend(10 * len(target.obligations))
            for place, obligation in target.obligations:
                constraint = ground(obligation, types)
                assert isinstance(constraint, Con)
                if not holds(constraint):
                    raise place.error(f"this needs {show(obligation)}, and is used with {show(constraint)}")
            frame.instances[key] = self._delay(target.body, frame.environment._replace(types=types))
        return frame.instances[key].force()

    def _arm(self, arm: list[syntax.Generator], environment: Environment) -> Callable[[int], Variables]:
        """The variables that the arm binds in each of its rounds."""
        first, rest = arm[0], arm[1:]
        source = self._delay(first.source, environment)
        lengths = [self._length(each.length, environment.types) for each in arm][1:]
        rounds_each = 1
        for length in lengths:
            rounds_each *= length or 0
        inner: dict[int, tuple[Variables, Callable[[int], Variables]]] = {}

        def own(index: int) -> Variables:
            return self._match(first.pattern, Thunk(lambda: source.sequence().at(index)), environment.types)

        def nested(index: int) -> Variables:
            outer, index = (0, index) if None in lengths else divmod(index, rounds_each)
            if outer not in inner:
                variables = own(outer)
                inner[outer] = variables, self._arm(rest, self._with(environment, variables))
            return inner[outer][0] | inner[outer][1](index)

        return nested if rest else own

    def _comprehension(self, comprehension: syntax.Comprehension, environment: Environment) -> Value:
        arms = [self._arm(arm, environment) for arm in comprehension.arms]

        def element(index: int) -> Value:
            variables = {name: thunk for arm in arms for name, thunk in arm(index).items()}
            return self._evaluate(comprehension.body, self._with(environment, variables))

        return Sequence(self._counter, length_of(ground(comprehension.length, environment.types)), element)

    def _function(self, function: syntax.Function, environment: Environment) -> Value:
        return lambda argument: self._evaluate(
            function.body, self._with(environment, self._match(function.parameter, argument, environment.types))
        )

    def _conditional(self, conditional: syntax.Conditional, environment: Environment) -> Value:
        return branch(
            self._logic,
            as_bit(self._evaluate(conditional.condition, environment)),
            lambda: self._evaluate(conditional.then, environment),
            lambda: self._evaluate(conditional.otherwise, environment),
        )

    def _listing(self, items: list[Expression], environment: Environment) -> Value:
        return Sequence(self._counter, len(items), lambda index: self._evaluate(items[index], environment))

    def _evaluate(self, expression: Expression, environment: Environment) -> Value:
        self._counter.visit(expression.place)
        match expression:
            case syntax.Apply():
                function = self._evaluate(expression.function, environment)
                return call(function, self._delay(expression.argument, environment))
            case syntax.Name():
                return self._name(expression, environment)
            case syntax.Literal():
                term = ground(expression.type, environment.types)
                return literal(self._logic, self._counter.place, term, expression.value)
            case syntax.Function():
                return self._function(expression, environment)
            case syntax.Conditional():
                return self._conditional(expression, environment)
            case syntax.ListLiteral():
                return self._listing(expression.items, environment)
            case syntax.Tuple():
                self._counter.spend(len(expression.items))
                return tuple([self._delay(item, environment) for item in expression.items])
            case syntax.Select():
                return part(self._delay(expression.whole, environment), expression.index).force()
            case syntax.Comprehension():
                return self._comprehension(expression, environment)
            case syntax.Annotated():
                return self._evaluate(expression.body, environment)
            case syntax.Where():
                frame = Frame(environment)
                frames = environment.frames | dict.fromkeys(expression.block.definitions, frame)
                self._counter.spend(len(frames) // 16)
                frame.environment = environment._replace(frames=frames)
                return self._evaluate(expression.body, frame.environment)
