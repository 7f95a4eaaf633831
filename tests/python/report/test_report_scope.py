"""Which chapters and files a report has, from what its store was asked for."""

import csv
import json
import os
import shutil
from pathlib import Path

import pytest
from report_support import broken_links, contents_of, files_in, made_up, measured_on, point, table
from support import ROOT

from cryptosweep.cli.app import main
from cryptosweep.inputs import published, targets
from cryptosweep.report.assembly import Assembly
from cryptosweep.report.outputs import MANIFEST
from cryptosweep.report.scope import site_scope
from cryptosweep.store.store import Store
from cryptosweep.store.sweep_list import SweepList, read_sweep_list, sweep_list_file, tell_of_losses, write_sweep_list

pytestmark = pytest.mark.usefixtures("sketches")

STORE, REPORT = Path("store"), Path("store/report")
FIGURE = {"name": "encrypt", "x": "length", "y": "encrypt"}
TABLE = {"name": "costs", "rows": "length", "columns": "encrypt"}
SCHEMES = ["ipfe-ddh", "ipfe-ddh-ec", "ipfe-ring-lwe", "fhipe", "ss", "ipfe-lwe", "ipfe-paillier", "gvw", "sgp", "quad"]


def sweep_file(name="mine", lengths=(1, 2, 3), experiment="ss", **keys):
    entry = {"experiment": experiment, "grid": {"length": list(lengths)}}
    Path(name).parent.mkdir(exist_ok=True)
    Path(f"{name}.yaml").write_text(json.dumps({"experiments": [entry], **keys}))
    return f"{name}.yaml"


def run(*names, store=STORE, limit=50, remembered=True, overrides=()):
    """As `run` leaves a store, with made-up records for the first of the points."""
    run_id = os.urandom(6).hex()
    points, sweeps = targets.read_sweeps(list(names), list(overrides), {})
    records = [made_up(each, encrypt=n, encrypt_total=n) for n, each in enumerate(points[:limit], start=1)]
    contents_of(*(measured_on(record, run=run_id) for record in records), folder=store)
    if remembered:
        before = read_sweep_list([store])
        after = before.with_sweeps(sweeps, run_id, keeps_points=bool(overrides))
        tell_of_losses(before, after)
        write_sweep_list(store, after.with_run(run_id))


def report(*words):
    assert main(["report", *map(str, words or [STORE])]) == 0


def scope_of(store=STORE):
    return site_scope(Store(store).read(), read_sweep_list([store]))


def chapters_of(store=STORE):
    return {each.name: each for each in Assembly(Store(store).read(), scope_of(store)).chapters()}


def stems(folder=REPORT):
    return {path.stem for path in folder.glob("[tf]*/*")}


def lengths_in(name, folder=REPORT):
    return [row["length"] for row in table(name, folder)]


