"""Corrects the drivers' estimates by what the store's records took."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from msgspec import Struct

from ..model.budget import Budget
from ..model.experiment import Experiment, Parameter, Params, Value
from ..model.point import Estimate, Point
from ..store.contents import Contents, Entry
from ..toolchain.driver import Driver

_NEIGHBOURS = 5
#: Of an experiment's records, so many of the longest and so many others are searched.
_MAX_CANDIDATES = 1000
#: Added to a distance, so that a record with another seed outweighs the rest but has a finite weight.
_MIN_DISTANCE = 0.25


class _Scale(NamedTuple):
    start: float  #: about what any process takes. It is added to both sides of a ratio, so an estimate of 0 has one too
    large: float  #: from here on a cost is the scheme's and not the start's


_SECONDS = _Scale(start=0.1, large=1)
_BYTES = _Scale(start=2**26, large=2**28)  #: of one rank


class _Provenance(Struct, gc=False):
    inputs: dict[str, str] = {}
    wall_seconds: float | None = None
    budget: Budget = Budget()


class _Metric(Struct, gc=False):
    value: float = 0


class _Metrics(Struct, gc=False):
    peak_memory: _Metric | None = None


class _Stored(Struct, gc=False):
    """The part of a record that tells its cost, which is several times quicker to decode than the whole."""

    params: Params
    provenance: _Provenance
    metrics: _Metrics

    @property
    def seconds(self) -> float:
        return self.provenance.wall_seconds or 0

    @property
    def memory(self) -> float:
        """Of the largest rank."""
        return self.metrics.peak_memory.value if self.metrics.peak_memory else 0


_STORED = msgspec.json.Decoder(_Stored)


class _Sample(NamedTuple):
    """A neighbour's time, or its memory for each rank."""

    estimated: float
    measured: float
    distance: float


def _read(entry: Entry) -> _Stored:
    try:
        return _STORED.decode(entry.text)
    except ValueError:  # the store also takes JSON that msgspec does not
        return msgspec.convert(entry.record, _Stored, from_attributes=True)


def _is_allowed(parameter: Parameter | None, value: Value) -> bool:
    """By today's description. A driver leaves types and ranges to us, and an old record may not keep to them."""
    if parameter is None or value is None:
        return value is None
    if isinstance(value, str):
        return value in parameter.choices or parameter.type in ("text", "vector", "file")
    if isinstance(value, bool):
        return parameter.type == "boolean"
    is_in_range = parameter.range is None or parameter.range[0] <= value <= parameter.range[1]
    return is_in_range and (parameter.type == "real" or (parameter.type == "integer" and isinstance(value, int)))


def _as_point(stored: _Stored, like: Point) -> Point | None:
    """It reads the files of `like`, which have the same hashes and are known to exist."""
    experiment = like.experiment
    given = experiment.non_default({name: value for name, value in stored.params.items() if value is not None})
    if not all(_is_allowed(experiment.parameters.get(name), value) for name, value in given.items()):
        return None
    given = {name: value for name, value in given.items() if experiment.parameters[name].type != "file"}
    given |= {name: float(given[name] or 0) for name in experiment.real_parameters & given.keys()}
    return Point(experiment, given | {name: like.given[name] for name in like.inputs}, like.inputs, "", Budget())


def _log_ratios(estimated: float, samples: Iterable[_Sample], scale: _Scale) -> list[tuple[float, float]]:
    """With their distances. A point that is all start says nothing of a large one, nor one with no estimate."""
    return [
        (math.log((sample.measured + scale.start) / (sample.estimated + scale.start)), sample.distance)
        for sample in samples
        if sample.measured > 0
        and max(sample.estimated, sample.measured) >= min(scale.large, estimated / 4)
        and (sample.estimated > 0 or estimated == 0)
    ]


def _scaled(estimated: float, log_ratio: float, scale: _Scale) -> float:
    return max((estimated + scale.start) * math.exp(log_ratio) - scale.start, 0)


def _seconds(estimated: float, samples: list[_Sample]) -> float:
    """By the geometric mean of the ratios, weighted by nearness."""
    if not (ratios := _log_ratios(estimated, samples, _SECONDS)):
        return estimated
    weights = [(distance + _MIN_DISTANCE) ** -2 for _, distance in ratios]
    mean = sum(ratio * weight for (ratio, _), weight in zip(ratios, weights, strict=True)) / sum(weights)
    return _scaled(estimated, mean, _SECONDS)


def _memory(estimated: float, samples: list[_Sample]) -> float:
    """By the largest ratio, since too little memory ends a point."""
    ratios = _log_ratios(estimated, samples, _BYTES)
    return _scaled(estimated, max(ratios)[0], _BYTES) if ratios else estimated


