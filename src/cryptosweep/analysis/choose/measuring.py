"""Gives each candidate a record of this machine and today's build: from the store, or by measuring it."""

import contextlib
import io
import secrets
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from ...execution import records
from ...execution.batch import Batch, SavedPoint
from ...execution.job import measure_batch
from ...execution.plan import Task, needs_measuring
from ...execution.profile import Profile
from ...execution.skips import reason_to_skip
from ...execution.survey import machines_of, require_cpu_among
from ...families import experiments, family_folders, family_named, is_outside, without_defaults
from ...inputs.points import make_point
from ...inputs.values import parse_value
from ...model.budget import Budget
from ...model.errors import BadInput
from ...model.experiment import format_value
from ...model.phrases import with_and
from ...model.point import Estimate, Point
from ...model.quantities import format_duration, plural
from ...model.record import Record
from ...model.security import Security, not_reached
from ...processes import cpu_model
from ...store.contents import Contents, cpu_models
from ...store.family_list import remember_families, unknown_families_of
from ...store.labels import corrected
from ...store.staleness import current_build
from ...store.store import Store
from ...store.sweep_list import read_sweep_list, write_sweep_list
from ...store.table import MEASUREMENTS, require_room_for_store, write_measurements
from ...toolchain import build
from ...toolchain.descriptions import renew_description
from ...toolchain.driver import Driver, prepare_inputs
from ...toolchain.environments import SetupError
from ...toolchain.estimating import NoEstimate
from ..cells import sampling_rank
from .budgeting import shares
from .candidates import Candidate, candidates_of, experiments_for, work_of
from .question import DEFAULT_LEVEL, TOPICS, Question
from .ranking import Excluded, Measured

RERUN_CHOICES = ("failed", "disturbed", "all")
_PROFILE = Profile()
_OR_DECLARE = "or declare its variants (see docs/choose.md)"


@dataclass(frozen=True)
class Options:
    store: Store
    budget: Budget  #: its seconds are for all candidates together
    rerun: Collection[str] = ()
    builds_peers: bool = False
    mixes_cpus: bool = False
    scratch: str | None = None


@dataclass
class Gathered:
    schemes: list[Measured] = field(default_factory=list)
    excluded: list[Excluded] = field(default_factory=list)


class _Out(Exception):
    """A candidate is out, for this reason."""


class _Unmeasured(_Out):
    """It might qualify, given a larger budget or a flag."""


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


def _duration_of(estimate: Estimate) -> str:
    return f"it would take about {format_duration(estimate.seconds)} to measure"


def renew_families(store: Path) -> dict[str, str]:
    """Asks the families from outside what they have now. Gives the reason for each that cannot tell."""
    broken = {
        name: f"the store remembers it in {folder}, which is gone or new to you; name its folder with --family"
        for name, folder in unknown_families_of(store).items()
    }
    for family in filter(is_outside, family_folders()):
        try:
            renew_description(family)
        except (BadInput, SetupError) as error:
            broken[family] = f"it cannot be built: {_first_line(error)}"
    return broken


def _of_no_class(question: Question) -> list[Excluded]:
    """A user's own schemes that do not say what they compute."""
    declared = {each for topic in TOPICS.values() for each in experiments_for(topic)}
    reason = f"it describes no function_class; give it {' or '.join(question.topic.function_classes)}, {_OR_DECLARE}"
    own = (each for each in experiments().values() if is_outside(each.family) and each not in declared)
    return [Excluded(each.name, reason) for each in own if each.is_scheme and not each.function_class]


def _point_of(candidate: Candidate, question: Question, budget: Budget) -> Point:
    experiment, variant = candidate.experiment, candidate.variant
    if lacking := [name for name in variant.params if name not in experiment.parameters]:
        raise _Out(f"it has no parameter {with_and(lacking)}; add that, {_OR_DECLARE}")
    level = {"security": question.needs.security} if "security" in experiment.parameters else {}
    try:
        values = {
            name: parse_value(experiment, experiment.parameter_named(name), format_value(value), Path())
            for name, value in {**variant.params, **variant.preferred, **level}.items()
            if value is not None
        }
        return make_point(experiment, values, budget)
    except BadInput as error:
        raise _Out(str(error)) from None


