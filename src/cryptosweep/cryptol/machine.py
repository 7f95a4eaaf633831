"""The minimal layered state machine of a function. BDDs are canonical, so equal cofactors are equal states."""

import itertools

from oxidd.bdd import BDDFunction

from .limits import MAX_ENTRIES, MAX_MACHINE_STEPS, MAX_SYMBOLS, Place, StepCounter
from .program import Step

#: What is left of `valid`, then of each output bit and-ed with `valid`.
State = tuple[BDDFunction, ...]
#: For each state before a step, the number of the state that a string leads to; None if that is dead.
Targets = list[int | None]


def _read_bit(states: list[State], variable: int) -> tuple[list[State], tuple[Targets, Targets]]:
    numbers: dict[State, int] = {}
    moves: tuple[Targets, Targets] = [], []
    for state in states:
        cofactors = [(node.node_var() == variable and node.cofactors()) or (node, node) for node in state]
        if_true, if_false = zip(*cofactors, strict=True)
        for targets, reached in zip(moves, (if_false, if_true), strict=True):
            targets.append(numbers.setdefault(reached, len(numbers)) if reached[0].satisfiable() else None)
    return list(numbers), moves


def build_steps(
    start: State, positions: list[str], max_width: int, place: Place, grouping_place: Place
) -> tuple[list[Step], list[list[bool]]]:
    """The steps, and the output bits of each last state. `positions` has a name for each input bit."""
    distinct = list(dict.fromkeys(start))
    states: list[State] = [tuple(distinct)]
    steps: list[Step] = []
    entries = 0
    counter = StepCounter(place, MAX_MACHINE_STEPS, "building the state machine")
    with counter.guarding():
        for position, run in itertools.groupby(range(len(positions)), positions.__getitem__):
            rows = len(states)
            strings: dict[str, Targets] = {"": list(range(rows))}
            for variable in run:
                counter.spend(len(states) * (4 + len(distinct)) + len(strings) * rows)
                # Numbering bit by bit gives the order of discovery: by source state, then by increasing string.
                states, moves = _read_bit(states, variable)
                longer = {
                    string + str(bit): [None if state is None else moves[bit][state] for state in targets]
                    for string, targets in strings.items()
                    for bit in (0, 1)
                }
                strings = {string: targets for string, targets in longer.items() if targets.count(None) < rows}
                if len(strings) > MAX_SYMBOLS:
                    raise grouping_place.error(
                        f"step {len(steps) + 1} has more than {MAX_SYMBOLS:,} symbols; group fewer bits together"
                    )
            if len(states) > max_width:
                raise place.error(
                    f"the width after step {len(steps) + 1} is {len(states):,}, over the cap of {max_width:,}; "
                    "read the bits in another order, or raise --max-width"
                )
            entries += len(strings) * rows * len(states)
            if entries > MAX_ENTRIES:
                raise place.error(f"the matrices have more than {MAX_ENTRIES:,} entries by step {len(steps) + 1}")
            steps.append(Step(position, rows, len(states), strings))
        counter.spend(len(states) * len(start))
    slots = {node: slot for slot, node in enumerate(distinct)}
    return steps, [[state[slots[node]].valid() for node in start[1:]] for state in states]
