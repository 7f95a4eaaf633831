"""What names mean at one point of a program, and the types that written types stand for."""

from __future__ import annotations

import difflib
from collections.abc import Callable
from dataclasses import dataclass, field

from ..model.errors import quoted
from . import syntax
from .classes import OPEN_RANGE
from .limits import Place, StepCounter
from .syntax import TypeSyntax
from .types import BIT, INF, INTEGER, SIZE_OPERATORS, Con, Type, Var, size

_ARITIES = {"width": 1, "lg2": 1, "lengthFromThenTo": 3}
_CONSTANTS = {"Bit": BIT, "Integer": INTEGER, "inf": INF}
# What each written class asks for. Every type has a zero.
_CLASSES = {
    "Cmp": ["Cmp"],
    "Eq": ["Cmp"],
    "Arith": ["Arith"],
    "Ring": ["Arith"],
    "Integral": ["Integral", "Arith"],
    "Logic": ["Logic"],
    "Zero": [],
}
# Whether each argument is a size.
_KINDS = {"Literal": (True, False), "LiteralLessThan": (True, False), OPEN_RANGE: (True, True, False, True)}


@dataclass(eq=False)
class Alias:
    """A synonym or one of its arguments, with the scope that it was written in."""

    parameters: list[str]
    body: TypeSyntax
    scope: Scope

    def applied(self, arguments: list[TypeSyntax], scope: Scope) -> Scope:
        """The scope of its body, for arguments written in `scope`."""
        pairs = zip(self.parameters, arguments, strict=True)
        return Scope(self.scope, types={parameter: Alias([], argument, scope) for parameter, argument in pairs})


@dataclass(eq=False)
class AmbiguousName:
    """A name that two imports define. Only its use is an error."""


@dataclass(eq=False)
class Scope:
    parent: Scope | None
    values: dict[str, syntax.Definition | syntax.NamePattern | AmbiguousName] = field(default_factory=dict)
    types: dict[str, Var | Alias | AmbiguousName] = field(default_factory=dict)

    def _chain(self) -> list[Scope]:
        chain = [self]
        while parent := chain[-1].parent:
            chain.append(parent)
        return chain

    def defines(self, name: str) -> bool:
        return any(name in scope.values for scope in self._chain())

    def value(self, place: Place, name: str) -> syntax.Definition | syntax.NamePattern:
        for scope in self._chain():
            if found := scope.values.get(name):
                if isinstance(found, AmbiguousName):
                    raise place.error(f"two imports define {quoted(name)}")
                return found
        known = [each for scope in self._chain() for each in scope.values]
        nearest = difflib.get_close_matches(name[:100], known, n=1, cutoff=0.7)
        raise place.error(f"unknown name {quoted(name)}" + "".join(f"; did you mean '{each}'?" for each in nearest))

    def type(self, place: Place, name: str) -> Var | Alias | None:
        for scope in self._chain():
            if found := scope.types.get(name):
                if isinstance(found, AmbiguousName):
                    raise place.error(f"two imports define the type {quoted(name)}")
                return found
        return None


class TypeReader:
    """Expands synonyms and tells sizes from types. `needs` collects what makes the sizes well defined."""

    def __init__(self, counter: StepCounter, wildcard: Callable[[str, bool], Var] | None = None) -> None:
        self._counter = counter
        self._wildcard = wildcard
        self.needs: list[Con] = []

    def read(self, written: TypeSyntax, scope: Scope, is_size: bool | None, within: tuple[Alias, ...] = ()) -> Type:
        place, head, arguments = written.place, written.head, written.arguments
        self._counter.visit(place)

        def expect(count: int, gives_size: bool | None) -> None:
            if len(arguments) != count:
                raise place.error(f"{quoted(str(head))} takes {count} type argument{'s' * (count != 1)}")
            if None not in (is_size, gives_size) and is_size != gives_size:
                raise place.error("expected a size, found a type" if is_size else "expected a type, found a size")

        if isinstance(head, int):
            expect(0, True)
            return head
        if head == "_":
            if not self._wildcard:
                raise place.error("_ cannot stand for a type in a synonym or a constraint")
            expect(0, None)
            return self._wildcard("n" if is_size else "a", bool(is_size))
        named = scope.type(place, head) if head != "Bit" else None
        if isinstance(named, Var):
            expect(0, named.is_size)
            named.is_size = named.is_size if is_size is None else is_size
            return named
        if named:
            expect(len(named.parameters), None)
            if within.count(named) > 50:  # it may also appear among its own arguments
                raise place.error(f"the type {quoted(head)} is defined in terms of itself")
            return self.read(named.body, named.applied(arguments, scope), is_size, (*within, named))
        if head in ("[]", "->", "()"):
            expect(len(arguments), False)
            kinds = [head == "[]" and index == 0 for index in range(len(arguments))]
            return Con(
                head, *[self.read(each, scope, kind, within) for each, kind in zip(arguments, kinds, strict=True)]
            )
        if head in _CONSTANTS:
            expect(0, head == "inf")
            return _CONSTANTS[head]
        if head not in SIZE_OPERATORS:
            raise place.error(f"unknown type {quoted(head)}")
        expect(_ARITIES.get(head, 2), True)
        sizes = [self.read(each, scope, True, within) for each in arguments]
        if head == "-":
            self.needs += [Con(">=", *sizes), Con("fin", sizes[1])]
        elif head in ("/", "%"):
            self.needs += [Con(">=", sizes[1], 1), Con("fin", sizes[0])]
        elif head in ("/^", "%^"):
            self.needs += [Con(">=", sizes[1], 1), Con("fin", sizes[1])]
        return size(head, *sizes)

    def read_constraint(self, written: TypeSyntax, scope: Scope, within: tuple[Alias, ...] = ()) -> None:
        """Adds it to `needs`."""
        self._counter.visit(written.place)
        head, arguments = str(written.head), written.arguments
        named = scope.type(written.place, head)
        if head == "()":
            for each in arguments:
                self.read_constraint(each, scope, within)
        elif isinstance(named, Alias) and len(named.parameters) == len(arguments):
            if named in within:
                raise written.place.error(f"the constraint {quoted(head)} is defined in terms of itself")
            self.read_constraint(named.body, named.applied(arguments, scope), (*within, named))
        elif head in _CLASSES and len(arguments) == 1:
            term = self.read(arguments[0], scope, False)
            self.needs += [Con(name, term) for name in _CLASSES[head]]
        elif head in _KINDS and len(arguments) == len(_KINDS[head]):
            terms = [self.read(each, scope, kind) for each, kind in zip(arguments, _KINDS[head], strict=True)]
            if head == "LiteralLessThan":
                head, terms[0] = "Literal", size("-", size("max", terms[0], 1), 1)
            self.needs.append(Con(head, *terms))
        else:
            self._read_relation(written, scope)

    def _read_relation(self, written: TypeSyntax, scope: Scope) -> None:
        head, count = written.head, len(written.arguments)
        if (head, count) != ("fin", 1) and head not in ("==", "!=", "<", "<=", ">", ">="):
            raise written.place.error(f"{quoted(str(head))} is not a constraint that this compiler knows")
        sizes = [self.read(each, scope, True) for each in written.arguments]
        if head in ("<", "<="):
            sizes.reverse()
        if head in ("<", ">"):
            self.needs.append(Con("fin", sizes[1]))
            sizes[1] = size("+", sizes[1], 1)
        self.needs.append(Con(str(head) if head in ("fin", "==", "!=") else ">=", *sizes))
