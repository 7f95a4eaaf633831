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
