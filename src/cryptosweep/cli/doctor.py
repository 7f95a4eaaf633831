"""`cryptosweep doctor`."""

import os
import signal
from pathlib import Path
from typing import Annotated

import typer

from ..doctor.examination import examine
from ..model import quantities
from ..model.errors import error_context
from ..store.store import DEFAULT_STORE
from ..workflow.invocation import Invocation
from ..workflow.options import RunOptions
from ..workflow.run import Run
from .options import ContainerOption, ProfileOption, ScratchOption


def command(
    profile: ProfileOption = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A store, whose file system is checked.")] = DEFAULT_STORE,
    scratch: ScratchOption = None,
    container: ContainerOption = None,
    wait: Annotated[str, typer.Option(metavar="TIME", help="How long its jobs may take, with their queue.")] = "2m",
) -> int:
    """Check a machine or a site, with one tiny job of each kind that it offers."""
    with error_context("--wait"):
        seconds = quantities.seconds(wait)
    invocation = Invocation.with_profile(profile)
    scratch, container = (path and os.path.abspath(path) for path in (scratch, container))
    run = Run(RunOptions(out=str(out), scratch=scratch, container=container), invocation.profile({}))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    passes = True
    for finding in examine(run, invocation, seconds):
        print(finding, flush=True)
        passes &= finding.passes
    return 0 if passes else 1
