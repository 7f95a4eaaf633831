"""Compiles a Cryptol source in the test's folder."""

from pathlib import Path

import pytest

from cryptosweep.cryptol.compiler import compile_file
from cryptosweep.model.errors import BadInput


def compiled(source, **options):
    Path("p.cry").write_bytes(source if isinstance(source, bytes) else source.encode())
    return compile_file(Path("p.cry"), **options)


def refusal(source, **options):
    with pytest.raises(BadInput) as caught:
        compiled(source, **options)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def value_of(expression, declarations=""):
    [output] = compiled(f"main (_ : [1]) = {expression}\n{declarations}").outputs
    return output


def table(program):
    """The output of each input, in increasing order, for a program with a bit a step."""
    states = [0]
    for step in program.steps:
        states = [step.moves[bit][state] for state in states for bit in "01"]
    return [program.outputs[state] for state in states]
