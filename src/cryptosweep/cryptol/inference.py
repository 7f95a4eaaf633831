"""Hindley-Milner inference with sizes. It records in the tree what evaluation needs to know."""

import functools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..model.errors import BadInput, quoted
from . import syntax
from .limits import MAX_INFERENCE_STEPS, PRELUDE, Place, StepCounter
from .modules import BUILTIN_MODULES, Source, without_comments
from .parser import parse_module
from .precedence import DIALECTS, Reading
from .scopes import Alias, AmbiguousName, Scope, TypeReader
from .solver import Solver, selector
from .syntax import Definition, Expression, Pattern, TypeSyntax
from .types import (
    BIT,
    INF,
    Con,
    Type,
    Var,
    function,
    instantiated,
    resolved,
    sequence,
    show,
    size,
    substitute,
    unknowns,
)


@dataclass
class _Group:
    """Top-level definitions without signatures that use each other, and so are generalised together."""

    members: list[Definition]
    #: The depth of the outermost group under way that they use.
    reaches: int


@dataclass
class Checker:
    counter: StepCounter
    builtins: Scope | None
    reading: Reading
    spare_bits: int = 0
    #: How many expressions it has begun to infer.
    progress: int = 0
    _homes: dict[Definition, Scope] = field(default_factory=dict)
    _groups: list[_Group] = field(default_factory=list)
    #: Polymorphic definitions whose bodies have yet to fill in a `_`, with the solver's givens and level at each.
    #: None while that body is being checked.
    _unfilled: dict[Definition, tuple[list[Con], int] | None] = field(default_factory=dict)
    _checked: set[Definition] = field(default_factory=set)
    _exports: dict[Path, Scope] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.solver = Solver(self.counter, self.spare_bits)

    def check_source(self, source: Source) -> Scope:
        """The scope inside the module, after checking it and its imports."""
        module = parse_module(source.text, str(source.path), self.reading)
        imported = Scope(self.builtins)
        for each in module.imports:
            if each.module in BUILTIN_MODULES and each.module not in source.imports:
                assert self.builtins
                # Without a prefix its names are in scope already, where other imports may hide them.
                _import(each, self.builtins, imported if each.prefix else Scope(None))
                continue
            if each.module not in source.imports:
                raise each.place.error("syntax error in an import")
            other = source.imports[each.module]
            if other.path not in self._exports:
                self.check_source(other)
            _import(each, self._exports[other.path], imported)
        scope = self.check_module(module, imported)
        self._exports[source.path] = Scope(
            None,
            {name: value for name, value in scope.values.items() if name not in module.private},
            {name: value for name, value in scope.types.items() if name not in module.private},
        )
        return scope

    def check_module(self, module: syntax.Module, parent: Scope | None) -> Scope:
        for definition in module.block.definitions:
            signature = definition.signature
            is_plain = signature and not signature.parameters and not signature.constraints
            if signature and definition.body and is_plain and _has_wildcard(signature.type):
                # As an annotation, so that what the body leaves open is generalised.
                definition.body = syntax.Annotated(definition.place, definition.body, signature.type)
                definition.signature = None
        scope = self._declare(module.block, parent)
        self.builtins = self.builtins or scope
        for definition in module.block.definitions:
            if definition.type is None:
                self._infer_definition(definition)
        for definition in module.block.definitions:
            if definition.signature and definition.body:
                self._check_signature(definition)
        return scope

    def _declare(self, block: syntax.Block, parent: Scope | None) -> Scope:
        scope = Scope(parent, {each.name: each for each in block.definitions})
        scope.types = {each.name: Alias(each.parameters, each.type, scope) for each in block.synonyms}
        for synonym in block.synonyms:  # so that a mistake shows even in one that is never used
            trial = Scope(scope, types={name: Var(name, None, 0, True) for name in synonym.parameters})
            if synonym.is_constraint:
                TypeReader(self.counter).read_constraint(synonym.type, trial)
            else:
                TypeReader(self.counter).read(synonym.type, trial, None)
        for definition in block.definitions:
            self._homes[definition] = scope
            if signature := definition.signature:
                definition.parameters = [Var(name, None, self.solver.level + 1, True) for name in signature.parameters]
                inner = self._homes[definition] = Scope(
                    scope, types={each.name: each for each in definition.parameters}
                )
                reader = TypeReader(self.counter)
                for constraint in signature.constraints:
                    reader.read_constraint(constraint, inner)
                level = self.solver.level + bool(signature.parameters)
                partial = TypeReader(self.counter, functools.partial(Var, level=level))
                definition.type = partial.read(signature.type, inner, False)
                definition.constraints = reader.needs + partial.needs
                if signature.parameters and unknowns(definition.type):
                    self._unfilled[definition] = self.solver.givens, self.solver.level
                for each in definition.parameters:
                    each.is_size = each.is_size is not False
        return scope

    def _infer_definition(self, definition: Definition) -> None:
        """Runs at the definition's first use, which may be in the middle of another one."""
        solver, depth = self.solver, len(self._groups)
        outer, givens, level = solver.goals, solver.givens, solver.level
        solver.goals, solver.givens, solver.level = [], [], 0
        self._groups.append(group := _Group([definition], depth))
        definition.type = solver.unknown("a")
        assert definition.body
        self.check(definition.body, self._homes[definition], definition.type)
        self._groups.pop()
        if group.reaches < depth:
            self._groups[-1].members += group.members
            self._groups[-1].reaches = min(self._groups[-1].reaches, group.reaches)
            solver.goals = outer + solver.goals
        else:
            self._generalise(group.members)
            solver.goals = outer
        solver.givens, solver.level = givens, level

    def _generalise(self, members: list[Definition]) -> None:
        def visible() -> list[Var]:
            return [each for member in members for each in unknowns(resolved(member.type or 0))]

        self.solver.simplify()
        while self.solver.default_numbers(visible()):
            pass
        # Whatever is still open waits for a use, where more is known.
        constraints = [goal.constraint for goal in self.solver.goals]
        parameters = list(dict.fromkeys(visible() + [each for one in constraints for each in unknowns(one)]))
        for each in parameters:
            each.is_rigid = True
        for member in members:
            member.parameters, member.constraints = parameters, constraints

    def _check_signature(self, definition: Definition) -> None:
        if definition in self._checked:
            return
        self._checked.add(definition)
        if definition in self._unfilled:
            self._fill_wildcards(definition)
        else:
            self._check_body(definition)

    def _fill_wildcards(self, definition: Definition) -> None:
        """Runs at the definition's first use, which may be in the middle of another one."""
        solver, depth, context = self.solver, len(self._groups), self._unfilled[definition]
        assert context and definition.type is not None
        outer, self._unfilled[definition] = (solver.givens, solver.level), None
        solver.givens, solver.level = context
        self._groups.append(group := _Group([], depth))
        self._check_body(definition)
        self._groups.pop()
        is_open = any(each.level > solver.level for each in unknowns(resolved(definition.type)))
        if is_open or (group.reaches < depth and not solver.level):
            raise _unfilled_wildcard(definition)
        if self._groups:
            self._groups[-1].members += group.members
            self._groups[-1].reaches = min(self._groups[-1].reaches, group.reaches)
        solver.givens, solver.level = outer
        del self._unfilled[definition]

    def _check_body(self, definition: Definition) -> None:
        solver = self.solver
        assert definition.body and definition.signature and definition.type is not None
        for each in definition.constraints:
            if not set(each.variables) & set(definition.parameters):
                solver.require(definition.signature.place, each, "this signature")
        outer, givens = solver.goals, solver.givens
        solver.goals, solver.givens = [], givens + definition.constraints
        solver.level += 1
        self.check(definition.body, self._homes[definition], definition.type)
        left, own = solver.close_signature()
        definition.obligations = [(goal.place, goal.constraint) for goal in own]
        solver.level -= 1
        solver.goals, solver.givens = outer + left, givens

    def _check_block(self, block: syntax.Block, parent: Scope) -> Scope:
        """As in Cryptol, a local definition is polymorphic only if its signature says so."""
        scope = self._declare(block, parent)
        for definition in block.definitions:
            if definition.type is None:
                definition.type = self.solver.unknown("a")
        for definition in block.definitions:
            assert definition.body and definition.type is not None
            if definition.parameters:
                self._check_signature(definition)
            else:
                for each in definition.constraints:
                    self.solver.require(definition.place, each, "this signature")
                self.check(definition.body, scope, definition.type)
        return scope

    def _read(self, written: TypeSyntax, scope: Scope, is_size: bool | None) -> Type:
        reader = TypeReader(self.counter, self.solver.unknown)
        term = reader.read(written, scope, is_size)
        for each in reader.needs:
            self.solver.require(written.place, each, "this size")
        return term

    def _bind(self, pattern: Pattern, term: Type, scope: Scope) -> None:
        solver = self.solver
        match pattern:
            case syntax.NamePattern():
                pattern.type = term
                if pattern.name != "_":
                    scope.values[pattern.name] = pattern
            case syntax.ListPattern():
                element = solver.unknown("a")
                solver.unify(pattern.place, sequence(len(pattern.items), element), term)
                for item in pattern.items:
                    self._bind(item, element, scope)
            case syntax.TuplePattern():
                parts = [solver.unknown("a") for _ in pattern.items]
                solver.unify(pattern.place, Con("()", *parts), term)
                for item, part in zip(pattern.items, parts, strict=True):
                    self._bind(item, part, scope)
            case syntax.AppendPattern():
                element, front, back = solver.unknown("a"), solver.unknown("front", True), solver.unknown("back", True)
                pattern.front_length, pattern.back_length = front, back
                solver.require(pattern.place, Con("fin", front), "this pattern")
                solver.unify(pattern.place, sequence(size("+", front, back), element), term)
                self._bind(pattern.front, sequence(front, element), scope)
                self._bind(pattern.back, sequence(back, element), scope)
            case syntax.TypedPattern():
                solver.unify(pattern.place, self._read(pattern.annotation, scope, False), term)
                self._bind(pattern.pattern, term, scope)

    def _written_arguments(self, use: syntax.Name, scope: Scope) -> dict[Var, Type]:
        if not use.written_arguments:
            return {}
        if not isinstance(use.target, Definition) or not use.target.signature:
            raise use.place.error(f"{quoted(use.name)} has no signature, so it takes no type arguments")
        parameters = {each.name: each for each in use.target.parameters}
        known = f"its parameters are {', '.join(parameters)}" if parameters else "it has no parameters"
        if len({name is None for name, _ in use.written_arguments}) > 1:
            raise use.place.error("type arguments must be all named or all positional")
        if len(use.written_arguments) > len(parameters):
            raise use.place.error(f"too many type arguments for {quoted(use.name)}; {known}")
        given: dict[Var, Type] = {}
        for position, (name, written) in zip(parameters, use.written_arguments, strict=False):
            parameter = parameters.get(name or position)
            if not parameter:
                raise use.place.error(f"{quoted(use.name)} has no type parameter {quoted(name or '')}; {known}")
            if parameter in given:
                raise use.place.error(f"the type argument {quoted(parameter.name)} is given twice")
            given[parameter] = self._read(written, scope, parameter.is_size)
        return given

    def _infer_name(self, use: syntax.Name, scope: Scope) -> Type:
        assert self.builtins
        target = use.target = (self.builtins if use.is_builtin else scope).value(use.place, use.name)
        given = self._written_arguments(use, scope)
        if isinstance(target, syntax.NamePattern):
            return target.type
        if target.type is None:
            self._infer_definition(target)
        assert target.type is not None
        if target in self._unfilled:
            self._check_signature(target)
            if target in self._unfilled and unknowns(resolved(target.type)):  # it uses itself
                raise _unfilled_wildcard(target)
        for depth, group in enumerate(self._groups):
            if target in group.members:
                self._groups[-1].reaches = min(self._groups[-1].reaches, depth)
                return target.type
        self.counter.spend(len(target.parameters))
        values = {each: self.solver.unknown(each.name, bool(each.is_size)) for each in target.parameters} | given
        use.type_arguments = list(values.values())
        for each in target.constraints:
            self.solver.require(use.place, instantiated(each, values), quoted(use.name))
        return substitute(target.type, values)

    def _infer_comprehension(self, comprehension: syntax.Comprehension, scope: Scope) -> Type:
        body_scope = Scope(scope)
        shortest: Type = INF
        for arm in comprehension.arms:
            arm_scope = Scope(scope)
            length: Type = 1
            for generator in arm:
                generator.length, element = self.solver.unknown("n", True), self.solver.unknown("a")
                self.check(generator.source, arm_scope, sequence(generator.length, element))
                self._bind(generator.pattern, element, arm_scope)
                length = size("*", length, generator.length)
            body_scope.values |= arm_scope.values
            shortest = size("min", shortest, length)
        comprehension.length = shortest
        return sequence(shortest, self.infer(comprehension.body, body_scope))

    def _as_function(self, place: Place, term: Type) -> tuple[Type, Type]:
        argument, result = self.solver.unknown("a"), self.solver.unknown("b")
        known = resolved(term)
        if isinstance(known, Con) and known.head != "->":
            raise place.error(f"this is given an argument, but its type is {show(known)}")
        self.solver.unify(place, function(argument, result), term)
        return argument, result

    def check(self, expression: Expression, scope: Scope, expected: Type) -> None:
        """Carries the expected type inwards, so that a mismatch is reported where it is."""
        self.counter.visit(expression.place)
        match expression:
            case syntax.Function():
                argument, result = self.solver.unknown("a"), self.solver.unknown("b")
                self.solver.unify(expression.place, expected, function(argument, result))
                inner = Scope(scope)
                self._bind(expression.parameter, argument, inner)
                self.check(expression.body, inner, result)
            case syntax.Conditional():
                self.check(expression.condition, scope, BIT)
                self.check(expression.then, scope, expected)
                self.check(expression.otherwise, scope, expected)
            case syntax.Where():
                self.check(expression.body, self._check_block(expression.block, scope), expected)
            case _:
                self.solver.unify(expression.place, expected, self.infer(expression, scope))

    def infer(self, expression: Expression, scope: Scope) -> Type:
        solver, place = self.solver, expression.place
        self.counter.visit(place)
        self.progress += 1
        term: Type
        match expression:
            case syntax.Name():
                return self._infer_name(expression, scope)
            case syntax.Literal():
                if expression.width is not None:
                    expression.type = sequence(expression.width)
                else:
                    expression.type = solver.unknown("a")
                    origin = f"the number {show(expression.value)}"
                    solver.require(place, Con("Literal", expression.value, expression.type), origin)
                return expression.type
            case syntax.Apply():
                argument, term = self._as_function(place, self.infer(expression.function, scope))
                self.check(expression.argument, scope, argument)
            case syntax.ListLiteral():
                element = solver.unknown("a")
                for item in expression.items:
                    self.check(item, scope, element)
                return sequence(len(expression.items), element)
            case syntax.Tuple():
                return Con("()", *[self.infer(item, scope) for item in expression.items])
            case syntax.Select():
                term = solver.unknown("a")
                solver.require(place, selector(expression.index, self.infer(expression.whole, scope), term), "this")
            case syntax.Comprehension():
                return self._infer_comprehension(expression, scope)
            case syntax.Annotated():
                term = self._read(expression.annotation, scope, False)
                self.check(expression.body, scope, term)
            case _:
                term = solver.unknown("a")
                self.check(expression, scope, term)
        return term


