"""Runs a benchmark's points in turn, round after round, so that a machine whose speed drifts treats them alike."""

import json
import shlex
import statistics
import subprocess
import sys
from collections import defaultdict

from cryptosweep.locations import ROOT


def record_of(point, checkout=ROOT):
    """`point` is the words of `cryptosweep one`."""
    command = [checkout / "cryptosweep", "one", *shlex.split(point), "--json"]
    record = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    if record["status"] != "ok":
        sys.exit(f"{point}: {record['reason']}")
    return record


def medians(points, rounds, repeats):
    """By point and metric."""
    samples = defaultdict(list)
    for _ in range(rounds):
        for point in points:
            record = record_of(point if "repeats=" in point else f"{point} repeats={repeats}")
            for name, metric in record["metrics"].items():
                samples[point, name].append(metric["value"])
    print(f"{record['provenance']['cpu']}; medians of {rounds} rounds")
    return {key: statistics.median(values) for key, values in samples.items()}
