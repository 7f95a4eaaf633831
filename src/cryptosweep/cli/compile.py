"""The `compile` command."""

import itertools
import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..cryptol.compiler import compile_file
from ..cryptol.limits import DEFAULT_MAX_WIDTH
from ..cryptol.modules import source_files
from ..cryptol.program import Program
from ..files import write_text
from ..model.errors import BadInput, error_context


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


def command(
    source: Annotated[Path, Argument(metavar="PROGRAM.cry")],
    out: Annotated[
        str | None, Option("--out", "-o", metavar="FILE", help="PROGRAM.json here by default; - for standard output.")
    ] = None,
    main: Annotated[
        str | None, Option(metavar="EXPR", help="The function, of type [n] -> a, in place of the file's main.")
    ] = None,
    valid: Annotated[str | None, Option(metavar="EXPR", help="Which inputs can occur, of type [n] -> Bit.")] = None,
    grouping: Annotated[
        str | None, Option(metavar="EXPR", help="A position's name for each bit, repeated if short; # numbers them.")
    ] = None,
    keep: Annotated[
        str | None, Option(metavar="OUTPUT", help="Keep only this output's column, as an obfuscation needs.")
    ] = None,
    max_width: Annotated[int, Option(metavar="N", help="The most states of a layer.")] = DEFAULT_MAX_WIDTH,
) -> int:
    """Turn a Cryptol function into its minimal branching program."""
    if max_width < 1:
        raise BadInput("--max-width must be at least 1")
    target = None if out == "-" else Path(f"{source.stem}.json" if out is None else out)
    if target:
        _require_target(target, source)
    program = compile_file(source, main=main, valid=valid, grouping=grouping, max_width=max_width)
    if keep is not None:
        with error_context("--keep"):
            program = program.keeping(keep)
    text = json.dumps(program.to_json(), separators=(",", ":")) + "\n"
    if target:
        write_text(target, text)
        print(f"{summary(program)}\nProgram:   {target}")
    else:
        sys.stdout.write(text)
        print(summary(program), file=sys.stderr)
    return 0
