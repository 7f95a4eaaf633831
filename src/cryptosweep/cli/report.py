"""`cryptosweep report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..locations import IS_CHECKOUT, ROOT
from ..report.outputs import page_to_open
from ..report.report import write_report
from ..store.reading import read_stores, tell_of_damage, tell_of_machines
from ..store.store import DEFAULT_STORE, Store
from ..toolchain.descriptions import use_families
from ..workflow import stamps
from .options import FamilyOption, MachineOption

_REFERENCE = Path("results/reference")


def command(
    stores: Annotated[
        list[Path] | None, Argument(metavar="[DIR]...", help="results/local, or else the reference results.")
    ] = None,
    item: Annotated[
        list[str] | None,
        Option(metavar="paper:item", help="This table or figure; a site in the folder stays and gains it."),
    ] = None,
    paper: Annotated[list[str] | None, Option(metavar="NAME", help="Also this whole paper.")] = None,
    machine: MachineOption = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="The first store's report folder by default.")] = None,
    family: FamilyOption = None,
) -> int:
    """Make tables and figures from stored records; measures nothing."""
    use_families(family or [])
    reference = ROOT / _REFERENCE
    folders = stores or [reference if reference.exists() and not DEFAULT_STORE.exists() else DEFAULT_STORE]
    if not IS_CHECKOUT and not (_REFERENCE / "points").exists():  # the name then means the installed package's store
        folders = [reference if folder == _REFERENCE else folder for folder in folders]
    # An installed package is no place to write to.
    out = out or (_REFERENCE if folders[0] == reference and not IS_CHECKOUT else folders[0]) / "report"
    contents = read_stores([Store.existing(folder) for folder in folders], machine)
    tell_of_damage(contents)
    tell_of_machines(contents)
    # If the folder is a store's, that store's next run must not take this report for its own.
    stamps.outdate(Store(out.resolve().parent))
    write_report(contents, out, item or [], paper or [], folders, is_narrowed=bool(machine))
    print(f"Report: {page_to_open(out, bool(item) and not paper)}")
    return 0
