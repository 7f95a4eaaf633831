"""A record's security label. docs/security.md defines each field."""

import math
from dataclasses import dataclass, fields, replace
from typing import Literal

from ..relabel import bfe, fentec, fife, fivegen, kpabe
from .families import Json

#: As in drivers/harness/security.hpp.
_SEED_BITS = 128
TOY_BELOW_BITS = 80
_RELABELLED = fife.LABELS | kpabe.LABELS | fentec.LABELS | bfe.LABELS | fivegen.LABELS


@dataclass(frozen=True)
class Security:
    """A field is None where the experiment does not state it."""

    bits: float | None = None
    note: str = ""
    keys: Literal["public", "secret"] | None = None
    collusion: int | Literal["unbounded"] | None = None
    notion: Literal["adaptive", "selective"] | None = None
    assumption: str | None = None
    post_quantum: bool | None = None
    hides_function: bool | None = None
    standing: Literal["sound", "toy", "experimental", "broken"] | None = None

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

    def __str__(self) -> str:
        bits = "" if self.bits is None else f"{math.floor(10 * self.bits) / 10} bits"
        doubt = "" if self.standing == "sound" else self.standing
        return "; ".join(filter(None, [bits, doubt, self.who_encrypts, self.collusion_limit, self.model]))


FIELDS = tuple(field.name for field in fields(Security))


def _as_built(stated: Security) -> Security:
    if stated.bits is None:
        return stated
    bits = min(max(stated.bits, 0), _SEED_BITS)
    is_toy = bits < TOY_BELOW_BITS and stated.standing in (None, "sound")
    return replace(stated, bits=bits, standing="toy" if is_toy else stated.standing)


def security_of(record: Json) -> Security:
    """The one way to read a label, because the stored one of a record without typed fields may claim too much."""
    stored = record["security"]
    if "standing" not in stored and record["status"] == "ok" and record["experiment"] in _RELABELLED:
        try:
            stored = _RELABELLED[record["experiment"]](record)
        except KeyError:  # it lacks what its label follows from
            stored = {}
    return _as_built(Security(**{name: stored[name] for name in FIELDS if name in stored}))
