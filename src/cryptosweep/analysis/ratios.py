"""A peer's times beside ours, for each point of the peer that a store has."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ..families import experiments, family_folders, with_defaults, without_defaults
from ..inputs import comparisons
from ..inputs.comparisons import PLACEHOLDER, Comparison, Time
from ..model.experiment import SAMPLING_SETTINGS, Params, assignments, format_value
from ..model.record import Record
from .cells import NOT_RUN, Cell, cell_of, computed_from, sampling_rank

APART = "The two times are from different runs or hosts, so they took no turns."


@dataclass(frozen=True)
class Ratio:
    work: str
    peer: str  #: with its version
    theirs: Cell
    ours: Cell
    #: Theirs over ours, so above 1 ours is faster. Its spread is its 95% interval, and its notes say what is unlike.
    ratio: Cell


def _identity(record: Record, given: Params) -> Params:
    """A file counts by its hash. How many samples were taken does not count."""
    values = given | {name: digest for name, digest in record.provenance.inputs.items() if name in given}
    return {name: value for name, value in values.items() if name not in SAMPLING_SETTINGS}


def _key(values: Params) -> str:
    return repr(sorted(values.items()))


def _own_key(record: Record) -> str:
    return _key(_identity(record, without_defaults(record.experiment, record.params)))


def _key_of_ours(comparison: Comparison, theirs: Record) -> str:
    """Our point has the peer's value of each parameter that both have. A back end is each side's own."""
    ours = experiments()[comparison.ours]
    values = _identity(theirs, with_defaults(theirs.experiment, theirs.params))
    shared = {name: value for name, value in values.items() if name in ours.parameters and name != "backend"}
    return _key(ours.non_default(shared | comparison.at))


def _by_point(records: Iterable[Record]) -> dict[str, list[Record]]:
    found: dict[str, list[Record]] = {}
    for record in records:
        found.setdefault(_own_key(record), []).append(record)
    return found


def _took_turns(theirs: Record, ours: Record) -> bool:
    one, other = theirs.provenance, ours.provenance
    return one.run is not None and (one.run, one.host) == (other.run, other.host)


def _rank(pair: tuple[Record, Record | None]) -> tuple[object, ...]:
    """Highest for the best pair among records that differ only in their sampling."""
    theirs, ours = pair
    if ours is None:
        return theirs.is_ok, sampling_rank(theirs)
    on_one_cpu = theirs.provenance.cpu == ours.provenance.cpu
    return theirs.is_ok, ours.is_ok, on_one_cpu, _took_turns(theirs, ours), sampling_rank(theirs), sampling_rank(ours)


def ratio_interval(theirs: Cell, ours: Cell) -> tuple[float, float] | None:
    """In logarithms, each end adds in quadrature the two margins that lead towards it."""
    if not (theirs.value and ours.value and theirs.quality and ours.quality and theirs.spread and ours.spread):
        return None
    if min(*theirs.spread, *ours.spread) <= 0:
        return None
    below = math.hypot(math.log(theirs.value / theirs.spread[0]), math.log(ours.spread[1] / ours.value))
    above = math.hypot(math.log(theirs.spread[1] / theirs.value), math.log(ours.value / ours.spread[0]))
    return theirs.value / ours.value / math.exp(below), theirs.value / ours.value * math.exp(above)


def _ratio(theirs: Cell, ours: Cell, unlike: list[str]) -> Cell:
    if not theirs.value or not ours.value:
        return Cell("", missing=NOT_RUN)
    (their_record,), (our_record,) = theirs.records, ours.records
    if their_record.provenance.cpu != our_record.provenance.cpu:
        return Cell("", missing="the two times are from different CPU models, and so have no ratio")
    notes = [f"Not alike: {each}" for each in unlike] + [APART] * (not _took_turns(their_record, our_record))
    ratio = computed_from([theirs, ours], theirs.value / ours.value, ratio_interval(theirs, ours))
    return replace(ratio, unit="", is_time=False, includes=(), notes=tuple(notes))


def _work(comparison: Comparison, time: Time, theirs: Record) -> str:
    """The name of the work, and then whatever else tells this point from the peer's default one."""
    params = with_defaults(theirs.experiment, theirs.params)
    told = {*PLACEHOLDER.findall(time.work), *comparison.when, *SAMPLING_SETTINGS}
    further = {name: value for name, value in without_defaults(theirs.experiment, params).items() if name not in told}
    name = PLACEHOLDER.sub(lambda found: format_value(params[found[1]]), time.work)
    return ", ".join(filter(None, [name, " ".join(assignments(further))]))


def _ratios_of(comparison: Comparison, by_experiment: dict[str, list[Record]]) -> Iterator[Ratio]:
    our_points = _by_point(by_experiment.get(comparison.ours, []))
    for alike in _by_point(sorted(by_experiment.get(comparison.experiment, []), key=_numerically)).values():
        params = with_defaults(comparison.experiment, alike[0].params)
        if any(params[name] != value for name, value in comparison.when.items()):
            continue
        candidates = our_points.get(_key_of_ours(comparison, alike[0]), [None])
        theirs, ours = max(((one, other) for one in alike for other in candidates), key=_rank)
        peer = f"{comparison.peer} {(theirs.provenance.libraries or {}).get(comparison.library, '')}".strip()
        for time in comparison.times:
            their_cell = cell_of(theirs, time.metric)
            our_cell = cell_of(ours, time.our_metric) if ours else Cell("", missing=NOT_RUN)
            ratio = _ratio(their_cell, our_cell, list(filter(None, [comparison.unlike, time.unlike])))
            yield Ratio(_work(comparison, time, theirs), peer, their_cell, our_cell, ratio)


def _numerically(record: Record) -> list[tuple[str, float, str]]:
    values = sorted(record.params.items())
    return [(name, value if isinstance(value, int | float) else 0, format_value(value)) for name, value in values]


def comparisons_for(experiment_names: Iterable[str]) -> list[Comparison]:
    """Those in the folders of these experiments' families."""
    used = {known.family for name in experiment_names if (known := experiments().get(name))}
    return [each for family in family_folders() if family in used for each in comparisons.of_family(family)]


def ratios(records: Iterable[Record]) -> list[Ratio]:
    """By our experiment, and with the peers that do the same work next to each other."""
    by_experiment: dict[str, list[Record]] = {}
    for record in records:
        by_experiment.setdefault(record.experiment, []).append(record)
    by_work: dict[tuple[str, str], list[Ratio]] = {}
    for comparison in sorted(comparisons_for(by_experiment), key=lambda each: each.ours):
        for ratio in _ratios_of(comparison, by_experiment):
            by_work.setdefault((comparison.ours, ratio.work), []).append(ratio)
    return [ratio for alike in by_work.values() for ratio in alike]
