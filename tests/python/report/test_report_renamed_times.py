"""An older time whose name has changed its meaning never meets today's time of that name."""

from pathlib import Path

import pytest
from msgspec.structs import replace
from report_support import contents_of, made_up, older, point, section_of
from support import ROOT

from cryptosweep.families import check_renamed_times, families, read_family
from cryptosweep.model.errors import BadInput
from cryptosweep.store.labels import corrected
from cryptosweep.store.store import Store
from cryptosweep.store.table import frame


def test_only_an_older_record_is_renamed_and_its_checksum_still_holds():
    old = older(made_up(point("kpabe", attributes=2), keygen=1, encrypt=2))
    new = made_up(point("kpabe", attributes=4), keygen=4, keygen_evaluated=3)
    contents = contents_of(old, new)
    assert (contents.damaged, contents.records[old.id].metrics) == ({}, old.metrics)
    assert sorted(frame("store")[["value", "attributes", "metric"]].to_numpy().tolist()) == [
        [1, 2, "keygen_evaluated"],
        [2, 2, "encrypt"],
        [3, 4, "keygen_evaluated"],
        [4, 4, "keygen"],
    ]


def test_the_papers_items_take_the_papers_quantity_from_older_and_new_records_alike():
    reference = Store(ROOT / "results" / "reference").read().records
    shown = [corrected(each) for each in reference.values() if each.experiment in ("kpabe", "dmcfe")]
    for item, column, step, today in (
        ("kpabe:table-II", "keygen", "keygen", "keygen_evaluated"),
        ("kpabe:table-II", "decrypt", "decrypt", "decrypt_evaluated"),
        ("fentec:table-10", "dmcfe keygen, one client", "keygen", "keygen_client"),
        ("fentec:table-13", "dmcfe encrypt, one client", "encrypt", "encrypt_client"),
    ):
        cell = next(iter(section_of(item, *shown).table.rows.values()))[column]
        (record,) = cell.records
        assert cell.value == pytest.approx(1000 * reference[record.id].metrics[step].value)
        new = replace(record, metrics=made_up(point("kpabe"), **{step: 9, today: 2}).metrics)
        assert next(iter(section_of(item, new).table.rows.values()))[column].value == 2000


def test_an_older_puncture_fills_the_thesiss_figure_only_where_no_newer_one_could_meet_it():
    def punctures(*records):
        rows = section_of("bfe:figure-4.1", *map(corrected, records)).table.rows
        return [cell for key, row in rows.items() if "puncture" in key[-1] for cell in row.values() if cell.value]

    old = older(made_up(point("bfe", curve="bn-382", punctures=5000, repeats=1, trials=0), puncture=5e-6))
    new = made_up(point("bfe", curve="bn-382", punctures=10000, repeats=1, trials=0), puncture=1e-6)
    assert corrected(old).metrics.keys() == {"puncture_older"}
    (alone,) = punctures(old)
    assert alone.value == pytest.approx(0.005) and "older puncture" in alone.notes[0]
    assert [cell.value for cell in punctures(old, new)] == [pytest.approx(0.001)]


def test_every_family_renames_to_metrics_that_it_has():
    for family in families().values():
        check_renamed_times(family)
    Path("kpabe").mkdir()
    Path("kpabe/CMakeLists.txt").touch()
    for text, meant in (("kpabe: {keygen: keygen_evalated}", "keygen_evaluated"), ("kpabee: {}", "kpabe")):
        Path("kpabe/family.yaml").write_text(f"renamed_times:\n  {text}\n")
        with pytest.raises(BadInput, match=f"family.yaml:2: .*did you mean '{meant}'"):
            check_renamed_times(read_family(Path("kpabe")))