def _has_wildcard(written: TypeSyntax) -> bool:
    return written.head == "_" or any(map(_has_wildcard, written.arguments))


def _unfilled_wildcard(definition: Definition) -> BadInput:
    return definition.place.error(f"cannot infer a _ in the signature of {quoted(definition.name)}; write it out")


def _import(statement: syntax.Import, exports: Scope, into: Scope) -> None:
    for name in statement.listed:
        if name not in exports.values and name not in exports.types:
            raise statement.place.error(f"{statement.module} does not export {quoted(name)}")

    def merge(source: dict[str, Any], target: dict[str, Any]) -> None:
        for name, meaning in source.items():
            is_wanted = (name in statement.listed) != statement.hides_listed
            if is_wanted and target.setdefault(statement.prefix + name, meaning) is not meaning:
                target[statement.prefix + name] = AmbiguousName()

    merge(exports.values, into.values)
    merge(exports.types, into.types)


@functools.cache
def prelude() -> Scope:
    text = without_comments(Path(__file__).with_name("prelude.cry").read_text(encoding="utf-8"), PRELUDE)
    reading = Reading(next(iter(DIALECTS)))
    checker = Checker(StepCounter(Place(PRELUDE, 1), MAX_INFERENCE_STEPS, "type inference"), None, reading)
    return checker.check_module(parse_module(text, PRELUDE, reading), None)
