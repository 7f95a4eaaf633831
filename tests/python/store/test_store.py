"""No measurement is destroyed, and none that was changed passes for a record."""

import csv
import hashlib
import itertools
import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from store_support import command, current, everything_in, joined, made, measured, same, typed
from support import NO_REPORT, ROOT, counts, cryptosweep, history, records, refusal, sweep_of

from cryptosweep.model.errors import BadInput
from cryptosweep.store import scan
from cryptosweep.store.integrity import Damaged, checksum_of, parse_record, sealed
from cryptosweep.store.reading import read_record
from cryptosweep.store.store import Store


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
def test_one_rule_picks_the_current_record_in_any_order(statuses, winner):
    stored = [made(status, day) for day, status in enumerate(statuses.split(), start=1)]
    for number, order in enumerate(itertools.permutations(stored)):
        packed = joined(f"cat-{number}", *order)
        assert list(Store(Path(packed)).read().records.values()) == [typed(stored[winner])]
        command("pack", packed)
        for place, record in enumerate(order):
            command("merge", joined(f"part-{number}-{place}", record), "--into", f"merged-{number}")
        for folder in (packed, f"merged-{number}"):
            assert current(folder) == [stored[winner]]
            assert same(history(folder), stored[:winner] + stored[winner + 1 :])


def test_no_order_of_writing_packing_and_merging_loses_or_doubles_a_record():
    chance = random.Random(12)
    written = []
    for folder in "ab":
        Path(folder, "points").mkdir(parents=True)
    for day in chance.sample(range(1, 29), 28):
        written.append(made(chance.choice(["ok", "wrong", "timeout", "skipped"]), day, chance.choice(["A", "B"])))
        Store(Path(chance.choice("ab"))).add(typed(written[-1]))
        command(
            *chance.choice([("pack", "a"), ("pack", "b"), ("merge", "a", "--into", "b"), ("merge", "a", "--into", "a")])
        )
    command("merge", "a", "b", "--into", "all")
    assert same(current("all") + history("all"), written)


@pytest.mark.usefixtures("drivers")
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


@pytest.mark.usefixtures("drivers")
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


def test_merge_keeps_every_machine_and_no_command_picks_one_in_silence():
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


def test_merge_names_what_it_cannot_read_and_takes_the_rest():
    joined("a", made("ok", 1), {"format": 1})
    assert "a/points/faulty.jsonl:2 is damaged" in command("merge", "a", "--into", "all", status=1)
    assert current("all") == [made("ok", 1)]
    assert "absent is not a store" in command("merge", "a", "absent", "--into", "other", status=2)
    assert not Path("other").exists()


def test_an_older_builds_good_record_does_not_vouch_for_a_build_that_fails():
    joined("a", made("ok", 1))
    joined("b", made("ok", 1), made("failed", 2, build="edited"))
    assert "failed: faulty" in command("status", "b", status=1)
    assert "went wrong or did not finish in B" in command("compare", "a", "b", "--fail-slower", "10%", status=1)


def test_nor_for_one_that_was_skipped():
    joined("a", made("ok", 1))
    joined("b", made("ok", 1), made("skipped", 2, build="edited"))
    pairs = json.loads(command("compare", "a", "b", "--json"))
    assert (pairs["findings"], [each["b"] for each in pairs["differences"]]) == ([], ["skipped: on day 2"])


def test_an_older_checkouts_failure_does_not_count_against_todays_build():
    joined("a", made("ok", 1, build=measured()["provenance"]["build"]), made("timeout", 2))
    assert "A later attempt did not finish for 1" in command("status", "a")


def test_the_table_has_stale_numbers_marked_and_the_failures_behind_them():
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
        (("metrics", "encrypt", "samples"), ["1"], "got `str`"),
        (("experiment",), "../faulty", "cannot name a file"),
        (("metrics", "peak_memory", "value"), 1, None),
        (("output",), "2", None),
        (("provenance", "cpu"), "another", None),
        (("security", "bits"), 256, None),
    ],
)
def test_a_record_that_was_changed_is_damaged(path, value, without_a_checksum):
    with pytest.raises(Damaged):
        parse_record(changed(measured(), *path, to=value))
    if without_a_checksum:
        old = {name: field for name, field in measured().items() if name != "checksum"}
        with pytest.raises(Damaged, match=without_a_checksum):
            parse_record(changed(old, *path, to=value))


def test_a_record_that_was_only_printed_again_is_not():
    as_jq_prints = json.loads(re.sub(r"\.0(?=[,}])", "", json.dumps(measured())))
    assert type(as_jq_prints["params"]["rate"]) is int
    for record in (as_jq_prints, {name: field for name, field in as_jq_prints.items() if name != "checksum"}):
        text = "\ufeff" + json.dumps(record, indent=2, sort_keys=True).replace("\n", "\r\n")
        assert parse_record(text.encode()) == typed(record)
    assert sealed(typed(as_jq_prints)).checksum == measured()["checksum"]


def test_a_run_does_not_overwrite_the_users_own_table_or_page():
    for name in ("measurements.csv", "report/index.html", "history/log.jsonl"):
        mine = Path(name.replace("/", "-"), name)
        mine.parent.mkdir(parents=True)
        mine.write_text("mine")
        assert str(Path(*mine.parts[:2])) in refusal("run", sweep_of({}), "--out", mine.parts[0])
        assert everything_in(mine.parts[0]) == {mine: b"mine"}


