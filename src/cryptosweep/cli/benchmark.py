"""`cryptosweep benchmark`."""

import importlib
import inspect
import sys

import typer

from ..locations import ROOT
from ..model.errors import BadInput, quoted, resolve_name
from .options import PASS_THROUGH, require_checkout

CONTEXT_SETTINGS = PASS_THROUGH


def command(context: typer.Context) -> int:
    """Measure the speed and memory targets; the machine should be idle.

    The first argument may name one of tests/benchmarks, which gets the others. All of them run by default.
    """
    require_checkout()
    folder = ROOT / "tests" / "benchmarks"
    names = sorted(path.stem for path in folder.glob("*.py") if path.stem not in ("rounds", "targets"))
    arguments = context.args
    if arguments and not arguments[0].startswith("-"):
        names, arguments = [resolve_name(arguments[0], names, "benchmark")], arguments[1:]
    sys.path.insert(0, str(folder))
    mains = {name: importlib.import_module(name).main for name in names}
    for name, main in mains.items():
        if extra := arguments[len(inspect.signature(main).parameters) :]:
            raise BadInput(
                f"the benchmark {name} has no use for {quoted(extra[0])}; docs/peers.md says how to add a peer"
            )
    return max(int(main(*arguments)) for main in mains.values())