def _kind(inputs: dict[str, str], params: Params) -> tuple[frozenset[tuple[str, str]], bool]:
    """Another circuit or program is no neighbour, and nor is a CPU to a GPU."""
    return frozenset(inputs.items()), params.get("backend") == "cuda"


def _candidates(stored: list[_Stored]) -> list[_Stored]:
    """The longest first. `stored` is in the order of the ids, which are hashes, so its start is a fair sample."""
    order = sorted(range(len(stored)), key=lambda index: -stored[index].seconds)
    return [stored[index] for index in (*order[:_MAX_CANDIDATES], *sorted(order[_MAX_CANDIDATES:])[:_MAX_CANDIDATES])]


def _by_neighbours(asked: list[tuple[Point, Estimate]], stored: list[_Stored], driver: Driver) -> list[Estimate]:
    """The points and the records are all of one experiment and kind."""
    from .neighbours import nearest  # here, because it loads numpy, and most plans need none

    like = asked[0][0]
    usable = [(each, point) for each in _candidates(stored) if (point := _as_point(each, like))]
    if not usable:
        return [estimate for _, estimate in asked]
    found = nearest(like.experiment, [each.given for each, _ in asked], [each.given for _, each in usable], _NEIGHBOURS)
    needed = sorted({index for own in found for index, _ in own})
    declared = dict(zip(needed, driver.estimate_stored([usable[index][1] for index in needed]), strict=True))
    corrected = []
    for (point, estimate), own in zip(asked, found, strict=True):
        times, memories = [], []
        for index, distance in own:
            if theirs := declared[index]:
                record, neighbour = usable[index]
                if "precision" not in neighbour.given:  # else it ran for as long as the noise asked
                    times.append(_Sample(theirs.seconds, record.seconds, distance))
                memories.append(_Sample(theirs.memory / neighbour.ranks, record.memory, distance))
        memory = point.ranks * _memory(estimate.memory / point.ranks, memories)
        corrected.append(Estimate(_seconds(estimate.seconds, times), memory, estimate.disk))
    return corrected


def _by_own_record(point: Point, estimate: Estimate, contents: Contents) -> Estimate | None:
    entry = next((each for each in contents.entries.get(point.id, ()) if each.facts.status == "ok"), None)
    if entry is None or not (stored := _read(entry)).seconds:
        return None
    return Estimate(stored.seconds, point.ranks * stored.memory or estimate.memory, estimate.disk)


def _above_own_failures(point: Point, estimate: Estimate, contents: Contents) -> Estimate:
    """A point needs at least what it ran out of since it last went well. The bounds stay within today's budget."""
    seconds, memory = estimate.seconds, estimate.memory
    entries = contents.entries.get(point.id, ())
    last_good = max((each.started for each in entries if each.facts.status == "ok"), default="")
    for entry in (each for each in entries if each.started > last_good):
        if entry.facts.status == "timeout":
            seconds = max(seconds, min(_read(entry).seconds, point.budget.seconds))
        elif entry.facts.status == "out-of-memory":
            memory = max(memory, min(_read(entry).provenance.budget.memory, point.budget.memory))
    return Estimate(seconds, memory, estimate.disk)


def corrected(points: list[Point], declared: list[Estimate], driver: Driver, contents: Contents) -> list[Estimate]:
    """The estimates that `driver` declared for its points, by a point's own record or else by its neighbours'."""
    if not contents.entries:
        return declared
    estimates = list(declared)
    unmeasured: dict[Experiment, dict[object, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, point in enumerate(points):
        if own := _by_own_record(point, declared[index], contents):
            estimates[index] = own
        else:
            unmeasured[point.experiment][_kind(point.inputs, point.given)].append(index)

    good = [entry for entry in contents.current.values() if entry.facts.status == "ok"] if unmeasured else []
    for experiment, kinds in unmeasured.items():
        stored: dict[object, list[_Stored]] = defaultdict(list)
        entries = (entry for entry in good if entry.facts.experiment == experiment.name)
        for record in map(_read, sorted(entries, key=lambda entry: entry.id)):
            stored[_kind(record.provenance.inputs, record.params)].append(record)
        for kind in kinds.keys() & stored.keys():
            asked = [(points[index], declared[index]) for index in kinds[kind]]
            for index, estimate in zip(kinds[kind], _by_neighbours(asked, stored[kind], driver), strict=True):
                estimates[index] = estimate
    return [_above_own_failures(point, each, contents) for point, each in zip(points, estimates, strict=True)]
