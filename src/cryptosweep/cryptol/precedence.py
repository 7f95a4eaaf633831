"""How each release of Cryptol groups a chain of operators."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .limits import Place

#: Prefix minus. Prefix ~ is tighter than any other operator in every release.
NEGATE = "negate"

#: Each operator's level and its side: "left", "right", "none" or "prefix".
Fixities = dict[str, tuple[int, str]]
#: The indices of a chain's parts, with each operator after its operands.
Postfix = tuple[int, ...]


def _at(level: int, side: str, operators: str) -> Fixities:
    return dict.fromkeys(operators.split(), (level, side))


_TODAY = (
    _at(5, "right", "==>")
    | _at(10, "right", "\\/")
    | _at(15, "right", "/\\")
    | _at(20, "none", "== != === !==")
    | _at(30, "none", "< <= > >= <$ <=$ >$ >=$")
    | _at(40, "right", "||")
    | _at(45, "left", "^")
    | _at(50, "right", "&&")
    | _at(60, "right", "#")
    | _at(70, "left", "<< >> <<< >>> >>$")
    | _at(80, "left", "+ -")
    | _at(80, "prefix", NEGATE)
    | _at(90, "left", "* / % /$ %$ /^ %^")
    | _at(95, "right", "^^")
    | _at(100, "left", "@ @@ ! !!")
)
_CRYPTOL_2_5 = _TODAY | _at(16, "right", "||") | _at(17, "right", "&&") | _at(101, "prefix", NEGATE)
# cryfsm is built on 2.3, which declared no fixity for %.
_CRYPTOL_2_3 = _CRYPTOL_2_5 | _at(100, "left", "%")
DIALECTS = {"today's Cryptol": _TODAY, "the Cryptol of 2016": _CRYPTOL_2_5, "cryfsm's Cryptol": _CRYPTOL_2_3}


class Chain(NamedTuple):
    """Operators and operands with no parentheses among them."""

    place: Place
    #: The offsets of its start and its end in the file.
    span: tuple[int, int]
    #: The operators' names, and None for each operand.
    parts: tuple[str | None, ...]


def _postfix(parts: tuple[str | None, ...], fixities: Fixities) -> Postfix | str:
    """Or the complaint, if two operators that do not associate meet."""
    order: list[int] = []
    waiting: list[tuple[int, int]] = []  # an operator's index, and the highest level that ends its right operand
    for index, operator in enumerate(parts):
        if operator is None:
            order.append(index)
            continue
        level, side = fixities[operator]
        if side == "prefix":  # its operand ends no later than that of the operator before it
            waiting.append((index, max(level, waiting[-1][1] if waiting else 0)))
            continue
        while waiting and waiting[-1][1] >= level:
            order.append(waiting.pop()[0])
            before = parts[order[-1]]
            if side == "none" and before and fixities[before] == (level, side):
                return f"{before} next to {operator} needs parentheses"
        waiting.append((index, level - (side == "right")))
    return (*order, *[index for index, _ in reversed(waiting)])


@dataclass
class Reading:
    """A grouping for each chain of a program: the chosen one, or else that of the preferred dialect."""

    preferred: str
    chosen: dict[Chain, Postfix] = field(default_factory=dict)
    #: Each chain met so far that dialects group differently, with its grouping in each dialect that has one.
    disputed: dict[Chain, dict[str, Postfix]] = field(default_factory=dict)

    def group(self, chain: Chain) -> Postfix:
        if chain in self.chosen:
            return self.chosen[chain]
        results = {dialect: _postfix(chain.parts, fixities) for dialect, fixities in DIALECTS.items()}
        groupings = {dialect: result for dialect, result in results.items() if not isinstance(result, str)}
        if not groupings:
            raise chain.place.error(str(results[self.preferred]))
        grouping = groupings.get(self.preferred) or next(iter(groupings.values()))
        if len(set(groupings.values())) > 1:
            self.disputed[chain], self.chosen[chain] = groupings, grouping
        return grouping

    def changed(self, groupings: dict[Chain, Postfix]) -> "Reading":
        return Reading(self.preferred, self.chosen | groupings, dict(self.disputed))


def show_grouping(chain: Chain, grouping: Postfix) -> str:
    """With a letter for each operand, as in `a ^ (b && c)`."""
    stack: list[str] = []
    operands = 0
    for index in grouping:
        operator = chain.parts[index]
        if operator is None:
            stack.append(chr(ord("a") + operands % 26))
            operands += 1
        elif operator == NEGATE:
            stack[-1] = f"(-{stack[-1]})"
        else:
            stack[-2:] = [f"({stack[-2]} {operator} {stack[-1]})"]
    text = stack[0][1:-1]
    return text if len(text) <= 80 else text[:77] + "..."
