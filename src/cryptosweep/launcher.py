"""Enters the pinned environment. Runs on the machine's own Python, 3.6 or later."""

import gc
import os
import sys

from . import __version__
from .toolchain import environments


def main() -> int:
    arguments = sys.argv[1:]
    if arguments == ["--version"]:
        print(f"cryptosweep {__version__}")
        return 0
    command = environments.python_command()
    if sys.executable == command[0] and sys.flags.isolated:
        from .cli import app

        status = app.main(arguments)
        gc.freeze()  # a last collection would only slow the exit
        return status
    try:
        environments.ensure("main")
        os.execv(command[0], command + arguments)
    except (environments.SetupError, OSError) as error:
        print(f"cryptosweep: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
