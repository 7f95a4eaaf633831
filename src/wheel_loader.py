"""The wheel installs this as cryptosweep/src/cryptosweep.py, so that ROOT/src gives the package, as in a checkout.

With site-packages on its path instead, the pinned Python would import the user's libraries in place of its own.
"""

import sys
from importlib import machinery, util
from pathlib import Path

_loader = machinery.SourceFileLoader(__name__, str(Path(__file__).resolve().parents[1] / "__init__.py"))
_spec = util.spec_from_file_location(__name__, loader=_loader)
assert _spec is not None
sys.modules[__name__] = util.module_from_spec(_spec)
_loader.exec_module(sys.modules[__name__])
