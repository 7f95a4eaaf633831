"""Checks a program, and finds its entry points."""

import json
from dataclasses import dataclass

from ..model.errors import BadInput
from . import limits, syntax
from .inference import Checker, prelude
from .limits import LimitExceeded, Place, StepCounter
from .modules import Source
from .parser import parse_expression
from .precedence import Reading
from .scopes import Scope
from .syntax import Expression
from .types import BIT, Con, Type, function, ground, resolved, sequence, show


@dataclass
class EntryPoints:
    """The checked entry points. Without a grouping each bit is a position of its own."""

    main: Expression
    valid: Expression | None
    grouping: Expression | list[str] | None
    input_bits: int
    output_type: Type


@dataclass
class IllTyped:
    error: BadInput
    #: Where inference stopped, and how many expressions it had begun by then.
    place: Place
    progress: int


def _json_names(text: str | None) -> list[str] | None:
    """Unlike a Cryptol list, a JSON list may hold names of different lengths."""
    try:
        names = json.loads(text or "")
    except (ValueError, RecursionError):
        return None
    return names if isinstance(names, list) and all(isinstance(name, str) for name in names) else None


def _entries(checker: Checker, source: Source, overrides: dict[str, str | None]) -> EntryPoints:
    start, solver = checker.counter.place, checker.solver
    scope: Scope = checker.check_source(source)

    def entry(name: str) -> Expression | None:
        if (text := overrides[name]) is not None:
            return parse_expression(text, f"--{name}", checker.reading)
        return syntax.Name(scope.value(start, name).place, name, []) if scope.defines(name) else None

    main = entry("main")
    if not main:
        raise start.error("there is no 'main'; define it, or give --main")
    length, output = solver.unknown("n", True), solver.unknown("a")
    checker.check(main, scope, function(sequence(length), output))
    solver.require(main.place, Con("Cmp", output), "the output")
    if valid := entry("valid"):
        solver.simplify()  # so that `valid` gets the blame if the two disagree
        checker.check(valid, scope, function(sequence(length), BIT))
    grouping: Expression | list[str] | None = _json_names(overrides["grouping"])
    if grouping is None and overrides["grouping"] != "#" and (grouping := entry("grouping")):
        name = sequence(solver.unknown("m", True), sequence(8))
        checker.check(grouping, scope, sequence(solver.unknown("n", True), name))
    solver.default(kept=[length])
    input_bits = resolved(length)
    if not isinstance(input_bits, int):
        raise main.place.error(
            f"the input has the type {show(sequence(length))}; it needs a fixed length, as in main : [8] -> Bit"
        )
    solver.refuse_ambiguity()
    if not 1 <= input_bits <= limits.MAX_INPUT_BITS:
        raise main.place.error(f"the input has {show(input_bits)} bits; it may have 1 to {limits.MAX_INPUT_BITS:,}")
    return EntryPoints(main, valid, grouping, input_bits, ground(output, {}))


def check(
    source: Source, overrides: dict[str, str | None], reading: Reading, spare_bits: int = 0
) -> EntryPoints | IllTyped:
    """`overrides` has the text, if any, that replaces each entry point. A guessed width gets `spare_bits` more."""
    counter = StepCounter(Place(str(source.path), 1), limits.MAX_INFERENCE_STEPS, "type inference")
    checker = Checker(counter, prelude(), reading, spare_bits)
    try:
        with counter.guarding():
            return _entries(checker, source, overrides)
    except LimitExceeded:
        raise
    except BadInput as error:
        return IllTyped(error, counter.place, checker.progress)
