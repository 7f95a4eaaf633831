"""Two stores side by side, and which of their differences are real."""

#: See `verdicts.ALLOWANCES`. It is here so that `--help` need not load SciPy.
DEFAULT_NOISE = 0.05
