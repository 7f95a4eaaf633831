"""`cryptosweep compare`: two stores side by side."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..analysis.compare import DEFAULT_NOISE
from ..model.errors import BadInput, error_context, quoted
from ..model.quantities import number
from ..store.scan import collector_paused

_GATE = "Exit with 1 if B is significantly slower by more than this, gives another output, or fails where A is ok."
_NOISE = "The least standard deviation between two runs of a point, and the least change that gets a verdict."
_MACHINE = "Only its records: part of a CPU's or GPU's name, or a host; give it twice for A's and then B's."


def _percentage(option: str, text: str, minimum: float, maximum: float) -> float:
    """The sign is required, since 0.1 could mean 10% or 0.1%."""
    with error_context(option):
        if not text.strip().endswith("%") or not minimum <= (percent := number(text.strip()[:-1])) <= maximum:
            raise BadInput(f"{quoted(text)} is not a percentage from {minimum:g}% to {maximum:g}%, such as 10%")
    return float(percent / 100)


@collector_paused()
def command(
    a: Annotated[Path, Argument(metavar="A", help="The baseline's store.")],
    b: Annotated[Path, Argument(metavar="B", help="The store to judge; ratios are B/A.")],
    fail_slower: Annotated[str | None, Option(metavar="N%", help=_GATE)] = None,
    noise: Annotated[str, Option(metavar="N%", help=_NOISE)] = f"{DEFAULT_NOISE:.0%}",
    machine: Annotated[list[str] | None, Option(metavar="NAME", help=_MACHINE)] = None,
    show_all: Annotated[bool, Option("--all", help="Show every time, and cut no table short.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print everything as JSON.")] = False,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Also write everything as CSV.")] = None,
) -> int:
    """Set two stores side by side, and say which differences are real."""
    from ..analysis.compare.comparison import Comparison, read_sides
    from ..analysis.compare.export import json_pieces, write_csv
    from ..analysis.compare.terminal import lines_of

    limit = None if fail_slower is None else _percentage("--fail-slower", fail_slower, 0, 100_000)
    allowed = _percentage("--noise", noise, 0.25, 100)
    if csv and csv.is_dir():
        raise BadInput(f"--csv: {csv} is a folder")
    machines = machine or [""]
    if len(machines) > 2:
        raise BadInput("--machine is given once for both stores, or twice: for A and then for B")

    side_a, side_b = read_sides((a, b), (machines[0], machines[-1]))
    comparison = Comparison.of(side_a, side_b, allowed)
    for side in (side_a, side_b):
        if side.machine_notice:
            print(f"{side.directory}: {side.machine_notice}", file=sys.stderr)
    if csv:
        try:
            write_csv(comparison, csv)
        except OSError as error:
            raise BadInput(f"--csv: cannot write {csv}: {error.strerror}") from None
    if as_json:
        sys.stdout.writelines(json_pieces(comparison, limit))
    else:
        sys.stdout.writelines(f"{line}\n" for line in lines_of(comparison, limit, show_all))
    return 1 if limit is not None and comparison.failures(limit) else 0