class _Stored:
    """What the store knows of points, on this machine and with today's builds."""

    def __init__(self, contents: Contents, names: set[str], rerun: Collection[str]) -> None:
        self._by_experiment: dict[str, list[Record]] = defaultdict(list)
        for point_id, current in contents.current.items():
            if current.facts.experiment in names:
                own = (each for each in contents.entries[point_id] if each.facts.machine in ("", cpu_model()))
                if entry := next((each for each in own if not each.facts.is_stale), None):
                    record = entry.record
                    is_due = {"all": True, "failed": record.is_failure, "disturbed": record.is_disturbed}
                    if not any(is_due[choice] for choice in rerun):
                        self._by_experiment[record.experiment].append(record)

    def good(self, candidate: Candidate, point: Point, question: Question) -> Record | None:
        """The point's own record, or an equal one that was sampled otherwise or that reaches the level unasked."""
        level, work = question.needs.security, work_of(point.given)
        # A driver that chooses by `security` itself may have chosen for more than a lower level needs.
        is_chosen_here = level == DEFAULT_LEVEL or any(each.levels for each in point.experiment.parameters.values())

        def will_do(record: Record) -> bool:
            if work_of(without_defaults(record.experiment, record.params)) != work:
                return False
            if (asked := record.params.get("security")) == point.given.get("security"):
                return True
            return asked is None and is_chosen_here and not question.needs.misses_level(record.security)

        found = [each for each in self._by_experiment[candidate.experiment.name] if each.is_complete and will_do(each)]
        return max(found, key=lambda each: (not each.is_ok, not each.is_disturbed, sampling_rank(each)), default=None)

    def failure(self, point: Point) -> Record | None:
        """One that another try would only repeat."""
        today = current_build(point.experiment.family)
        for record in self._by_experiment[point.experiment.name]:
            if record.id == point.id and record.provenance.build == today:
                is_drivers_skip = record.status == "skipped" and record.provenance.wall_seconds is not None
                if is_drivers_skip or not needs_measuring(point, record, today, rerun=(), keep_stale=False):
                    return record
        return None


def _waits_for_flag(family: str) -> bool:
    """A peer that brings a compiler of its own takes minutes and gigabytes to build."""
    declared = family_named(family)
    is_large = not is_outside(family) and declared.kind == "cmake" and bool(declared.packages)
    return is_large and not build.driver_path(family, _PROFILE.mpi).exists()


