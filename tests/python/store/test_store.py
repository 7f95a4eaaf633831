"""No measurement is destroyed, and none that was changed passes for a record."""

import csv
import itertools
import json
import random
import re
import shutil
from pathlib import Path

import pytest
from support import NO_REPORT, counts, cryptosweep, history, one, records, refusal, sweep_of, with_provenance

from scripts.sweep import cli
from scripts.sweep.integrity import Damaged, Place, parse_record, sealed
from scripts.sweep.store import Store


@pytest.fixture(scope="module")
def measured():
    return one("faulty", "n=1", "rate=1")


@pytest.fixture
def made(measured):
    def record(status, day, cpu="Alpha", build="b"):
        result = {"status": status, "reason": f"on day {day}", "metrics": {}} if status != "ok" else {}
        cpu = cpu if status in ("ok", "wrong") else None
        started = f"2026-01-{day:02}T00:00:00.000+00:00"
        return with_provenance(measured | result, started=started, cpu=cpu, build=build, host=f"{cpu}-host")

    return record


@pytest.fixture
def command(capsys):
    def run(*words, status=0):
        outcome = cli.main(list(words))
        printed = "".join(capsys.readouterr())
        assert outcome == status, printed
        return printed

    return run


def joined(folder, *stored):
    """As `cat` joins packs."""
    Path(folder, "points").mkdir(parents=True)
    Path(folder, "points/faulty.jsonl").write_text("".join(json.dumps(record) + "\n" for record in stored))
    return folder


def current(folder):
    paths = Path(folder).glob("points/**/*.json*")
    return [json.loads(line) for path in paths for line in path.read_text().splitlines()]


def same(first, second):
    return sorted(map(json.dumps, first)) == sorted(map(json.dumps, second))


def everything_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("statuses", "winner"),
    [
        ("ok ok", 1),
        ("ok skipped", 0),
        ("ok timeout", 0),
        ("ok failed out-of-memory", 0),
        ("failed ok", 1),
        ("ok wrong", 1),
        ("ok wrong timeout skipped", 1),
        ("wrong ok", 1),
        ("timeout failed", 1),
    ],
)
def test_one_rule_picks_the_current_record_in_any_order(made, command, statuses, winner):
    stored = [made(status, day) for day, status in enumerate(statuses.split(), start=1)]
    for number, order in enumerate(itertools.permutations(stored)):
        packed = joined(f"cat-{number}", *order)
        assert list(Store(Path(packed)).read().records.values()) == [stored[winner]]
        command("pack", packed)
        for place, record in enumerate(order):
            command("merge", joined(f"part-{number}-{place}", record), "--into", f"merged-{number}")
        for folder in (packed, f"merged-{number}"):
            assert current(folder) == [stored[winner]]
            assert same(history(folder), stored[:winner] + stored[winner + 1 :])


def test_no_order_of_writing_packing_and_merging_loses_or_doubles_a_record(made, command):
    chance = random.Random(12)
    written = []
    for folder in "ab":
        Path(folder, "points").mkdir(parents=True)
    for day in chance.sample(range(1, 29), 28):
        written.append(made(chance.choice(["ok", "wrong", "timeout", "skipped"]), day, chance.choice(["A", "B"])))
        Store(Path(chance.choice("ab"))).write(written[-1])
        command(
            *chance.choice([("pack", "a"), ("pack", "b"), ("merge", "a", "--into", "b"), ("merge", "a", "--into", "a")])
        )
    command("merge", "a", "b", "--into", "all")
    assert same(current("all") + history("all"), written)


def test_a_copied_skip_does_not_cost_the_packed_record():
    sweep = sweep_of({"n": 1, "estimate": 5}, {"n": 2, "estimate": 5})
    cryptosweep("run", sweep, "--out", "A", *NO_REPORT)
    good = records("A")
    cryptosweep("pack", "A")
    cryptosweep("run", sweep, "--out", "B", "--budget", "seconds=1", *NO_REPORT)
    shutil.copytree("B/points", "A/points", dirs_exist_ok=True)
    cryptosweep("pack", "A")
    assert same(current("A"), good)
    assert same(history("A"), records("B"))


