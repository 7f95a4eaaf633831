"""The stages in order: read, infer, evaluate on symbolic bits, and build the machine."""

import json
from dataclasses import dataclass
from pathlib import Path

from . import limits, syntax
from .bits import Bit, Logic
from .evaluation import Evaluator
from .inference import Checker, prelude
from .limits import Meter, Place
from .machine import build_steps
from .modules import read_sources
from .parser import parse_expression
from .printing import show_value
from .program import Program
from .scopes import Scope
from .syntax import Expression
from .types import BIT, Con, Type, function, ground, resolved, sequence, show
from .values import as_bit, as_sequence, call, flatten, ready, word

__all__ = ["Program", "compile_file"]


@dataclass
class _Entries:
    """The checked entry points. Without a grouping each bit is a position of its own."""

    main: Expression
    valid: Expression | None
    grouping: Expression | list[str] | None
    input_bits: int
    output_type: Type


def _entry(name: str, override: str | None, scope: Scope, start: Place) -> Expression | None:
    if override is not None:
        return parse_expression(override, f"--{name}")
    return syntax.Name(scope.value(start, name).place, name, []) if scope.defines(name) else None


def _json_names(text: str | None) -> list[str] | None:
    """Unlike a Cryptol list, a JSON list may hold names of different lengths."""
    try:
        names = json.loads(text or "")
    except (ValueError, RecursionError):
        return None
    return names if isinstance(names, list) and all(isinstance(name, str) for name in names) else None


def _check(path: Path, main_text: str | None, valid_text: str | None, grouping_text: str | None) -> _Entries:
    source, start = read_sources(path)[0], Place(str(path), 1)
    checker = Checker(Meter(start, limits.MAX_INFERENCE_STEPS, "type inference"), prelude())
    solver = checker.solver
    with checker.meter.guarding():
        scope = checker.check_source(source)
        main = _entry("main", main_text, scope, start)
        if not main:
            raise start.error("there is no 'main'; define it, or give --main")
        length, output = solver.unknown("n", True), solver.unknown("a")
        checker.check(main, scope, function(sequence(length), output))
        solver.require(main.place, Con("Cmp", output), "the output")
        if valid := _entry("valid", valid_text, scope, start):
            solver.simplify()  # so that `valid` gets the blame if the two disagree
            checker.check(valid, scope, function(sequence(length), BIT))
        grouping: Expression | list[str] | None = _json_names(grouping_text)
        if grouping is None and grouping_text != "#" and (grouping := _entry("grouping", grouping_text, scope, start)):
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
        return _Entries(main, valid, grouping, input_bits, ground(output, {}))


def _require_defined(bit: Bit, remark: str = "") -> None:
    for fault, inputs in (bit.faults or {}).items():
        example = "".join("1" if each else "0" for each in inputs.pick_cube() or [])
        example = example if len(example) <= 64 else example[:61] + "..."
        raise fault.place.error(fault.what + remark.format(example))


def _positions(entries: _Entries, evaluator: Evaluator, logic: Logic, place: Place) -> list[str]:
    if entries.grouping is None:
        return [str(index) for index in range(entries.input_bits)]
    if isinstance(entries.grouping, list):
        names = entries.grouping
    else:
        strings, names = as_sequence(evaluator.value_of(entries.grouping)), []
        for index in range(entries.input_bits if strings.length is None else min(strings.length, entries.input_bits)):
            characters = [flatten(each) for each in as_sequence(strings.at(index)).elements()]
            for bit in [bit for character in characters for bit in character]:
                _require_defined(bit)
            names.append("".join(chr(logic.known(character) or 0) for character in characters))
    if not names:
        raise place.error("the grouping is empty")
    return [names[index % len(names)] for index in range(entries.input_bits)]


def compile_file(
    path: Path,
    *,
    main: str | None = None,
    valid: str | None = None,
    grouping: str | None = None,
    max_width: int = limits.DEFAULT_MAX_WIDTH,
) -> Program:
    """`main`, `valid` and `grouping` are expressions that replace the file's own. Raises only BadInput."""
    entries = _check(path, main, valid, grouping)
    place = entries.main.place
    grouping_place = entries.grouping.place if isinstance(entries.grouping, syntax.Node) else Place("--grouping", 1)
    meter = Meter(place, limits.MAX_EVALUATION_STEPS, "evaluation")
    with meter.guarding():
        logic = Logic(entries.input_bits, meter)
        evaluator, argument = Evaluator(logic), ready(word(logic, logic.inputs))
        positions = _positions(entries, evaluator, logic, grouping_place)
        is_valid = logic.true
        if entries.valid:
            is_valid = as_bit(call(evaluator.value_of(entries.valid), argument))
            _require_defined(is_valid, ", for the input 0b{}")
            if is_valid is logic.false:
                raise entries.valid.place.error("no input is valid")
        outputs = [logic.both(is_valid, bit) for bit in flatten(call(evaluator.value_of(entries.main), argument))]
        for bit in outputs:
            _require_defined(bit, ", for the valid input 0b{}")
        start = tuple(bit.value for bit in (is_valid, *outputs))
        steps, results = build_steps(start, positions, max_width, place, grouping_place)
        return Program(steps, [show_value(entries.output_type, iter(bits)) for bits in results])
