"""Chooses among the dialects' groupings of a program's operators, or refuses it if they disagree on its function."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from ..model.errors import BadInput
from .entries import EntryPoints, IllTyped
from .limits import MAX_READING_SECONDS, LimitExceeded
from .precedence import DIALECTS, Chain, Postfix, Reading, show_grouping
from .program import Program

# A type error that none of so many chains around it mends is taken for the program's own.
_MAX_CHAINS_TRIED = 20


@dataclass
class Dialects:
    check: Callable[[Reading], EntryPoints | IllTyped]
    build: Callable[[Reading, EntryPoints], Program]
    _deadline: float = field(init=False, default=0.0)

    def program(self) -> Program:
        reading, entries = self._well_typed()
        outcome = self._outcome(reading, entries)
        self._deadline = time.thread_time() + MAX_READING_SECONDS
        tried = [reading.chosen]
        for dialect in DIALECTS:
            changes = {
                chain: groupings[dialect]
                for chain, groupings in reading.disputed.items()
                if groupings.get(dialect, reading.chosen[chain]) != reading.chosen[chain]
            }
            if reading.chosen | changes not in tried:
                tried.append(reading.chosen | changes)
                self._require_agreement(reading, changes, outcome)
        if isinstance(outcome, BadInput):
            raise outcome
        return outcome

    def _well_typed(self) -> tuple[Reading, EntryPoints]:
        failures: list[tuple[Reading, IllTyped]] = []
        for dialect in DIALECTS:
            checked = self.check(reading := Reading(dialect))
            if isinstance(checked, EntryPoints):
                return reading, checked
            if not reading.disputed:
                raise checked.error
            failures.append((reading, checked))
        # The program has a mistake, or mixes dialects, as when it imports a module of cryfsm's.
        self._deadline = time.thread_time() + MAX_READING_SECONDS
        furthest = failures[0][1]
        for index, (reading, failure) in enumerate(failures):
            if any(reading.chosen == earlier.chosen for earlier, _ in failures[:index]):
                continue
            while step := self._further(reading, failure):
                reading, checked = step
                if isinstance(checked, EntryPoints):
                    return reading, checked
                failure = checked
            furthest = failure if failure.progress > furthest.progress else furthest
        raise furthest.error

    def _further(self, reading: Reading, failure: IllTyped) -> tuple[Reading, EntryPoints | IllTyped] | None:
        """A reading that differs in one chain, and with which inference gets further."""

        def distance(chain: Chain) -> tuple[bool, int]:
            return chain.place.file != failure.place.file, abs(chain.place.line - failure.place.line)

        for chain in sorted(reading.disputed, key=distance)[:_MAX_CHAINS_TRIED]:
            for grouping in dict.fromkeys(reading.disputed[chain].values()):
                if grouping != reading.chosen[chain] and time.thread_time() < self._deadline:
                    checked = self.check(other := reading.changed({chain: grouping}))
                    if isinstance(checked, EntryPoints) or checked.progress > failure.progress:
                        return other, checked
        return None

    def _outcome(self, reading: Reading, entries: EntryPoints) -> Program | BadInput:
        try:
            return self.build(reading, entries)
        except LimitExceeded:
            raise
        except BadInput as error:
            return error

    def _agrees(self, reading: Reading, outcome: Program | BadInput) -> bool | None:
        """None if the reading does not type-check. Programs are minimal, so equal functions give equal ones."""
        checked = self.check(reading)
        if isinstance(checked, IllTyped):
            return None
        other = self._outcome(reading, checked)
        return other == outcome or (isinstance(other, BadInput) and isinstance(outcome, BadInput))

    def _require_agreement(self, reading: Reading, changes: dict[Chain, Postfix], outcome: Program | BadInput) -> None:
        agrees = self._agrees(reading.changed(changes), outcome)
        if agrees:
            return
        # Chain by chain: to find the one to blame, and so that one ill-typed chain does not vouch for the others.
        so_far = reading
        for chain, grouping in changes.items() if len(changes) > 1 else ():
            if time.thread_time() >= self._deadline:
                raise chain.place.error(
                    f"trying each Cryptol's precedence takes more than {MAX_READING_SECONDS} s; "
                    "add parentheses here and in expressions like it"
                )
            alone = self._agrees(other := so_far.changed({chain: grouping}), outcome)
            if alone is False:
                raise _disagreement(reading, chain, grouping)
            so_far = other if alone else so_far
        if agrees is False:
            chain = next(each for each, grouping in changes.items() if so_far.chosen[each] != grouping)
            raise _disagreement(reading, chain, changes[chain])


def _disagreement(reading: Reading, chain: Chain, other: Postfix) -> BadInput:
    first_dialect = {grouping: dialect for dialect, grouping in reversed(reading.disputed[chain].items())}
    one, two = [f"{show_grouping(chain, each)} in {first_dialect[each]}" for each in (reading.chosen[chain], other)]
    return chain.place.error(f"this is {one} and {two}, which give different functions; add parentheses")
