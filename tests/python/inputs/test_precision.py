"""`precision` is a share, and every way to write one names the same point."""

from pathlib import Path

import pytest
from support import RELEASED

import cryptosweep
from cryptosweep.execution import single
from cryptosweep.inputs.targets import read_points
from cryptosweep.inputs.words import point_from_words, point_like
from cryptosweep.model.errors import BadInput
from cryptosweep.store.store import Store


@pytest.mark.parametrize(("text", "share"), [("2%", 0.02), ("0.02", 0.02), ("0.7 %", 0.007), ("50%", 0.5)])
def test_every_spelling_is_the_same_point(text, share, monkeypatch):
    monkeypatch.setattr(single, "measure_one", lambda point: point)
    Path("list.csv").write_text(f"length;Precision\n10;{text.replace('.', ',')}\n")
    sweeps = {
        "grid.yaml": f"experiments:\n- experiment: ss\n  grid: {{precision: [{text}]}}",
        "defaults.yaml": f"defaults: {{precision: {text}}}\nexperiments:\n- experiment: ss",
        "list.yaml": "experiments:\n- {experiment: ss, points: list.csv}",
        "plain.yaml": "experiments:\n- experiment: ss",
    }
    points = [point_from_words(["ss", f"precision={text}"], {}), cryptosweep.one("ss", precision=text)]
    for name, sweep in sweeps.items():
        Path(name).write_text(sweep)
        points += read_points([name], [f"precision={text}"] * (name == "plain.yaml"), {})
    wanted = cryptosweep.one("ss", precision=share)
    assert [(point.id, point.given) for point in points] == [(wanted.id, {"precision": share})] * 6


def test_a_range_may_be_in_percent():
    Path("s.yaml").write_text("experiments:\n- experiment: ss\n  grid: {precision: {from: 1%, to: 3%, step: 1%}}")
    assert [point.given["precision"] for point in read_points(["s.yaml"], [], {})] == [0.01, 0.02, 0.03]


@pytest.mark.parametrize(("text", "end"), [("2", "'2'; did you mean 2%?"), ("200", "'200'"), ("60%", "'60%'")])
def test_a_percentage_is_suggested_where_it_would_do(text, end):
    with pytest.raises(BadInput) as refusal:
        point_from_words(["ss", f"precision={text}"], {})
    assert str(refusal.value) == f"precision must be from 0.001 to 0.5, not {end}"


def test_a_record_without_the_setting_is_repeated_with_and_without_it():
    record = next(each for each in Store(RELEASED / "loose").read().records.values() if each.experiment == "kpabe")
    assert "precision" not in record.params
    again = point_like(record, [], {})
    assert again.id == record.id
    assert point_like(record, ["precision=2%"], {}).given == again.given | {"precision": 0.02}
