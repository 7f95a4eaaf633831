import csv
import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from support import (
    LAUNCHER,
    NO_REPORT,
    HeldSweep,
    by_n,
    counts,
    cryptosweep,
    one,
    records,
    refusal,
    rewrite_provenance,
    start,
    sweep_of,
    wait_for,
)

from cryptosweep.execution.cores import physical_cores

pytestmark = pytest.mark.usefixtures("drivers")


def test_quick_goes_all_the_way_to_the_report():
    assert "Report: results/local/report/index.html" in cryptosweep("run").stdout
    stored = records()
    assert {record["status"] for record in stored} == {"ok"}
    report = Path("results/local/report")
    assert {path.name.partition("-")[0] for path in report.glob("[tf]*/*")} <= {"experiment", "choose"}
    assert {path.suffix for path in report.glob("figures/experiment-ss.*")} == {".pdf", ".svg", ".png"}
    assert (report / "measurements.csv").read_bytes() == Path("results/local/measurements.csv").read_bytes()
    with open("results/local/measurements.csv") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == sum(len(record["metrics"]) for record in stored)
    record = next(record for record in stored if record["params"].get("N") == 210)
    (row,) = (row for row in rows if row["id"] == record["id"] and row["metric"] == "encrypt")
    assert (row["N"], float(row["value"])) == ("210", record["metrics"]["encrypt"]["value"])


def test_one_item_makes_just_that_table():
    cryptosweep("run", "fife:table-5.11", "--set", "repeats=1")
    assert len(records()) == 30
    made = sorted(path.name for path in Path("results/local/report").rglob("*.*"))
    assert made == ["fife-table-5.11.csv", "fife-table-5.11.tex", "index.html", "measurements.csv", "sources.bib"]
    assert "not run" not in Path("results/local/report/tables/fife-table-5.11.csv").read_text()


def test_a_sweeps_own_figure_and_table_follow_its_edits_and_outlast_a_run_of_an_item():
    def made():
        return {path.name for path in Path("results/local/report").glob("[tf]*/*") if "experiment" not in path.name}

    points, figure = ({"n": 1}, {"n": 2}), {"name": "encrypt", "x": "n", "y": "encrypt"}
    cryptosweep("run", sweep_of(*points, figures=[figure]))
    assert "encrypt.pdf" in made()
    first = records()
    cryptosweep("run", sweep_of(*points, tables=[{"name": "costs", "rows": "n", "columns": "encrypt"}]))
    assert (made(), records()) == ({"costs.csv", "costs.tex"}, first)
    assert "Report: results/local/report/items.html" in cryptosweep("run", "fife:table-4.3").stdout
    assert 'id="fife-table-4.3"' in Path("results/local/report/items.html").read_text()
    assert made() == {"costs.csv", "costs.tex", "fife-table-4.3.csv", "fife-table-4.3.tex"}
    taken = figure | {"name": "Experiment-ss"}
    assert "sweep.yaml:1: " in refusal("run", sweep_of(*points, figures=[taken]))


def test_a_wider_grid_and_a_packed_store_repeat_nothing():
    cryptosweep("run", sweep_of({"n": 1}, {"n": 2}), *NO_REPORT)
    first = by_n()
    cryptosweep("pack")
    assert [path.name for path in Path("results/local/points").iterdir()] == ["faulty.jsonl"]
    assert one("--like", "results/local/points/faulty.jsonl:2")["id"] == max(each["id"] for each in first.values())
    assert "(2 already stored)" in cryptosweep("run", "sweep.yaml", "--set", "n=1,2,3", *NO_REPORT).stdout
    assert list(by_n()) == [3]
    cryptosweep("pack")
    packed = [json.loads(line) for line in Path("results/local/points/faulty.jsonl").read_text().splitlines()]
    assert len(packed) == counts()["done"] == 3
    assert first[1] in packed


