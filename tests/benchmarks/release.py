"""How much faster this checkout is than the first release. Usage: ./cryptosweep benchmark release CHECKOUT

CHECKOUT has commit ef8f73c, as after `git worktree add CHECKOUT ef8f73c`. The two take turns, with the same seeds, and
must make the same objects. That release judges no samples, so each side's time is the least of its runs' medians.
"""

import sys
from collections import defaultdict
from pathlib import Path

from rounds import record_of
from targets import Targets

from cryptosweep.locations import ROOT

#: A point, and how many times faster each step should be without IFMA and with it.
ROWS = {
    "fame attributes=100 tables=false": {"keygen": (1.5, 3), "encrypt": (1.5, 3)},
    "gpsw attributes=100": {"decrypt": (1.5, 3)},
    "fhipe length=100": {"decrypt": (1.5, 3)},
    "dmcfe length=100": {"decrypt": (1.5, 3)},
    "gvw N=210 t=14 length=1 backend=avx2": {"encrypt": (1.8, 1.8)},
    "ipfe-ring-lwe length=1000": {"setup": (2.5, 2.5), "encrypt": (2.5, 2.5)},
    "kpabe attributes=32 n=4096 modulus_bits=82 assignment=costliest fold=false repeats=1": {"eval_ct_pk": (2, 2)},
    "kpabe n=2048 modulus_bits=60 assignment=costliest fold=false": {"eval_ct_pk": (2, 2)},
}
#: CHANGELOG.md says why these objects differ from that release's.
CHANGED = {("gvw", "function_key"), ("ipfe-ring-lwe", "function_key"), ("ipfe-ring-lwe", "ciphertext")}
ROUNDS, REPEATS = 3, 5


def require_same_objects(before, now):
    for name, digest in before["digests"].items():
        if now["digests"][name] != digest and (now["experiment"], name) not in CHANGED:
            sys.exit(f"{now['experiment']}: the two checkouts make another {name}")


def main(checkout=None):
    if checkout is None:
        print("The comparison with the first release is left out: it needs a checkout of ef8f73c.")
        return 0
    release = Path(checkout).resolve()
    has_ifma = "avx512ifma" in Path("/proc/cpuinfo").read_text()
    targets = Targets()
    for point, steps in ROWS.items():
        times = defaultdict(list)
        words = point if "repeats=" in point else f"{point} repeats={REPEATS}"
        for _ in range(ROUNDS):
            records = {side: record_of(words, side) for side in (release, ROOT)}
            require_same_objects(records[release], records[ROOT])
            for side, record in records.items():
                for step in steps:
                    times[side, step].append(record["metrics"][step]["value"])
        for step, wanted in steps.items():
            before, now = min(times[release, step]), min(times[ROOT, step])
            name = f"{point}, {step}, {1000 * now:.4g} ms against {1000 * before:.4g}"
            targets.check(name, before / now, "at least", wanted[has_ifma], "times faster")
    return targets.status
