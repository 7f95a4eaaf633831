"""What the commands say of disturbed times, and `--rerun disturbed`."""

from pathlib import Path

import pytest
from store_support import command, joined, measured, sampled, typed
from support import sweep_of

from cryptosweep.cli import one
from cryptosweep.cli.dry_run import print_plan
from cryptosweep.execution.plan import Plan
from cryptosweep.execution.profile import Profile
from cryptosweep.workflow.invocation import Invocation
from cryptosweep.workflow.options import RunOptions
from cryptosweep.workflow.run import Run
from cryptosweep.workflow.summary import summarize


def run_of(**config):
    """On a store with a steady point, a disturbed one, and one whose times have no quality."""
    if not Path("store").exists():
        joined("store", sampled("steady", n=1), sampled("disturbed", n=2), measured(n=3))
    sweep = sweep_of(*({"n": n, "rate": 1.0} for n in (1, 2, 3)))
    options = RunOptions.from_config({"sweep": sweep, "out": "store", **config}, config)
    return Run.invoked(options, Profile(), Invocation.with_profile(None, []))


@pytest.mark.parametrize(
    ("config", "again", "line"),
    [
        ({}, [], "1 (1 kept; --rerun disturbed measures them again)"),
        ({"rerun": "disturbed"}, [2], "1 (measured again)"),
        ({"rerun": ["failed", "disturbed"], "keep_stale": True}, [2], "1 (measured again)"),
    ],
)
def test_only_disturbed_points_are_measured_again_and_only_on_request(config, again, line, capsys):
    run = run_of(**config)
    contents = run.store.read()
    pending = run.pending(contents)
    assert [point.params["n"] for point in pending] == again
    print_plan(run, pending, contents, Plan([], []))
    assert f"disturbed       {line}\n" in capsys.readouterr().out


def test_a_run_and_status_count_the_disturbed_points(capsys):
    assert summarize(run_of())
    for text in (capsys.readouterr().out, command("status", "store")):
        assert "some times of 1 point; run with --rerun disturbed" in text
    assert "isturbed" not in command("status", joined("quiet", sampled("steady")))


@pytest.mark.parametrize(("quality", "mark"), [("steady", ""), ("disturbed", "  [disturbed]")])
def test_one_prints_how_a_time_was_sampled(quality, mark, monkeypatch):
    monkeypatch.setattr(one, "measure_one", lambda *_, **__: typed(sampled(quality)))
    facts = "(1.00 us to 30.0 us, 3 retaken, first call 40.0 us, includes storing)"
    assert f" 25.0 us{mark}  {facts}\n" in command("one", "faulty")
