"""The command line of `cryptosweep compare`."""

import argparse
import json
import sys
from pathlib import Path

from ..sweep.errors import BadInput, error_context, quoted
from ..sweep.quantities import number
from ..sweep.reading import machine_notice
from .comparison import DEFAULT_NOISE, Comparison, Side
from .export import as_json, write_csv
from .terminal import print_comparison


def _percentage(option: str, text: str, least: float, most: float) -> float:
    """The sign is required, since 0.1 could mean 10% or 0.1%."""
    with error_context(option):
        if not text.strip().endswith("%") or not least <= (percent := number(text.strip()[:-1])) <= most:
            raise BadInput(f"{quoted(text)} is not a percentage from {least:g}% to {most:g}%, such as 10%")
    return float(percent / 100)


def main(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    parser.add_argument("a", type=Path, metavar="A", help="the baseline's store")
    parser.add_argument("b", type=Path, metavar="B", help="the store to judge; ratios are B/A")
    parser.add_argument(
        "--fail-slower",
        metavar="N%",
        help="exit with 1 if B is significantly slower by more than this, gives another output, or fails where A is ok",
    )
    parser.add_argument(
        "--noise",
        default=f"{DEFAULT_NOISE:.0%}",
        metavar="N%",
        help="the least standard deviation between two runs of a point on these machines (%(default)s)",
    )
    parser.add_argument(
        "--machine",
        action="append",
        default=[],
        metavar="NAME",
        help="only its records: part of a CPU's or GPU's name, or a host; give it twice for A's and then B's",
    )
    parser.add_argument("--all", action="store_true", help="show every time, and cut no table short")
    parser.add_argument("--json", action="store_true", help="print everything as JSON")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also write everything as CSV")
    options = parser.parse_args(arguments)
    limit = None if options.fail_slower is None else _percentage("--fail-slower", options.fail_slower, 0, 100_000)
    noise = _percentage("--noise", options.noise, 0.25, 100)
    if options.csv and options.csv.is_dir():
        raise BadInput(f"--csv: {options.csv} is a folder")
    if len(options.machine) > 2:
        raise BadInput("--machine is given once for both stores, or twice: for A and then for B")
    machines = options.machine or [None]

    comparison = Comparison.of(Side.read(options.a, machines[0]), Side.read(options.b, machines[-1]), noise)
    for side in (comparison.a, comparison.b):
        if notice := machine_notice(side.contents):
            print(f"{side.directory}: {notice}", file=sys.stderr)
    if options.csv:
        try:
            write_csv(comparison, options.csv)
        except OSError as error:
            raise BadInput(f"--csv: cannot write {options.csv}: {error.strerror}") from None
    if options.json:
        print(json.dumps(as_json(comparison, limit)))
    else:
        print_comparison(comparison, limit, options.all)
    return 1 if limit is not None and comparison.failures(limit) else 0
