"""The tidy table, as a DataFrame and as measurements.csv."""

import csv
from pathlib import Path

import pytest
from store_support import command, everything_in, joined, made, measured, sampled
from support import RELEASED, with_provenance

import cryptosweep
from cryptosweep.model.errors import BadInput
from cryptosweep.store.store import Store
from cryptosweep.store.table import frame


def test_the_frame_has_the_rows_and_columns_of_the_csv_file():
    command("merge", str(RELEASED / "loose"), str(RELEASED / "packed"), "--into", "all")
    before = everything_in("all")
    table = frame("all")
    assert everything_in("all") == before
    with open("all/measurements.csv") as file:
        rows = list(csv.DictReader(file))
    assert list(table) == [*rows[0], "machine"]
    assert [(row["id"], row["metric"]) for row in rows] == list(zip(table.id, table.metric.fillna(""), strict=True))
    assert [float(row["value"]) for row in rows if row["value"]] == list(table.value.dropna())
    assert table.security_bits.max() == 128
    dtypes = {"length": "Int64", "value": "float64", "security_bits": "float64", "stale": "boolean", "unit": "string"}
    assert {name: str(table[name].dtype) for name in dtypes} == dtypes


def test_the_frame_keeps_text_and_every_digit():
    large = measured(n=2**60 + 1, label="=1+1")
    large["metrics"]["peak_memory"]["value"] = 2**53 + 1
    table = frame(joined("a", with_provenance(large | {"derived": {"q": 2**80 + 1}}), measured()))
    row = table[table.metric == "peak_memory"].iloc[0]
    assert (row.n, row.value, row.derived_q, row.label) == (2**60 + 1, 2**53 + 1, 2**80 + 1, "=1+1")
    assert table.machine.tolist() == ["Alpha"] * 4


def test_a_time_has_its_interval_quality_and_counters():
    command("merge", joined("a", sampled("disturbed", interval=7), measured()), "--into", "all")
    wanted = {"interval_low": 1e-06, "interval_high": 3e-05, "quality": "disturbed", "retaken": 3, "first": 4e-05}
    wanted |= {"cpu_time": 2e-05, "cycles": 7e4, "instructions": 9e4, "includes": "storing"}
    table = frame("all")
    assert table[list(wanted)].dropna(how="all").to_dict("records") == [wanted]
    assert table.dropna(subset="quality")[["interval", "cpu"]].to_numpy().tolist() == [[7, "Alpha"]]
    assert frame(joined("older", measured()))[list(wanted)].dtypes.equals(table[list(wanted)].dtypes)
    with open("all/measurements.csv") as file:
        (row,) = (row for row in csv.DictReader(file) if row["quality"])
    assert {name: row[name] for name in wanted} == {name: str(value) for name, value in wanted.items()}


def test_a_parameter_never_takes_the_place_of_another_column():
    command("merge", joined("a", measured(value=7, param_value=8, machine="mine")), "--into", "all")
    row = frame("all").iloc[0]
    assert (row.value, row.param_param_value, row.param_value) == (2.5e-05, 7, 8)
    assert (row.machine, row.param_machine) == ("Alpha", "mine")
    header = Path("all/measurements.csv").read_text().splitlines()[0].split(",")
    assert len(set(header)) == len(header)


def test_the_frame_names_damage_and_keeps_a_point_without_numbers():
    with pytest.warns(UserWarning, match="faulty.jsonl:2 is damaged"):
        table = frame(joined("a", made("timeout", 1), {"format": 1}))
    assert (table.status.tolist(), table.value.isna().tolist()) == (["timeout"], [True])


def test_an_empty_store_is_an_empty_frame_and_another_folder_is_refused():
    assert frame(joined("a")).value.empty
    with pytest.raises(BadInput, match="is not a store"):
        frame(".")


def test_raw_samples_have_a_row_each():
    store = RELEASED / "packed"
    records, medians, raw = Store(store).read().records, frame(store), cryptosweep.load(store, samples=True)
    assert raw[raw["sample"].fillna(1) == 1][list(medians)].reset_index(drop=True).equals(medians)
    stored = sorted(
        each for record in records.values() for metric in record.metrics.values() for each in metric.samples
    )
    assert sorted(raw.sample_value.dropna()) == stored != []
    times = raw.dropna(subset="sample").groupby(["id", "metric"])
    assert times.sample_value.median().tolist() == pytest.approx(times.value.first().tolist())
    assert cryptosweep.load(joined("empty"), samples=True).sample_value.empty
