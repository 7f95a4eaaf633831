"""The command line. Each command imports what it needs, so that `one` and the steps start quickly."""

import argparse
import importlib
import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

from ..environments import ROOT, SetupError
from .budget import parse_budget_flags
from .errors import BadInput, resolve_name

DEFAULT_STORE = Path("results/local")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message}; see {self.prog} --help")


def _parser(command: str) -> _Parser:
    return _Parser(prog=f"cryptosweep {command}", description=COMMANDS[command].__doc__, allow_abbrev=False)


def _add_limits(parser: _Parser) -> None:
    parser.add_argument(
        "--budget",
        action="append",
        default=[],
        metavar="seconds=..,memory=..,disk=..",
        help="the most that one point may take",
    )
    parser.add_argument(
        "--scratch", metavar="DIR", type=os.path.abspath, help="where large objects are streamed; TMPDIR by default"
    )


def _require_scratch(scratch: str | None) -> None:
    if scratch and not (os.path.isdir(scratch) and os.access(scratch, os.W_OK)):
        raise BadInput(f"--scratch: {scratch} is not a folder that can be written to")


def run(arguments: list[str]) -> int:
    """Measure what a store lacks of some sweeps, and make its report."""
    from . import run as controller
    from .profile import read_profile
    from .store import Store
    from .workflow import Wishes

    parser = _parser("run")
    parser.epilog = "Arguments after -- go to Snakemake."
    parser.add_argument(
        "targets", nargs="*", metavar="TARGET", help="a sweep's name, a sweep file, or paper:item; quick by default"
    )
    parser.add_argument("--out", type=Path, default=DEFAULT_STORE, metavar="DIR", help="the store (%(default)s)")
    parser.add_argument(
        "--profile", default="local", metavar="NAME|DIR", help="local, slurm, or a folder with a profile.yaml"
    )
    parser.add_argument("--set", action="append", default=[], metavar="key=v1,v2", help="replace a parameter's values")
    _add_limits(parser)
    parser.add_argument("--dry-run", action="store_true", help="print the plan and measure nothing")
    parser.add_argument(
        "--rerun", action="append", default=[], choices=("failed", "stale", "all"), help="measure stored points again"
    )
    parser.add_argument("--keep-stale", action="store_true", help="leave the points that another build measured")
    parser.add_argument("--container", type=Path, metavar="IMAGE", help="measure inside this Apptainer image")
    parser.add_argument("--detach", action="store_true", help="go on in the background, so that you can log out")
    parser.add_argument("--mix-cpus", action="store_true", help="add to a store that was measured on another CPU model")
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_intermixed_args(arguments[:split])
    if options.keep_stale and {"stale", "all"} & set(options.rerun):
        raise BadInput("--keep-stale leaves the points that --rerun stale or all would measure; give one of them")
    wishes = Wishes(
        options.targets or ["quick"],
        Store(options.out),
        read_profile(options.profile),
        options.set,
        parse_budget_flags(options.budget),
        options.rerun,
        options.container,
        options.scratch,
        options.mix_cpus,
        options.keep_stale,
    )
    if not wishes.profile.uses_slurm:  # a node's scratch folder need not exist on the login node
        _require_scratch(options.scratch)
    if options.dry_run:
        return controller.dry_run(wishes)
    return controller.run(wishes, arguments[split + 1 :], options.detach)


def one(arguments: list[str]) -> int:
    """Measure one point, here and now."""
    from .one import point_from_words, point_like, run_one

    parser = _parser("one")
    parser.add_argument("words", nargs="*", metavar="EXPERIMENT key=value")
    parser.add_argument(
        "--like", metavar="RECORD.json", help="start from a record's parameters; FILE.jsonl:LINE for a packed one"
    )
    parser.add_argument("--json", action="store_true", help="print the record")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write the keys and the ciphertext there")
    _add_limits(parser)
    options = parser.parse_intermixed_args(arguments)
    _require_scratch(options.scratch)
    limits = parse_budget_flags(options.budget)
    point = point_like(options.like, options.words, limits) if options.like else point_from_words(options.words, limits)
    return run_one(point, options.json, options.keep, options.scratch)


