"""Where the project's files and the user's cache are. The launcher imports this on Python 3.6."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
#: The folder of the Snakefile: the package itself once installed, and else the checkout.
ROOT = PACKAGE if (PACKAGE / "Snakefile").exists() else PACKAGE.parents[1]
IS_CHECKOUT = (ROOT / ".git").exists()
#: The command, as the user types it.
PROGRAM = "./cryptosweep" if IS_CHECKOUT else "cryptosweep"


def cache_directory() -> Path:
    chosen = os.environ.get("CRYPTOSWEEP_CACHE")
    if chosen:
        return Path(chosen).expanduser().resolve()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "cryptosweep"
