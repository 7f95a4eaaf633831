"""The questions that a store's records answer by themselves, for the report."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...families import experiments, is_outside
from ...model.experiment import Value, level_in
from ...model.phrases import with_and
from ...model.record import Record
from ...store.staleness import is_other_build
from ..cells import Records, family_of, is_on_one_core, sampling_rank
from .candidates import Candidate, candidates_of, experiments_for, work_of
from .costs import COMMON_COSTS, Cost
from .question import DEFAULT_LEVEL, TOPICS, Question, Requirements, Topic
from .ranking import Answer, Excluded, Measured, Ranked, rank

#: A front page has room for so many.
_MAX_FINDINGS = 5
#: Of each topic, to show and to answer for. `choose` answers for any other.
_MAX_SIZES = 40
_MAX_ANSWERED = 4
#: Of the levels and of the collusion bounds at one size.
_MAX_OTHERS = 2
_MAX_NAMED = 3
_TIMED_APART = "timed on another machine or by other code"


class _Clock(NamedTuple):
    """Times are alike only if this is. Of two, the greater is the one to prefer."""

    has_totals: bool
    is_current: bool
    machine: str
    older_family: str  #: each family decided what was on the clock of its older times


def _clock_of(record: Record) -> _Clock:
    is_older, origin = record.has_older_times, record.provenance
    is_current = not is_other_build(origin.build, record.experiment, has_program=False)
    return _Clock(not is_older, is_current, origin.machine, family_of(record) if is_older else "")


def _preferred(schemes: Iterable[Measured], question: Question) -> list[Measured]:
    """A record for each candidate: one that qualifies, at the least parameters that do, or else the strongest."""

    def merit(each: Measured) -> tuple[object, ...]:
        record = each.record
        bits, qualifies = record.security.bits or 0, not each.candidate.objection(question, record)
        strength = -bits if qualifies and question.needs.security else bits
        is_preferred = each.candidate.variant.preferred.items() <= record.params.items()
        return (
            qualifies,
            _clock_of(record)[:2],
            is_preferred,
            strength,
            sampling_rank(record),
            record.provenance.started,
        )

    by_candidate = defaultdict(list)
    for each in schemes:
        by_candidate[each.candidate].append(each)
    return [max(own, key=merit) for own in by_candidate.values()]


def _on_one_clock(schemes: list[Measured]) -> list[Measured]:
    """Those whose times are alike: the best clock that two schemes share, and then the one with the most."""
    groups = defaultdict(list)
    for each in schemes:
        groups[_clock_of(each.record)].append(each)

    def merit(clock: _Clock) -> tuple[object, ...]:
        count = len({each.record.experiment for each in groups[clock]})
        return count > 1, clock.has_totals, clock.is_current, count, clock

    return groups[max(groups, key=merit)] if groups else []


def _qualified(schemes: list[Measured], question: Question) -> list[Candidate]:
    return [each.candidate for each in schemes if not each.candidate.objection(question, each.record)]


def timed_apart(answer: Answer) -> str:
    """A sentence on the schemes that qualify and are stored, but whose times cannot be ranked with these."""
    names = [each.name for each in answer.excluded if each.reason == _TIMED_APART]
    if len(names) > _MAX_NAMED:
        names[_MAX_NAMED:] = [f"{len(names) - _MAX_NAMED} more"]
    return (
        f"The times leave out {with_and(names)}, which {'was' if len(names) == 1 else 'were'} {_TIMED_APART}."
        if names
        else ""
    )


def _ranked_in(answers: list[Answer]) -> set[str]:
    return {each.record.experiment for answer in answers for each in answer.ranking}


def _winners(answers: list[Answer]) -> set[tuple[Cost, str]]:
    return {(answer.cost, answer.ranking[0].record.id) for answer in answers}


def _usefulness(answers: list[Answer]) -> tuple[bool, bool, list[int], list[int]]:
    """Many schemes by their sizes are worth less than many by their times, which fewer have alike."""
    question = answers[0].question
    needs = question.needs
    counts = [len(_ranked_in([each for each in answers if each.cost.is_time])), len(_ranked_in(answers))]
    return needs == Requirements(), needs.security is not None, counts, [*question.sizes.values()]


def _has_own_scheme(names: set[str]) -> bool:
    return any(is_outside(experiments()[name].family) for name in names)


class Survey:
    """A topic's good records on one core, by their sizes."""

    def __init__(self, topic: Topic, records: Records) -> None:
        self.topic, self._names = topic, [name for name, _ in topic.sizes]
        self._classes = {each.name: function_class for each, function_class in experiments_for(topic).items()}
        self._records: dict[tuple[Value, ...], list[Record]] = {}
        first, *rest = self._names
        # In an experiment of another class, a parameter may have a size's name and not its meaning.
        described = {name for name, own in self._classes.items() if experiments()[name].function_class == own}
        for record in records.by_id.values():
            if record.experiment in self._classes and record.is_ok and is_on_one_core(record):
                params = record.params
                others = [params.get(name) if record.experiment in described else None for name in rest]
                self._records.setdefault((params.get(first) or record.derived.get(first), *others), []).append(record)
        self._near = functools.cache(self._distinct_at)

    def _at(self, sizes: tuple[Value, ...]) -> list[Record]:
        """With those that have only the first size, and cover the others by a parameter such as a modulus."""
        open_ended = (sizes[0], *[None] * (len(sizes) - 1))
        return self._records[sizes] + (self._records.get(open_ended, []) if open_ended != sizes else [])

    def _distinct_at(self, *sizes: Value) -> list[Record]:
        """Of records that differ only in their sampling and seed, the best sampled."""
        return list(
            {
                (each.experiment, _clock_of(each), *work_of(each.params).items(), level_in(each.params)): each
                for each in sorted(self._at(sizes), key=lambda each: (sampling_rank(each), each.provenance.started))
            }.values()
        )

    @functools.cached_property
    def questions(self) -> list[Question]:
        """With the default requirements. The sizes with the most experiments come first, and then the largest."""
        whole = (tuple([size for size in sizes if isinstance(size, int)]) for sizes in self._records)
        counts = {
            sizes: len({each.experiment for each in self._at(sizes)})
            for sizes in whole
            if len(sizes) == len(self._names)
        }
        contested = sorted(((count, sizes) for sizes, count in counts.items() if count > 1), reverse=True)
        return [Question(self.topic, dict(zip(self._names, sizes, strict=True))) for _, sizes in contested[:_MAX_SIZES]]

    def _schemes(self, question: Question) -> list[Measured]:
        """Every record that does the question's work, whatever its label."""
        by_experiment = defaultdict(list)
        for record in self._near(*question.sizes.values()):
            by_experiment[record.experiment].append(record)
        return [
            Measured(candidate, record)
            for name, own in sorted(by_experiment.items())
            for candidate in candidates_of(experiments()[name], self._classes[name], question)
            for record in own
            if candidate.does_the_work(record.params, self.topic)
        ]

    def schemes(self, question: Question) -> list[Measured]:
        """A record to show for each candidate at its sizes, qualified or not, under any requirements."""
        asked = [replace(question, needs=needs) for needs in (question.needs, *self._other_needs(question))]
        found: dict[str, Measured] = {}
        for each in (each for one in asked for each in _preferred(self._schemes(one), one)):
            found.setdefault(each.candidate.name, each)
        return list(found.values())

    def _other_needs(self, question: Question) -> Iterator[Requirements]:
        """Those for which the records were measured, or under which others of them qualify."""
        levels = {level_in(each.record.params) for each in self._schemes(question)} - {0, DEFAULT_LEVEL}
        yield from (Requirements(security=level) for level in sorted(levels, reverse=True)[:_MAX_OTHERS])
        yield Requirements(post_quantum=True)
        labels = (each.security for each in self._near(*question.sizes.values()))
        bounds = {label.collusion for label in labels if isinstance(label.collusion, int)}
        yield from (Requirements(collusion=bound) for bound in sorted(bounds)[:_MAX_OTHERS])

    def _answers(self, question: Question) -> list[Answer]:
        """By each common cost for which two schemes qualify. A size needs no clock."""
        schemes = self._schemes(question)
        sized, timed = _preferred(schemes, question), _preferred(_on_one_clock(schemes), question)
        alike = _qualified(timed, question)
        apart = [Excluded.of(each, _TIMED_APART, True) for each in _qualified(sized, question) if each not in alike]
        answers = (
            rank(question, cost, timed, apart) if cost.is_time else rank(question, cost, sized, [])
            for cost in COMMON_COSTS
        )
        return [answer for answer in answers if len(answer.ranking) > 1]

    def _answers_at(self, question: Question) -> Iterator[list[Answer]]:
        """Under the default requirements, and then under each other that has another winner.

        Any level of security is taken only for want of an answer, or for the sake of a user's own scheme.
        """
        earlier: list[Answer] = []
        for needs in (question.needs, *self._other_needs(question)):
            if _winners(found := self._answers(replace(question, needs=needs))) - _winners(earlier):
                earlier += found
                yield found
        found = self._answers(replace(question, needs=Requirements(security=None)))
        if found and (not earlier or _has_own_scheme(_ranked_in(found) - _ranked_in(earlier))):
            yield found

    def answers(self) -> list[list[Answer]]:
        """For each question, at the most useful sizes and from the smallest up."""
        by_size = [own for question in self.questions if (own := list(self._answers_at(question)))]
        by_size.sort(key=lambda own: _usefulness(own[0]), reverse=True)
        found = [answers for own in by_size[:_MAX_ANSWERED] for answers in own]
        return sorted(found, key=lambda answers: [*answers[0].question.sizes.values()])


