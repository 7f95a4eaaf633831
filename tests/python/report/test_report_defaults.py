"""The table and figure that an experiment, or a sweep of several, gets when nobody names any."""

from pathlib import Path

import pytest
from report_support import contents_of, made_up, older, point, table, with_size
from support import ROOT

from cryptosweep.analysis.cells import Cell
from cryptosweep.report.comparison import comparison_sections
from cryptosweep.report.default_metrics import varies
from cryptosweep.report.defaults import experiment_section
from cryptosweep.report.table_files import write_table_files
from cryptosweep.store.labels import corrected
from cryptosweep.store.store import Store


def plotted(section):
    return {cell.records[0].id for panel in section.figure for cell in panel.cells() if cell.value is not None}


def titles(section):
    return [panel.y_title for panel in section.figure]


def ddh(length, **values):
    times = {"paramgen": length, "setup": length, "keygen": 1e-6, "encrypt": length / 3000, "decrypt": 2}
    record = made_up(point("ipfe-ddh-ec", length=length, **values), **times, store=length, encrypt_total=length)
    return with_size(with_size(record, "ciphertext", 33 * length + 33), "function_key", 32)


def test_a_parameter_keeps_its_column_where_a_minor_metric_has_its_name():
    steps = dict.fromkeys(["setup", "keygen", "encrypt", "decrypt"], 1)
    records = [made_up(point("ss", circuit="bristol", length=64, gates=gates), **steps) for gates in (100, 300)]
    for size in ("ciphertext", "function_key", "master_public_key", "master_secret_key", "gates"):
        records = [with_size(record, size, 7) for record in records]
    shown = experiment_section("ss", records).table
    assert (shown.keys, list(shown.rows)) == (["gates"], [("100",), ("300",)])


def test_a_figure_has_the_metrics_that_vary_with_the_steps_first():
    section = experiment_section("ipfe-ddh-ec", [ddh(1), ddh(10), ddh(100, precision=0.02)])
    assert titles(section) == ["setup", "encrypt", "ciphertext", "paramgen", "store"]
    assert [len(panel.series) for panel in section.figure] == [1] * 5
    assert "does not vary: keygen, decrypt, function key." in section.remark


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ([(10, (9, 12)), (13, (11, 14))], False),
        ([(10, (9, 11)), (13, (12, 14))], True),
        ([(10, None), (10.2, None)], False),
        ([(10, None), (12, None)], True),
        ([(7.5, (7, 90)), (14.5, (14, 15))], True),
        ([(1, (0, 500)), (100, (0, 900))], True),
    ],
)
def test_a_time_varies_only_beyond_its_noise(times, expected):
    assert varies(Cell("ms", value, spread=spread, is_time=True) for value, spread in times) == expected


@pytest.mark.parametrize(("growth", "expected"), [(1.5, ["encrypt"]), (3, ["encrypt", "peak memory"])])
def test_memory_gets_a_panel_once_it_doubles(growth, expected):
    records = [
        with_size(made_up(point("ss", length=length), encrypt=length), "peak_memory", size)
        for length, size in ((1, 10**7), (2, growth * 10**7))
    ]
    assert titles(experiment_section("ss", records)) == expected


def test_a_point_without_the_varying_metrics_gets_a_panel_too():
    records = [made_up(point("ss", length=length), encrypt=length) for length in (1, 2)]
    records.append(made_up(point("ss", length=3), decrypt=1))
    assert titles(experiment_section("ss", records)) == ["encrypt", "decrypt"]


def test_a_sweep_over_words_gets_a_plot():
    records = [made_up(point("ss", cipher=cipher), encrypt=1) for cipher in ("aes128", "x25519")]
    (panel,) = experiment_section("ss", records).figure
    assert (panel.categories, panel.y_label) == (["aes128", "x25519"], "encrypt (ms)")


@pytest.mark.parametrize(
    "points",
    [
        [{"length": 1}, {"length": 2}, {"length": 3, "cipher": "aes256"}],
        [{"length": length, "seed": seed} for length in (1, 2) for seed in range(20)],
        [{"length": length, "seed": length % 2, "cipher": f"cipher {length}"} for length in range(1, 30)],
        [{"cipher": f"cipher {number}"} for number in range(30)],
    ],
)
def test_a_default_figure_has_every_point(points):
    records = [made_up(point("ss", **values), encrypt=1) for values in points]
    assert plotted(experiment_section("ss", records)) == {record.id for record in records}


