"""Measures table VII with a kit's driver, as `cryptosweep run` would, but within a time for the whole.

run.sh starts it. Usage: table_seven.py DRIVER STORE SECONDS MOST_ATTRIBUTES
"""

import signal
import sys
import time
from collections import defaultdict
from pathlib import Path

from kit import Origin, origin_file
from msgspec.structs import replace

from cryptosweep import files
from cryptosweep.execution import records
from cryptosweep.execution.measure import Conditions, measure
from cryptosweep.execution.profile import Profile
from cryptosweep.execution.skips import reason_to_skip
from cryptosweep.execution.survey import machines_of
from cryptosweep.inputs import published
from cryptosweep.inputs.points import make_point
from cryptosweep.locations import ROOT
from cryptosweep.model.budget import Budget
from cryptosweep.model.errors import BadInput
from cryptosweep.model.point import Estimate, Point
from cryptosweep.model.record import Record
from cryptosweep.store.integrity import parse_record
from cryptosweep.store.store import Store
from cryptosweep.store.table import require_room_for_store
from cryptosweep.toolchain import sources
from cryptosweep.toolchain.driver import Driver

SIMULATED = "simulated on the CPU"  #: as simulated_runtime.hpp names its GPU
#: They copy rows to and from pinned memory.
MAX_THREADS = 8
#: With fewer, the median would have the first call's fresh memory in it.
MIN_REPEATS = 3
#: A point that hangs must leave time for the others. The largest holds 14 GB, twice where scratch files are in memory.
POINT_BUDGET = Budget(seconds=200, memory=40 * 2**30)
#: For stopping the last point, and writing what was left out.
CLOSING_SECONDS = 15
NO_TIME = "the GPU check had too little time left"
CPU_RECORDS = ROOT / "results" / "reference" / "points" / "kpabe.jsonl"


def table_seven(max_attributes: int) -> list[tuple[Point, dict[str, str]]]:
    """Each row's point on the CPU, and the Titan Xp's times in ms. The most valuable come first: those of the composite
    modulus, which are the paper's faster ones, and among them the smallest, which cost almost nothing."""
    paper = published.paper("kpabe")
    points, times = {}, defaultdict[str, dict[str, str]](dict)
    for row in paper.rows(paper.items["table-VII"]):
        if row.implementation == "titan-xp" and int(row.parameters["attributes"]) <= max_attributes:
            point = row.sources[0].point
            points[point.id], times[point.id][row.metric] = point, row.value
    ordered = sorted(points.values(), key=lambda each: (each.params["modulus_kind"], each.params["attributes"]))
    return [(point, times[point.id]) for point in ordered]


def held_to_the_cpu(record: Record, expected: Record) -> Record:
    names = expected.digests.keys() | record.digests.keys()
    differing = sorted(name for name in names if record.digests.get(name) != expected.digests.get(name))
    if not record.is_ok or not differing:
        return record
    reason = f"its {', '.join(differing)} differed from the CPU's"
    return replace(record, status="wrong", reason=reason, metrics={}, digests={})


def without_simulated_times(record: Record) -> Record:
    """A simulation's record is never complete, so that it is never shown, and never replaces a GPU's."""
    if record.provenance.gpu != SIMULATED:
        return record
    outcome = "passed its checks, and has no times" if record.is_ok else f"went wrong: {record.reason}"
    status = "skipped" if record.is_ok else "failed"
    return replace(record, status=status, reason=f"its GPU was {SIMULATED}; it {outcome}", metrics={})


