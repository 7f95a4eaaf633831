"""Enter the pinned environment. Runs on the machine's own Python, 3.6 or later."""

import os
import sys

from . import environments


def main() -> None:
    try:
        prefix = environments.ensure("main")
    except (environments.SetupError, OSError) as error:
        sys.exit(f"cryptosweep: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    command = environments.python_command(prefix / "bin" / "python") + sys.argv[1:]
    os.execv(command[0], command)
