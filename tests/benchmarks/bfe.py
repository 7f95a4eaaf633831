"""Bloom filter encryption's speed targets. Usage: ./cryptosweep benchmark bfe

bfe-bf has the thesis's constructions, so only `thesis` is like for like.
"""

import sys

from rounds import medians
from targets import Targets

BASIC = "bfe construction={} trials=0 repeats=1"
LIKE_FOR_LIKE = BASIC.format("thesis")
FLAT = "tbbfe leaves=flat repeats=1"
YARDSTICK = "pairing-group"
SLOTS = 14378
#: bfe-bf's seconds at 1,000 punctures on a 2.0 GHz Xeon, where mcl's pairing took 1 ms.
BFE_BF = {
    ("bfe", "setup"): 0.79e-3 * SLOTS,
    ("bfe", "encrypt"): 17.9e-3,
    ("bfe", "decrypt"): 19.3e-3,
    ("tbbfe", "puncture_interval_bloom"): 0.9e-3 * SLOTS,
}
WANTED = {
    LIKE_FOR_LIKE: {"setup": 1, "encrypt": 1, "decrypt": 1},
    BASIC.format("compact"): {"setup": 3},
    BASIC.format("broadcast"): {"setup": 20, "encrypt": 8, "decrypt": 3},
    FLAT: {"puncture_interval_bloom": 5},
}
EARLY = "tls13-bfe construction=broadcast ping={}"


def main():
    ours = medians([YARDSTICK, *WANTED], 5, 11)
    ours |= medians([EARLY.format(0), EARLY.format(15)], 5, 21)
    targets = Targets()
    for point, steps in WANTED.items():
        experiment = point.split()[0]
        for step, wanted in steps.items():
            seconds = BFE_BF[experiment, step] * ours[YARDSTICK, "pairing"] / 1e-3
            name = f"{point}, {step}, {ours[point, step] * 1000:.4g} ms, against bfe-bf's {seconds * 1000:.4g}"
            name += " (estimated by a pairing)"
            unit = "times faster" if point == LIKE_FOR_LIKE else "times faster, as another construction"
            targets.check(name, seconds / ours[point, step], "at least", wanted, unit)
    if (EARLY.format(0), "sync") not in ours:
        sys.exit("the break-even ping needs a durable puncture: set TMPDIR to a folder on a disk")
    sync = ours[EARLY.format(0), "sync"] * 1000
    name = f"break-even ping of broadcast, with a sync of {sync:.2f} ms"
    targets.check(name, ours[EARLY.format(0), "break_even_ping"] * 1000, "at most", 15, "ms")
    lead = ours[EARLY.format(15), "full_first_byte"] - ours[EARLY.format(15), "first_byte"]
    targets.check("its lead over a full handshake at a real ping of 15 ms", lead * 1000, "at least", 0, "ms")
    return targets.status
