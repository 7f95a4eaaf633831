"""A record as it is shown. One of ef8f73c, which has no checksum, may claim too much, so its family labels it again.

A family's labels script has LABELS, and may have METRICS. For an experiment's name, each gives a function from a record
to its true Security, or to the metrics that replace or add to the stored ones.

An older time whose name has since changed its meaning is shown under the name that its family.yaml gives.
"""

import contextlib
import functools
from types import ModuleType

from msgspec import structs

from ..families import experiments, families, load_script, renamed_times, with_defaults
from ..model.record import Metric, Record
from ..model.security import Security


@functools.cache
def _script_of(experiment: str) -> ModuleType | None:
    known = experiments().get(experiment)
    path = families()[known.family].labels if known else None
    return load_script(path) if path else None


def security_of(record: Record) -> Security:
    """The one way to read a label."""
    label = record.security
    if record.checksum is None and label.standing is None and record.is_ok:
        script = _script_of(record.experiment)
        if script and record.experiment in script.LABELS:
            try:
                label = script.LABELS[record.experiment](record)
            except KeyError:  # the record lacks what its label follows from
                label = Security()
    # Our harness caps a label by itself, and a scheme from elsewhere has randomness of its own.
    return label.capped() if record.checksum is None else label.marked()


def _true_metrics(record: Record) -> dict[str, Metric]:
    script = _script_of(record.experiment) if record.checksum is None else None
    if script and record.experiment in getattr(script, "METRICS", ()):
        with contextlib.suppress(KeyError):
            return {**record.metrics, **script.METRICS[record.experiment](record)}
    return record.metrics


def renames_of(record: Record) -> dict[str, str]:
    """From a stored name to today's. It is the same for a record and for its corrected form."""
    renames = renamed_times(record.experiment)
    return renames if renames and record.has_older_times else {}


def metrics_of(record: Record) -> dict[str, Metric]:
    """The one way to read the metrics of a stored record."""
    metrics, renames = _true_metrics(record), renames_of(record)
    return {renames.get(name, name): metric for name, metric in metrics.items()} if renames else metrics


def corrected(record: Record) -> Record:
    """With its true label and metrics, and the defaults of parameters that were added after it. Never to be stored."""
    params = with_defaults(record.experiment, record.params)
    return structs.replace(record, params=params, metrics=metrics_of(record), security=security_of(record))
