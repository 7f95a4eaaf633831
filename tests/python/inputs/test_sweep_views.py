from pathlib import Path

import msgspec
import pytest

from cryptosweep.inputs.targets import read_sweeps
from cryptosweep.model.errors import BadInput
from cryptosweep.model.views import FigureView, Sweep, TableView

POINTS = "experiments:\n  - {experiment: [ipfe-ddh, ipfe-ddh-ec], grid: {length: [10, 100]}}\n"
VIEWS = """\
page: acm
figures:
  - {name: encrypt, x: length, y: [encrypt, ciphertext], series: experiment, fit: true, page: lncs}
tables:
  - name: costs
    rows: [experiment, length]
    columns: [encrypt, decrypt]
    where: {bound: [2^15, 1e3], variant: Adaptive, collusion: unbounded}
    extrapolate: 1e6
"""
CONDITIONS = {"bound": ["32768", "1000"], "variant": ["adaptive"], "security_collusion": ["unbounded"]}
EXPECTED = [
    FigureView(name="encrypt", x="length", y=["encrypt", "ciphertext"], series=["experiment"], fit=True),
    TableView(
        name="costs",
        rows=["experiment", "length"],
        columns=["encrypt", "decrypt"],
        where=CONDITIONS,
        page="acm",
        fit=True,
        extrapolate=[1e6],
    ),
]


def sweeps(text, *more, overrides=(), encoding="utf-8"):
    Path("s.yaml").write_bytes(text.encode(encoding))
    return read_sweeps(["s.yaml", *more], list(overrides), {}, is_taken=lambda name: name == "experiment-ss")[1]


def test_views_are_read_and_can_be_stored():
    (sweep,) = sweeps(POINTS + VIEWS)
    assert (sweep.name, sweep.is_own, len(sweep.point_ids), sweep.views) == ("s", True, 4, EXPECTED)
    assert msgspec.json.decode(msgspec.json.encode(sweep), type=Sweep) == sweep


def test_a_file_as_people_save_it_gives_the_same_views():
    typed = VIEWS.replace("[encrypt, decrypt]", "Encrypt, DECRYPT").replace("true", "Yes").replace("acm", "ACM")
    assert sweeps((POINTS + typed).replace("\n", "\r\n"), encoding="utf-16")[0].views == EXPECTED


def test_a_sweep_has_its_own_points_with_those_it_includes_after_set():
    Path("inner.yaml").write_text(POINTS + VIEWS)
    Path("other.yaml").write_text("experiments: [{experiment: fhipe}]")
    text = "defaults: {bound: 7}\ninclude: [inner.yaml]\nexperiments: [{experiment: dmcfe}]"
    Path("s.yaml").write_text(text)
    points, (outer, inner, other) = read_sweeps(["s.yaml", "other.yaml"], ["length=5"], {})
    named = {point.id: (point.experiment.name, point.params["length"], point.params["bound"]) for point in points}
    assert [named[each] for each in inner.point_ids] == [("ipfe-ddh", 5, 7), ("ipfe-ddh-ec", 5, 7)]
    assert [named[each][0] for each in outer.point_ids] == ["ipfe-ddh", "ipfe-ddh-ec", "dmcfe"]
    assert [named[each][0] for each in other.point_ids] == ["fhipe"]
    assert (outer.views, inner.views) == ([], EXPECTED)


def test_a_file_that_is_named_twice_has_its_views_once():
    assert [sweep.views for sweep in sweeps(POINTS + VIEWS, "./s.yaml")] == [EXPECTED]


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("x: length", "x: lenght", "s.yaml:5: unknown parameter or metric 'lenght'; did you mean 'length'?"),
        ("x: length", "x: attributes", "s.yaml:5: unknown parameter or metric 'attributes'"),
        ("x: length", "x: [length, bound]", "s.yaml:5: a figure has one x; name bound under series"),
        ("x: length", "x: variant", "s.yaml:5: fit: a number is needed, and variant is none"),
        ("x: length, ", "", "s.yaml:5: the figure has no x"),
        ("ciphertext", "cyphertext", "s.yaml:5: unknown metric 'cyphertext'; did you mean 'ciphertext'?"),
        ("ciphertext", "variant", "s.yaml:5: y: a number is needed"),
        ("series: experiment", "series: decrypt", "s.yaml:5: decrypt is a metric"),
        ("series:", "serie:", "s.yaml:5: unknown key 'serie'; did you mean 'series'?"),
        ("page: acm", "page: iee", "s.yaml:3: unknown page 'iee'; did you mean 'ieee'?"),
        ("[encrypt, decrypt]", "[]", "s.yaml:9: the list is empty"),
        ("Adaptive", "adaptve", "s.yaml:10: variant: unknown value 'adaptve'; did you mean 'adaptive'?"),
        ("variant: Adaptive", "experiment: fame", "s.yaml:10: experiment: unknown experiment 'fame'"),
        ("1e6", "[10,000]", "s.yaml:11: '10,000' could be one number or several"),
        ("1e6", "0", "s.yaml:11: '0' is not a size"),
        ("name: costs", "name: ../my costs", "s.yaml:7: the name '../my costs' is not safe for a file"),
        ("name: costs", "name: costs.tex", "s.yaml:7: a name takes no suffix"),
        ("name: costs", "name: Experiment-SS", "s.yaml:7: the report has files of its own named 'Experiment-SS'"),
        ("name: costs", "name: Encrypt", "s.yaml:7: the name 'Encrypt' is repeated from s.yaml:5"),
        ("name: costs", "name: encrypt", "s.yaml:7: a figure and a table of one name have one page"),
        ("tables:", "  - {name: encrypt, x: bound, y: setup}\ntables:", "s.yaml:6: the name 'encrypt' is repeated"),
    ],
)
def test_a_slip_is_refused_with_its_line(old, new, message):
    with pytest.raises(BadInput) as refusal:
        sweeps(POINTS + VIEWS.replace(old, new))
    assert str(refusal.value).startswith(message)


def test_a_figure_and_a_table_may_share_a_name_and_name_a_derived_value():
    (sweep,) = sweeps(
        POINTS + VIEWS.replace("costs", "encrypt").replace("x: length", "x: derived_n").replace("acm", "lncs")
    )
    assert [view.name for view in sweep.views] == ["encrypt"] * 2 and sweep.views[0].x == "derived_n"
