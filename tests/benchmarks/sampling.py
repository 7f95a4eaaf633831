"""Whether times hold from run to run, beside a busy neighbour, and in `compare`.

Usage: ./cryptosweep benchmark sampling [EARLIER_CHECKOUT]

With a checkout from before samples were judged, such as one of ef8f73c, it also measures what that costs.
"""

import contextlib
import itertools
import multiprocessing
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace
from targets import Targets

from cryptosweep.analysis.compare.comparison import compare_records
from cryptosweep.locations import ROOT
from cryptosweep.store.store import Store

PAIRS = 20
SHORT_SECONDS = 0.05
#: A neighbour works and sleeps in turn, each for a time drawn from this range.
BURST_SECONDS = (0.002, 0.04)
PLANTED, GATE = 1.1, 0.05


def quick(folder, checkout=ROOT):
    """Gives the records of a fresh run."""
    store = tempfile.mkdtemp(dir=folder)
    command = [checkout / "cryptosweep", "run", "quick", "--out", store, "--", "--until", "collect"]
    subprocess.run(command, check=True, capture_output=True)
    return list(Store(Path(store)).read().records.values())


def short_times(records):
    return {
        (record.id, name): metric
        for record in records
        for name, metric in record.metrics.items()
        if metric.samples and 0 < metric.value < SHORT_SECONDS
    }


def beside(reference, records):
    """Each short time of `reference`, the same in `records`, and the ratio of the larger value to the smaller."""
    metrics = {record.id: record.metrics for record in records}
    for (point, name), first in short_times(reference).items():
        if second := metrics[point].get(name):
            yield first, second, max(first.value, second.value) / min(first.value, second.value)


def percent(truths):
    return 100 * statistics.mean(truths)


def burst(cpu):
    os.sched_setaffinity(0, [cpu])
    chance = random.Random(cpu)
    while True:
        end = time.monotonic() + chance.uniform(*BURST_SECONDS)
        while time.monotonic() < end:
            pow(3, 2**512, 2**521 - 1)
        time.sleep(chance.uniform(*BURST_SECONDS))


@contextlib.contextmanager
def neighbours():
    processes = [multiprocessing.Process(target=burst, args=[cpu], daemon=True) for cpu in os.sched_getaffinity(0)]
    for process in processes:
        process.start()
    try:
        yield
    finally:
        for process in processes:
            process.kill()


def slowed(record):
    """As if each of its calls had taken longer."""

    def scaled(metric):
        interval = metric.interval and tuple(PLANTED * end for end in metric.interval)
        samples = tuple(PLANTED * sample for sample in metric.samples)
        cpu = metric.cpu and PLANTED * metric.cpu
        return replace(metric, value=PLANTED * metric.value, samples=samples, interval=interval, cpu=cpu)

    return replace(
        record, metrics={name: scaled(each) if each.is_time else each for name, each in record.metrics.items()}
    )


def is_found(a, b, experiment):
    comparison = compare_records(a, [slowed(each) if each.experiment == experiment else each for each in b])
    verdicts = {(each.scope, each.experiment) for each in comparison.having("slower")}
    return ("experiment", experiment) in verdicts and bool(comparison.failures(GATE))


def agreement(a, b):
    return percent(ratio <= 1.05 for _, _, ratio in beside(a, b))


def check_agreement(targets, pairs):
    shares = [agreement(a, b) for a, b in pairs]
    times = [each for a, b in pairs for each in beside(a, b)]
    steady = [ratio for first, second, ratio in times if not (first.is_disturbed or second.is_disturbed)]
    print(f"{len(times) // len(pairs)} short times a run; {min(shares):.0f} to {max(shares):.0f}% agree in a pair")
    if steady:  # on a shared host the cores may be busy though this machine is idle
        agreeing = percent(ratio <= 1.05 for ratio in steady)
        print(f"{100 * len(steady) / len(times):.0f}% are steady on both sides, and of those {agreeing:.0f}% agree")
    targets.check("short times that agree within 5% in the median pair", statistics.median(shares), "at least", 90, "%")


def check_load(targets, idle, loaded):
    times = list(beside(idle, loaded))
    honest = percent(ratio <= 1.1 or metric.is_disturbed for _, metric, ratio in times)
    targets.check("under load, within 10% of idle or marked disturbed", honest, "at least", 90, "%")
    targets.check("under load, steady", percent(not metric.is_disturbed for _, metric, _ in times), "at least", 50, "%")


def check_compare(targets, pairs):
    comparisons = [compare_records(a, b) for a, b in pairs]
    failures = [each.failures(GATE) for each in comparisons]
    # The gate also fails where it can tell nothing, which is no claim that B is slower.
    refusals = [[reason for reason in reasons if "all are disturbed" in reason] for reasons in failures]
    print(f"{sum(map(bool, refusals))} pairs fail the gate because all their times are disturbed")
    alarms = sum(
        bool(each.having("slower")) or reasons != refusal
        for each, reasons, refusal in zip(comparisons, failures, refusals, strict=True)
    )
    targets.check(f"false alarms in {len(pairs)} pairs", alarms, "at most", 0)
    experiments = sorted({record.experiment for record in pairs[0][0] if record.is_timed})
    found = {name: [is_found(a, b, name) for a, b in pairs] for name in experiments}
    print(
        "found under 9 times in 10:", {name: f"{percent(own):.0f}%" for name, own in found.items() if percent(own) < 90}
    )
    targets.check("planted slowdowns found", percent(itertools.chain(*found.values())), "at least", 90, "%")


def check_cost(targets, folder, earlier):
    quick(folder, earlier)  # builds it
    whole, in_points = {earlier: [], ROOT: []}, {earlier: [], ROOT: []}
    for checkout in [earlier, ROOT] * 3:
        start = time.monotonic()
        in_points[checkout].append(sum(record.provenance.wall_seconds for record in quick(folder, checkout)))
        whole[checkout].append(time.monotonic() - start)
    for name, seconds in (("the sweep", whole), ("its points alone", in_points)):
        before, now = (min(each) for each in seconds.values())  # the quietest of each
        targets.check(f"the time of {name}, {now:.1f} s over {before:.1f} s", now / before, "at most", 1.5)


def main(earlier_checkout=None):
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder:
        runs = [quick(folder) for _ in range(PAIRS + 1)]
        with neighbours():
            loaded = quick(folder)
        print(runs[0][0].provenance.cpu)
        check_agreement(targets, list(itertools.pairwise(runs)))
        check_load(targets, runs[-1], loaded)
        check_compare(targets, list(itertools.pairwise(runs)))
        if earlier_checkout:
            check_cost(targets, folder, Path(earlier_checkout).resolve())
    return targets.status
