"""Sweeps advanced encryption schemes over parameter grids. docs/python.md describes this interface.

The launcher imports this file on Python 3.6, so each name is imported only when it is first used.
"""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .api import load as load
    from .api import one as one
    from .cryptol.compiler import compile_file as compile_file
    from .model.errors import BadInput as BadInput
    from .model.experiment import Experiment as Experiment
    from .model.point import Point as Point
    from .model.record import Metric as Metric
    from .model.record import Record as Record
    from .model.security import Security as Security
    from .toolchain.environments import SetupError as SetupError
else:
    _MODULES = {
        "load": ".api",
        "one": ".api",
        "compile_file": ".cryptol.compiler",
        "BadInput": ".model.errors",
        "Experiment": ".model.experiment",
        "Point": ".model.point",
        "Metric": ".model.record",
        "Record": ".model.record",
        "Security": ".model.security",
        "SetupError": ".toolchain.environments",
    }
    __all__ = list(_MODULES)

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'cryptosweep' has no attribute {name!r}")
        return getattr(importlib.import_module(_MODULES[name], __name__), name)

    def __dir__():
        return [*globals(), *_MODULES]
