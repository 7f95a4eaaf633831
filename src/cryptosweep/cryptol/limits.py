"""Where an error is, and the caps that keep a bad program from taking the machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ..model.errors import BadInput

MAX_SOURCE_BYTES = 1 << 18
MAX_MODULES = 100
MAX_NUMBER_BITS = 8192
MAX_TYPE_PARTS = 1000
MAX_INFERENCE_STEPS = 500_000
MAX_EVALUATION_STEPS = 3_000_000
MAX_CALL_DEPTH = 100_000
MAX_INPUT_BITS = 4096
MAX_NODES = 1 << 22
MAX_BDD_SECONDS = 30
MAX_READING_SECONDS = 30
SPARE_BITS = 32
DEFAULT_MAX_WIDTH = 256
MAX_SYMBOLS = 4096
MAX_ENTRIES = 1 << 24
MAX_MACHINE_STEPS = 10_000_000

PRELUDE = "<prelude>"


class Place(NamedTuple):
    file: str
    line: int

    def error(self, what: str, kind: type[BadInput] = BadInput) -> BadInput:
        return kind(f"{self.file}:{self.line}: {what}")


class LimitExceeded(BadInput):
    """The compiler gave up, so the program may be sound."""


class UnlocatedError(Exception):
    """Raised by code that knows no line. `StepCounter.guarding` adds one."""


class StepCounter:
    """Counts the steps of one stage, and remembers the line that it is at."""

    def __init__(self, place: Place, steps: int = 0, stage: str = "") -> None:
        self.place = place
        self._steps = self._left = steps
        self._stage = stage

    def spend(self, steps: int = 1) -> None:
        self._left -= steps
        if self._left < 0:
            raise UnlocatedError(f"{self._stage} takes more than {self._steps:,} steps")

    def visit(self, place: Place) -> None:
        if place.file != PRELUDE:
            self.place = place
        self.spend()

    @contextmanager
    def guarding(self) -> Iterator[None]:
        try:
            yield
        except UnlocatedError as refusal:
            raise self.place.error(str(refusal), LimitExceeded) from None
        except RecursionError as error:
            error.__traceback__ = None
            raise self.place.error("this nests too deeply, or is a recursion that never ends", LimitExceeded) from None
