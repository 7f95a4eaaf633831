"""`one --under`. The tools here are sh and env, which every machine has."""

import json
import os
import signal
import subprocess
from pathlib import Path

import msgspec
import pytest
from support import LAUNCHER, one, refusal, start, wait_for

from cryptosweep.execution.single import measure_one
from cryptosweep.execution.under import Tool
from cryptosweep.inputs.words import point_from_words
from cryptosweep.model.record import Record
from cryptosweep.store.staleness import is_stale
from cryptosweep.toolchain import build
from cryptosweep.toolchain.driver import Driver


@pytest.mark.parametrize(
    ("tool", "message"),
    [("no-such-tool -g", "no program 'no-such-tool'"), (" ", "needs a command"), ("sh -c 'a", "no closing quotation")],
)
def test_a_bad_tool_is_refused(tool, message):
    assert message in refusal("one", "faulty", "--under", tool)


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("./gdb", ["--args"]),
        ("./gdb --args", ["--args"]),
        ("./cuda-gdb -ex 'break main'", ["-ex", "break main", "--args"]),
        ("./perf record '$HOME' *", ["record", "$HOME", "*"]),
    ],
)
def test_the_words_before_the_driver(text, arguments):
    program = text.split()[0]
    Path(program).touch(mode=0o755)
    assert Tool.parse(text).words == [program, *arguments]


@pytest.fixture
def without_symbols(drivers, monkeypatch):
    """The usual driver stands in, since the other takes a minute to build."""
    monkeypatch.setattr(Tool, "driver", lambda _, family, mpi, cuda: Driver.on_host(family, mpi, cuda))


@pytest.mark.usefixtures("without_symbols")
def test_no_budget_ends_a_point_and_its_times_are_marked():
    point = point_from_words(["faulty", "megabytes=300", "sleep=1"], {"seconds": 0.5, "memory": 200 * 2**20})
    assert measure_one(point).is_failure
    record = measure_one(point, under="env")
    assert record.is_ok
    assert "times are under env" in record.reason


@pytest.mark.parametrize(
    ("fault", "tool", "status", "reason"),
    [
        ("none", "true", "failed", "true exited with status 0, and the driver gave no result"),
        ("segfault", "env", "failed", "env was killed by signal 11, and the driver gave no result"),
        ("none", """sh -c '"$@"; exit 9' sh""", "failed", "sh exited with status 9 after a right result"),
        ("wrong", """sh -c '"$@"; exit 0' sh""", "wrong", "2"),
    ],
)
@pytest.mark.usefixtures("without_symbols")
def test_how_a_point_ended_is_told(fault, tool, status, reason):
    record = measure_one(point_from_words(["faulty", f"fault={fault}"], {}), under=tool)
    assert record.status == status
    assert reason in record.reason


@pytest.mark.full
@pytest.mark.usefixtures("drivers")
@pytest.mark.xdist_group("under")  # so that one worker waits for the build
class TestTheDriverWithSymbols:
    def test_the_tool_has_the_users_input_and_folder_and_leaves_stdout_to_the_record(self):
        tool = """sh -c 'read word; echo "tool read $word"; cp "$1" driver; cp "$4" request; exec "$@"' sh"""
        command = [LAUNCHER, "one", "faulty", "--json", "--under", tool]
        done = subprocess.run(command, input="hello\n", capture_output=True, text=True, check=True)
        assert "tool read hello" in done.stderr
        assert json.loads(Path("request").read_text())["spare_seconds"] == 0
        assert b".debug_line" in Path("driver").read_bytes()
        record = msgspec.json.decode(done.stdout, type=Record)
        assert record.is_ok
        assert record.provenance.build == one("faulty")["provenance"]["build"] + "-under-sh"
        assert is_stale(record)
        assert Path("driver").stat().st_size > 2 * build.driver_path("faulty", "conda").stat().st_size

    def test_each_rank_runs_under_the_tool(self):
        tool = """sh -c 'touch rank-$OMPI_COMM_WORLD_RANK; exec "$@"' sh"""
        assert one("faulty", "ranks=2", "oversubscribe=true", "--under", tool)["output"] == "2"
        assert sorted(os.listdir()) == ["rank-0", "rank-1"]

    def test_the_tool_decides_what_ctrl_c_means(self):
        tool = """sh -c 'trap "exec \\"\\$@\\"" INT; touch waiting; while :; do sleep 0.05; done' sh"""
        with start("one", "faulty", "--under", tool) as process:
            wait_for(Path("waiting").exists, seconds=1500)
            os.killpg(process.pid, signal.SIGINT)
            assert "times are under sh" in process.communicate(timeout=60)[0]
        assert process.returncode == 0
