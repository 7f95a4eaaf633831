"""Whether a record was measured with the code that the user has now."""

from collections.abc import Mapping

from ..families import experiments
from ..model.errors import BadInput
from ..model.experiment import Experiment, Value
from ..model.record import Record
from ..toolchain import programs, sources


def _build(driver_build: str, has_program: bool) -> str:
    """A Cryptol point runs what the compiler made of its source. The point's id covers the source itself."""
    return f"{driver_build}+{programs.compiler_id()}" if has_program else driver_build


def build_of(experiment: Experiment, params: Mapping[str, Value], driver_build: str) -> str:
    return _build(driver_build, bool(experiment.programs_in(params)))


def driver_build_of(record: Record) -> str:
    return str(record.provenance.build).partition("+")[0]


def names_program(record: Record) -> bool:
    experiment = experiments().get(record.experiment)
    return bool(experiment and experiment.compiled_parameters and experiment.programs_in(record.params))


def current_build(family: str) -> str:
    """Empty if a family's files are in no state to be built, which must not keep its records from being read."""
    try:
        return sources.build_id(family)
    except BadInput:
        return ""


def is_other_build(build: str | None, experiment: str, has_program: bool, driver_build: str | None = None) -> bool:
    known = experiments().get(experiment)
    return known is not None and build != _build(driver_build or current_build(known.family), has_program)


def is_stale(record: Record, driver_build: str | None = None) -> bool:
    """Against the checkout's sources, unless another driver's build is given, such as an image's."""
    build = record.provenance.build
    return record.status != "skipped" and is_other_build(build, record.experiment, names_program(record), driver_build)