def test_a_rerun_that_times_out_fails_the_run_and_the_good_record_stays():
    diary = Path("diary").absolute()
    Path("diary.go").touch()
    sweep = sweep_of({"diary": str(diary), "held_from": 0})
    cryptosweep("run", sweep, *NO_REPORT)
    good = records()
    Path("diary.go").unlink()
    printed = cryptosweep("run", sweep, "--rerun", "all", "--budget", "seconds=1", *NO_REPORT, status=1).stdout
    assert "1 timeout" in printed
    assert "The earlier good record stays for 1 point" in printed
    assert records() == good
    assert [record["status"] for record in history()] == ["timeout"]
    assert counts()["done"] == 1

    Path("diary.go").touch()
    cryptosweep("pack")
    cryptosweep("run", sweep, "--rerun", "all", *NO_REPORT)
    assert current("results/local") == records() != good
    assert good[0] in history()


def test_merge_keeps_every_machine_and_no_command_picks_one_in_silence(made, command):
    alpha, beta = made("ok", 1, "Alpha 9"), made("ok", 2, "Beta 7")
    sources = joined("a", alpha), joined("b", beta)
    before = [everything_in(source) for source in sources]
    said = [command("merge", *sources, "--into", "all")]
    assert [everything_in(source) for source in sources] == before
    assert "Added 0 records" in command("merge", *sources, "--into", "all")
    assert (current("all"), history("all")) == ([beta], [alpha])

    item = ("--item", "fife:table-5.2")
    said += [command(*words) for words in (("status", "all"), ("pack", "all"), ("compare", "all", "b"))]
    said += [command("report", *stores, *item, "--out", "out") for stores in (["all"], sources)]
    said.append(Path("out/index.html").read_text())
    assert all("current, from Beta 7; those from Alpha 9 are kept" in text for text in said)
    with open("all/measurements.csv") as file:
        assert {(row["cpu"], row["current"]) for row in csv.DictReader(file)} == {
            ("Alpha 9", "false"),
            ("Beta 7", "true"),
        }

    sides = json.loads(command("compare", "all", "all", "--machine", "alpha", "--machine", "Beta 7-host", "--json"))
    assert (sides["a"]["cpu"], sides["b"]["cpu"]) == (["Alpha 9"], ["Beta 7"])
    assert "Beta 7" not in command("report", "all", *item, "--machine", "alpha")
    assert "the records are from Alpha 9; Beta 7" in command("report", "all", "--machine", "gamma", status=2)


def test_merge_names_what_it_cannot_read_and_takes_the_rest(made, command):
    joined("a", made("ok", 1), {"format": 1})
    assert "a/points/faulty.jsonl:2 is damaged" in command("merge", "a", "--into", "all", status=1)
    assert current("all") == [made("ok", 1)]
    assert "absent is not a store" in command("merge", "a", "absent", "--into", "other", status=2)
    assert not Path("other").exists()


def test_an_older_builds_good_record_does_not_vouch_for_a_build_that_fails(made, command):
    joined("a", made("ok", 1))
    joined("b", made("ok", 1), made("failed", 2, build="edited"))
    assert "failed: faulty" in command("status", "b", status=1)
    assert "went wrong or did not finish in B" in command("compare", "a", "b", "--fail-slower", "10%", status=1)


def test_nor_for_one_that_was_skipped(made, command):
    joined("a", made("ok", 1))
    joined("b", made("ok", 1), made("skipped", 2, build="edited"))
    pairs = json.loads(command("compare", "a", "b", "--json"))
    assert (pairs["findings"], [each["b"] for each in pairs["differences"]]) == ([], ["skipped: on day 2"])


def test_an_older_checkouts_failure_does_not_count_against_todays_build(made, measured, command):
    joined("a", made("ok", 1, build=measured["provenance"]["build"]), made("timeout", 2))
    assert "A later attempt did not finish for 1" in command("status", "a")


