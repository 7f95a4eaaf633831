"""The FIFE family's speed and memory targets. Usage: ./cryptosweep benchmark fife [PEER_TIMES.json]

The file, if given, replaces the baselines with times measured on this machine, in the same form.
"""

import json
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from targets import Targets

from scripts.environments import ROOT
from scripts.sweep.grid import expand
from scripts.sweep.targets import entries_of

ROUNDS = 9
SS = "ss length=1000"
GVW = "gvw N=210 t=14 length=1"
LARGE_GVW = "gvw N=8100 t=29 length=1"
#: Seconds of gauravjsingh/FIFE 397e715 on a 2.0 GHz Xeon, where OpenSSL did this many AES blocks a second.
BASELINES = {SS: {"encrypt": 1.076, "decrypt": 1.191}, GVW: {"encrypt": 0.211, "decrypt": 0.023}}
BASELINE_AES_RATE = 230e6
SPEED_UPS = {SS: 20, GVW: 10}


def measure():
    points = expand(entries_of("fife.yaml", Path(__file__).parent), {})
    samples = defaultdict(list)
    for _ in range(ROUNDS):
        for point in points:
            command = [ROOT / "cryptosweep", "one", *str(point).split(), "--json"]
            record = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
            if record["status"] != "ok":
                sys.exit(f"{point}: {record['reason']}")
            for name, metric in record["metrics"].items():
                samples[str(point).replace(" repeats=11", ""), name].append(metric["value"])
    print(f"{record['provenance']['cpu']}, {record['provenance']['backend']}; medians of {ROUNDS} rounds")
    return {key: statistics.median(values) for key, values in samples.items()}


def main(arguments):
    ours = measure()
    targets = Targets()
    if arguments:
        baselines, scale, basis = json.loads(Path(arguments[0]).read_text()), 1, "as given"
    else:
        scale = BASELINE_AES_RATE * ours["aes-rate backend=portable", "encrypt"] / 1024
        baselines, basis = BASELINES, "estimated from another machine by the AES rate"
    for point, times in baselines.items():
        for step, seconds in times.items():
            name = f"{point} {step}, {ours[point, step] * 1000:.3f} ms, against FIFE ({basis})"
            targets.check(name, seconds * scale / ours[point, step], "at least", SPEED_UPS[point], "times faster")
    for point in (GVW, LARGE_GVW):
        speed_up = ours[point, "encrypt"] / ours[f"{point} threads=2", "encrypt"]
        targets.check(f"{point} encrypt on two threads", speed_up, "at least", 1.7, "times one")
    growth = ours[LARGE_GVW, "peak_memory"] - ours[GVW, "peak_memory"]
    targets.check(
        f"memory added by a ciphertext of {ours[LARGE_GVW, 'ciphertext'] / 1e6:.0f} MB",
        growth / 1e6,
        "at most",
        16,
        "MB",
    )

    aes_rate = 1024 / ours["aes-rate", "encrypt"]
    ands, halves = ours[SS, "non_xor_gates"], ours[SS, "half_gates"]
    print(f"AES: {aes_rate / 1e6:,.0f} million blocks a second")
    for step, blocks_per_row in (("encrypt", 2), ("decrypt", 1)):
        rate, blocks = ands / ours[SS, step], blocks_per_row * (2 * ands - halves) / ours[SS, step]
        print(
            f"{SS} {step}: {rate / 1e6:.0f} million ANDs a second, "
            f"{rate / aes_rate:.0%} of the AES rate; their hashes take {blocks / aes_rate:.0%}"
        )
    return targets.status