@pytest.mark.parametrize("count", [2, 5, 10])
def test_ten_points_give_a_few_dozen_files_and_read_no_paper(count):
    run(sweep_file(experiment=SCHEMES[:count], lengths=range(2, 2 + 10 // count)))
    published.paper.cache_clear()
    report()
    assert published.paper.cache_info().currsize == 0
    assert len(files_in(REPORT)) <= 48
    assert {"index.html", "measurements.csv", "sources.bib"} <= files_in(REPORT).keys()
    first, *_, last = chapters_of().values()
    assert (first.title, len(first.point_ids), last.kind) == ("mine", 10, "points")
    assert [section.name for section in first.sections] == ["sweep-mine-schemes"]
    figures = {path.stem for path in REPORT.glob("figures/*")}
    assert figures == {"sweep-mine-schemes", *(f"experiment-{name}" for name in SCHEMES[:count] if count == 2)}
    assert all((REPORT / f"tables/experiment-{name}.csv").exists() for name in SCHEMES[:count])
    assert (REPORT / "choose.html").exists()
    assert not broken_links(REPORT)


def test_the_latest_sweep_comes_first_and_shows_only_its_own_points():
    run(sweep_file("old", (1, 2), tables=[TABLE]))
    run(sweep_file("new", (3, 4)))
    assert list(chapters_of())[:2] == ["sweep-new", "sweep-old"]
    report()
    assert (lengths_in("costs"), lengths_in("sweep-new-experiment-ss")) == (["1", "2"], ["3", "4"])
    assert len(lengths_in("experiment-ss")) == 4


def test_a_copy_a_pack_and_a_merge_keep_the_figures_without_the_sweep_file():
    run(sweep_file(figures=[FIGURE]))
    run(sweep_file("other", (7, 8), tables=[TABLE]), store=Path("second"))
    for file in Path().glob("*.yaml"):
        file.unlink()
    shutil.copytree(STORE, "copy")
    assert main(["pack", "copy"]) == main(["merge", "copy", "second", "--into", "merged"]) == 0
    report("merged")
    report("copy", "second", "--out", "joined")
    for folder in (Path("merged/report"), Path("joined")):
        assert (folder / "figures/encrypt.pdf").exists()
        assert lengths_in("costs", folder) == ["7", "8"]
        with (folder / "measurements.csv").open() as file:
            assert {row["length"] for row in csv.DictReader(file)} == {"1", "2", "3", "7", "8"}


def test_a_merge_joins_the_parts_of_a_sweep_and_drops_a_version_that_was_edited():
    run(sweep_file(lengths=(1, 2), tables=[TABLE]), store=Path("a"))
    run(sweep_file(lengths=(3,), tables=[TABLE]), store=Path("b"))
    (joined,) = read_sweep_list([Path("a"), Path("b")]).sweeps
    assert len(joined.point_ids) == 3
    assert main(["merge", "a", "--into", "all"]) == 0
    run(sweep_file(figures=[FIGURE]), store=Path("a"))
    assert main(["merge", "a", "--into", "all"]) == 0
    assert [[view.name for view in sweep.views] for sweep in read_sweep_list([Path("all")]).sweeps] == [["encrypt"]]


def test_an_edited_sweep_loses_its_outdated_files_unless_the_user_changed_them():
    run(sweep_file(figures=[FIGURE]))
    report()
    (REPORT / "figures/encrypt.svg").write_text("mine")
    run(sweep_file(tables=[TABLE]))
    report()
    assert [path.name for path in REPORT.rglob("encrypt.*")] == ["encrypt.svg"]
    assert "costs" in stems()


def test_a_figure_with_nothing_to_show_is_named_and_stops_nothing(caplog):
    run(sweep_file(figures=[FIGURE | {"y": "keygen"}], tables=[TABLE]))
    report()
    assert "nothing to show in store/report/figures/encrypt;" in caplog.text
    assert "tables/costs" not in caplog.text


def test_two_files_of_one_name_are_two_sweeps_also_after_a_merge():
    run(sweep_file("a/sweep", (1, 2)))
    run(sweep_file("b/sweep", (1, 2, 3)))
    run(sweep_file("a/sweep", (1, 4)))
    assert main(["merge", "store", "--into", "merged"]) == 0
    report("merged", "--out", "out")
    assert [lengths_in(f"sweep-{each}-sweep-experiment-ss", "out") for each in "ab"] == [["1", "4"], ["1", "2", "3"]]
    assert [each.name for each in scope_of().sweeps.values()] == ["a/sweep", "b/sweep"]


def test_a_file_that_was_moved_and_edited_is_the_same_sweep_unless_most_of_its_points_differ():
    for folder, lengths, count in (("a", (1, 2, 3), 1), ("b", (1, 2, 4), 1), ("c", (1, 5, 6), 2)):
        run(sweep_file(f"{folder}/sweep", lengths))
        shutil.rmtree(folder)
        assert len(scope_of().sweeps) == count


def test_set_adds_to_a_sweep_until_it_is_run_without_and_every_loss_is_told(caplog):
    run(sweep_file(tables=[TABLE]))
    run("mine.yaml", overrides=["length=5000"])
    report()
    assert (lengths_in("costs"), caplog.text) == (["1", "2", "3", "5000"], "")
    run(sweep_file())
    assert len(scope_of().sweeps["sweep-mine"].point_ids) == 3
    assert "the sweep mine drops 1 point" in caplog.text
    assert "the sweep mine no longer names costs" in caplog.text


def test_a_second_merge_of_one_part_keeps_the_other_parts_points():
    run(sweep_file(tables=[TABLE]), store=Path("b"), overrides=["length=7"])
    for length in (8, 9):
        run("mine.yaml", store=Path("a"), overrides=[f"length={length}"])
        assert main(["merge", "a", *["b"] * (length == 8), "--into", "store"]) == 0
    report()
    assert lengths_in("costs") == ["7", "8", "9"]


def test_a_papers_machine_is_named_once():
    run("fife:*", limit=1)
    assert chapters_of()["fife"].introduction.count("Lenovo") == 1


def test_a_strangers_list_stays_text_and_inside_the_report():
    run(sweep_file(tables=[TABLE], figures=[FIGURE]))
    stored = json.loads(sweep_list_file(STORE).read_text())
    sweep, text = stored["entries"][0]["sweep"], "../../<script>x</script>"
    sweep |= {"name": text, "includes": [text, f"{text}:*"]}
    sweep["views"][0] |= {"x": text}
    sweep["views"][1] |= {"name": "experiment-ss", "rows": ["length", "seed"], "where": {"length": ["1"]}}
    sweep_list_file(STORE).write_text(json.dumps(stored))
    before = files_in(Path())
    report()
    assert all(name.startswith("store/report/") for name in files_in(Path()).keys() - before.keys())
    assert not any(b"<script" in text for name, text in files_in(REPORT).items() if name.endswith(".html"))
    assert (lengths_in("experiment-ss"), lengths_in("script-x-script-experiment-ss")) == (["1", "2", "3"], ["1"])


def test_a_renamed_file_is_the_same_sweep_and_a_copy_under_another_name_is_not():
    run(sweep_file("before", figures=[FIGURE]))
    os.rename("before.yaml", "after.yaml")
    run("after.yaml")
    run(sweep_file("elsewhere/after", figures=[FIGURE]))
    assert list(scope_of().sweeps) == ["sweep-after"]
    run(sweep_file("copy", figures=[FIGURE]))
    assert list(scope_of().sweeps) == ["sweep-copy", "sweep-after"]


def test_two_sweeps_with_one_name_for_a_table_keep_both_and_say_so(caplog):
    run(sweep_file("old", (1, 2), tables=[TABLE]))
    run(sweep_file("new", (3, 4), tables=[TABLE]))
    report()
    assert (lengths_in("old-costs"), lengths_in("costs")) == (["1", "2"], ["3", "4"])
    assert "named costs, so that of old is old-costs" in caplog.text


@pytest.mark.parametrize("damage", [("{", ""), ('"costs"', '"../../../costs"'), ('["length"]', "[]")])
def test_a_damaged_list_is_passed_over_and_the_next_run_sets_it_aside(damage, caplog):
    run(sweep_file(tables=[TABLE]))
    sweep_list_file(STORE).write_text(sweep_list_file(STORE).read_text().replace(*damage))
    report()
    assert "store/.sweeps.json cannot be read" in caplog.text
    assert "experiment-ss" in stems()
    assert not list(Path().rglob("costs.*"))
    run("mine.yaml")
    assert len(list(STORE.glob("damaged/*"))) == 1
    assert list(scope_of().sweeps) == ["sweep-mine"]


def test_neither_the_quick_sweep_nor_a_papers_points_in_ones_own_file_bring_a_paper():
    run("quick", limit=100)
    rows = [each.given for each in targets.read_points(["fife:table-5.11"], [], {})]
    experiment = targets.read_points(["fife:table-5.11"], [], {})[0].experiment.name
    Path("mine.yaml").write_text(json.dumps({"experiments": [{"experiment": experiment, "points": rows}]}))
    run("mine.yaml")
    assert scope_of().papers == {}
    run(sweep_file())  # which drops those points
    assert scope_of().papers == {}


def test_what_a_sweep_includes_was_asked_for():
    run(sweep_file(include=["kpabe", "fife:table-5.[12]", "fabeo"]), limit=1)
    papers = scope_of().papers
    assert list(papers) == ["fentec", "fife", "kpabe"]
    assert papers["kpabe"].is_whole
    assert [item.item for item in papers["fife"].items] == ["table-5.1", "table-5.2"]
    assert papers["fentec"].items == []
    assert {name[:12] for name in papers["fentec"].sections} == {"fentec-fabeo"}


def test_the_reference_results_bring_what_they_were_run_for_also_after_a_later_run():
    shutil.copytree(ROOT / "results/reference/points", STORE / "points")
    run(sweep_file())
    assert [name for name, paper in scope_of().papers.items() if paper.is_whole] == published.paper_names()
    further = scope_of(ROOT / "results/reference-more-schemes").papers
    assert not any(paper.is_whole for paper in further.values())
    assert "fentec-fabeo" in further["fentec"].sections
    assert "table-5.17" in [item.item for item in further["fife"].items]


def test_a_store_that_remembers_nothing_brings_a_paper_only_if_it_was_plainly_run_for_it():
    run("fife:table-4.3", sweep_file(lengths=(1, 10, 20, 50, 100, 1000, 10000)), remembered=False)
    assert scope_of().papers == {}
    run("fife:table-5.11", remembered=False)
    assert "table-5.11" in [item.item for item in scope_of().papers["fife"].items]
    assert read_sweep_list([STORE]) == SweepList()


def test_a_forgotten_run_for_one_small_item_brings_that_item():
    run(sweep_file(), remembered=False)
    run("fife:table-4.3", remembered=False)
    assert len(Store(STORE).read().current) < 3 + 10
    assert {name: [item.item for item in each.items] for name, each in scope_of().papers.items()} == {
        "fife": ["table-4.3"]
    }


def test_a_site_has_a_page_for_the_items_of_the_latest_runs():
    run(sweep_file())
    run("fife:table-4.3")
    run("fife:table-5.2", limit=1)
    assert [item.item for item in scope_of().named_items] == ["table-5.2", "table-4.3"]
    run("mine.yaml")
    assert scope_of().named_items == []


def test_an_item_or_a_paper_joins_a_site_for_one_report(capsys):
    run(sweep_file(figures=[FIGURE]))
    report()
    before = files_in(REPORT).keys()
    report(STORE, "--item", "fife:table-5.2")
    assert files_in(REPORT).keys() > before
    assert capsys.readouterr().out.endswith("Report: store/report/items.html\n")
    assert 'id="fife-table-5.2"' in (REPORT / "items.html").read_text()
    assert not broken_links(REPORT)
    assert {stem for stem in stems() if stem.startswith("fife")} == {"fife-table-5.2"}
    report(STORE, "--paper", "KPABE")
    assert stems() > {item.stem for item in published.paper("kpabe").items.values()}
    report()
    assert files_in(REPORT).keys() == before
    assert not (REPORT / "papers").exists()


def test_a_report_of_the_first_release_is_cleared_away_and_the_users_files_stay():
    run(sweep_file())
    old = ["tables/fife-table-5.1.tex", "figures/choose-gone.pdf", "records/gvw.html"]
    mine = ["tables/fife-mine.tex", "figures/experiment-1.pdf", "records/notes.html"]
    for name in old + mine:
        (REPORT / name).parent.mkdir(parents=True, exist_ok=True)
        (REPORT / name).write_text(name)
    (REPORT / "index.html").write_text('<h1>cryptosweep report</h1><a href="figures/choose-gone.pdf">')
    report(STORE, "--item", "fife:table-5.2")  # a site stays a site
    assert (REPORT / "records/ss.html").exists()
    report()
    assert [name for name in old + mine if (REPORT / name).exists()] == mine


def test_a_manifest_cannot_have_a_file_outside_its_folder_removed():
    run(sweep_file())
    report()
    outside = shutil.copy(REPORT / "sources.bib", Path("outside").absolute())
    (line,) = (line for line in (REPORT / MANIFEST).read_text().splitlines() if line.endswith("sources.bib"))
    with (REPORT / MANIFEST).open("a") as manifest:
        manifest.writelines(line.replace("sources.bib", name) + "\n" for name in ("../../outside", str(outside)))
    report()
    assert Path("outside").exists()


def test_a_report_into_a_store_leaves_that_stores_table_true():
    def lengths(path):
        with open(path) as file:
            return {row["length"] for row in csv.DictReader(file)}

    contents_of(
        made_up(point("ss", length=1), encrypt=1), measured_on(made_up(point("ss", length=2), encrypt=1), cpu="B")
    )
    contents_of(made_up(point("ss", length=9), encrypt=1), folder="other")
    report(STORE, "--out", STORE)
    assert lengths("store/measurements.csv") == {"1", "2"}
    for words, shown in ((("other",), {"9"}), ((STORE, "--machine", "B"), {"2"})):
        report(*words, "--out", STORE)
        assert (lengths("store/measurements.csv"), lengths("store/report-measurements.csv")) == ({"1", "2"}, shown)
