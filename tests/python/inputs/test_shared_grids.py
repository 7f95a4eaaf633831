"""One grid for several experiments."""

from pathlib import Path

import pytest

from cryptosweep.execution import plan, turns
from cryptosweep.inputs.targets import read_points
from cryptosweep.model.errors import BadInput
from cryptosweep.model.point import Estimate


def points_of(entry):
    Path("sweep.yaml").write_text(f"experiments:\n  - experiment: [ipfe-ddh, ipfe-ddh-ec, fhipe]\n    {entry}\n")
    return read_points(["sweep.yaml"], [], {})


def test_a_key_applies_to_the_experiments_that_have_it():
    points = points_of("grid: {length: [1, 2], curve: bn-254}\n    exclude: [{length: 2, curve: bn-254}]")
    assert list(map(str, points)) == [
        *("ipfe-ddh length=1", "ipfe-ddh length=2", "ipfe-ddh-ec length=1", "ipfe-ddh-ec length=2"),
        "fhipe length=1 curve=bn-254",
    ]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [("grid: {lenght: 1}", "sweep.yaml:3: unknown parameter 'lenght'"), ("points: [{curve: p-256}]", "sweep.yaml:3")],
)
def test_a_key_or_a_value_that_suits_none_is_refused(entry, cause):
    with pytest.raises(BadInput, match=cause):
        points_of(entry)


def test_a_cell_stays_in_one_batch_and_one_round_of_turns():
    points = points_of("grid: {length: {from: 1, to: 20}, variant: [selective, adaptive]}")
    tasks = [plan.Task(point, Estimate(1, 2**20, 0)) for point in points]
    for seconds in (2, 12, 1000):
        groups = [group for batch in plan._pack(tasks, seconds, 1000) for group in turns.groups(batch)]
        assert sorted(task.point.id for group in groups for task in group) == sorted(point.id for point in points)
        lengths = [{task.point.params["length"] for task in group} for group in groups]
        assert sum(map(len, lengths)) == 20
    assert max(map(len, plan._pack(tasks, 2, 3))) == 1  # no job may be long enough for a whole cell
