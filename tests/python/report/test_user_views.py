"""`plot`, `table` and the views of a sweep file, on made-up records."""

import csv
from pathlib import Path

import pytest
from msgspec.structs import replace
from report_support import contents_of, disturbed, made_up, measured_on, older, point, with_size, with_time

from cryptosweep.cli.app import main
from cryptosweep.model.errors import BadInput
from cryptosweep.model.security import Security
from cryptosweep.model.views import FigureView, Sweep, TableView
from cryptosweep.report.figure_legend import Legend
from cryptosweep.report.grid import grid_of
from cryptosweep.report.views import section_of, sections_of

LENGTHS = (10, 100, 1000)


def timed(experiment="ipfe-ddh", seconds=None, **params):
    """Encryption takes a millisecond an entry, and decryption grows as the square root."""
    length = params.get("length", 10)
    record = made_up(point(experiment, **params), encrypt=seconds or length / 1000, decrypt=length**0.5 / 1000)
    return with_size(record, "ciphertext", 32 * length)


def curve(experiment="ipfe-ddh", **params):
    return [timed(experiment, length=length, **params) for length in LENGTHS]


def on_day(day, record, **facts):
    return measured_on(record, started=f"2026-01-{day:02}T00:00:00.000+00:00", **facts)


def lost(record, status="skipped"):
    return measured_on(replace(record, status=status, reason="needs 9 GiB", metrics={}), cpu=None)


def figure(records, ids=None, **fields):
    return section_of(FigureView(**{"name": "f", "x": "length", "y": ["encrypt"]} | fields), contents_of(*records), ids)


def table(records, **fields):
    view = TableView(**{"name": "t", "rows": ["experiment", "length"], "columns": ["encrypt"]} | fields)
    return section_of(view, contents_of(*records)).table


def curves(section):
    return {label: sorted((x, cell.value) for x, cell in own) for label, own in section.figure[0].series.items()}


def notes(section):
    return [entry.text for entry in Legend(section.figure).notes() if "collusion" not in entry.text]


def values(table, title="encrypt"):
    return {key: cells[title].value for key, cells in table.rows.items()}


@pytest.fixture
def run(capsys):
    def command(line, status=0):
        assert main(line.split()) == status
        return "".join(capsys.readouterr())

    return command


def rows_of(path):
    with open(path) as file:
        return list(csv.DictReader(file))


def test_the_commands_write_each_format_and_no_other_file(run):
    contents_of(*curve(), folder="a")
    contents_of(*curve("ipfe-ddh-ec"), folder="b")
    said = run("plot a b --x length --y encrypt,ciphertext --series experiment --fit --out out/f.pdf --out out/f.SVG")
    assert "ipfe-ddh-ec: encrypt and ciphertext against length: exponent 1.00 (95% interval 1.00 to 1.00)" in said
    run("table a b --rows experiment,length --columns encrypt,decrypt --page acm --out out/t.tex --out out/t.md")
    written = {path.name: path.read_bytes() for path in Path("out").iterdir()}
    assert written.keys() == {"f.pdf", "f.SVG", "t.tex", "t.md"}
    assert written["f.pdf"].startswith(b"%PDF") and b"<svg" in written["f.SVG"]
    assert b"\\toprule" in written["t.tex"] and b"31.6" in written["t.tex"] and b"| ipfe-ddh-ec" in written["t.md"]


def test_the_terminal_rounds_and_the_csv_file_has_every_digit_and_the_ids(run):
    records = [with_time(each, "decrypt", interval=(0.001, 0.05)) for each in curve(bound=7)]
    contents_of(*records)
    lines = run("table store --rows experiment,length --columns decrypt").splitlines()
    assert [line.split() for line in lines[:4]] == [
        ["length", "decrypt", "(ms)"],
        ["10", "3.16"],
        ["100", "10.0"],
        ["1000", "31.6"],
    ]
    assert "".join(lines).count("ipfe-ddh") == 1 and "".join(lines).count("bound=7") == 1
    run("table store --rows experiment,length --columns decrypt --out t.csv")
    found = [(row["id"], float(row["decrypt (s) ours"]), row["decrypt (s) high"]) for row in rows_of("t.csv")]
    assert found == [(each.id, each.metrics["decrypt"].value, "0.05") for each in records]