class _Gathering:
    def __init__(self, question: Question, options: Options, broken: dict[str, str]) -> None:
        self.question, self.options, self.unbuilt = question, options, dict(broken)
        self.machines = machines_of(_PROFILE, options.scratch)
        self.found, self.run = Gathered(), secrets.token_hex(6)

    def exclude(self, candidate: Candidate, reason: _Out) -> None:
        if not candidate.variant.is_optional:
            self.found.excluded.append(Excluded.of(candidate, str(reason), isinstance(reason, _Unmeasured)))

    def points(self) -> Iterator[tuple[Candidate, Point]]:
        """Of the candidates that are not known to be out."""
        for experiment, function_class in experiments_for(self.question.topic).items():
            for candidate in candidates_of(experiment, function_class, self.question):
                try:
                    if reason := self.unbuilt.get(experiment.family) or candidate.objection(self.question):
                        raise _Out(reason)
                    yield candidate, _point_of(candidate, self.question, self.options.budget)
                except _Out as reason:
                    self.exclude(candidate, reason)

    def driver(self, point: Point) -> Driver:
        family = point.experiment.family
        if family not in self.unbuilt:
            if _waits_for_flag(family) and not self.options.builds_peers:
                raise _Unmeasured("it is a peer that takes minutes to build; --peers builds and measures it")
            try:
                for variant in ("", point.variant):
                    build.ensure_driver(family, _PROFILE.mpi, variant=variant)
                return Driver.on_host(family, _PROFILE.mpi)
            except (BadInput, SetupError) as error:
                self.unbuilt[family] = f"it cannot be built: {_first_line(error)}"
        raise _Out(self.unbuilt[family])

    def estimate(self, candidate: Candidate, point: Point) -> Estimate:
        try:
            driver = self.driver(point)
            prepare_inputs([point])
            (answer,) = driver.estimate([point])
        except (BadInput, SetupError) as error:
            raise _Out(_first_line(error)) from None
        if isinstance(answer, NoEstimate):
            misses_level = answer.reason.startswith(not_reached(self.question.needs.security or 0, ""))
            raise _Out(answer.reason + candidate.way_in(self.question, Security()) * misses_level)
        return replace(answer, seconds=answer.seconds or candidate.variant.seconds)

    def tasks(self, points: dict[Candidate, Point], lacking: set[Candidate]) -> dict[Candidate, Task]:
        """For those that are lacking and that the budget has room for, the cheapest first."""
        estimates = {}
        for candidate, point in points.items():
            try:
                estimate = self.estimate(candidate, point)
                if reason := reason_to_skip(self.machines, point, replace(estimate, seconds=0)):
                    raise _Unmeasured(f"{_duration_of(estimate)}, and {reason}")
                estimates[candidate] = estimate
            except _Out as reason:
                if candidate in lacking:
                    self.exclude(candidate, reason)
        ordered = sorted(estimates.items(), key=lambda each: each[1].seconds)
        budget, tasks = self.options.budget, {}
        allowed = shares([estimate.seconds for _, estimate in ordered], budget.seconds)
        for (candidate, estimate), share in zip(ordered, allowed, strict=True):
            if candidate in lacking and share.seconds:
                own = replace(budget, seconds=round(share.seconds, 2))
                tasks[candidate] = Task(replace(points[candidate], budget=own), estimate)
            elif candidate in lacking:
                lack = f"for which the budget has no room; it takes part with --budget seconds={share.needed_budget}"
                self.exclude(candidate, _Unmeasured(f"{_duration_of(estimate)}, {lack}"))
        return tasks

    def open_store(self, contents: Contents) -> None:
        store = self.options.store
        require_room_for_store(store)
        one_of_each_kind = {entry.facts: entry for entry in contents.current.values()}
        models = sorted(cpu_models(entry.record for entry in one_of_each_kind.values()))
        if models and not self.options.mixes_cpus:
            require_cpu_among(models)
        store.lock()
        remember_families(store.directory)
        # The report takes the records of a run that the store does not know for those of a paper.
        write_sweep_list(store.directory, read_sweep_list([store.directory]).with_run(self.run))
        store.points.mkdir(exist_ok=True)

    def measure(self, tasks: dict[Candidate, Task]) -> None:
        """As one batch of a run, so that the points take turns."""
        store, own = self.options.store, [task.point for task in tasks.values()]
        batch = Batch(
            run=self.run,
            commit=records.current_commit(),
            profile=_PROFILE,
            drivers={point.experiment.family: self.driver(point) for point in own},
            scratch=self.options.scratch,
            cpu_models=[],
            machines=self.machines,
            shape=self.machines.shape_of(own[0]),
            entries=[(SavedPoint.of(task.point), task.estimate) for task in tasks.values()],
        )
        seconds = format_duration(sum(task.seconds for task in tasks.values()))
        known = f", estimated at {seconds}" if all(task.estimate.seconds for task in tasks.values()) else ""
        print(f"Measuring {plural(len(tasks), 'candidate')} into {store.directory}{known}", file=sys.stderr)
        by_id = {task.point.id: candidate for candidate, task in tasks.items()}
        with contextlib.redirect_stdout(io.StringIO()):  # a job's log, which only a run's progress reads
            for record in measure_batch(batch, store, attempt=1, megabytes=0):
                took = format_duration(record.provenance.wall_seconds or 0)
                print(f"  {by_id[record.id].name}: {record.status}, {took}", file=sys.stderr)
                self.found.schemes.append(Measured(by_id[record.id], corrected(record)))


def gather(question: Question, options: Options, broken: dict[str, str]) -> Gathered:
    """`broken` is what `renew_families` gave."""
    gathering = _Gathering(question, options, broken)
    found, points = gathering.found, dict(gathering.points())
    described = {each.family for each in experiments().values()}
    found.excluded += [Excluded(family, reason) for family, reason in broken.items() if family not in described]
    found.excluded += _of_no_class(question)
    contents = options.store.read()
    stored = _Stored(contents, {candidate.experiment.name for candidate in points}, options.rerun)
    for candidate, point in points.items():
        if record := stored.good(candidate, point, question):
            found.schemes.append(Measured(candidate, corrected(record)))
    wanted = {candidate: point for candidate, point in points.items() if not candidate.variant.is_optional}
    lacking = wanted.keys() - {each.candidate for each in found.schemes}
    tasks = {}
    for candidate, task in gathering.tasks(wanted, lacking).items() if lacking else ():
        if record := stored.failure(task.point):
            found.schemes.append(Measured(candidate, corrected(record)))
        else:
            tasks[candidate] = task
    if tasks:
        gathering.open_store(contents)
        try:
            gathering.measure(tasks)
        finally:  # also after Ctrl-C, since asking again may find nothing left to measure
            write_measurements(options.store.directory / MEASUREMENTS, options.store.read_and_repair())
    return found