def test_the_default_figures_of_the_reference_run_have_every_point():
    records = [corrected(record) for record in Store(ROOT / "results" / "reference").read().records.values()]
    for name in {record.experiment for record in records}:
        own = [record for record in records if record.experiment == name]
        section = experiment_section(name, own)
        good = {record.id for record in own if record.is_ok}
        assert plotted(section) == good or len(good) < 2, name
        assert all(panel.y_title != panel.x_label for panel in section.figure), name
        assert len(section.table.rows) == len(own)
        assert "record" not in section.table.keys, name


def test_a_table_shows_the_steps_and_sizes_and_its_csv_file_has_the_rest():
    records = [ddh(1), ddh(10), ddh(100)]
    shown = experiment_section("ipfe-ddh-ec", records).table
    assert shown.keys == ["length"]
    columns = {column.heading: [*map(column.text, shown.cells_of(column.title))] for column in shown.columns()}
    assert [*columns] == ["setup (s)", "keygen (µs)", "encrypt (ms)", "decrypt (s)", "ciphertext (B)"]
    assert columns["encrypt (ms)"] == ["0.333", "3.33", "33.3"]
    assert shown.constants == {"security (bits)": "127", "function key (B)": "32"}
    write_table_files(shown, Path("out/tables"), "ddh", "lncs")
    rows = table("ddh")
    assert [row["record"] for row in rows] == [record.id for record in records]
    assert [row["store (ms) ours"] for row in rows] == ["1000.0", "10000.0", "100000.0"]


def test_a_table_gives_a_bounded_schemes_collusion():
    records = [made_up(point("gvw", q=keys), {"collusion": keys}, encrypt=keys) for keys in (2, 3)]
    assert [*experiment_section("gvw", records).table.rows] == [("2", "at most 2 keys"), ("3", "at most 3 keys")]


def compared(*records):
    return comparison_sections("mine", contents_of(*records), [record.id for record in records], "acm")


def test_a_sweeps_schemes_meet_on_their_shared_axis_by_their_totals():
    garbled = [made_up(point("ss", length=n), {"collusion": 1}, encrypt=n, encrypt_total=n) for n in (1, 10)]
    policies = [made_up(point(name, attributes=n), encrypt=n) for name in ("fame", "gpsw") for n in (1, 2)]
    alone = [made_up(point("hibe", depth=depth), encrypt=depth) for depth in (1, 2)]
    products, abe = compared(ddh(1), ddh(10), *garbled, *policies, *alone)
    assert (products.name, products.page, abe.name) == ("mine-schemes", "acm", "mine-schemes-2")
    (panel,) = products.figure
    assert (panel.x_label, panel.y_title, [*panel.series]) == ("length", "encrypt total", ["ipfe-ddh-ec", "ss"])
    assert len(products.table.rows) == 4
    assert plotted(abe) == {record.id for record in policies}


def test_a_scheme_without_totals_meets_the_others_by_the_steps():
    bare = [made_up(point("ipfe-ddh", length=length), encrypt=length) for length in (1, 10)]
    (section,) = compared(ddh(1), ddh(10), *bare)
    assert titles(section) == ["encrypt"]


def test_single_points_stand_side_by_side_and_one_scheme_is_not_compared():
    assert compared(ddh(1), ddh(10)) == []
    (section,) = compared(ddh(1), made_up(point("ipfe-ddh", length=1), encrypt=5, encrypt_total=6))
    assert section.figure[0].categories == ["ipfe-ddh-ec", "ipfe-ddh"]


def test_older_records_meet_by_their_sizes_alone():
    names = ("ss", "ipfe-ddh-ec")
    records = [older(made_up(point(name, length=n), encrypt=n)) for name in names for n in (1, 2)]
    (section,) = compared(*(with_size(record, "ciphertext", record.params["length"]) for record in records))
    assert titles(section) == ["ciphertext"]