@pytest.mark.parametrize("name", ["index.html", "tables/fife-table-5.2.tex"])
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_report_overwrites_only_what_it_made(name, is_edited):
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


def test_a_report_without_a_manifest_is_known_by_its_page():
    report = ("report", joined("a", made("ok", 1)), "--item", "fife:table-5.2", "--out", "site")
    command(*report)
    Path("site/cryptosweep-manifest").unlink()
    Path("site/tables/fife-table-5.2.csv").write_text("of an earlier store")
    command(*report)
    assert "ciphertext" in Path("site/tables/fife-table-5.2.csv").read_text()


def test_a_checksum_is_the_hash_of_the_sorted_json_with_whole_numbers_as_integers():
    text = b'{"b": [600.0, 1e-5, 1E22], "checksum": "x", "a": "\xc3\xa9"}'
    assert checksum_of(text) == hashlib.sha256(b'{"a": "\\u00e9", "b": [600, 1e-05, 1%s]}' % (b"0" * 22)).hexdigest()


@pytest.mark.parametrize("label", ["caf\u00e9", "not UTF-8: \udce9", '1.0, "2.0}', "x" * 40_000], ids=range(4))
def test_any_text_survives_in_a_record(label):
    store, record = Store(Path()), typed(measured(label=label))
    store.add(record)
    assert store.read().records == {record.id: record}
    assert read_record(str(store.file_of("faulty", record.id))) == record


def test_a_stored_record_is_checked_without_being_written_out_again(monkeypatch):
    store, record = Store(Path()), typed(measured(estimate=2.0))
    store.add(record)
    monkeypatch.setattr("cryptosweep.store.integrity.checksum_of", lambda text: "the slow way")
    assert store.read().records == {record.id: record}
    store.pack(store.read())
    assert store.read().records == {record.id: record}
    assert type(store.read().records[record.id].params["estimate"]) is float


def test_a_field_that_was_added_is_damage():
    with pytest.raises(Damaged, match="checksum"):
        parse_record(changed(measured(), "provenance", "extra", to=None))


def test_fields_of_a_later_release_are_kept_when_records_move():
    stored = [made("ok", 1), made("ok", 2)]
    for record in stored:
        record["metrics"]["encrypt"]["interval"] = record["later"] = [1e-05, 2**70]
        record["checksum"] = checksum_of(json.dumps(record).encode())
    command("merge", joined("a", *stored), "--into", "b")
    for folder in "ab":
        command("pack", folder)
        assert (current(folder), history(folder)) == (stored[1:], stored[:1])


@pytest.mark.parametrize("newer", [{"format": 2}, {"format": 2, "metrics": []}])
def test_a_newer_format_is_refused_and_left_untouched(newer):
    joined("a", made("ok", 1), made("ok", 2) | newer)
    before = everything_in("a/points")
    assert "a/points/faulty.jsonl:2 has record format 2" in command("pack", "a", status=2)
    assert everything_in("a/points") == before


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_run_finds_its_record_that_did_not_become_current(is_packed):
    store, good, late = Store(Path("a")), made("ok", 1, run="first"), made("timeout", 2, run="second")
    store.add(typed(good))
    if is_packed:
        command("pack", "a")
    store.add(typed(late))
    assert store.record_of_run("faulty", late["id"], "second") == typed(late)
    assert store.record_of_run("faulty", late["id"], "third") is None
    assert list(store.read_and_repair().records.values()) == [typed(good)]
    assert (current("a"), history("a")) == ([good], [late])


def test_a_store_that_is_read_in_chunks_by_several_processes_reads_the_same(monkeypatch):
    lines = [json.dumps(measured(n=n)) for n in range(1, 41)]
    lines[6], lines[20], lines[39] = "", lines[20].replace('"output": "1"', '"output": "2"'), lines[39][:99]
    store = Store(Path(joined("a")))
    Path("a/points/faulty.jsonl").write_text("\n".join(lines))
    for n in range(41, 50):
        store.add(typed(measured(n=n)))
    whole = store.read()
    monkeypatch.setattr(scan, "_CHUNK_BYTES", 2000)
    monkeypatch.setattr(scan, "_CHUNK_FILES", 2)
    chunked = store.read()
    assert (chunked.entries, chunked.damaged) == (whole.entries, whole.damaged)
    assert [place.line for place in chunked.damaged] == [21, 40]
    assert len(chunked.records) == 46
    assert all(read_record(str(chunked.place_of(record))) == record for record in chunked.records.values())


def test_the_lock_names_its_holder_and_ends_with_it():
    store = Store(Path(joined("a")))
    assert store.holder() is None
    assert not Path("a/.lock").exists()
    script = "import pathlib, cryptosweep.store.store as s; s.Store(pathlib.Path('a')).lock(); print(); input()"
    environment = os.environ | {"PYTHONPATH": str(ROOT / "src")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", script], env=environment, **pipes) as holder:
        holder.stdout.readline()
        assert store.holder().startswith(f"process {holder.pid} on ")
        with pytest.raises(BadInput, match=f"in use by another run .process {holder.pid} "):
            store.lock()
        holder.kill()
    assert store.holder() is None
    store.lock()