class Check:
    def __init__(self, driver: Path, store: Store, seconds: float) -> None:
        self.end = time.monotonic() + seconds - CLOSING_SECONDS
        self.origin = files.read_struct(origin_file(driver), Origin)
        self.driver = Driver(str(driver.absolute()), self.origin.build)
        machines = machines_of(Profile(), None)
        # Whether there is a GPU is left to the driver.
        self.machines = replace(machines, nodes=[(replace(node, gpus=1), count) for node, count in machines.nodes])
        self.on_the_cpu = {each.id: each for each in map(parse_record, CPU_RECORDS.read_bytes().splitlines())}
        self.store = store
        require_room_for_store(store)
        store.lock()
        self.earlier = store.read_and_repair().records

    def record_of(self, cpu_point: Point) -> Record:
        """From an earlier run with this driver, or else measured now and stored."""
        settings = {"backend": "cuda", "threads": min(MAX_THREADS, self.machines.max_cores)}
        settings["repeats"] = max(MIN_REPEATS, cpu_point.params["repeats"])
        seconds = min(POINT_BUDGET.seconds, int(self.end - time.monotonic()))
        budget = replace(POINT_BUDGET, seconds=max(seconds, 1))
        point = make_point(cpu_point.experiment, cpu_point.given | settings, budget)
        earlier = self.earlier.get(point.id)
        if earlier and earlier.is_ok and earlier.provenance.build == self.origin.build:
            return earlier
        record = records.new_record(point, self.driver, self.origin.commit, run=None)
        try:
            record = records.skipped(record, NO_TIME) if seconds < 1 else self._measured(record, point)
        except KeyboardInterrupt:
            self.end = 0
            record = records.skipped(record, "the GPU check was interrupted")
        record = without_simulated_times(held_to_the_cpu(record, self.on_the_cpu[cpu_point.id]))
        self.store.add(record)
        self.store.pack(self.store.read_and_repair())  # one file is easier to carry home
        return record

    def _measured(self, record: Record, point: Point) -> Record:
        (estimate,) = self.driver.estimate([point])
        if not isinstance(estimate, Estimate):
            return records.skipped(record, estimate.reason)
        if estimate.seconds > point.budget.seconds:
            return records.skipped(record, NO_TIME)
        if reason := reason_to_skip(self.machines, point, estimate):
            return records.skipped(record, reason)
        conditions = Conditions(Profile(), self.machines, estimate.disk, seconds=estimate.seconds)
        measurement = measure(record, point, self.driver, conditions)
        if measurement.record.status == "timeout" and point.budget.seconds < POINT_BUDGET.seconds:
            return records.skipped(record, NO_TIME)
        if measurement.record.is_failure:
            print(measurement.log, file=sys.stderr)
        return measurement.record


def print_times(record: Record, titan_xp: dict[str, str]) -> None:
    sizes = [record.params[name] for name in ("attributes", "n", "modulus_bits")]
    for step, theirs in titan_xp.items():
        ours = 1000 * record.metrics[step].value
        ratio, modulus = float(theirs) / ours, record.params["modulus_kind"]
        print(*sizes, step, f"{ours:.6g}", theirs, f"{ratio:.3g}", modulus, sep=",", flush=True)


def main(driver: str, folder: str, seconds: str, max_attributes: str) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    check = Check(Path(driver), Store(Path(folder)), float(seconds))
    if check.origin.build != sources.build_id("kpabe"):
        print("The kit is from other sources than these, so its records are stale here", file=sys.stderr)
    print("attributes,n,modulus_bits,step,measured_ms,published_titan_xp_ms,ratio,modulus")
    found = []
    for point, titan_xp in table_seven(int(max_attributes)):
        found.append(record := check.record_of(point))
        name = f"{point.params['attributes']} attributes, {point.params['modulus_kind']} modulus"
        if record.is_ok:
            print_times(record, titan_xp)
        else:
            print(f"{'FAILED' if record.is_failure else 'Left out'}: {name}: {record.reason}", file=sys.stderr)
    print(f"{folder} has times for {sum(each.is_ok for each in found)} of {len(found)} points", file=sys.stderr)
    if any(each.is_failure for each in found):
        return 1
    return 77 if all(str(each.reason).startswith("needs a GPU") for each in found) else 0


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except BadInput as error:
        print(f"run.sh: {error}", file=sys.stderr)
        sys.exit(2)
