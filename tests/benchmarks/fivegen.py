"""5Gen's speed and memory targets. Usage: ./cryptosweep benchmark fivegen

clt13's setup is nearly all the sum of its zero tester's n terms. A few of them were timed and scaled up, so that ratio
is an extrapolation.
"""

from rounds import medians
from targets import Targets

POINTS = {"clt": "mmap lambda=80 n=17512 repeats=1", "gghlite": "mmap mmap=gghlite"}
YARDSTICK = "pairing-group"
#: Seconds on a 2.0 GHz Xeon, where mcl's pairing took 1 ms, and how many times faster ours should be.
#: Of two runs of clt13, these are the quicker.
QUOTED = {
    ("clt", "setup"): (3 * 3600, 50),
    ("clt", "encode"): (1.862, 4),
    ("clt", "multiply"): (0.290, 1.5),
    ("clt", "dot_product"): (4 * 0.290, 3),
    ("gghlite", "setup"): (71, 10),
    ("gghlite", "encode"): (0.830, 10),
    ("gghlite", "multiply"): (0.010, 10),
}
LARGEST = "ore mmap=gghlite length=22 threads=2 repeats=1"


def main():
    ours = medians([YARDSTICK, *POINTS.values()], 5, 5)
    ours |= medians([LARGEST], 1, 1)
    targets = Targets()
    for (mmap, step), (quoted, wanted) in QUOTED.items():
        own = ours[POINTS[mmap], step]
        if step == "encode":  # a peer's encoding includes its level
            own += ours[POINTS[mmap], "prepare_level"]
        seconds = quoted * ours[YARDSTICK, "pairing"] / 1e-3
        name = f"{mmap} {step}, {own * 1000:.4g} ms, against 5GenCrypto's {seconds * 1000:.4g} (estimated by a pairing)"
        unit = "times faster, by extrapolation" if (mmap, step) == ("clt", "setup") else "times faster"
        targets.check(name, seconds / own, "at least", wanted, unit)
    targets.check(f"{LARGEST}, memory", ours[LARGEST, "peak_memory"] / 1e9, "at most", 4, "GB")
    return targets.status