def report(arguments: list[str]) -> int:
    """Make tables and figures from stored records; measures nothing."""
    from ..plot.report import write_report
    from .reading import read_stores, tell_of_machines
    from .store import Store

    parser = _parser("report")
    parser.add_argument(
        "stores",
        nargs="*",
        type=Path,
        metavar="DIR",
        help="results/local, or else the reference results",
    )
    parser.add_argument("--item", action="append", default=[], metavar="paper:item", help="only this table or figure")
    parser.add_argument("--machine", metavar="NAME", help="only its records: part of a CPU's or GPU's name, or a host")
    parser.add_argument("--out", type=Path, metavar="DIR", help="the first store's report folder by default")
    options = parser.parse_intermixed_args(arguments)
    reference = ROOT / "results" / "reference"
    folders = options.stores or [reference if reference.exists() and not DEFAULT_STORE.exists() else DEFAULT_STORE]
    # An installed package is no place to write to.
    is_installed = folders[0] == reference and not (ROOT / ".git").exists()
    out = options.out or (Path("results/reference") if is_installed else folders[0]) / "report"
    contents = read_stores([Store.existing(folder) for folder in folders], options.machine)
    for place, damage in contents.damaged.items():
        print(f"{place} is damaged ({damage}), and left out", file=sys.stderr)
    tell_of_machines(contents)
    write_report(contents, out, options.item)
    print(f"Report: {out / 'index.html'}")
    return 0


def status(arguments: list[str]) -> int:
    """Show a store's done, running, waiting and failed points."""
    from .status import show_status
    from .store import Store

    parser = _parser("status")
    parser.add_argument("store", nargs="?", type=Path, default=DEFAULT_STORE, metavar="DIR")
    return show_status(Store.existing(parser.parse_args(arguments).store))


def compare(arguments: list[str]) -> int:
    """Set two stores side by side, and say which differences are real."""
    from ..compare.command import main

    return main(_parser("compare"), arguments)


def compile_(arguments: list[str]) -> int:
    """Turn a Cryptol function into its minimal branching program."""
    from ..cryptol.command import main

    return main(_parser("compile"), arguments)


def list_(arguments: list[str]) -> int:
    """Show the experiments, sweeps and items, or one experiment's parameters."""
    from .listing import show_list

    parser = _parser("list")
    parser.add_argument("experiment", nargs="?", metavar="EXPERIMENT")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args(arguments)
    return show_list(options.experiment, options.json)


def pack(arguments: list[str]) -> int:
    """Pack a store's records into one file an experiment."""
    from .reading import tell_of_machines
    from .store import Store

    parser = _parser("pack")
    parser.add_argument("store", nargs="?", type=Path, default=DEFAULT_STORE, metavar="DIR")
    store = Store.existing(parser.parse_args(arguments).store)
    store.lock()
    contents = store.read_and_repair()
    store.pack(contents)
    print(f"Packed {len(contents.records):,} records in {store.points}")
    tell_of_machines(contents)
    return 0


def merge(arguments: list[str]) -> int:
    """Add the records of some stores to another; none is lost."""
    from .merge import merge as merge_stores

    parser = _parser("merge")
    parser.add_argument("sources", nargs="+", type=Path, metavar="SOURCE", help="a store, which is only read")
    parser.add_argument("--into", required=True, type=Path, metavar="DIR", help="a store, made if it is missing")
    options = parser.parse_intermixed_args(arguments)
    return merge_stores(options.sources, options.into)