def test_the_table_has_stale_numbers_marked_and_the_failures_behind_them(made, command):
    stored = made("wrong", 1, "Alpha"), made("ok", 2, "Beta"), made("failed", 3, build="edited")
    assert "from Alpha are kept too, with 1 wrong answer" in command("merge", joined("a", *stored), "--into", "all")
    with open("all/measurements.csv") as file:
        rows = {(row["status"], row["current"], row["stale"]) for row in csv.DictReader(file)}
    assert rows == {("wrong", "false", "true"), ("ok", "true", "true"), ("failed", "false", "true")}


def changed(record, *path, to):
    copy = place = json.loads(json.dumps(record))
    for name in path[:-1]:
        place = place[name]
    place[path[-1]] = to
    return json.dumps(copy).encode()


@pytest.mark.parametrize(
    ("path", "value", "without_a_checksum"),
    [
        (("params", "n"), 2, "parameters do not give its id"),
        (("params", "n"), 0, "parameters do not give its id"),
        (("params", "threads"), 8, "parameters do not give its id"),
        (("metrics", "encrypt", "value"), 1.5, "not the median"),
        (("metrics", "encrypt", "samples"), [1.5], "not the median"),
        (("metrics", "encrypt", "samples"), ["1"], "incomplete"),
        (("experiment",), "../faulty", "cannot name a file"),
        (("metrics", "peak_memory", "value"), 1, None),
        (("output",), "2", None),
        (("provenance", "cpu"), "another", None),
        (("security", "bits"), 256, None),
    ],
)
def test_a_record_that_was_changed_is_damaged(measured, path, value, without_a_checksum):
    with pytest.raises(Damaged):
        parse_record(changed(measured, *path, to=value), Place(Path()))
    if without_a_checksum:
        old = {name: field for name, field in measured.items() if name != "checksum"}
        with pytest.raises(Damaged, match=without_a_checksum):
            parse_record(changed(old, *path, to=value), Place(Path()))


def test_a_record_that_was_only_printed_again_is_not(measured):
    as_jq_prints = json.loads(re.sub(r"\.0(?=[,}])", "", json.dumps(measured)))
    assert type(as_jq_prints["params"]["rate"]) is int
    for record in (as_jq_prints, {name: field for name, field in as_jq_prints.items() if name != "checksum"}):
        text = "\ufeff" + json.dumps(record, indent=2, sort_keys=True).replace("\n", "\r\n")
        assert parse_record(text.encode(), Place(Path())) == record
    assert sealed(as_jq_prints) == measured


def test_a_run_does_not_overwrite_the_users_own_table_or_page():
    for name in ("measurements.csv", "report/index.html", "history/log.jsonl"):
        mine = Path(name.replace("/", "-"), name)
        mine.parent.mkdir(parents=True)
        mine.write_text("mine")
        assert str(Path(*mine.parts[:2])) in refusal("run", sweep_of({}), "--out", mine.parts[0])
        assert everything_in(mine.parts[0]) == {mine: b"mine"}


@pytest.mark.parametrize("name", ["index.html", "tables/fife-table-5.2.tex"])
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_report_overwrites_only_what_it_made(made, command, name, is_edited):
    report = ("report", joined("a", made("ok", 1)), "--item", "fife:table-5.2", "--out", "site")
    if is_edited:
        command(*report)
        command(*report)
    Path("site/tables").mkdir(parents=True, exist_ok=True)
    Path("site/notes.txt").write_text("mine")
    Path("site", name).write_text("mine")
    before = everything_in("site")
    assert f"would overwrite site/{name}" in command(*report, status=2)
    assert everything_in("site") == before
    Path("site", name).unlink()
    command(*report)
    assert Path("site/notes.txt").read_text() == "mine"


def test_a_report_without_a_manifest_is_known_by_its_page(made, command):
    report = ("report", joined("a", made("ok", 1)), "--item", "fife:table-5.2", "--out", "site")
    command(*report)
    Path("site/cryptosweep-manifest").unlink()
    Path("site/tables/fife-table-5.2.csv").write_text("of an earlier store")
    command(*report)
    assert "ciphertext" in Path("site/tables/fife-table-5.2.csv").read_text()
