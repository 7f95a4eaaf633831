"""The `compile` command."""

import argparse
import itertools
import json
import os
import sys
from collections import Counter
from pathlib import Path

from ..sweep.errors import BadInput, error_context
from ..sweep.files import write_text
from .limits import DEFAULT_MAX_WIDTH
from .modules import source_files
from .program import Program


def _listed(items: list[str]) -> str:
    return ", ".join(items[:12]) + (f" and {len(items) - 12:,} more" if len(items) > 12 else "")


def summary(program: Program) -> str:
    runs = [(shape, len(list(run))) for shape, run in itertools.groupby(program.shapes)]
    shapes = [f"{rows}x{columns}" + (f" ({count} times)" if count > 1 else "") for (rows, columns), count in runs]
    steps = Counter(step.position for step in program.steps)
    positions = [f"{json.dumps(name)[1:-1]} ({count} step{'s' * (count > 1)})" for name, count in steps.items()]
    return "\n".join(
        [
            f"Degree:    {program.degree}",
            f"Shapes:    {', '.join(shapes)}",
            f"Encodings: {program.encodings} in a ciphertext, {program.encodings_of_all_symbols} with every symbol",
            f"Positions: {_listed(positions)}",
            f"Outputs:   {_listed(program.outputs)}",
        ]
    )


def _require_target(out: Path, program: Path) -> None:
    sources = source_files(program)
    if os.path.exists(out):
        if not out.is_file():
            raise BadInput(f"--out: {out} is not a regular file; - is the standard output")
        if any(out.samefile(source) for source in sources):
            raise BadInput(f"--out: {out} is a source of the program; choose another file")


def main(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    parser.add_argument("program", type=Path, metavar="PROGRAM.cry")
    parser.add_argument("-o", "--out", metavar="FILE", help="PROGRAM.json here by default; - for the standard output")
    parser.add_argument("--main", metavar="EXPR", help="the function, of type [n] -> a, in place of the file's main")
    parser.add_argument("--valid", metavar="EXPR", help="which inputs can occur, of type [n] -> Bit")
    parser.add_argument(
        "--grouping", metavar="EXPR", help="a position's name for each bit, repeated if short; # numbers the bits"
    )
    parser.add_argument("--keep", metavar="OUTPUT", help="keep only this output's column, as an obfuscation needs")
    parser.add_argument(
        "--max-width", type=int, default=DEFAULT_MAX_WIDTH, metavar="N", help="the most states of a layer (%(default)s)"
    )
    options = parser.parse_args(arguments)
    if options.max_width < 1:
        parser.error("--max-width must be at least 1")
    out = None if options.out == "-" else Path(f"{options.program.stem}.json" if options.out is None else options.out)
    if out:
        _require_target(out, options.program)

    from .compiler import compile_file

    program = compile_file(
        options.program, main=options.main, valid=options.valid, grouping=options.grouping, max_width=options.max_width
    )
    if options.keep is not None:
        with error_context("--keep"):
            program = program.keeping(options.keep)
    text = json.dumps(program.to_json(), separators=(",", ":")) + "\n"
    if out:
        write_text(out, text)
        print(f"{summary(program)}\nProgram:   {out}")
    else:
        sys.stdout.write(text)
        print(summary(program), file=sys.stderr)
    return 0
