"""`import cryptosweep`, as docs/python.md describes it."""

import os
import re
import shutil
import signal
from pathlib import Path

import numpy
import pytest
from support import ROOT, one

import cryptosweep


def test_every_exported_name_exists():
    assert all(getattr(cryptosweep, name).__name__ == name for name in cryptosweep.__all__)
    assert not hasattr(cryptosweep, "two")


@pytest.mark.usefixtures("drivers")
@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"x": [1, 500], "y": numpy.array([4, 5]), "singleton": True}, "ss x=1,500 y=4,5 singleton=true"),
        ({"circuit": "parity", "x": (True, False), "y": range(2), "seed": None}, "ss circuit=parity x=1,0 y=0,1"),
        ({"length": 1e1, "seed": "2^4"}, "ss length=10 seed=16"),
        ({"circuit": "bristol", "file": Path("and.txt")}, "ss circuit=bristol file=and.txt"),
        ({"false_positive": 1e-5}, "bfe-parameters false_positive=0.00001"),
        ({"policy": "a&&b", "have": ["a", "b"]}, "fame policy=a&&b have=a,b"),
    ],
)
def test_python_values_give_the_point_of_the_command_line(params, words):
    Path("and.txt").write_text("1 3\n2 1 1\n1 1\n2 1 0 1 2 AND\n")
    record = cryptosweep.one(words.split()[0], repeats=1, **params)
    expected = one(*words.split(), "repeats=1")
    assert isinstance(record, cryptosweep.Record)
    assert (record.status, record.id, record.output) == ("ok", expected["id"], expected["output"])


@pytest.mark.usefixtures("drivers")
def test_a_budget_limits_the_point():
    record = cryptosweep.one("ss", length=10_000, budget={"disk": "1M", "seconds": 30})
    assert (record.status, record.provenance.budget.seconds) == ("skipped", 30)


@pytest.mark.usefixtures("drivers")
def test_measuring_leaves_the_callers_process_as_it_was():
    def state():
        return os.sched_getaffinity(0), dict(os.environ), [signal.getsignal(each) for each in signal.Signals]

    before = state()
    assert cryptosweep.one("ss", length=3).is_ok
    assert state() == before


@pytest.mark.parametrize(
    ("params", "cause"),
    [({"lenght": 3}, "did you mean 'length'"), ({"length": 1.5}, "not a whole number"), ({"x": []}, "missing")],
)
def test_a_mistake_raises_bad_input(params, cause):
    with pytest.raises(cryptosweep.BadInput, match=cause):
        cryptosweep.one("ss", **params)


def test_a_missing_store_is_bad_input():
    with pytest.raises(cryptosweep.BadInput, match="absent"):
        cryptosweep.load("absent")


@pytest.mark.usefixtures("drivers")
def test_the_documented_examples_run():
    shutil.copytree(ROOT / "results" / "reference" / "points", "results/local/points")
    shutil.copy(ROOT / "config" / "programs" / "comparison.cry", ".")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL):
        exec(example, names)
    assert names["record"].output == "32"
    assert len(names["times"]) > 1
    assert names["program"].degree > 1
