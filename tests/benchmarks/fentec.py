"""The FENTEC family's speed targets. Usage: ./cryptosweep benchmark fentec"""

import statistics

from rounds import medians
from targets import Targets

STEPS = ("setup", "keygen", "encrypt", "decrypt")
DDH = "ipfe-ddh length=100"
DMCFE = "dmcfe length=100 curve=bn-254"
SGP = "sgp curve=bn-254"
FAME = "fame attributes=50 curve=bn-254"
GPSW = "gpsw attributes=50 curve=bn-254"
RING = "ipfe-ring-lwe length=785 bound=16"
#: Milliseconds for STEPS on a 2.0 GHz Xeon, where one of mcl's BLS12-381 pairings took 1.0.
PEERS = {
    ("gofe", "ipfe-ddh length=10"): (184, 0.02, 78, 81),
    ("gofe", DDH): (1744, 0.10, 789, 79),
    ("cifer", DDH): (1324, 0.02, 499, 131),
    ("gofe", "ipfe-paillier length=10"): (684, 0.02, 277, 55),
    ("cifer", "ipfe-paillier length=10"): (569, 0.003, 186, 59),
    ("gofe", DMCFE): (23, 5.2, 0.71, 211),
    ("gofe", "fhipe length=100 curve=bn-254"): (1073, 421, 72, 450),
    ("gofe", SGP): (0.02, 1.4, 22, 782),
    ("gofe", "quad curve=bn-254"): (74, 48, 298, 444),
    ("gofe", FAME): (7.7, 172, 6354, 24),
    ("gofe", GPSW): (42, 12, 45, 134),
    ("cifer", GPSW): (52, 20, 57, 116),
    ("ipfe-rlwe", RING): (3290, 125, 2020, 90),
}
SPEED_UPS = {
    ("gofe", DDH, "decrypt"): 10,
    ("gofe", DMCFE, "decrypt"): 10,
    ("gofe", SGP, "decrypt"): 20,
    ("gofe", FAME, "encrypt"): 50,
}
YARDSTICK = "pairing-rate"
MNIST = "mnist curve=bn-254 images=5"
#: Its tables are the most work to free, and none of that belongs to the next repeat's setup.
CURVE, CURVE_ONCE = "ipfe-ddh-ec length=100", "ipfe-ddh-ec length=100 repeats=1"
ROUNDS = 5


def cold(point):
    return point if point == RING else f"{point} tables=false"


def metric_of(point, step):
    """GoFE's times for dmcfe are those of one client, but for decryption's."""
    return f"{step}_client" if point == DMCFE and step != "decrypt" else step


def main():
    points = list(dict.fromkeys(each for _, point in PEERS for each in (point, cold(point))))
    ours = medians([YARDSTICK, *points, MNIST, CURVE, CURVE_ONCE], ROUNDS, 3)
    scale = ours[YARDSTICK, "pairing"] / 1e-3
    theirs = {
        (peer, point, step): quoted / 1000 * scale
        for (peer, point), times in PEERS.items()
        for step, quoted in zip(STEPS, times, strict=True)
    }
    print("The peers' times are estimated from another machine, by a pairing.")
    print(f"{'ms':<50}{'peer':>10}{'cold':>10}{'tables':>10}")
    for (peer, point, step), seconds in theirs.items():
        metric = metric_of(point, step)
        times = "".join(f"{1000 * each:>10.4g}" for each in (seconds, ours[cold(point), metric], ours[point, metric]))
        print(f"{f'{peer} {point} {step}':<50}{times}")

    targets = Targets()
    for state, ours_at in (("with tables", lambda point: point), ("cold", cold)):
        ratios = {key: seconds / ours[ours_at(key[1]), metric_of(*key[1:])] for key, seconds in theirs.items()}
        closest = min(ratios, key=ratios.get)
        targets.check(
            f"{state}, the closest peer ({' '.join(closest)})", ratios[closest], "at least", 1, "times faster"
        )
        slow = [ratio for key, ratio in ratios.items() if key[0] == "gofe" and theirs[key] > 1e-3 * scale]
        name = f"{state}, the geometric mean over GoFE's {len(slow)} slow operations"
        targets.check(name, statistics.geometric_mean(slow), "at least", 10, "times faster")
        for key, wanted in SPEED_UPS.items():
            targets.check(f"{state}, {' '.join(key)}", ratios[key], "at least", wanted, "times faster")
    apart = ", ".join(f"{name} {1000 * ours[MNIST, name]:.0f} ms" for name in ("project", "load", "logarithm_table"))
    targets.check(f"decrypting an MNIST image ({apart})", 1000 * ours[MNIST, "decrypt"], "at most", 250, "ms")
    later = ours[CURVE, "setup"] / ours[CURVE_ONCE, "setup"]
    targets.check(f"{CURVE}, setup in later repeats", later, "at most", 2, "times the first")
    return targets.status
