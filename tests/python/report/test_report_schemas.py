"""A mistake in a paper's mapping, numbers or claims is refused with its file and line."""

import functools
import shutil
from pathlib import Path

import pytest

from cryptosweep.inputs import claims, published
from cryptosweep.model.errors import BadInput


@pytest.fixture
def edit(monkeypatch):
    """Changes a copy of one of the files, and gives the number of the changed line."""
    monkeypatch.setattr(published, "PUBLISHED", Path(shutil.copytree(published.PUBLISHED, "published")))
    monkeypatch.setattr(claims, "CLAIMS", Path(shutil.copytree(claims.CLAIMS, "claims")))
    monkeypatch.setattr(published, "paper", functools.cache(published.Paper))
    monkeypatch.setattr(published, "_catalogue_in", functools.cache(published._catalogue_in.__wrapped__))

    def edited(file, old, new):
        text = Path(file).read_text()
        Path(file).write_text(text.replace(old, new, 1))
        return text[: text.index(old)].count("\n") + 1

    return edited


def all_points():
    return [point.id for item in published.items_named("fentec:*") for point in published.points_of(item)]


def refusal(read):
    with pytest.raises(BadInput) as refused:
        read()
    assert "\n" not in str(refused.value)
    return str(refused.value)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("warning:", "warnings:", "unknown field `warnings`"),
        ("set: {curve: bn-254}", "sett: {curve: bn-254}", "unknown field `sett`"),
        ("drop: [curve]", "drop: curve", "Expected `array`, got `str`"),
        ("budget: {seconds: 3600}", "budget: {second: 3600}", "'second'"),
        ("budget: {seconds: 3600}", "budget: {seconds: -1}", ">= 1"),
        ("implementations: [gofe, cifer]", "implementation: [gofe]", "unknown field `implementation`"),
        ("metrics: {keygen: s}", "metrics: {keygen: sec}", "'sec'"),
        ("experiment: mnist", "experiment: mnsit", "unknown experiment 'mnsit'; did you mean 'mnist'?"),
        ("drop: [group]", "lookup: table-99", "unknown item 'table-99'"),
        ("text-2.2.1: table-9", "text-2.2.1: table-99", "unknown item 'table-99'"),
        ("text-2.2.1: table-9", "text-2.2.9: table-9", "unknown published passage 'text-2.2.9'"),
        ("table-4: {<<", "Table-4: {<<", "unknown item 'Table-4'; did you mean 'table-4'?"),
        ("when: {scheme: ipfe-ddh-ec}", "when: {shceme: ipfe-ddh-ec}", "did you mean 'scheme'?"),
        ("when: {item: text-3.1}", "when: {item: text-3.9}", "unknown item 'text-3.9'"),
        ("drop: [curve]", "drop: curve: x", "mapping values are not allowed"),
    ],
)
def test_a_mistake_in_a_mapping(edit, old, new, problem):
    line = edit("published/fentec.yaml", old, new)
    message = refusal(all_points)
    assert message.startswith(f"published/fentec.yaml:{line}: ")
    assert problem in message


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("metric: paramgen", "metric: paramgem", "metric 'paramgem'; did you mean 'paramgen'?"),
        ("set: {curve: bn-254}", "set: {curv: bn-254}", "parameter 'curv'; did you mean 'curve'?"),
        ("set: {repeats: 11}", "set: {repeats: many}", "'many'"),
    ],
)
def test_a_rule_that_does_not_fit_a_rows_experiment(edit, old, new, problem):
    rule = edit("published/fentec.yaml", old, new) - 1
    message = refusal(all_points)
    assert message.startswith("published/fentec.yaml: ")
    assert problem in message
    assert str(rule) in message.rpartition("the lines of its rules: ")[2].rstrip(")").split(", ")


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        ("fentec.csv", "12.9523,s,=", "12.9523,sec,=", "$.unit"),
        ("fentec.csv", "12.9523,s,=", "12.9S23,s,=", "$.value"),
        ("fentec.csv", "12.9523,s,=,", "12.9523,s,=,a note, with a comma", "beyond the last column"),
        ("fentec.csv", "length=1;bound=1000,keygen,12.9523", "length=1;bound,keygen,12.9523", "$.parameters"),
        ("catalogue.csv", "fentec,table-2,measured", "fentec,table-2,measure", "$.kind"),
    ],
)
def test_a_mistake_in_the_numbers(edit, file, old, new, problem):
    line = edit(f"published/{file}", old, new)
    message = refusal(all_points)
    assert message.startswith(f"published/{file}:{line}: ")
    assert problem in message


def test_numbers_that_a_spreadsheet_saved_give_the_same_points(edit):
    expected = all_points()
    numbers = Path("published/fentec.csv")
    numbers.write_text(numbers.read_text(), encoding="utf-8-sig", newline="\r\n")
    published.paper.cache_clear()
    assert all_points() == expected


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("at_least: 0.5", "at_lest: 0.5", "unknown field `at_lest`"),
        ("at_least: 0.5", "at_least: half", "Expected `float`, got `str`"),
        ('section: "2.1"', "section: 2.1", "Expected `str`, got `float`"),
        ("at_least: 0.5", "note: any", "needs `at_least`"),
        ("{from: 10000}", "{form: 10000}", "unknown field `form`"),
        ("item: table-8, ", "", "needs one `item`"),
        ("item: table-8,", "item: table-88,", "unknown item 'table-88'"),
        ("implementation: gofe", "implementatoin: gofe", "did you mean 'implementation'?"),
        ("scheme: ipfe-ddh,", "scheme: ipfe-dhh,", "selects no row of table-8"),
        ("implementation: gofe, ", "metric: decrpyt, ", "selects no row of table-8"),
        ("implementation: gofe, ", "", "not one curve in bound"),
        ("exponent_in: bound", "exponent_in: bounds", "did you mean 'bound'?"),
        ("exponent_in: bound", "over: {bound: 100}", "but `over` selects 1"),
    ],
)
def test_a_mistake_in_a_claim(edit, old, new, problem):
    line = edit("claims/fentec.yaml", old, new)
    message = refusal(lambda: claims.claims_of("fentec"))
    assert message.startswith((f"claims/fentec.yaml:{line}: ", "claims/fentec.yaml:2: "))  # or where the claim starts
    assert problem in message
