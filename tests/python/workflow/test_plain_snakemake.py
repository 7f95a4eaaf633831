"""Snakemake by itself: its targets, and the options that its users know."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import (
    NO_REPORT,
    ROOT,
    SNAKEMAKE,
    HeldSweep,
    cryptosweep,
    history,
    is_running,
    records,
    snakemake,
    start,
    sweep_of,
    wait_for,
)

from cryptosweep.toolchain import build

pytestmark = pytest.mark.usefixtures("drivers")

REPORT = Path("results/local/report")
NOTHING_TO_DO = "Nothing to be done"


def rules_in(printed):
    return set(re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", printed, re.MULTILINE))


def test_a_sweep_goes_into_a_store_with_a_space_in_its_path():
    snakemake("--config", "sweep=fife:table-4.3", "out=a store")
    assert [record["status"] for record in records("a store")] == ["ok"] * 3
    assert Path("a store/report/tables/fife-table-4.3.csv").exists()
    assert "cannot take the {" in snakemake("--config", "out=a{b}", status=1)


def test_a_table_is_a_target_that_measures_just_its_points():
    table = REPORT / "tables" / "fife-table-4.3.tex"
    assert rules_in(snakemake(table)) == {"plan", "measure", "collect", "table"}
    assert len(records()) == 3
    assert {path.name for path in REPORT.rglob("*.*") if path.name[0] != "."} == {table.name, "fife-table-4.3.csv"}
    assert NOTHING_TO_DO in snakemake("-n", table)
    assert re.search(rf"^{table}\t.*\ttable\t.*\tok\tno update", snakemake("--summary", table), re.MULTILINE)

    assert rules_in(snakemake(table, "--forcerun", "table")) == {"table"}
    assert history() == []
    snakemake(table, "--forcerun", "measure")
    assert len(history()) == 3

    next(Path("results/local/points").rglob("*.json")).unlink()
    assert "3 ok (2 already stored)" in snakemake(table)

    table.write_text("edited")
    assert "would overwrite" in snakemake(table, "--forcerun", "table", status=1)
    assert table.read_text() == "edited"
    assert "did you mean 'fife-table-4.3'" in snakemake(REPORT / "tables" / "fife-table4.3.tex", status=1)
    assert "has no figure" in snakemake(REPORT / "figures" / "fife-table-5.11.pdf", status=1)


def test_a_figure_of_the_users_own_sweep_is_a_target():
    def config(rows):
        views = {"figures": [{"name": "mine", "x": "n", "y": "encrypt"}]}
        views |= {"tables": [{"name": "costs", "rows": rows, "columns": "encrypt"}]}
        return "--config", f"sweep={sweep_of({'n': 1}, {'n': 2}, **views)}"

    figures = [REPORT / "figures" / name for name in ("mine.pdf", "experiment-faulty.pdf")]
    table = REPORT / "tables" / "costs.csv"
    snakemake(*figures, table, *config("n"))
    assert all(figure.read_bytes().startswith(b"%PDF") for figure in figures)
    assert NOTHING_TO_DO in snakemake("-n", *figures, table)
    assert rules_in(snakemake(table, *config("rate,n"))) == {"table"}
    assert "rate,n," in table.read_text()
    assert "did you mean 'costs'" in snakemake(table.with_stem("cost"), status=1)


def test_editing_one_papers_script_remakes_only_its_items():
    for part in ("cryptosweep", "Snakefile", "CMakeLists.txt"):
        Path("checkout").mkdir(exist_ok=True)
        shutil.copy(ROOT / part, "checkout")
    for part in ("config", "drivers", "envs", "kernels", "profiles", "rules", "scripts", "src"):
        shutil.copytree(ROOT / part, Path("checkout", part))
    sweep = sweep_of({"length": 3}, {"threads": 999}, experiment="ss", include=["fife:table-4.3", "bfe:table-4.2"])
    words = ("--config", f"sweep={sweep}")
    assert "5 ok, 1 skipped" in snakemake(*words, snakefile="checkout/Snakefile")
    before = {path: path.stat().st_mtime_ns for path in REPORT.glob("[tf]*/*")}

    assert NOTHING_TO_DO in snakemake("-n", *words, snakefile="checkout/Snakefile")
    with open("checkout/scripts/plot/bfe.py", "a") as script:
        script.write("# edited\n")
    assert rules_in(snakemake(*words, snakefile="checkout/Snakefile")) == {"report_bfe", "page", "all"}
    remade = {path.name for path, date in before.items() if path.stat().st_mtime_ns != date}
    assert remade == {path.name for path in before if path.name.startswith("bfe-")} != set()

    (REPORT / "tables" / "experiment-ss.tex").unlink()
    assert rules_in(snakemake("-n", *words, snakefile="checkout/Snakefile")) == {"report_points", "page", "all"}


def test_it_fails_for_as_long_as_a_point_has_failed():
    sweep = sweep_of({"n": 1}, {"n": 2, "fault": "wrong"})
    for already in (0, 2):
        printed = snakemake("--config", f"sweep={sweep}", "--until", "plan", "collect", status=1)
        assert f"1 ok, 1 wrong ({already} already stored)" in printed


def test_after_kill_9_there_is_nothing_to_unlock():
    sweep = HeldSweep()
    words = ("--config", f"sweep={sweep.file}", "--until", "collect")
    first = subprocess.Popen([*SNAKEMAKE, *words], stderr=subprocess.DEVNULL)
    (driver,) = sweep.wait_until_held()
    first.kill()
    first.wait()
    wait_for(lambda: not is_running(driver))
    sweep.let_go()
    snakemake(*words)
    sweep.assert_only_the_held_point_started_twice()


def test_a_sites_cores_and_conda_setting_hold():
    Path("site.yaml").write_text("cores: 1\nsoftware-deployment-method: conda")
    printed = snakemake("--profile", "site.yaml", "--config", f"sweep={sweep_of({})}", "--until", "collect")
    assert "Provided cores: 1" in printed
    assert "--profile" in snakemake("--config", "profile=slurm", status=1)
    assert "without its lock" in snakemake("--no-hooks", status=1)


def test_a_driver_that_snakemake_deleted_is_built_again():
    driver = Path("drivers/faulty/cryptosweep-faulty")
    for name in ("bin/cryptosweep-faulty", f"bin/{build.MPI_MODULE}", f"drivers/faulty/{build.MPI_MODULE}"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(name)
    build._store_driver(Path(), driver)
    assert driver.read_text() == "bin/cryptosweep-faulty"


def test_looking_makes_no_store():
    config = ("--config", f"sweep={sweep_of({}, include=['fife:table-5.11'])}")
    jobs = rules_in(snakemake("-n", *config))
    assert {"plan", "collect", "page"} <= jobs
    assert {rule for rule in jobs if rule.startswith("report_")} == {"report_fife", "report_points"}
    assert 'label = "collect"' in snakemake(*config, "--dag")
    assert "report/tables/fife-table-5.11.tex" in snakemake(*config, "--summary")
    assert "good condition" in snakemake(*config, "--lint")
    assert "plan" in cryptosweep("run", "sweep.yaml", "--", "-pn").stdout
    assert not Path("results").exists()


def test_looking_leaves_a_live_run_alone():
    def snapshot():
        return {path: path.read_bytes() for path in Path("results").rglob("*") if path.is_file()}

    sweep = HeldSweep()
    running = start("run", sweep.file, *NO_REPORT)
    sweep.wait_until_held()
    before = snapshot()
    for look in ("--dry-run", "--dag"):
        snakemake("--config", f"sweep={sweep.file}", look)
    cryptosweep("run", sweep.file, "--", "--summary")
    assert "in use by another run" in snakemake("--config", f"sweep={sweep.file}", status=1)
    assert snapshot() == before
    sweep.let_go()
    assert running.wait() == 0
