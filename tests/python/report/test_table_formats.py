"""A condensed table, and what CSV, Markdown and the terminal make of it."""

import csv
from dataclasses import replace
from pathlib import Path

import pytest

from cryptosweep.analysis.cells import Cell
from cryptosweep.report.table_files import write_table_file
from cryptosweep.report.tables import Table, condensed
from cryptosweep.report.text_tables import markdown, terminal_lines


def measured(unit, value, **fields):
    return Cell(unit, value, **{"basis": "measured", "is_time": unit == "ms"} | fields)


def shown(*cells):
    table = Table(["n"])
    for row, cell in enumerate(cells):
        table.put([str(row)], "it", cell)
    (column,) = condensed(table).columns()
    return [column.heading, *map(column.text, cells)]


@pytest.mark.parametrize(
    ("unit", "values", "expected"),
    [
        ("ms", [0.0000123, 0.000456], ["it (ns)", "12.3", "456"]),
        ("ms", [0.0012345, 0.09996], ["it (µs)", "1.23", "100"]),
        ("ms", [0.5, 12345.6], ["it (ms)", "0.500", "12,300"]),
        ("s", [2.5, 100], ["it (s)", "2.50", "100"]),
        ("s", [3000, 6000], ["it (min)", "50.0", "100"]),
        ("s", [36000, 360000], ["it (h)", "10.0", "100"]),
        ("ms", [0.0, 0.0], ["it (ms)", "0", "0"]),
        ("B", [0, 48, 1234], ["it (B)", "0", "48", "1,230"]),
        ("B", [4814, 599099], ["it (KB)", "4.81", "599"]),
        ("B", [1_036_937_000], ["it (GB)", "1.04"]),
        ("bits", [127.96, 19.9999, 3072], ["it (bits)", "127", "19.9", "3,072"]),
        ("ratio", [0.99996, 0.01234, 12.345], ["it", "0.99996", "0.0123", "12.3"]),
        ("count", [12345, 7], ["it", "12,345", "7"]),
    ],
)
def test_a_column_has_one_fitting_unit_and_three_digits(unit, values, expected):
    assert shown(*(measured(unit, value) for value in values)) == expected


def test_cells_in_several_units_and_missing_ones_share_a_column():
    cells = measured("s", 0.25), measured("us", 1500.0), Cell("", missing="not run")
    assert shown(*cells) == ["it (ms)", "250", "1.50", "not run"]


def test_beside_a_published_number_the_papers_unit_and_every_byte_stay():
    assert shown(measured("B", 1_036_937, published="1036937")) == ["it (B)", "1,036,937"]


@pytest.fixture
def costs():
    table = Table(["experiment", "length", "record"], csv_only={"record"})
    for length, time in ((10, 0.012345678), (100, 0.5)):
        key = ["toy", str(length), f"id{length}"]
        table.put(key, "encrypt", measured("ms", time, spread=(time / 2, time * 2), quality="steady"))
        table.put(key, "key", measured("B", 32))
    return table


def test_a_constant_key_becomes_a_note_and_a_named_column_stays(costs):
    assert list(terminal_lines(condensed(costs))) == [
        "length  encrypt (µs)  key (B)",
        "10              12.3       32",
        "100              500       32",
        "In every row: experiment = toy.",
    ]


def test_a_constant_size_that_nobody_named_joins_the_note(costs):
    table = condensed(costs, keep_columns=False)
    assert (list(table.titles), table.constants_note) == (["encrypt"], "In every row: experiment = toy; key (B) = 32.")


def test_a_key_that_alone_tells_rows_apart_stays(costs):
    costs.put(["toy", "10", "again"], "encrypt", measured("ms", 1.0))
    assert list(condensed(costs).rows) == [("10", "id10"), ("100", "id100"), ("10", "again")]


def test_a_lone_row_keeps_its_keys(costs):
    assert list(condensed(costs.head(1), keep_columns=False).rows) == [("toy", "10")]


def test_csv_has_every_digit_key_and_interval_in_the_tables_own_units(costs):
    write_table_file(condensed(replace(costs, has_intervals=True), keep_columns=False), Path("costs.CSV"))
    with open("costs.CSV") as file:
        first, _ = csv.DictReader(file)
    assert first == {
        **{"experiment": "toy", "length": "10", "record": "id10"},
        **{"encrypt (ms) ours": "0.012345678", "encrypt (ms) basis": "measured", "encrypt (ms) quality": "steady"},
        **{"encrypt (ms) low": "0.006172839", "encrypt (ms) high": "0.024691356"},
        **{"key (B) ours": "32", "key (B) basis": "measured", "notes": ""},
    }


def test_an_estimate_is_marked_and_has_its_interval(costs):
    costs.put(["toy", "1000", ""], "encrypt", measured("ms", 0.9, basis="extrapolated", spread=(0.81234, 0.99)))
    lines = list(terminal_lines(condensed(replace(costs, has_intervals=True, remarks=["A remark."]))))
    assert lines[2].split() == ["100", "500", "32"]
    assert lines[3:] == [
        "1000    900 (812 to 990) [x]",
        "In every row: experiment = toy.",
        "A remark.",
        "[x] Extrapolated, not measured.",
    ]


def test_markdown_names_the_ratio_and_keeps_text_as_text():
    table = Table(["my_key"])
    table.put(["a|b <i>\n*c* _d_\x1b"], "setup", measured("ms", 2.0, published="3", notes=("See [this](x).",)))
    assert markdown(table).splitlines() == [
        r"| my_key                  | setup (ms), ours | setup (ms), published | setup (ms), published / ours |",
        r"| ----------------------- | ---------------: | --------------------: | ---------------------------: |",
        r"| a\|b \<i\> \*c\* \_d\_� | 2.00<sup>1</sup> |                   *3* |                         1.50 |",
        "",
        r"<sup>1</sup> See \[this\](x).",
    ]
