"""Tries an experiment at its defaults, to see whether its driver keeps to the protocol."""

from ..inputs.points import make_point
from ..model.budget import Budget
from ..model.errors import BadInput
from ..model.experiment import Experiment
from ..toolchain.driver import ESTIMATE_FAILED
from ..toolchain.environments import SetupError
from .single import measure_one

_BUDGET = Budget(seconds=60)


def check_experiment(experiment: Experiment) -> tuple[bool, str]:
    """Whether it is fine, and what was found. An experiment may refuse its defaults, as one that needs a file does."""
    try:
        record = measure_one(make_point(experiment, {"repeats": 2}, _BUDGET))
    except BadInput as error:
        return True, f"not tried, since it refuses its defaults: {error}"
    except SetupError as error:
        return False, str(error)
    if record.is_ok:
        metrics = ", ".join(name for name in experiment.metrics if name in record.metrics)
        return bool(metrics), f"ok at its defaults, with {metrics}" if metrics else "its result has no metrics"
    is_fine = record.status == "skipped" and not str(record.reason).startswith(ESTIMATE_FAILED)
    return is_fine, f"{record.status} at its defaults: {record.reason}"