def section_name(topic: Topic) -> str:
    """Of the report's table of answers."""
    return f"choose-best-{topic.name}"


@dataclass(frozen=True)
class Finding:
    question: str  #: such as "inner products of length 100 with entries up to 1,000, with 128-bit security and ..."
    cost: str  #: such as "fastest encryption"
    winner: Ranked  #: `candidate.name` and `caveats` name it, and `cost` is its cell, in seconds or bytes
    runner_up: Ranked
    close: list[Ranked]  #: too close to call; the runner-up need not be among them
    compared: int
    left_out: str  #: a sentence, or empty
    section: str


def _finding(answer: Answer) -> Finding:
    winner, runner_up, *_ = ranking = answer.ranking
    section = section_name(answer.question.topic)
    question, left_out = str(answer.question), timed_apart(answer)
    return Finding(question, answer.best, winner, runner_up, answer.close, len(ranking), left_out, section)


def findings(records: Records) -> list[Finding]:
    """A few answers, the most useful first. For each topic they are at the size that has the most schemes."""
    by_topic = [max(found, key=_usefulness) for topic in TOPICS.values() if (found := Survey(topic, records).answers())]
    order = ("encrypt", "decrypt", "ciphertext")
    chosen = [each for cost in order for found in by_topic for each in found if str(each.cost) == cost]
    return [_finding(answer) for answer in chosen[:_MAX_FINDINGS]]
