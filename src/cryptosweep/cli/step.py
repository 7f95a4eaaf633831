"""`cryptosweep step`: what the rules run. Users call the rules, through Snakemake."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from .. import files
from ..families import add_families
from ..model.errors import BadInput
from ..processes import die_with
from ..store.store import Store
from ..toolchain.environments import SetupError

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
    from ..store.table import MEASUREMENTS, write_measurements
    from ..workflow.stamps import mark_collected

    contents = Store(store).read_and_repair()  # the run holds the lock
    write_measurements(store / MEASUREMENTS, contents)
    mark_collected(Store(store), contents)


@app.command()
def chapter(store: Path, listing: Path, workers: int) -> None:
    """The listing has the chapter's name, and gets the files that were written."""
    from ..report.report import write_chapter

    written = write_chapter(Store(store).read(), store / "report", listing.stem, workers)
    files.write_text(listing, "".join(f"{path}\n" for path in written))


@app.command()
def table(store: Path, name: str) -> None:
    from ..report.report import write_table

    write_table(Store(store).read(), store / "report", name)


@app.command()
def figure(store: Path, name: str) -> None:
    from ..report.report import write_figure

    write_figure(Store(store).read(), store / "report", name)


@app.command()
def page(store: Path, stamp: Path, items: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    from ..report.report import write_page

    write_page(Store(store).read(), store / "report", items or [])
    files.write_text(stamp, "\n".join(items or []))
