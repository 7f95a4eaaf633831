"""What one check found."""

from typing import Literal

from msgspec import Struct

#: "absent" is for what the machine does not offer, and "unknown" for what could not be tried in time.
Verdict = Literal["ok", "warning", "FAILED", "absent", "unknown"]


class Finding(Struct, frozen=True):
    verdict: Verdict
    subject: str
    text: str

    def __str__(self) -> str:
        return f"{self.verdict:<8} {self.subject:<14} {' '.join(self.text.split())}"

    @property
    def passes(self) -> bool:
        return self.verdict not in ("FAILED", "unknown")


def unfinished(subject: str, notices: list[str]) -> Finding:
    """For a job that had not ended in time. `notices` are what was told of it."""
    last = f" ({notices[-1]})" if notices else ""
    return Finding("unknown", subject, f"its job had not finished{last}; give --wait more time")
