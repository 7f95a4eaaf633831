"""`python -m cryptosweep` is the `cryptosweep` command."""

import sys

from .launcher import main

sys.exit(main())
