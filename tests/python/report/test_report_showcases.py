"""The sections for FABEO and for FENTEC's showcases."""

from msgspec.structs import replace
from report_support import made_up, measured_on, point, stored

from cryptosweep.families import load_script
from cryptosweep.report.chapters import SCRIPTS


def section(name, *records):
    script = load_script(SCRIPTS / ("fentec_heatmap.py" if "heatmap" in name else "fentec_abe.py"))
    return next(each for each in script.own_sections(stored(*records)) if each.name == name)


def test_a_gain_compares_like_points_of_one_machine():
    def cold(name, seconds, **params):
        return made_up(point(name, **{"attributes": 5, "tables": False} | params), encrypt=seconds)

    unlike = [cold("fame", 7, tables=True), cold("fame", 8, curve="bn-254"), cold("fame", 9, threads=2)]
    unlike.append(cold("fame", 10, backend="portable"))
    elsewhere = [cold("fabeo-kp", 1), measured_on(cold("gpsw", 1), cpu="another CPU")]
    rows = section("fentec-fabeo-gains", cold("fabeo-cp", 2), cold("fame", 12), *unlike, *elsewhere).table.rows
    gains = {(over, state): row["encrypt time, older over FABEO"].value for (_, over, state, _), row in rows.items()}
    assert gains == {("FAME", "cold"): 6, ("GPSW", "cold"): None}


def test_fame_alone_makes_no_section_on_fabeo():
    assert not section("fentec-fabeo-tables", made_up(point("fame"), encrypt=1)).table.rows


def test_the_cost_of_tables_stands_beside_the_times_that_they_shorten():
    record = made_up(point("fabeo-cp"), encrypt=1, policy_tables=30)
    row = section("fentec-fabeo-tables", record).table.rows["10", "FABEO, ciphertext policy"]
    assert row["policy tables"].value == 30_000


def test_any_hospital_shows_who_read_what():
    reads = {"role": ["clerk"], "document": ["contact"], "granted": [2], "denied": [0]}
    record = replace(made_up(point("hospital", scheme="fame", departments=5), encrypt=1), series={"access": reads})
    assert section("fentec-hospital-access", record).table.rows["clerk", "granted"]["contact"].value == 2


def heatmap(**seconds):
    counts = {"column": [0, 1, 0, 1], "row": [0, 0, 1, 1], "travellers": [3, 2, 0, 1]}
    record = made_up(point("heatmap", travellers=3, side=2), **seconds)
    return replace(record, derived={"places": 4}, series={"heatmap": counts})


def test_the_cost_of_one_place_is_marked_as_computed():
    record = heatmap(encrypt_client=8, decrypt_total=4, ciphertext=4)
    cell = section("fentec-heatmap", record).table.rows["heatmap, for each place", "3"]["encrypt client"]
    assert (cell.value, cell.basis) == (2000, "computed")


def test_a_heatmap_stands_beside_no_record_of_another_back_end():
    record = heatmap(encrypt_client=8, decrypt_total=4, ciphertext=4)
    for backend, is_shown in [("auto", True), ("portable", False)]:
        rival = made_up(point("dmcfe", length=3, bound=1, backend=backend), encrypt_client=1)
        assert (("dmcfe, one inner product", "3") in section("fentec-heatmap", record, rival).table.rows) == is_shown


def test_the_map_has_its_first_row_at_the_bottom():
    found = section("fentec-heatmap-counts", heatmap(encrypt_client=1, decrypt_total=1, ciphertext=1))
    assert [[cell.value for cell in row.values()] for row in found.table.rows.values()] == [[0, 1], [3, 2]]
    assert found.figure[0].shades == [[3, 2], [0, 1]]