def test_skips_are_decided_afresh_and_never_replace_a_result():
    sweep = sweep_of({"disk": 2}, budget={"disk": "1M"})  # of time and memory, the point's own record would know better
    assert "1 skipped" in cryptosweep("run", sweep, *NO_REPORT).stdout
    assert "over the budget" in records()[0]["reason"]
    cryptosweep("run", sweep, "--budget", "disk=1G", *NO_REPORT)
    (measured,) = records()
    assert measured["status"] == "ok"
    cryptosweep("run", sweep, "--rerun", "all", *NO_REPORT)
    assert records() == [measured]


def test_a_dry_run_leaves_no_trace():
    plan = cryptosweep("run", sweep_of({"estimate": 360}, {"estimate": 9000}), "--dry-run").stdout
    for line in (
        "1 to measure",
        "jobs            1",
        "core-hours      0.100",
        "largest memory",
        "faulty estimate=9000: needs",
    ):
        assert line in plan
    assert not Path("results").exists()


def test_bad_input_is_refused_before_any_point_runs():
    assert "sweep.yaml:1: unknown" in refusal("run", sweep_of({"lenght": 1}, experiment="ss"))
    assert "did you mean 'table-5.11'" in refusal("run", "fife:table5.11")
    assert "did you mean 'quick'" in refusal("run", "quik")
    assert not Path("results").exists()
    message = refusal("run", sweep_of({}, {"modulus": 8124}, experiment="ss"))
    assert "sweep.yaml:1: ss modulus=8124: modulus 8124 is composite" in message
    assert records() == []


def test_a_second_run_is_refused_and_status_shows_the_first():
    sweep = HeldSweep()
    first = start("run", sweep.file, *NO_REPORT)
    sweep.wait_until_held()
    assert f"in use by another run (process {first.pid} on" in refusal("run", sweep.file)
    assert "in use" in refusal("pack")
    assert counts() == {"done": 3, "running": 1, "waiting": 2, "failed": 0, "skipped": 0}
    sweep.let_go()
    assert first.wait() == 0


def test_detach_returns_while_the_run_goes_on():
    sweep = HeldSweep()
    assert "Running in the background" in cryptosweep("run", sweep.file, "--detach", *NO_REPORT).stdout
    sweep.wait_until_held()
    sweep.let_go()
    wait_for(lambda: "6 points: 6 ok" in Path("results/local/logs/run.log").read_text())
    assert "composite" in refusal("run", sweep_of({"modulus": 4}, experiment="ss"), "--detach", "--out", "other")


@pytest.mark.skipif(len(physical_cores()) < 2, reason="needs two cores")
def test_two_points_never_share_a_core_even_from_different_runs():
    sweep = HeldSweep()
    runs = [start("one", "faulty", "n=3", "held_from=3", f"diary={sweep.diary}") for _ in range(2)]
    first, second = map(os.sched_getaffinity, sweep.wait_until_held(ranks=2))
    assert len(first) == len(second) == 1
    assert first != second
    runs.append(start("one", "faulty", f"threads={len(physical_cores())}"))
    assert "Waiting for cores" in runs[-1].stdout.readline()
    sweep.let_go()
    assert [run.wait() for run in runs] == [0, 0, 0]


def test_a_newer_store_is_refused_untouched():
    cryptosweep("run", sweep_of({}), *NO_REPORT)
    (path,) = Path("results/local/points").rglob("*.json")
    path.write_text('{"format": 2}')
    for command in (["run", "sweep.yaml", "--rerun", "all"], ["status"], ["report"], ["pack"]):
        assert "format 2, which is newer" in refusal(*command)
    assert path.read_text() == '{"format": 2}'


