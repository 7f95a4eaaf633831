"""`cryptosweep test`."""

import subprocess
import sys

import typer

from ..locations import ROOT
from .options import PASS_THROUGH, require_checkout

CONTEXT_SETTINGS = PASS_THROUGH


def command(context: typer.Context) -> int:
    """Build and run the tests.

    --full adds the slow ones, such as building an image. Other arguments go to pytest.
    """
    require_checkout()
    return subprocess.run([sys.executable, "-I", "-m", "pytest", *context.args], cwd=ROOT).returncode
