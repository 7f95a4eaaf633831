"""The examples run from anywhere, and a family brings its own paper."""

import csv
import shutil
from pathlib import Path

import pytest
from cluster import slurm_profile
from outside_support import PAD, SORT, command_family, family, python_family
from support import NO_REPORT, ROOT, cryptosweep, records, refusal, snakemake, sweep_of

from cryptosweep import api
from cryptosweep.families import cached_description


def rows_of(table):
    with open(table) as file:
        return list(csv.DictReader(file))


@pytest.mark.usefixtures("drivers")
def test_the_examples_give_a_table_and_a_figure():
    examples = Path(shutil.copytree(ROOT / "examples", "my examples"))
    before = sorted(examples.rglob("*"))
    described = cryptosweep("describe", examples / "toy").stdout
    assert "sweeps/beside.yaml: 9 points" in described and "note.yaml: 2 items, with 12 points" in described
    done = cryptosweep("run", "beside", examples / "paper.yaml", "--family", examples / "toy", *NO_REPORT)
    assert done.stdout.count("PyMIFE 0.0.14") == 12 and "not run" not in done.stdout
    outputs = {}
    for record in records():
        outputs.setdefault(record["params"]["length"], set()).add((record["status"], record["output"]))
    assert len(records()) == 15 and all(len(same) == 1 and min(same)[0] == "ok" for same in outputs.values())

    cryptosweep("report", "results/local", "--item", "note:*")
    rows = rows_of("results/local/report/tables/note-table-1.csv")
    assert [row["ciphertext (B) ours"] for row in rows if row["scheme"] == "toy"] == ["88", "248", "808", "2408"]
    assert {row["scheme"] for row in rows} == {"toy", "toy-compiled", "ipfe-ddh-ec"}
    assert Path("results/local/report/figures/note-figure-1.pdf").read_bytes().startswith(b"%PDF")
    assert sorted(examples.rglob("*")) == before


@pytest.mark.parametrize(
    "params",
    [
        {"x": [0, 0], "y": [0, 0]},
        {"x": [9, 9], "y": [9, 9], "bound": 9},
        {"x": [99, 99], "y": [-99, -99], "bound": 99},
        {"x": [3, -2], "y": [1, 5], "bound": 9, "arithmetic": "modp-2048", "variant": "adaptive"},
    ],
)
def test_pymife_finds_every_result_within_the_bound(params):
    record = api.one("pymife-ddh", repeats=1, **params)
    assert (record.status, record.output) == ("ok", str(sum(map(int.__mul__, params["x"], params["y"]))))
    assert record.provenance.libraries["pymife"] == "0.0.14"


PAPER = {
    "published/catalogue.csv": "paper,item,kind,shows,x_axis,series,data_from,machine\n"
    "sorting,table-1,measured,Sorting,count,,table-1,an abacus\n",
    "published/sorting.yaml": "title: On sorting\ncredit: A test\n",
    "published/sorting.csv": "item,scheme,implementation,parameters,metric,value,unit,relation,note\n"
    "table-1,sort,theirs,count=10,sort,7.5,ms,=,\ntable-1,sort,theirs,count=20,sort,9,ms,=,\n",
}


def test_a_familys_published_numbers_stand_beside_its_own():
    command_family(SORT)
    family(PAPER)
    table = "results/local/report/tables/sorting-table-1.csv"
    snakemake(table, "--config", f"sweep={sweep_of({}, experiment='sort', families=['mine'])}")
    by_count = {record["params"]["count"]: record["metrics"]["sort"]["value"] for record in records()}
    shown = [(float(row["sort (ms) ours"]), row["sort (ms) published"]) for row in rows_of(table)]
    assert shown == [(pytest.approx(1000 * by_count[10]), "7.5"), (pytest.approx(1000 * by_count[20]), "9")]

    cryptosweep("merge", "results/local", "--into", "merged")
    cryptosweep("report", "merged", "--item", "sorting:table-1")
    assert f"one sort count=10 --family {Path('mine').resolve()}" in Path("merged/report/index.html").read_text()


def test_a_store_cannot_bring_in_a_folder_that_the_user_never_named():
    command_family(SORT)
    family(PAPER)
    cryptosweep("run", "sorting:table-1", "--family", "mine", *NO_REPORT)
    cached_description(Path("mine").resolve()).unlink()
    assert "unknown paper 'sorting'" in refusal("report", "results/local", "--item", "sorting:table-1")
    assert set(api.load("results/local")["count"]) == {10, 20}


def test_families_from_outside_run_through_slurm(cluster):
    command_family(SORT)
    python_family(PAD, "another one")
    sweep = sweep_of({"repeats": 2}, experiment=["pad", "sort", "faulty"], families=["mine", "another one"])
    cryptosweep("run", sweep, *slurm_profile(), *NO_REPORT, prefix=cluster.prefix)
    assert [record["status"] for record in records()] == ["ok"] * 3
    (job,) = {record["provenance"]["slurm_job"] for record in records()}
    assert cluster.job(job)["NumTasks"] == "1"
