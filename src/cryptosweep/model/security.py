"""A record's security label. docs/security.md defines each field."""

import math
from typing import Literal

from msgspec import Struct, structs

#: As in drivers/harness/security.hpp.
_SEED_BITS = 128
TOY_BELOW_BITS = 80

Keys = Literal["public", "secret"]
Notion = Literal["adaptive", "selective"]
Standing = Literal["sound", "toy", "experimental", "broken"]


class Security(Struct, frozen=True, gc=False):
    """A field is None where the experiment does not state it."""

    bits: int | float | None = None
    note: str = ""
    keys: Keys | None = None
    collusion: int | Literal["unbounded"] | None = None
    notion: Notion | None = None
    assumption: str | None = None
    post_quantum: bool | None = None
    hides_function: bool | None = None
    standing: Standing | None = None

    @property
    def level(self) -> str:
        """The bits, rounded down so that no scheme seems to reach a level that it misses, and any doubt about them."""
        bits = "" if self.bits is None else str(int(self.bits))
        if self.standing in (None, "sound"):
            return bits
        return f"{bits} ({self.standing})" if bits else str(self.standing)

    @property
    def who_encrypts(self) -> str:
        return f"{self.keys}-key" if self.keys else ""

    @property
    def collusion_limit(self) -> str:
        if self.collusion is None:
            return ""
        if self.collusion == 1:
            return "no two keys may collude"
        return f"{'any number of' if self.collusion == 'unbounded' else f'at most {self.collusion}'} keys may collude"

    @property
    def model(self) -> str:
        features = ["post-quantum" if self.post_quantum else "", "hides the function" if self.hides_function else ""]
        return "; ".join(filter(None, [self.notion, self.assumption, *features, self.note]))

    def capped(self) -> "Security":
        """With no more bits than the seed has, and marked as a toy if they are few."""
        return self if self.bits is None else structs.replace(self, bits=min(max(self.bits, 0), _SEED_BITS)).marked()

    def marked(self) -> "Security":
        """As a toy, if its bits are few."""
        is_toy = self.bits is not None and self.bits < TOY_BELOW_BITS and self.standing in (None, "sound")
        return structs.replace(self, standing="toy") if is_toy else self

    def __str__(self) -> str:
        bits = "" if self.bits is None else f"{math.floor(10 * self.bits) / 10} bits"
        doubt = "" if self.standing == "sound" else self.standing
        return "; ".join(filter(None, [bits, doubt, self.who_encrypts, self.collusion_limit, self.model]))


class StatedSecurity(Security, frozen=True, gc=False):
    """A label as a driver gives it."""

    #: The level that the field accepts the parameters for, if that is above `bits`. It is not recorded.
    accepted_bits: int | float | None = None

    def shortfall(self, level: int) -> str | None:
        """Why the label misses the level, as in drivers/harness/levels.cpp. One that states nothing does not."""
        if self.standing in ("broken", "experimental"):
            return not_reached(level, "; ".join(filter(None, [f"the scheme is {self.standing}", self.note])))
        if self.bits is not None and max(self.bits, self.accepted_bits or 0) < level:
            return not_reached(level, f"these parameters give {math.floor(10 * self.bits) / 10:g} bits")
        if self.standing == "toy" and level >= TOY_BELOW_BITS:
            return not_reached(level, "these parameters are a toy")
        return None


def not_reached(level: int, cause: str) -> str:
    """The reason of a point that is skipped for its level."""
    return f"cannot reach security={level}: {cause}"
