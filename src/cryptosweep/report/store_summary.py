"""What a reader must know about a store: its machines, what failed or was skipped, and what to doubt."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from datetime import datetime, timezone

from ..families import experiments
from ..model.quantities import plural
from ..model.record import FAILURES, Record
from ..model.security import TOY_BELOW_BITS
from ..store.contents import Contents, cpu_models
from ..store.reading import machine_notice
from .tables import DISTURBED_MARK
from .wording import cut, days_of, listed

_MAX_REASON = 130
_OUTCOMES = {
    "wrong": "gave a wrong answer",
    "timeout": "ran out of time",
    "out-of-memory": "ran out of memory",
    "failed": "stopped with an error",
    "skipped": "could not run",
}
_STANDINGS = {
    "toy": f"toy parameters (under {TOY_BELOW_BITS} bits)",
    "broken": "a broken scheme",
    "experimental": "an experimental scheme",
}


@dataclass(frozen=True)
class Machine:
    hardware: str
    points: int
    builds: dict[str, list[str]]  #: each with its experiments
    compilers: list[str]
    days: str


@dataclass(frozen=True)
class Problem:
    """Points of one experiment that ended alike, for reasons that differ at most in their numbers."""

    records: list[Record]

    @property
    def summary(self) -> str:
        first = self.records[0]
        return f"{plural(len(self.records), 'point')} of {listed([first.experiment])} {_OUTCOMES[first.status]}"

    @property
    def sentence(self) -> str:
        reason = cut(str(self.records[0].reason), _MAX_REASON).rstrip(".")
        is_one_of_many = len({record.reason for record in self.records}) > 1
        return f"{self.summary} ({'for example: ' * is_one_of_many}{reason})."


@dataclass(frozen=True)
class Notice:
    label: str
    text: str
    anchor: str = ""  #: of the details, among the store's
    remedy: str = ""  #: the words of a command that measures the points again


@dataclass(frozen=True)
class StoreSummary:
    points: int
    good: int
    failures: list[Problem]
    skips: list[Problem]
    machines: list[Machine]
    #: By standing, or "unstated", how many points each scheme has that must not be taken for secure.
    doubts: dict[str, Counter[str]]
    stale: int
    disturbed: int
    damaged: int
    cpus: list[str]
    machine_notice: str
    made: str

    @property
    def failed(self) -> int:
        return _points_in(self.failures)

    @property
    def skipped(self) -> int:
        return _points_in(self.skips)

    def notices(self, own: Set[str] = frozenset()) -> list[Notice]:
        """A failure or skip of one of the points in `own` is told before any other."""
        return [*self._on_outcomes(own), *self._on_security(), *self._on_times()]

    def _on_outcomes(self, own: Set[str]) -> Iterator[Notice]:
        if self.failures:
            yield Notice("Failed", _told(self.failures, own, "failed"), "failures")
        if self.skips:
            yield Notice("Skipped", _told(self.skips, own, "could not run"), "skips")
        if self.damaged:
            yield Notice("Damaged", f"This report leaves out {plural(self.damaged, 'record')} that cannot be read.")

    def _on_security(self) -> Iterator[Notice]:
        def points(schemes: Counter[str]) -> str:
            names = listed(sorted(schemes)) if len(schemes) <= 2 else f"{len(schemes):,} schemes"
            return f"{plural(schemes.total(), 'point')} of {names}"

        found = {words: self.doubts[standing] for standing, words in _STANDINGS.items() if standing in self.doubts}
        if len(found) == 1:
            ((words, schemes),) = found.items()
            yield Notice("Not secure", f"{points(schemes)} used {words}.", "security")
        elif found:
            parts = (
                f"{schemes.total():,} {words}" if place else f"{plural(schemes.total(), 'point')} used {words}"
                for place, (words, schemes) in enumerate(found.items())
            )
            yield Notice("Not secure", f"{listed(parts, length=100)}.", "security")
        if unstated := self.doubts.get("unstated"):
            yield Notice("Security unknown", f"No level of security is stated for {points(unstated)}.", "security")

    def _on_times(self) -> Iterator[Notice]:
        if self.disturbed:
            text = f"Other work slowed some times of {plural(self.disturbed, 'point')}, marked {DISTURBED_MARK}."
            yield Notice("Disturbed", text, remedy="run --rerun disturbed SWEEP")
        if self.stale:
            text = f"The code has changed since it measured {plural(self.stale, 'point')}."
            yield Notice("Out of date", text, remedy="run SWEEP")
        if len(self.cpus) > 1:
            text = "The times come from several CPU models. Where they meet, tables say so and curves are drawn apart."
            yield Notice("Several machines", text, "machines")
        if self.machine_notice:
            yield Notice("Measured twice", self.machine_notice, "machines")


def _points_in(problems: list[Problem]) -> int:
    return sum(len(problem.records) for problem in problems)


def _told(problems: list[Problem], own: Set[str], outcome: str) -> str:
    ranked = sorted(problems, key=lambda problem: own.isdisjoint(record.id for record in problem.records))
    shown = ranked if len(ranked) <= 2 else ranked[:1]
    sentences = [problem.sentence for problem in shown]
    if len(shown) < len(ranked):
        sentences.append(f"In all, {plural(_points_in(problems), 'point')} {outcome}.")
    return " ".join(sentences)


def _problems(records: Iterable[Record]) -> list[Problem]:
    """Wrong answers first, and then the most frequent."""
    alike: dict[tuple[str, str, str], list[Record]] = defaultdict(list)
    for record in records:
        alike[record.status, record.experiment, re.sub(r"\d[\d.,]*", "", record.reason or "")].append(record)
    return [Problem(own) for own in sorted(alike.values(), key=lambda own: (own[0].status != "wrong", -len(own)))]


def _machines(good: Iterable[Record]) -> list[Machine]:
    """The one with the most points first."""
    by_hardware: dict[str, list[Record]] = defaultdict(list)
    for record in good:
        by_hardware[record.provenance.machine or "an unnamed machine"].append(record)
    found = []
    for hardware, own in sorted(by_hardware.items(), key=lambda pair: -len(pair[1])):
        builds: dict[str, list[str]] = {}
        for build, experiment in sorted({(str(record.provenance.build), record.experiment) for record in own}):
            builds.setdefault(build, []).append(experiment)
        compilers = sorted({record.provenance.compiler or "" for record in own} - {""})
        found.append(Machine(hardware, len(own), builds, compilers, days_of(each.provenance.started for each in own)))
    return found


def _doubts(good: list[Record]) -> dict[str, Counter[str]]:
    """Only a scheme counts. A computation about sets has bits too, but no keys."""
    classed = {name for name, experiment in experiments().items() if experiment.function_class}
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for record in good:
        label = record.security
        doubt = label.standing if label.standing in _STANDINGS else "unstated" if label.bits is None else None
        if doubt and (label.keys or record.experiment in classed or "ciphertext" in record.metrics):
            found[doubt][record.experiment] += 1
    return dict(found)


def summarize_store(contents: Contents, records: list[Record]) -> StoreSummary:
    """Of `records`, which are corrected ones: all of the store's, or those that a page shows."""
    good = [record for record in records if record.is_ok]
    facts = [contents.current[record.id].facts for record in good]
    outcomes = (contents.outcome_entry(record.id) for record in records)
    return StoreSummary(
        points=len(records),
        good=len(good),
        failures=_problems(entry.record for entry in outcomes if entry.facts.status in FAILURES),
        skips=_problems(record for record in records if record.status == "skipped"),
        machines=_machines(good),
        doubts=_doubts(good),
        stale=sum(count for each, count in Counter(facts).items() if each.is_stale),
        disturbed=sum(each.is_disturbed for each in facts),
        damaged=len(contents.damaged),
        cpus=sorted(cpu_models(good)),
        machine_notice=machine_notice(contents),
        made=datetime.now(timezone.utc).strftime("%Y-%m-%d at %H:%M UTC"),
    )
