"""Runs a benchmark's points in turn, round after round, so that a machine whose speed drifts treats them alike."""

import json
import shlex
import statistics
import subprocess
import sys
from collections import defaultdict

from cryptosweep.locations import ROOT


def metrics_of(point):
    """`point` is the words of `cryptosweep one`."""
    command = [ROOT / "cryptosweep", "one", *shlex.split(point), "--json"]
    record = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    if record["status"] != "ok":
        sys.exit(f"{point}: {record['reason']}")
    return {name: metric["value"] for name, metric in record["metrics"].items()}, record["provenance"]


def peer_times(command):
    """A peer's program prints its seconds as JSON: {point: {step: seconds}}."""
    done = subprocess.run(shlex.split(command), stdout=subprocess.PIPE)
    if done.returncode != 0:
        sys.exit(f"the peer's program failed with status {done.returncode}")
    return {
        (f"peer {point}", step): value
        for point, steps in json.loads(done.stdout).items()
        for step, value in steps.items()
    }


def medians(points, rounds, repeats, peer=None):
    """By point and metric. `peer` is a command that takes its turn in every round."""
    samples = defaultdict(list)
    for _ in range(rounds):
        for point in points:
            metrics, provenance = metrics_of(point if "repeats=" in point else f"{point} repeats={repeats}")
            for name, value in metrics.items():
                samples[point, name].append(value)
        for key, value in (peer_times(peer) if peer else {}).items():
            samples[key].append(value)
    print(f"{provenance['cpu']}; medians of {rounds} rounds")
    return {key: statistics.median(values) for key, values in samples.items()}


def baseline(measured, point, step, quoted, scale, yardstick):
    """The peer's seconds and where they come from: this run, or else another machine by a yardstick."""
    if (f"peer {point}", step) in measured:
        return measured[f"peer {point}", step], "side by side"
    return quoted * scale, f"estimated from another machine by {yardstick}"
