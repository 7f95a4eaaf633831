"""Two stores side by side, and which of their differences are real."""

#: See `verdicts.ALLOWANCES`. It is here so that `--help` need not load SciPy.
#: A shared host's clock alone moves by 5% with its load, and a probe within that counts as quiet.
DEFAULT_NOISE = 0.07
