"""The FIFE family's speed and memory targets. Usage: ./cryptosweep benchmark fife"""

from rounds import medians
from targets import Targets

SS = "ss length=1000"
GVW = "gvw N=210 t=14 length=1"
LARGE_GVW = "gvw N=8100 t=29 length=1"
#: Seconds of gauravjsingh/FIFE 397e715 on a 2.0 GHz Xeon, where OpenSSL did this many AES blocks a second.
BASELINES = {SS: {"encrypt": 1.076, "decrypt": 1.191}, GVW: {"encrypt": 0.211, "decrypt": 0.023}}
BASELINE_AES_RATE = 230e6
SPEED_UPS = {SS: 20, GVW: 10}


def main():
    points = ["aes-rate", "aes-rate backend=portable", SS, GVW, LARGE_GVW]
    ours = medians(points, 15, 11)
    targets = Targets()
    scale = BASELINE_AES_RATE * ours["aes-rate backend=portable", "encrypt"] / 1024
    for point, times in BASELINES.items():
        for step, quoted in times.items():
            name = f"{point} {step}, {ours[point, step] * 1000:.3f} ms, against FIFE (estimated by the AES rate)"
            targets.check(name, quoted * scale / ours[point, step], "at least", SPEED_UPS[point], "times faster")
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
