"""The most that one point may take."""

from msgspec import Struct, structs

#: Some of a budget's fields, as a flag or a sweep file gives them.
Limits = dict[str, int | float]


class Budget(Struct, frozen=True, gc=False):
    seconds: int | float = 600
    memory: int | float = 8 * 2**30
    disk: int | float = 20 * 2**30

    def as_limits(self) -> Limits:
        return structs.asdict(self)

    def with_limits(self, limits: Limits) -> "Budget":
        return structs.replace(self, **limits) if limits else self

    def widened(self, other: "Budget") -> "Budget":
        return Budget(max(self.seconds, other.seconds), max(self.memory, other.memory), max(self.disk, other.disk))
