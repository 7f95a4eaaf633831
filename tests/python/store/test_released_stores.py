"""The stores of ef8f73c open whole, and are never shown with more security than they had."""

import csv
import json
import shutil
from pathlib import Path

import msgspec
import pytest
from support import NO_REPORT, RELEASED, ROOT, cryptosweep, history

from cryptosweep.inputs.targets import read_points
from cryptosweep.model.record import Record
from cryptosweep.store.store import Store
from cryptosweep.store.table import frame

STORES = {"loose": RELEASED / "loose", "packed": RELEASED / "packed", "reference": ROOT / "results" / "reference"}


def lines_of(store):
    paths = Path(store).glob("points/**/*.json*")
    return {(record := json.loads(line))["id"]: record for path in paths for line in path.read_text().splitlines()}


@pytest.mark.parametrize("name", STORES)
def test_a_released_store_opens_whole_and_is_packed_and_merged_unchanged(name):
    stored = lines_of(STORES[name])
    contents = Store(STORES[name]).read()
    assert (contents.records, contents.damaged) == (msgspec.convert(stored, dict[str, Record]), {})
    shutil.copytree(STORES[name] / "points", "copy/points")
    cryptosweep("pack", "copy")
    cryptosweep("merge", STORES[name], "copy", "--into", "merged")
    assert lines_of("copy") == lines_of("merged") == stored != {}
    assert history("copy") == history("merged") == []


@pytest.mark.parametrize("name", STORES)
def test_a_released_time_is_shown_under_the_name_that_has_its_meaning_today(name):
    of_one_client = {step: f"{step}_client" for step in ("setup", "keygen", "encrypt")}
    renames = {"dmcfe": of_one_client, "decentralized-ddh": of_one_client}
    renames["kpabe"] = {"keygen": "keygen_evaluated", "decrypt": "decrypt_evaluated"}
    renames["bfe"] = renames["tbbfe"] = {"puncture": "puncture_older"}
    wanted = {
        (record["id"], renames.get(record["experiment"], {}).get(metric, metric)): each["value"]
        for record in lines_of(STORES[name]).values()
        for metric, each in record["metrics"].items()
        if each["unit"] == "s"
    }
    times = frame(STORES[name]).query("unit == 's'")
    assert dict(zip(zip(times.id, times.metric, strict=True), times.value, strict=True)) == wanted


def test_the_released_sweeps_name_the_same_points():
    sweeps = [str(path) for path in RELEASED.glob("sweeps/*.yaml")]
    points = read_points(sweeps, [], {})
    assert {point.id for point in points} == lines_of(STORES["loose"]).keys() | lines_of(STORES["packed"]).keys()


@pytest.mark.usefixtures("drivers")
def test_a_released_store_is_resumed():
    shutil.copytree(STORES["loose"], "store")
    run = ("run", RELEASED / "sweeps" / "loose.yaml", "--out", "store", "--keep-stale", *NO_REPORT)
    assert "8 points: 6 ok, 1 skipped, 1 timeout (7 already stored)" in cryptosweep(*run, status=1).stdout


def test_no_old_record_is_shown_with_the_bits_that_it_overstated():
    cryptosweep("merge", STORES["loose"], STORES["reference"], "--into", "all")
    with open("all/measurements.csv") as file:
        rows = [row for row in csv.DictReader(file) if row["status"] == "ok"]
    assert max(float(row["security_bits"] or 0) for row in rows) == 128
    garbled = [row for row in rows if row["experiment"] == "ss" and row["encoding"] == "garbled"]
    assert max(float(row["security_bits"]) for row in garbled) < 128
    assert {row["security_standing"] for row in rows if (row["experiment"], row["n"]) == ("ipfe-lwe", "256")} == {"toy"}

    cryptosweep("report", STORES["loose"], "--out", "report")
    (stored,) = (record for record in lines_of(STORES["loose"]).values() if record["experiment"] == "kpabe")
    assert int(stored["security"]["bits"]) == 879
    page = Path("report/records/kpabe.html").read_text()
    assert "&#34;bits&#34;: 128" in page
    assert {row["value"] for row in rows if (row["id"], row["metric"]) == (stored["id"], "security_bits")} == {"128"}
    assert "&#34;bits&#34;: 879" not in page
    assert "(toy)" in Path("report/tables/experiment-ipfe-lwe.csv").read_text()
    assert "toy parameters" in Path("report/tables/experiment-ipfe-lwe.tex").read_text()
