"""Two stores side by side, and which of their differences are real."""

from ...model.record import Metric

#: See `verdicts.ALLOWANCES`. It is here so that `--help` need not load SciPy.
#: A shared host's clock alone moves by 5% with its load, and a probe within that counts as quiet.
DEFAULT_NOISE = 0.07
#: A core that a neighbour shares runs at down to half its speed, and CPU time does not show it.
SHARED_CORE = 2


def max_stretch(time: Metric, cores: int) -> float:
    """The most that a disturbed time was stretched, by a shared core and by waiting for one."""
    return SHARED_CORE * max(1, time.value * cores / time.cpu if time.cpu else 1)
