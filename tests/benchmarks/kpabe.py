"""The lattice ABE family's speed and memory targets. Usage: ./cryptosweep benchmark kpabe"""

from rounds import medians
from targets import Targets

from cryptosweep.inputs import published

EIGHT = "kpabe n=2048 modulus_bits=60 assignment=costliest"
YARDSTICK = "aes-rate backend=portable"
#: Seconds on a 2.0 GHz Xeon, where OpenSSL did this many AES blocks a second: PALISADE 1.8.0, whose eval_ct
#: is the like of our eval_ct_pk, with the speed-up that is wanted.
PALISADE = {"eval_ct_pk": (8.171, 40), "encrypt": (0.479, 10), "keygen": (0.449, 5)}
#: PALISADE's keygen is given the evaluated public key.
OUR_NAMES = {"keygen": "keygen_evaluated"}
RINGS = ["ring-multiplication n=2048", "ring-multiplication n=4096"]
BASELINE_AES_RATE = 230e6
SECURE = "kpabe attributes={} security=128 gadget_base=auto assignment=costliest threads=2"
#: How many times the Titan X's time is allowed.
ALLOWED = {16: 1.5, 32: 1, 64: 1, 128: 1.5}
LARGE = "kpabe attributes=1024 security=128 gadget_base=auto threads=2 fold=false repeats=1"


def gpu_seconds(attributes, gpu, metric):
    paper = published.paper("kpabe")
    wanted = (str(attributes), "composite", gpu, metric)
    return next(
        float(row.value) / 1000
        for row in paper.rows(paper.items["table-VII"])
        if (row.parameters["attributes"], row.parameters["modulus"], row.implementation, row.metric) == wanted
    )


def main():
    ours = medians([YARDSTICK, EIGHT, *RINGS], 9, 11)
    ours |= medians([SECURE.format(attributes) for attributes in ALLOWED], 3, 3) | medians([LARGE], 1, 1)
    scale = BASELINE_AES_RATE * ours[YARDSTICK, "encrypt"] / 1024
    targets = Targets()
    for step, (quoted, wanted) in PALISADE.items():
        metric = OUR_NAMES.get(step, step)
        name = (
            f"8 attributes, {metric}, {ours[EIGHT, metric] * 1000:.1f} ms, against PALISADE (estimated by the AES rate)"
        )
        targets.check(name, quoted * scale / ours[EIGHT, metric], "at least", wanted, "times faster")
    for point in RINGS:
        print(
            f"{point}: a gate by the FFT is {ours[point, 'gate_by_ntt'] / ours[point, 'gate_by_fft']:.2f} times faster"
        )
    for attributes, allowed in ALLOWED.items():
        for step, gpu, theirs, limit in (
            ("eval_ct_pk", "titan-x", "eval_ct_pk", allowed),
            ("eval_ct_folded", "titan-xp", "eval_ct", 1),
        ):
            seconds = ours[SECURE.format(attributes), step]
            name = f"{attributes} attributes at 128 bits, {step}, {seconds * 1000:.1f} ms, against the published {gpu}"
            targets.check(name, seconds / gpu_seconds(attributes, gpu, theirs), "at most", limit, "times its time")
    targets.check("memory for 1024 attributes", ours[LARGE, "peak_memory"] / 1e9, "at most", 16, "GB")
    return targets.status
