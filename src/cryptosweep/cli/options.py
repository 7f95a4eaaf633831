"""Options and checks that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ..locations import ROOT
from ..model.errors import BadInput

#: For a command that hands unknown arguments to another program.
PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}
BudgetOption = Annotated[
    list[str] | None, typer.Option(metavar="seconds=..,memory=..,disk=..", help="The most that one point may take.")
]
FamilyOption = Annotated[
    list[Path] | None, typer.Option("--family", metavar="FOLDER", help="A family of your own; may be repeated.")
]
MachineOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Only its records: part of a CPU's or GPU's name, or a host.")
]
ProfileOption = Annotated[
    str | None, typer.Option(metavar="NAME|DIR", help="A Snakemake profile: local, slurm, or your site's.")
]
ContainerOption = Annotated[str | None, typer.Option(metavar="IMAGE", help="Measure inside this Apptainer image.")]
ScratchOption = Annotated[
    str | None, typer.Option(metavar="DIR", help="Where large objects are streamed; TMPDIR by default.")
]


def require_scratch(scratch: str | None) -> None:
    if scratch and not (os.path.isdir(scratch) and os.access(scratch, os.W_OK)):
        raise BadInput(f"--scratch: {os.path.abspath(scratch)} is not a folder that can be written to")


def require_checkout() -> None:
    if not (ROOT / "tests").exists():
        raise BadInput("the tests are not part of the installed package; run them in a checkout")
