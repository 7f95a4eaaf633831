"""A matrix branching program, and its JSON."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ..model.errors import BadInput, quoted


@dataclass(frozen=True)
class Step:
    position: str
    rows: int
    columns: int
    #: For each symbol, the column of each row's 1; None for a row of zeros.
    moves: dict[str, list[int | None]]

    def matrix(self, symbol: str) -> list[list[int]]:
        return [[int(column == target) for column in range(self.columns)] for target in self.moves[symbol]]


@dataclass(frozen=True)
class Program:
    steps: list[Step]
    outputs: list[str]

    @property
    def degree(self) -> int:
        return len(self.steps)

    @property
    def shapes(self) -> list[tuple[int, int]]:
        return [(step.rows, step.columns) for step in self.steps]

    @property
    def encodings(self) -> int:
        """With one matrix a step, as a ciphertext has."""
        return sum(step.rows * step.columns for step in self.steps)

    @property
    def encodings_of_all_symbols(self) -> int:
        """With every matrix, as an obfuscation has."""
        return sum(len(step.moves) * step.rows * step.columns for step in self.steps)

    def keeping(self, output: str) -> Program:
        """With only that column of the last step. A string may be named without its quotes."""
        name = output if output in self.outputs else f'"{output}"'
        if name not in self.outputs:
            listed = ", ".join(self.outputs[:12]) + ", ..." * (len(self.outputs) > 12)
            raise BadInput(f"{quoted(output)} is not an output; the outputs are {listed}")
        kept, last = self.outputs.index(name), self.steps[-1]
        moves = {symbol: [0 if each == kept else None for each in targets] for symbol, targets in last.moves.items()}
        return Program([*self.steps[:-1], replace(last, columns=1, moves=moves)], [name])

    def to_json(self) -> dict[str, Any]:
        steps = [{"position": step.position, **{each: step.matrix(each) for each in step.moves}} for step in self.steps]
        return {"steps": steps, "outputs": [list(self.outputs)]}