def test_a_copied_store_reports_and_resumes_only_when_cpus_may_mix():
    cryptosweep("run", sweep_of({"n": 1}), "--out", "cluster", *NO_REPORT)
    shutil.copytree("cluster", "laptop")
    (path,) = Path("laptop/points").rglob("*.json")
    rewrite_provenance(path, cpu="Another")
    cryptosweep("run", "sweep.yaml", "--out", "laptop", *NO_REPORT)  # nothing to measure, so nothing mixes
    wider = ("run", "sweep.yaml", "--set", "n=1,2", "--out", "laptop")
    assert "--mix-cpus" in refusal(*wider)
    assert len(records("laptop")) == 1
    cryptosweep(*wider, "--mix-cpus")
    assert "several CPU models" in Path("laptop/report/index.html").read_text()
    assert "Ours is from build" in Path("laptop/report/tables/experiment-faulty.csv").read_text()


def test_odd_paths_and_text_stay_text():
    label = "=1+1 $(touch owned) `touch owned` <script>alert(1)</script> \\input{x} 50% {a} 'b\" $\\bad$"
    store = "my store/{x} $(touch owned) 'it\"s"
    points = [{"n": n, "label": text} for n in (1, 2) for text in (label, "plain")]
    sweep = sweep_of(*points, {"label": label, "fault": "wrong"}, name="a sweep; touch owned.yaml")
    output = cryptosweep("run", sweep, "--out", store, status=1).stdout
    assert not list(Path().rglob("owned"))
    assert sum(record["params"]["label"] == label for record in records(store)) == 3
    again = shlex.split(output.split("again:")[1].splitlines()[0])
    assert one(*again[2:], status=1)["params"]["label"] == label

    pages = "".join(path.read_text() for path in Path(store, "report").rglob("*.html"))
    assert "<script>" not in pages
    assert "&lt;script&gt;" in pages
    latex = Path(store, "report/tables/experiment-faulty.tex").read_text()
    assert r"\textbackslash{}input\{x\} 50\%" in latex
    assert Path(store, "report/figures/experiment-faulty.svg").exists()
    for table in ("measurements.csv", "report/tables/experiment-faulty.csv"):
        with open(Path(store, table)) as file:
            assert {row["label"] for row in csv.DictReader(file)} == {"'" + label, "plain"}


def test_a_table_is_made_again_whenever_it_might_not_show_the_store():
    def run():
        cryptosweep("run", "fife:table-4.3")
        return table.read_text(), Path("results/local/report/index.html").read_text()

    table = Path("results/local/report/tables/fife-table-4.3.csv")
    own, _ = run()
    date = table.stat().st_mtime_ns
    run()
    assert table.stat().st_mtime_ns == date

    cryptosweep("run", sweep_of({"n": 7}), "--out", "other", *NO_REPORT)
    cryptosweep("report", "other", "--item", "fife:table-4.3", "--out", "results/local/report")
    assert table.read_text() != own
    cryptosweep("run", "fife:table-4.3", *NO_REPORT)  # which leaves measurements.csv as it was
    assert run()[0] == own

    cryptosweep("run", "fife:table-4.2")
    assert "fife-table-4.3" in run()[1]

    subprocess.run(["cp", "-a", "other/points/.", "results/local/points"], check=True)
    run()
    assert "faulty" in Path("results/local/measurements.csv").read_text()


def test_a_sweep_is_read_once_and_the_users_folder_and_profile_cannot_redirect_the_run():
    Path("profiles/default").mkdir(parents=True)
    Path("profiles/default/config.yaml").write_text("dry-run: true")
    Path("site.yaml").write_text("config: {out: elsewhere, container: 'docker://theirs'}")
    for n, out in enumerate(("store/y", Path("store/y").absolute(), "store/../store/y")):
        command = [LAUNCHER, "run", "/dev/stdin", "--out", out, "--profile", "site.yaml", *NO_REPORT]
        subprocess.run(command, input=Path(sweep_of({"n": n})).read_bytes(), check=True)
    assert sorted(by_n("store/y")) == [0, 1, 2]
    assert sorted(os.listdir()) == ["profiles", "site.yaml", "store", "sweep.yaml"]
