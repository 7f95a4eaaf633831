"""Whether a record was measured with the code that the user has now."""

from collections.abc import Mapping

from . import programs, sources
from .families import Experiment, Json, Value, experiments
from .points import is_compiled


def build_of(experiment: Experiment, params: Mapping[str, Value], driver_build: str) -> str:
    """A Cryptol point runs what the compiler made of its source. The point's id covers the source itself."""
    compiles = any(is_compiled(experiment, name, params.get(name)) for name in experiment.parameters)
    return f"{driver_build}+{programs.compiler_id()}" if compiles else driver_build


def driver_build_of(record: Json) -> str:
    return str(record["provenance"].get("build")).partition("+")[0]


def is_stale(record: Json, driver_build: str | None = None) -> bool:
    """Against the checkout's sources, unless another driver's build is given, such as an image's."""
    experiment = experiments().get(record["experiment"])
    if experiment is None or record["status"] == "skipped":
        return False
    today = build_of(experiment, record["params"], driver_build or sources.build_id(experiment.family))
    return bool(record["provenance"].get("build") != today)
