"""The record of one measurement. docs/results.md defines each field."""

from operator import attrgetter
from typing import Literal

from msgspec import Struct, field

from .budget import Budget
from .experiment import Params, Value
from .security import Security

FORMAT = 1
Status = Literal["ok", "wrong", "skipped", "timeout", "out-of-memory", "failed"]
FAILURES = ("wrong", "timeout", "out-of-memory", "failed")
#: For each step of a scheme, the time that also has its storing or loading, and so is alike in all schemes.
TOTALS = {step: f"{step}_total" for step in ("setup", "keygen", "encrypt", "decrypt")}

# Every record of a store is searched by these, and a generator would be slower.
_UNIT, _QUALITY = attrgetter("unit"), attrgetter("quality")


class Metric(Struct, frozen=True, omit_defaults=True, gc=False):
    value: int | float
    unit: str
    basis: Literal["measured", "computed", "extrapolated"]
    samples: tuple[int | float, ...] = ()  #: of a time, whose value is their median
    interval: tuple[float, float] | None = None  #: of that median; one sample gives none
    retaken: int | None = None  #: samples that were set aside as disturbed
    #: The times of ef8f73c have none, and those of a driver that watches for no disturbance are unjudged.
    quality: Literal["steady", "disturbed", "unjudged"] | None = None
    first: float | None = None  #: seconds of the first call, which pays for fresh memory
    cpu: float | None = None  #: CPU seconds of a call, over all threads and ranks
    cycles: float | None = None
    instructions: float | None = None
    includes: tuple[str, ...] = ()  #: storing or loading, where the scheme cannot keep that off the clock

    @property
    def is_time(self) -> bool:
        return self.unit == "s"

    @property
    def is_disturbed(self) -> bool:
        return self.quality == "disturbed"


class RankCores(Struct, frozen=True, omit_defaults=True, gc=False):
    node: str
    pinned: bool  #: thread i ran on cpus[i]; otherwise the threads moved among them
    cpus: tuple[int, ...]
    sockets: tuple[int, ...]  #: of each CPU
    kinds: tuple[str, ...] = ()  #: of each CPU's core, where the machine has fast and slow ones


class Provenance(Struct, frozen=True, gc=False):
    commit: str | None = None
    build: str | None = None
    container: str | None = None
    inputs: dict[str, str] = field(default_factory=dict)
    budget: Budget = Budget()
    compiler: str | None = None
    libraries: dict[str, str] | None = None
    cpu: str | None = None
    gpu: str | None = None
    backend: str | None = None
    aes_register_bits: int | None = None  #: of the AES kernels; avx2 has two widths
    threads: int | None = None
    ranks: int | None = None
    cores: tuple[RankCores, ...] = ()  #: of each rank
    governor: str | None = None  #: of those cores' frequency
    probe_seconds: float | None = None  #: the host's best, by which the samples were judged
    host: str | None = None
    slurm_job: str | None = None
    run: str | None = None
    started: str = ""  #: in UTC and of fixed width, so the order of the texts is that of the times
    wall_seconds: float | None = None  #: without the turns of other points
    cpu_seconds: float | None = None
    signal: int | None = None  #: that killed the driver
    disk_full: bool = False

    @property
    def machine(self) -> str:
        """The hardware and not the host, because a cluster's nodes are alike. Empty if the driver never answered."""
        return " with ".join(filter(None, (self.cpu, self.gpu)))


class Record(Struct, frozen=True, kw_only=True, gc=False):
    format: int = FORMAT
    id: str
    experiment: str
    params: Params
    derived: Params
    status: Status
    reason: str | None
    output: Value
    digests: dict[str, str]
    security: Security
    metrics: dict[str, Metric]
    series: dict[str, dict[str, list[Value]]] = field(default_factory=dict)
    provenance: Provenance
    checksum: str | None = None  #: the records of ef8f73c have none

    @property
    def is_ok(self) -> bool:
        return self.status == "ok"

    @property
    def is_failure(self) -> bool:
        return self.status in FAILURES

    @property
    def is_complete(self) -> bool:
        """The scheme ran to its end and was checked. Only a later complete record replaces such a one."""
        return self.status in ("ok", "wrong")

    @property
    def is_disturbed(self) -> bool:
        return "disturbed" in map(_QUALITY, self.metrics.values())

    @property
    def is_timed(self) -> bool:
        return "s" in map(_UNIT, self.metrics.values())

    @property
    def has_older_times(self) -> bool:
        """They have no quality and no totals, and each family decided what was on their clock."""
        return self.is_timed and not any(map(_QUALITY, self.metrics.values()))

    @property
    def samples_taken(self) -> int:
        """Of the time that has the most. With `precision` that may be more than `repeats`."""
        return max((len(metric.samples) for metric in self.metrics.values()), default=0)

    def quality_of(self, metric: Metric) -> str | None:
        """A time that the driver worked out does not say from which others, so any disturbed one may be in it."""
        if metric.quality is None and metric.basis != "measured" and metric.is_time and self.is_disturbed:
            return "disturbed"
        return metric.quality
