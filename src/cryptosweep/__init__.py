"""Sweeps advanced encryption schemes over parameter grids. docs/python.md describes this interface.

The launcher imports this file on Python 3.6, so each name is imported only when it is first used.
"""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.1.0"
__all__ = [
    "BadInput",
    "Experiment",
    "Metric",
    "Point",
    "Provenance",
    "Record",
    "Security",
    "SetupError",
    "compile_file",
    "load",
    "one",
]

if TYPE_CHECKING:
    from .api import (
        BadInput,
        Experiment,
        Metric,
        Point,
        Provenance,
        Record,
        Security,
        SetupError,
        compile_file,
        load,
        one,
    )
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'cryptosweep' has no attribute {name!r}")
        return getattr(importlib.import_module(".api", __name__), name)

    def __dir__():
        return [*globals(), *__all__]
