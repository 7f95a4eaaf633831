"""Ranks the schemes that meet a question's requirements, and tells which are too close to call."""

from dataclasses import dataclass, replace

from ...families import family_named
from ...model.experiment import level_in
from ...model.record import Record
from ...model.security import not_reached
from ..cells import Cell
from ..compare import DEFAULT_NOISE, SHARED_CORE, max_stretch
from ..ratios import ratio_interval
from .candidates import Candidate
from .costs import Cost
from .question import ABE, Question

_FAILURES = {
    "wrong": "it gave a wrong answer: {}",
    "failed": "it failed: {}",
    "timeout": "it {}, which was its share; raise --budget",
    "out-of-memory": "it ran out of memory: {}",
}
#: A larger budget may yet let these qualify.
_UNFINISHED = ("timeout", "out-of-memory")


@dataclass(frozen=True)
class Measured:
    candidate: Candidate
    record: Record  #: with its true label and metrics

    @property
    def caveats(self) -> dict[str, str]:
        """What may make it cheaper than its rivals, as a tag and as a clause, unless its variant's name tells it."""
        label, function_class = self.record.security, self.candidate.function_class
        has_policy = function_class in ABE.function_classes
        known = [
            (has_policy, function_class, f"has its policy in the {function_class.removesuffix('-policy')}"),
            (label.standing == "toy", "toy", "is a toy"),
            (label.standing == "experimental", "experimental", "rests on no accepted assumption"),
            (label.bits is None, "security unstated", "does not state its security"),
            (label.bits and label.collusion is None, "collusion unstated", "does not state how many keys may collude"),
            (label.keys == "secret", "secret-key", "needs a secret key to encrypt"),
            (label.notion == "selective", "selective", "is only selectively secure"),
        ]
        return {tag: clause for applies, tag, clause in known if applies and tag != self.candidate.variant.name}

    @property
    def title(self) -> str:
        """Its name with its caveats, such as "my-scheme (4-bit windows, secret-key)"."""
        tags = ", ".join(filter(None, [self.candidate.variant.name, *self.caveats]))
        return f"{self.record.experiment} ({tags})" if tags else self.record.experiment


@dataclass(frozen=True)
class Excluded:
    experiment: str
    reason: str
    variant: str = ""
    is_unmeasured: bool = False  #: it might qualify, but there was no time or room to find out

    @classmethod
    def of(cls, candidate: Candidate, reason: str, is_unmeasured: bool = False) -> "Excluded":
        return cls(candidate.experiment.name, reason, candidate.variant.name, is_unmeasured)

    @property
    def name(self) -> str:
        return f"{self.experiment} ({self.variant})" if self.variant else self.experiment


@dataclass(frozen=True)
class Ranked(Measured):
    cost: Cell
    #: It cannot write its objects as bytes, so beside the others' totals its time is only a lower bound.
    is_lower_bound: bool
    is_close: bool  #: to the first, which it may in truth beat


@dataclass(frozen=True)
class Answer:
    question: Question
    cost: Cost
    ranking: list[Ranked]
    excluded: list[Excluded]
    #: False where the steps are compared without storing and loading, since a scheme that has neither may win.
    by_totals: bool

    @property
    def best(self) -> str:
        """As in "the fastest encryption"."""
        return self.cost.best + " (without storing and loading)" * (not self.by_totals)

    @property
    def close(self) -> list[Ranked]:
        return [each for each in self.ranking if each.is_close]


def _is_close(best: Cell, other: Cell, metrics: list[str]) -> bool:
    """Whether the low end of other ÷ best is within the noise, as `compare` has it. `metrics` went into `other`."""
    if not best.is_time or not best.value or not other.value:
        return best.value == other.value
    ratio = other.value / best.value
    if best.is_disturbed and best.spread:  # which can only have made it slower
        best = replace(best, spread=(best.spread[0], best.value))
    interval = ratio_interval(other, best)
    low = interval[0] if interval else ratio / SHARED_CORE  # one sample, or unjudged ones
    times = (other.records[0].metrics[name] for name in metrics)
    stretch = max((max_stretch(time, cores=1) for time in times if time.is_disturbed), default=1)
    return low / stretch <= 1 + DEFAULT_NOISE


def _ranked(schemes: list[Measured], cost: Cost, by_totals: bool) -> list[Ranked]:
    cells = [(each, cost.cell(each.record, each.candidate.variant, by_totals)) for each in schemes]
    cells.sort(key=lambda pair: (pair[1].value, pair[0].candidate.name))
    ranking: list[Ranked] = []
    for each, cell in cells:
        metrics = cost.metrics(each.record, each.candidate.variant, by_totals)
        is_close = bool(ranking) and _is_close(ranking[0].cost, cell, metrics)
        is_lower_bound = by_totals and cost.lacks_totals(each.record)
        ranking.append(Ranked(each.candidate, each.record, cell, is_lower_bound, is_close))
    return ranking


def _objection(scheme: Measured, question: Question, cost: Cost) -> str:
    candidate, record = scheme.candidate, scheme.record
    if (record.reason or "").startswith(not_reached(level_in(record.params), "")):
        return f"{record.reason}{candidate.way_in(question, record.security)}"
    if not record.is_ok:
        return _FAILURES.get(record.status, "{}").format(record.reason)
    if objection := candidate.objection(question, record):
        return objection
    lacking = [name for name in cost.metrics(record, candidate.variant) if name not in record.metrics]
    if lacking and "ciphertext" not in record.metrics:
        is_python = candidate.is_users_own and family_named(candidate.experiment.family).kind == "python"
        advice = "; give it to_bytes and from_bytes" * is_python
        return f"it has no {lacking[0]}, as it does not write its objects as bytes{advice}"
    return f"it has no {lacking[0]}" if lacking else ""


def rank(question: Question, cost: Cost, schemes: list[Measured], excluded: list[Excluded]) -> Answer:
    """The records' times must be comparable: from one core of one machine, and all on the same clock."""
    judged = [(each, _objection(each, question, cost)) for each in schemes]
    qualified = [each for each, objection in judged if not objection]
    excluded = excluded + [
        Excluded.of(each.candidate, objection, is_unmeasured=each.record.status in _UNFINISHED)
        for each, objection in judged
        if objection
    ]
    ranking = _ranked(qualified, cost, by_totals=True)
    if any(each.is_lower_bound and (each.is_close or each is ranking[0]) for each in ranking):
        return Answer(question, cost, _ranked(qualified, cost, by_totals=False), excluded, by_totals=False)
    return Answer(question, cost, ranking, excluded, by_totals=True)
