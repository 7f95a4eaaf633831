"""The stages in order: read, infer, evaluate on symbolic bits, and build the machine."""

import contextlib
import functools
import os
from pathlib import Path

from . import limits, syntax
from .arithmetic import OVERFLOW, Overflow
from .bits import Bit, Logic
from .dialects import Dialects
from .entries import EntryPoints, check
from .evaluation import Evaluator
from .integers import Integer
from .limits import Place, StepCounter
from .machine import build_steps
from .modules import read_sources
from .precedence import Reading
from .printing import show_value
from .program import Program
from .stack import with_deep_stack
from .values import as_bit, as_sequence, call, flatten, leaves, ready, word

__all__ = ["Program", "compile_file"]


def _require_defined(bits: list[Bit], remark: str = "") -> None:
    faults = [each for bit in bits for each in (bit.faults or {}).items()]
    for fault, _ in faults:
        if fault.what == OVERFLOW:  # first, since the other faults may follow from it
            raise Overflow(fault.place)
    for fault, inputs in faults:
        example = "".join("1" if each else "0" for each in inputs.pick_cube() or [])
        example = example if len(example) <= 64 else example[:61] + "..."
        raise fault.place.error(fault.what + remark.format(example))


def _positions(entries: EntryPoints, evaluator: Evaluator, logic: Logic, place: Place) -> list[str]:
    if entries.grouping is None:
        return [str(index) for index in range(entries.input_bits)]
    if isinstance(entries.grouping, list):
        names = entries.grouping
    else:
        strings, names = as_sequence(evaluator.value_of(entries.grouping)), []
        for index in range(entries.input_bits if strings.length is None else min(strings.length, entries.input_bits)):
            characters = [flatten(each) for each in as_sequence(strings.at(index)).elements()]
            _require_defined([bit for character in characters for bit in character])
            names.append("".join(chr(logic.known(character) or 0) for character in characters))
    if not names:
        raise place.error("the grouping is empty")
    return [names[index % len(names)] for index in range(entries.input_bits)]


def _build(entries: EntryPoints, max_width: int, is_widened: bool) -> Program:
    place = entries.main.place
    grouping_place = entries.grouping.place if isinstance(entries.grouping, syntax.Node) else Place("--grouping", 1)
    counter = StepCounter(place, limits.MAX_EVALUATION_STEPS, "evaluation")
    with counter.guarding():
        logic = Logic(entries.input_bits, counter)
        evaluator, argument = Evaluator(logic, is_widened), ready(word(logic, logic.inputs))
        positions = _positions(entries, evaluator, logic, grouping_place)
        is_valid = logic.true
        if entries.valid:
            is_valid = as_bit(call(evaluator.value_of(entries.valid), argument))
            _require_defined([is_valid], ", for the input 0b{}")
            if is_valid is logic.false:
                raise entries.valid.place.error("no input is valid")
        result = leaves(call(evaluator.value_of(entries.main), argument))
        widths = [len(each.bits) for each in result if isinstance(each, Integer)]
        bits = [bit for each in result for bit in (each.bits if isinstance(each, Integer) else [each])]
        outputs = [logic.both(is_valid, bit) for bit in bits]
        _require_defined(outputs, ", for the valid input 0b{}")
        start = tuple(bit.value for bit in (is_valid, *outputs))
        steps, results = build_steps(start, positions, max_width, place, grouping_place)
        return Program(steps, [show_value(entries.output_type, iter(each), iter(widths)) for each in results])


def compile_file(
    path: str | os.PathLike[str],
    *,
    main: str | None = None,
    valid: str | None = None,
    grouping: str | None = None,
    max_width: int = limits.DEFAULT_MAX_WIDTH,
) -> Program:
    """`main`, `valid` and `grouping` are expressions that replace the file's own. Raises only BadInput."""
    source = read_sources(Path(path))[0]
    checked = functools.partial(check, source, {"main": main, "valid": valid, "grouping": grouping})

    def build(reading: Reading, entries: EntryPoints) -> Program:
        """With the narrowest guess for each width, as in 2016, and with wider ones if a number outgrows those."""
        try:
            return _build(entries, max_width, is_widened=False)
        except Overflow as overflow:
            refusal = overflow.place.error(OVERFLOW)
        widened = checked(reading, limits.SPARE_BITS)
        if isinstance(widened, EntryPoints):
            with contextlib.suppress(Overflow):
                return _build(widened, max_width, is_widened=True)
        raise refusal

    return with_deep_stack(Dialects(checked, build).program)