@pytest.mark.parametrize(
    "conditions, lengths",
    [
        ("bound=2^15", [10]),
        ("length=1e2,1_000", [100, 1000]),
        ("length=10 --where Length=100", [10, 100]),
        ("threads=1 --where tables=yes --where length=10,100 --where bound=2**15", [10]),
        ("precision=2%", [1000]),
        ("security_bits=127 --where machine=cpu --where started=2020-01-01T00", [10, 100, 1000]),
    ],
)
def test_conditions_are_typed_as_elsewhere_and_match_defaults(run, conditions, lengths):
    contents_of(timed(length=10, bound=2**15), timed(length=100), timed(length=1000, precision=0.02))
    run(f"table store --rows length --columns encrypt --where {conditions} --out t.csv")
    assert [int(row["length"]) for row in rows_of("t.csv")] == lengths


@pytest.mark.parametrize(
    "words, message",
    [
        ("--x lenght --y encrypt", "--x: unknown parameter or metric 'lenght'; did you mean 'length'?"),
        ("--x length --y encrpyt", "--y: unknown metric 'encrpyt'; did you mean 'encrypt'?"),
        ("--x length --y setup", "there is nothing to draw. ipfe-ddh: no setup (not reported"),
        ("--x length --y encrypt --where length=7", "no record has length=7; there is 10, 100, 1000"),
        ("--x length --y encrypt --where length", "--where: expected key=value"),
        ("--x length --y encrypt --where length=1,000", "could be one number or several"),
        ("--x variant --y encrypt --fit", "--fit: a number is needed, and variant is none"),
        ("--x length --y encrypt --extrapolate big", "--extrapolate: 'big' is not a number"),
        ("--x length --y encrypt --page a4", "--page: unknown page 'a4'"),
        ("--x security --y encrypt", "none of the chosen records has a value for security"),
        ("--x length --y encrypt --out ./store/../store/measurements.csv", "measurements.csv belongs to the store"),
        ("--x length --y encrypt --out store/points/t.csv", "--out: store/points belongs to the store"),
        ("--x length --y encrypt --out f.jpg", "--out: f.jpg must be a file that ends in .pdf"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(run, words, message):
    contents_of(*curve())
    (line,) = run(f"plot store {words} --out f.pdf", status=2).splitlines()
    assert message in line and not Path("f.pdf").exists()


def test_records_at_one_place_become_curves_and_rows_of_their_own():
    records = [timed(length=n, bound=b, seconds=n * b) for n in (1, 2) for b in (3, 5)]
    assert curves(figure(records)) == {"ipfe-ddh, bound=3": [(1, 3), (2, 6)], "ipfe-ddh, bound=5": [(1, 5), (2, 10)]}
    shown = table(records)
    assert shown.keys == ["length", "bound"]
    assert values(shown) == {("1", "3"): 3, ("1", "5"): 5, ("2", "3"): 6, ("2", "5"): 10}


def test_a_choice_parts_a_curve_even_where_no_two_records_meet():
    records = [*curve(variant="selective"), timed(length=5000, variant="adaptive")]
    assert sorted(map(len, curves(figure(records)).values())) == [1, 3]


def test_what_follows_x_or_the_experiment_parts_no_curve_and_is_told():
    section = figure([*(timed(length=n, bound=2 * n) for n in LENGTHS), *curve("ipfe-ddh-ec", bound=9)])
    assert {label: len(own) for label, own in curves(section).items()} == {
        "ipfe-ddh, bound varies": 3,
        "ipfe-ddh-ec, bound=9": 3,
    }


def test_what_a_level_of_security_chooses_parts_no_curve():
    records = [made_up(point("fame", security=level), encrypt=level) for level in (80, 96, 128)]
    assert len({record.params["curve"] for record in records}) == 2
    assert curves(figure(records, x="security")) == {"fame, curve varies": [(80, 80), (96, 96), (128, 128)]}


def test_schemes_side_by_side_have_one_series_for_each_level():
    names = ("fame", "ipfe-ddh", "ipfe-ddh-ec")
    records = [made_up(point(name, security=level), encrypt=level) for name in names for level in (80, 128)]
    assert curves(figure(records, x="experiment")) == {
        f"security={level}": [(0, level), (1, level), (2, level)] for level in (80, 128)
    }
    assert list(curves(figure([made_up(point("fame"), encrypt=1)], x="experiment")))[-1] == "security unset"


def test_the_range_of_an_older_records_samples_is_never_called_an_interval(run):
    old = with_time(older(timed(length=10)), "encrypt", samples=(0.005, 0.01, 0.03))
    new = with_time(timed(length=100), "encrypt", interval=(0.09, 0.11))
    assert notes(figure([old])) == ["Bars span the samples."]
    assert notes(figure([new])) == ["Bars are 95% intervals, but span the samples of older records."]
    assert notes(figure([], [new.id])) == ["Bars are 95% intervals."]
    run("table store --rows length --columns encrypt --out t.csv")
    assert [row["encrypt (s) high"] for row in rows_of("t.csv")] == ["", "0.11"]


def test_a_metric_on_the_x_axis_that_was_not_measured_says_so(run):
    *measured, last = curve()
    section = figure([*measured, with_time(last, "ciphertext", basis="extrapolated")], x="ciphertext")
    assert section.figure[0].x_label == "ciphertext, partly extrapolated (B)"
    assert "ciphertext is partly extrapolated, not measured." in section.table.remarks
    run("plot store --x ciphertext --y encrypt --out t.csv")
    assert [row["ciphertext (B) basis"] for row in rows_of("t.csv")] == ["measured", "measured", "extrapolated"]


def test_labels_and_headings_name_the_origin_and_nothing_repeats_it():
    runs = [("aaa", "old", "Alpha"), ("bbb", "new", "Alpha"), ("bbb", "new", "Beta")]
    records = [
        on_day(day, each, commit=commit, build=build, cpu=cpu)
        for day, (commit, build, cpu) in enumerate(runs, start=1)
        for each in curve()
    ]
    section = figure(records, history=True, fit=True)
    assert set(curves(section)) == {f"ipfe-ddh, {cpu}, commit={commit}" for commit, _, cpu in runs}
    assert not any("build" in note for note in notes(section))
    assert not grid_of(table([], history=True)).notes and not grid_of(table([], rows=["machine", "length"])).notes
    rebuilt = on_day(4, timed(length=7, variant="selective"), build="newer", cpu="Beta")
    assert set(curves(figure([rebuilt]))) == {
        "ipfe-ddh, variant=selective, build=newer",
        "ipfe-ddh, variant=adaptive, build=new",
    }
    assert "This is from build newer on Beta." in grid_of(table([])).notes.values()


def test_a_value_that_was_given_and_the_same_one_chosen_by_the_driver_are_both_shown():
    chosen = [replace(each, derived={"clients": 10}) for each in curve("decentralized-ddh")]
    section = figure([*chosen, timed("decentralized-ddh", length=10, clients=10)])
    assert sorted(map(len, curves(section).values())) == [1, 3] and len(section.table.rows) == 4


def test_the_best_sampled_is_taken_but_never_over_a_wrong_answer():
    few = with_time(timed(repeats=1, seconds=1), "encrypt", samples=(1,))
    many = with_time(timed(repeats=3, seconds=2), "encrypt", samples=(2, 2, 2))
    section = figure([few, many, lost(timed(repeats=99))])
    assert curves(section) == {"ipfe-ddh": [(10, 2)]} and "only in repeats or precision: 2 records." in section.remark
    assert curves(figure([], x="repeats")) == {"ipfe-ddh (1 skipped)": [(1, 1), (3, 2), (99, None)]}
    assert [cell.missing for cell in table([lost(timed(repeats=2), "wrong")]).cells()] == ["wrong: needs 9 GiB"]


def test_a_lost_point_is_shown_with_its_reason():
    section = figure([*curve(), lost(timed(length=5000)), lost(timed("ipfe-ddh-ec"), "timeout")])
    assert list(curves(section)) == ["ipfe-ddh (1 skipped)", "ipfe-ddh-ec (timeout)"]
    assert "ipfe-ddh at length=5000: skipped: needs 9 GiB." in section.remark
    assert [cell.missing for cell in section.table.cells()][3:] == ["skipped: needs 9 GiB", "timeout: needs 9 GiB"]


def test_a_curve_that_one_panel_lacks_says_so():
    section = figure([*curve(), made_up(point("fhipe", length=10), encrypt=1)], y=["encrypt", "ciphertext"])
    assert list(curves(section)) == ["fhipe (no ciphertext)", "ipfe-ddh"]
    assert section.table.cells_of("ciphertext")[0].missing == "not reported by this implementation"


def test_an_experiment_without_the_key_is_left_out_aloud_unless_it_is_named():
    records = [*curve(), *curve("ipfe-ddh-ec"), made_up(point("fame"), encrypt=1)]
    assert "Left out, for having no length: fame." in figure(records).remark
    where = {"modulus_bits": [str(records[0].params["modulus_bits"])]}
    assert list(curves(figure([], where=where))) == ["ipfe-ddh"]
    both = where | {"experiment": ["ipfe-ddh-ec", "ipfe-ddh"]}
    assert list(curves(figure([], where=both))) == ["ipfe-ddh-ec", "ipfe-ddh"]


def test_a_sweep_shows_only_its_own_points():
    records = curve()
    section = figure(records, [records[0].id, records[2].id, "0" * 16])
    assert curves(section) == {"ipfe-ddh": [(10, 0.01), (1000, 1)]} and "lacks 1 of the sweep's 3" in section.remark
    with pytest.raises(BadInput, match="none of the sweep's points"):
        figure([], ["0" * 16])


def test_a_sweep_has_a_section_for_each_name_and_a_view_without_records_says_why():
    records = curve()
    views = [
        FigureView(name="both", x="length", y=["encrypt"], page="acm"),
        FigureView(name="alone", x="length", y=["encrypt"]),
        FigureView(name="empty", x="length", y=["encrypt"], where={"length": ["7"]}),
        TableView(name="both", rows=["length"], columns=["decrypt"], page="acm"),
    ]
    sweep = Sweep(name="s", is_own=True, point_ids=[each.id for each in records], views=views)
    both, alone, empty = sections_of(sweep, contents_of(*records))
    assert (list(both.table.titles), list(alone.table.titles), both.page) == (["decrypt"], ["encrypt"], "acm")
    assert curves(both) == curves(alone)
    assert not empty.figure and not empty.table.rows and "no record has length=7" in empty.remark


def test_the_metric_that_is_named_is_shown_and_unlike_work_is_marked():
    streamed = with_time(made_up(point("ss", length=10), encrypt=3, encrypt_total=3), "encrypt", includes=("storing",))
    whole = made_up(point("ipfe-ddh", length=10), encrypt=1, encrypt_total=2)
    section = figure([streamed, whole, older(timed("fhipe", seconds=5, length=10)), older(timed("dmcfe", length=10))])
    renamed, old, plain, marked = section.table.cells()
    assert (plain.value, plain.includes, plain.notes) == (1, (), ())
    assert (marked.value, marked.includes) == (3, ("encrypt includes storing",))
    assert old.value == 5 and "older record" in old.notes[0]
    assert renamed.value is None and "encrypt_client" in renamed.missing
    assert "Only for ss does encrypt include storing; encrypt_total" in section.remark
    totals = table([timed("ipfe-lwe")], columns=["encrypt_total"], where={"experiment": ["ipfe-lwe"]})
    assert "has encrypt but no total" in totals.cells()[0].missing


def test_rows_keep_collusion_standing_and_unstated_security_in_view():
    labels = {
        "ipfe-ddh": Security(bits=128, keys="public", collusion="unbounded", standing="sound"),
        "ipfe-lwe": Security(bits=20, keys="public", collusion=2, standing="toy"),
        "fhipe": Security(keys="secret"),
    }
    shown = table([replace(timed(name, length=10), security=label) for name, label in labels.items()])
    assert dict(list(shown.rows)) == {"ipfe-ddh": "", "ipfe-lwe": "toy; at most 2 keys", "fhipe": "security unstated"}


def test_x_may_be_a_metric_a_choice_or_a_derived_value_and_y_a_key():
    records = [
        replace(each, derived={"n": 4 * each.params["length"]})
        for variant in ("selective", "adaptive")
        for each in curve(variant=variant)
    ]
    by_size = figure(records, x="ciphertext")
    assert curves(by_size)["ipfe-ddh, variant=adaptive, length varies"] == [(320, 0.01), (3200, 0.1), (32000, 1)]
    assert by_size.figure[0].x_unit == "B"
    by_time = figure([], x="decrypt", where={"variant": ["adaptive"]}).table
    assert [key[0] for key in by_time.rows] == ["0.00316", "0.0100", "0.0316"] and "decrypt" not in by_time.titles
    assert list(values(by_time.source, "decrypt").values()) == [each.metrics["decrypt"].value for each in curve()]
    by_choice = figure([], x="variant")
    assert by_choice.figure[0].categories == ["adaptive", "selective"]
    assert curves(by_choice)["ipfe-ddh, length=100"] == [(0, 0.1), (1, 0.1)]
    by_n = figure([], x="derived_n", y=["security_bits"], where={"variant": ["adaptive"]})
    assert list(curves(by_n).values()) == [[(40, 127), (400, 127), (4000, 127)]]


def test_commits_stand_in_the_order_of_time_and_a_second_run_hides_nothing():
    runs = [("fff", 5), ("aaa", 4), ("aaa", 3), ("ccc", 2)]
    records = [on_day(day, timed(seconds=t), commit=c, build=c) for day, (c, t) in enumerate(runs, start=1)]
    assert curves(figure(records, x="commit")) == {"ipfe-ddh": [(0, 2)]}
    section = figure([], x="commit", history=True)
    assert section.figure[0].categories == ["fff", "aaa", "ccc"] and section.figure[0].joins_categories
    assert curves(section) == {"ipfe-ddh": [(0, 5), (1, 3), (2, 2)], "ipfe-ddh, the run before": [(1, 4)]}
    assert list(values(table([], rows=["commit"], history=True)).values()) == [5, 4, 3, 2]
    assert len(curves(figure([], history=True))) == 4


def test_machines_and_builds_never_share_a_curve(run):
    contents_of(*(on_day(1, each, cpu="Alpha") for each in curve()), folder="a")
    contents_of(*(on_day(2, each, cpu="Beta") for each in curve()), folder="b")
    assert "Several machines have measured 3 points" in run("table a b --rows length --columns encrypt")
    for words, count in (
        ("--rows machine,length", 6),
        ("--rows length --history", 6),
        ("--rows length --machine alp", 3),
    ):
        assert "Several machines" not in run(f"table a b a --columns encrypt {words} --out t.csv")
        assert len(rows_of("t.csv")) == count
    mixed = [*curve(), measured_on(timed(length=7), cpu="Beta"), measured_on(timed(length=8), build="next")]
    assert sorted(map(len, curves(figure(mixed)).values())) == [1, 1, 3]


def test_a_fit_is_in_the_legend_and_the_csv_file_and_extrapolations_are_marked(run):
    records = [*curve()[:2], disturbed(timed(length=1000, seconds=1.02), "encrypt"), lost(timed(length=10_000))]
    section = figure(records, y=["decrypt"], fit=True, extrapolate=[100, 1e6])
    (line,) = section.figure[0].fits.values()
    assert line.label == "exponent 0.50 (0.50 to 0.50)"
    assert [(x, cell.basis, cell.value) for x, cell in line.predictions] == [(1e6, "extrapolated", pytest.approx(1))]
    for command in ("plot store --x length --y encrypt", "table store --rows length --columns encrypt"):
        assert "extrapolated" in run(f"{command} --extrapolate 1e4,1e5 --out t.csv")
        *_, skipped, beyond, whole = rows = rows_of("t.csv")
        assert [row["encrypt (s) basis"] for row in rows] == ["measured"] * 3 + ["extrapolated"] * 2 + [""]
        assert float(whole["encrypt exponent low"]) < 1 < float(whole["encrypt exponent high"]) < 1.1
        assert float(beyond["encrypt (s) low"]) < 100 < float(beyond["encrypt (s) high"])
        assert beyond["length"] == "100000" and beyond["encrypt (s) quality"] == "disturbed"
        assert "needs 9 GiB" in skipped["notes"]


def test_a_fit_says_when_it_has_too_few_points_or_fits_badly():
    bent = [timed("fhipe", length=n, seconds=50 + n) for n in LENGTHS]
    section = figure([*curve()[:2], *bent], fit=True, extrapolate=[1e6])
    assert list(curves(section))[1].endswith("(too few points for a fit)")
    (line,) = section.figure[0].fits.values()
    assert line.label.endswith("fits badly") and "fits badly" in line.predictions[0][1].notes[0]
    assert "it needs values above 0 at 3 sizes, and has 2" in section.remark
    assert [key[0] for key in section.table.rows if key[1] == "1000000"] == ["fhipe"]
