"""The pipeline's own cost. Usage: ./cryptosweep benchmark scale"""

import contextlib
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
from targets import Targets

from cryptosweep.families import experiments
from cryptosweep.locations import ROOT
from cryptosweep.model.point import point_id
from cryptosweep.store.integrity import checksum_of, stored_form
from cryptosweep.store.store import Store
from cryptosweep.store.table import MEASUREMENTS, write_measurements

MEASURED_POINTS = 1000
STORED_POINTS = 200_000


def timed(*words):
    start = time.monotonic()
    output = subprocess.run([ROOT / "cryptosweep", *words], capture_output=True, text=True, check=True).stdout
    return time.monotonic() - start, output


def time_and_memory(*words):
    """Seconds, and the peak of all its processes' resident megabytes together."""
    start, peak = time.monotonic(), 0
    process = psutil.Popen([ROOT / "cryptosweep", *words], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
        with contextlib.suppress(psutil.TimeoutExpired):  # looking more often would take a good part of a core
            process.wait(0.25)
    assert process.returncode == 0, f"{words} failed"
    return time.monotonic() - start, peak / 1e6


def sweep(experiment, **grid):
    Path("sweep.yaml").write_text(json.dumps({"experiments": [{"experiment": experiment, "grid": grid}]}))
    return "sweep.yaml"


def varied(record, count, seed):
    """Stand-ins for a sweep over length and seed: one real record, with other parameters and noisy times."""
    chance = random.Random(seed)
    for number in range(count):
        params = record["params"] | {"length": 1 + number // 10, "seed": 1 + number % 10}
        metrics = dict(record["metrics"])
        for name, metric in metrics.items():
            if "samples" in metric:
                samples = [sample * chance.uniform(0.95, 1.05) for sample in metric["samples"]]
                metrics[name] = metric | {"value": statistics.median(samples), "samples": samples}
        name = point_id(record["experiment"], experiments()[record["experiment"]].non_default(params), {})
        copy = record | {"id": name, "params": params, "metrics": metrics}
        yield copy | {"checksum": checksum_of(json.dumps(copy).encode())} if "checksum" in record else copy


def write_store(directory, records, is_packed):
    store = Store(Path(directory))
    (store.points / "ss").mkdir(parents=True)
    if is_packed:
        with (store.points / "ss.jsonl").open("w") as pack:
            pack.writelines(stored_form(json.dumps(record).encode(), compact=True) + "\n" for record in records)
    else:
        for record in records:
            (store.points / "ss" / f"{record['id']}.json").write_text(stored_form(json.dumps(record).encode()) + "\n")
    return store


def collection_seconds(record, count):
    store = write_store(f"collected-{count}", varied(record, count, 0), is_packed=False)
    start = time.monotonic()
    write_measurements(store.directory / MEASUREMENTS, store.read_and_repair())
    return time.monotonic() - start


def check_large_stores(targets, record, kind):
    for layout in ("loose", "packed"):
        for seed, name in enumerate("ab"):
            write_store(name, varied(record, STORED_POINTS, seed), layout == "packed")
        os.sync()
        for words, max_seconds, max_megabytes in ((("status", "a"), 5, 500), (("compare", "a", "b"), 30, 1500)):
            # The targets are for the program and not for the disk, so the files must be in the page cache.
            for path in (path for name in words[1:] for path in Path(name).rglob("*.json*")):
                path.read_bytes()
            seconds, megabytes = time_and_memory(*words)
            targets.check(f"{words[0]} of {STORED_POINTS:,} {layout} {kind}", seconds, "at most", max_seconds, "s")
            targets.check("its memory", megabytes, "at most", max_megabytes, "MB")
        wider = sweep("ss", length={"from": 1, "to": 1000}, seed={"from": 11, "to": 20})
        seconds, _ = timed("run", wider, "--dry-run", "--out", "a")
        targets.check("planning 10,000 more points, corrected by that store", seconds, "at most", 15, "s")
        for name in "ab":
            shutil.rmtree(name)


def check_small_report(targets):
    """Ten points of one's own."""
    schemes = ["ipfe-ddh-ec", "ipfe-ring-lwe", "ipfe-ddh", "fhipe", "ss"]
    for count in (2, 5):
        store = f"ten-{count}"
        timed("run", sweep(schemes[:count], length=[1, 5, 10, 20, 50][: 10 // count]), "--out", store)
        seconds = statistics.median(timed("report", store)[0] for _ in range(5))
        targets.check(f"a report of ten points of {count} schemes", seconds, "at most", 5, "s")
        targets.check("its files", sum(path.is_file() for path in Path(store, "report").rglob("*")), "at most", 48)


def check_large_report(targets, record):
    write_store("large", varied(record, STORED_POINTS, 0), is_packed=True)
    seconds, megabytes = time_and_memory("report", "large")
    targets.check(f"a report of {STORED_POINTS:,} records", seconds, "at most", 180, "s")
    targets.check("its memory", megabytes, "at most", 6000, "MB")
    largest = max(path.stat().st_size for path in Path("large/report").rglob("*.html"))
    targets.check("its largest page", largest / 1e6, "at most", 1, "MB")
    shutil.rmtree("large")


def main():
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        record = json.loads(timed("one", "ss", "--json")[1])
        for count, max_planning in ((10_000, 2), (100_000, 100)):
            scale = count // 10_000
            seconds, plan = timed(
                "run", sweep("ss", length={"from": 1, "to": 1000}, seed={"from": 1, "to": 10 * scale}), "--dry-run"
            )
            targets.check(f"planning {count:,} points", seconds, "at most", max_planning, "s")
            targets.check(
                "their jobs", int(re.search(r"jobs +([\d,]+)", plan)[1].replace(",", "")), "at most", 200 * scale
            )
            targets.check("collecting them", collection_seconds(record, count), "at most", 15 * scale, "s")
        check_small_report(targets)
        check_large_report(targets, record)
        check_large_stores(targets, record, "records")
        with (ROOT / "results" / "reference" / "points" / "ss.jsonl").open() as released:
            check_large_stores(targets, json.loads(released.readline()), "records without checksums")
        seconds = statistics.median(timed("one", "ss", "length=3")[0] for _ in range(11))
        targets.check("one ss length=3", seconds, "at most", 0.5, "s")
        # On one core, a whole run of points that compute almost nothing, report included.
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        seconds, _ = timed("run", sweep("circuit-block", seed={"from": 1, "to": MEASURED_POINTS}))
        targets.check(
            f"the pipeline's time for each of {MEASURED_POINTS:,} points",
            1000 * seconds / MEASURED_POINTS,
            "at most",
            50,
            "ms",
        )
    return targets.status
