"""`cryptosweep step`: what the rules run. Users call the rules, through Snakemake."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .. import files
from ..families import add_families
from ..model.errors import BadInput
from ..processes import die_with
from ..store.contents import Contents
from ..store.store import Store
from ..toolchain.environments import SetupError

if TYPE_CHECKING:
    from ..report.scope import Scope

# Each step imports what it needs, since every job pays for it.
app = typer.Typer()


@contextlib.contextmanager
def _marking_refusals() -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        from ..execution.activity import REFUSAL

        print(f"{REFUSAL}{error}", file=sys.stderr)
        raise SystemExit(2) from None


@app.callback()
def start(
    context: typer.Context,
    parent: Annotated[int, typer.Option(help="The step ends with this process.")],
    family: Annotated[list[Path] | None, typer.Option(help="Each family from outside that the run has.")] = None,
) -> None:
    die_with(parent)
    context.with_resource(_marking_refusals())
    add_families(family or [])


@app.command()
def build(family: str, driver: Path, mpi: str, cuda: str, variant: str) -> None:
    from ..toolchain.build import ensure_driver

    if ensure_driver(family, mpi, cuda, variant=variant) != driver:
        raise SetupError(f"the inputs of the {family} build changed as the run was starting; run it again")


@app.command()
def fetch(dataset: str) -> None:
    from ..toolchain import downloads

    downloads.ensure(dataset)


@app.command("compile")
def compile_program(source: str, digest: str) -> None:
    from ..toolchain import programs

    programs.ensure(digest, source)


@app.command()
def plan(request: Path, folder: Path) -> None:
    from ..workflow.planning import write_plan
    from ..workflow.run import Run

    write_plan(Run.load(request), folder)


@app.command()
def measure(store: Path, batch: Path, output: Path, attempt: int, megabytes: int) -> None:
    from ..execution.batch import Batch
    from ..execution.job import measure_batch
    from ..store.integrity import to_json

    records = list(measure_batch(files.read_struct(batch, Batch), Store(store), attempt, megabytes))
    files.write_text(output, "".join(f"{to_json(record)}\n" for record in records))


@app.command()
def examine(store: Path, scratch: str) -> None:
    """For `doctor`, which holds the store's lock."""
    from ..doctor.machine import print_findings

    print_findings(Store(store), scratch or None)


@app.command()
def collect(store: Path) -> None:
    from ..store.sweep_list import read_sweep_list
    from ..store.table import MEASUREMENTS, write_measurements
    from ..workflow.stamps import mark_collected

    contents = Store(store).read_and_repair()  # the run holds the lock
    write_measurements(store / MEASUREMENTS, contents)
    mark_collected(Store(store), contents, read_sweep_list([store]))


def _site_of(store: Path) -> "tuple[Contents, Path, Scope]":
    from ..report.scope import site_scope
    from ..store.sweep_list import read_sweep_list

    contents = Store(store).read()
    return contents, store / "report", site_scope(contents, read_sweep_list([store]))


def _sweeps_of(store: Path) -> "tuple[Contents, Path, Scope]":
    """Enough for one table or figure, whose name says which paper it is of."""
    from ..report.scope import Scope, own_sweeps
    from ..store.sweep_list import read_sweep_list

    return Store(store).read(), store / "report", Scope(own_sweeps(read_sweep_list([store])))


@app.command()
def chapter(store: Path, listing: Path, workers: int) -> None:
    """The listing has the chapter's name, and gets the files that were written."""
    from ..report.report import write_chapter
    from ..workflow.stamps import write_listing

    write_listing(listing, write_chapter(*_site_of(store), listing.stem, workers))


@app.command()
def table(store: Path, name: str) -> None:
    from ..report.report import write_table

    write_table(*_sweeps_of(store), name)


@app.command()
def figure(store: Path, name: str) -> None:
    from ..report.report import write_figure

    write_figure(*_sweeps_of(store), name)


@app.command()
def page(store: Path, listing: Path, items: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """The page of a few items comes with their tables and figures."""
    from ..report.report import write_pages, write_report
    from ..store.table import MEASUREMENTS
    from ..workflow.stamps import write_listing

    if items:
        written = write_report(Store(store).read(), store / "report", items)
    else:
        written = write_pages(*_site_of(store), store / MEASUREMENTS)
    write_listing(listing, written, items or [])