def setup(arguments: list[str]) -> int:
    """Fetch and build everything ahead of time."""
    from . import build, container, downloads
    from .driver import Driver
    from .families import dataset_names, families_with_cuda, family_folders
    from .profile import load_modules, read_profile

    parser = _parser("setup")
    parser.add_argument("--profile", default="local", metavar="NAME|DIR", help="for its modules, MPI and CUDA")
    parser.add_argument("--cuda", action="store_true", help="also the drivers with the GPU kernels")
    options = parser.parse_args(arguments)
    profile = read_profile(options.profile)
    load_modules(profile)
    variants = [(family, "") for family in family_folders()]
    variants += [(family, profile.cuda) for family in sorted(families_with_cuda()) if options.cuda]
    for family, cuda in variants:
        print(f"{family}{' with CUDA' if cuda else ''}: {build.ensure_driver(family, profile.mpi, cuda)}")
    for dataset in sorted(dataset_names()):
        print(f"{dataset}: {downloads.ensure(dataset)}")
    build.ensure_loopback_library()
    container.write_manifest({family: Driver.on_host(family, profile.mpi, cuda) for family, cuda in variants})
    print(f"snakemake: {Path(sys.executable).with_name('snakemake')}")
    return 0


def image(arguments: list[str]) -> int:
    """Build an Apptainer image with the environment and the drivers."""
    from .container import build_image

    parser = _parser("image")
    parser.add_argument("image", nargs="?", type=Path, default=Path("cryptosweep.sif"), metavar="IMAGE")
    parser.add_argument("--base", help="docker://NAME, an image file or a root file system, of Debian or Ubuntu")
    parser.add_argument("--cuda", action="store_true", help="with the GPU kernels")
    options = parser.parse_args(arguments)
    build_image(options.image, options.base, options.cuda)
    print(f"Image: {options.image}")
    return 0


def describe(arguments: list[str]) -> int:
    """Write each family's experiments.json again, after a change to its experiments."""
    from .listing import write_descriptions

    _parser("describe").parse_args(arguments)
    return write_descriptions()


def _require_checkout() -> None:
    if not (ROOT / "tests").exists():
        raise BadInput("the tests are not part of the installed package; run them in a checkout")


def benchmark(arguments: list[str]) -> int:
    """Measure the speed and memory targets; the machine should be idle."""
    parser = _parser("benchmark")
    parser.add_argument("name", nargs="?", help="one of tests/benchmarks; all by default")
    options, rest = parser.parse_known_args(arguments)
    _require_checkout()
    folder = ROOT / "tests" / "benchmarks"
    names = sorted(path.stem for path in folder.glob("*.py") if path.stem not in ("rounds", "targets"))
    sys.path.insert(0, str(folder))
    chosen = [resolve_name(options.name, names, "benchmark")] if options.name else names
    return max(int(importlib.import_module(name).main(rest)) for name in chosen)


def test(arguments: list[str]) -> int:
    """Build and run the tests."""
    parser = _parser("test")
    parser.epilog = "Other arguments go to pytest."
    parser.add_argument("--full", action="store_true", help="also the slow ones, such as building an image")
    options, rest = parser.parse_known_args(arguments)
    _require_checkout()
    command = [sys.executable, "-I", "-m", "pytest", *(["--full"] if options.full else []), *rest]
    return subprocess.run(command, cwd=ROOT).returncode


COMMANDS = {
    each.__name__.rstrip("_"): each
    for each in (
        run,
        one,
        report,
        status,
        compare,
        compile_,
        list_,
        pack,
        merge,
        setup,
        image,
        describe,
        test,
        benchmark,
    )
}


def _dispatch(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("-h", "--help", "help"):
        print("usage: cryptosweep COMMAND [--help]\n")
        for name, command in COMMANDS.items():
            print(f"  {name:<10}{command.__doc__}")
        return 0 if arguments else 2
    if arguments[0] == "step":
        from .steps import main as step

        return step(arguments[1:])
    return COMMANDS[resolve_name(arguments[0], COMMANDS, "command")](arguments[1:])


def main(arguments: list[str]) -> int:
    """0 if nothing went wrong, 1 if a point was wrong or did not finish, 2 for bad input."""
    try:
        outcome = _dispatch(arguments)
        sys.stdout.flush()
        return outcome
    except BadInput as error:
        print("cryptosweep:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (SetupError, OSError) as error:
        print(f"cryptosweep: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("cryptosweep: interrupted; the same command goes on from here", file=sys.stderr)
        return 1
