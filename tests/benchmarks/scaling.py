"""Two threads, and two ranks, should be 1.8 times as fast as one. Usage: ./cryptosweep benchmark scaling [EXPERIMENT]

A point runs alone and in parallel by turns. Each side's time is the median of its steady runs, since a neighbour on
either core slows the parallel side more often than the other.
"""

import statistics
from collections import defaultdict

from rounds import record_of
from targets import Targets

from cryptosweep.model.errors import resolve_name

THREADS, RANKS = "threads=2", "ranks=2"
BFE = "bfe trials=0 operations=1 repeats=1 construction={} punctures={}"
#: With gates enough that the last, which one rank makes alone, counts for little.
TREE = "kpabe attributes=64 security=128 gadget_base=auto assignment=costliest repeats=3"
#: A point, its step, and the ways to share it.
ROWS = [
    ("gvw N=210 t=14 length=1 repeats=11", "encrypt", [THREADS]),
    ("gvw N=8100 t=29 length=1 repeats=7", "encrypt", [THREADS]),
    ("kpabe n=2048 modulus_bits=60 assignment=costliest repeats=5", "eval_ct_pk", [THREADS]),
    (TREE, "eval_ct_pk", [RANKS]),
    (TREE, "fold", [RANKS]),
    (BFE.format("thesis", 1000), "setup", [THREADS, RANKS]),
    (BFE.format("compact", 3000), "setup", [THREADS, RANKS]),
    (BFE.format("broadcast", 30000), "setup", [THREADS, RANKS]),
    ("ore lambda=48 repeats=1", "encrypt", [THREADS, RANKS]),
    ("ore mmap=gghlite domain=1e4 repeats=1", "encrypt", [THREADS, RANKS]),
]
#: The steps whose target is not 1.8.
SPEED_UPS = {"fold": 1.5}
WANTED_RUNS, MOST_ROUNDS = 3, 7


def times_of(point, step, ways):
    """The seconds of each way's steady runs, and of all of its runs."""
    steady, every = defaultdict(list), defaultdict(list)
    for _ in range(MOST_ROUNDS):
        for way in ways:
            metric = record_of(f"{point} {way}")["metrics"][step]
            every[way].append(metric["value"])
            if metric["quality"] == "steady":
                steady[way].append(metric["value"])
        if all(len(steady[way]) >= WANTED_RUNS for way in ways):
            break
    return steady, every


def main(experiment=None):
    if experiment is not None:
        experiment = resolve_name(experiment, sorted({point.split()[0] for point, _, _ in ROWS}), "experiment")
    targets = Targets()
    for point, step, ways in ROWS:
        if experiment not in (None, point.split()[0]):
            continue
        steady, every = times_of(point, step, ["", *ways])
        for way in ways:
            is_steady = bool(steady[""] and steady[way])
            times = steady if is_steady else every
            alone, shared = statistics.median(times[""]), statistics.median(times[way])
            runs = f"{len(times[''])} and {len(times[way])} {'steady' if is_steady else 'disturbed'} runs"
            name = f"{point}, {step} with {way}, {1000 * shared:.4g} ms, by {runs}"
            targets.check(name, alone / shared, "at least", SPEED_UPS.get(step, 1.8), "times one")
    return targets.status
