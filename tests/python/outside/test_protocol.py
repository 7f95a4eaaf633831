"""Any program can be a driver, and is held to docs/protocol.md."""

import json
import os
import subprocess
from pathlib import Path

import msgspec
import pytest
from outside_support import SORT, command_family, family
from support import LAUNCHER, NO_REPORT, by_n, cryptosweep, one, records, sweep_of

from cryptosweep import BadInput, api
from cryptosweep.families import default_families, experiments
from cryptosweep.model import protocol
from cryptosweep.model.experiment import SETTINGS
from cryptosweep.processes import cpu_model
from cryptosweep.toolchain import build


def test_the_manuals_driver_is_measured_and_passes_describe():
    command_family(SORT)
    record = one("sort", "count=10", "repeats=3", "--family", "mine")
    time = record["metrics"]["sort"]
    assert (time["value"], time["unit"], time["quality"]) == (sorted(time["samples"])[1], "s", "unjudged")
    assert (record["provenance"]["cpu"], record["params"]["seed"]) == (cpu_model(), 1)
    assert "sort: ok at its defaults, with sort" in cryptosweep("describe", "mine").stdout
    assert sorted(path.name for path in Path("mine").iterdir()) == ["driver.py", "family.yaml"]


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ('{"samples": samples}', '{"sample": samples}', "metric 'sort': unknown key 'sample'"),
        ('{"seconds": 1e-6', '{"second": 1e-6', "the driver could not estimate it: its answer is no estimate"),
    ],
)
def test_describe_tries_the_other_verbs(old, new, finding):
    assert finding in cryptosweep("describe", command_family(SORT.replace(old, new)), status=1).stdout


@pytest.mark.usefixtures("drivers")
def test_our_drivers_speak_it_with_nothing_to_fill_in():
    for name in default_families():
        printed = subprocess.check_output([build.ensure_driver(name), "describe"])
        assert json.loads(printed) == {"protocol": 1, "experiments": protocol.experiments_in(json.loads(printed))}
    bare = protocol.experiments_in({"protocol": 1, "experiments": {"bare": {}}})["bare"]["parameters"]
    ours = experiments()["pairing-rate"].parameters
    assert bare == {name: msgspec.to_builtins(ours[name]) for name in ("security", *SETTINGS)}
    assert one("faulty")["provenance"]["cpu"] == cpu_model()


def test_a_commands_own_experiments_file_is_left_alone():
    answer = json.dumps({"protocol": 1, "experiments": {"own": {"metrics": {"n": {"unit": "count"}}}}})
    script = "#!/bin/sh\ncase $1 in describe) cat experiments.json;; estimate) echo {};; *) ./helper;; esac\n"
    helper = """echo '{"status": "ok", "metrics": {"n": 1}}'"""
    family({"family.yaml": "command: [./run]", "run": script, "experiments.json": answer, "helper": helper})
    Path("mine/published").mkdir()
    assert "Permission denied" in cryptosweep("describe", "mine", status=1).stdout
    Path("mine/helper").chmod(0o755)
    assert "own: ok" in cryptosweep("describe", "mine").stdout
    assert Path("mine/experiments.json").read_text() == answer
    assert "own" in cryptosweep("list", "--family", "mine").stdout


def test_a_program_outside_the_folder_is_in_the_build_id(monkeypatch):
    family({"a/sorter": '#!/bin/sh\nexec python3 "$@"', "b/sorter": '#!/bin/sh\nexec python3 "$@"'}, ".")
    Path("far.py").write_text(SORT)
    family({"family.yaml": f"command: [sorter, {Path('far.py').absolute()}]"})
    path, builds = os.environ["PATH"], []
    for folder, edit in (("a", ""), ("a", ""), ("b", ""), ("b", "\n")):
        monkeypatch.setenv("PATH", f"{Path(folder).absolute()}:{path}")
        Path("far.py").write_text(SORT + edit)
        builds.append(api.one("sort", family="mine", count=1).provenance.build)
    assert builds[0] == builds[1] and len(set(builds)) == 3


def test_a_family_may_change_while_its_sweep_runs_and_a_new_default_is_another_point():
    edit = f"    open({str(Path('mine/driver.py').absolute())!r}, 'w').write(open('other.py').read())\n"
    edit += (
        f"    __import__('subprocess').run([{str(LAUNCHER)!r}, 'list', '--family', {str(Path('mine').absolute())!r}])\n"
    )
    other = SORT.replace('"default": 1000', '"default": 7').replace('{"sort": {', '{"sorting": {')
    family({"other.py": other})
    slow = SORT.replace("1e-6", "1e-2")  # by its estimates, so that each point has a job
    command_family(slow.replace("def run(params):\n", f"def run(params):\n{edit}"))
    sweep = sweep_of({"repeats": 1}, {"count": 5}, experiment="sort", families=["mine"])
    cryptosweep("run", sweep, "--", "--cores", "1", *NO_REPORT[1:])
    assert sorted((each["params"]["count"], *each["metrics"]) for each in records()) == [(5, "sort"), (1000, "sort")]
    cryptosweep("run", sweep, "--keep-stale", *NO_REPORT)
    assert sorted((each["params"]["count"], *each["metrics"]) for each in records()) == [(5, "sort"), (7, "sorting")]


def with_parameter(name="n", **fields):
    return {"protocol": 1, "experiments": {"e": {"parameters": {name: fields}}}}


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ([], "Expected `object`"),
        ({"experiments": {}}, "missing required field `protocol`"),
        ({"protocol": 2, "schemes": {}}, "it speaks protocol 2, and this release speaks 1"),
        ({"protocol": 1, "experiments": {}}, "it has no experiments"),
        ({"protocol": 1, "experiments": {"e": {"params": {}}}}, "experiment 'e': Object contains unknown field"),
        ({"protocol": 1, "experiments": {"e": {"metrics": {"t": {"unit": "ms"}}}}}, "give times in the unit s"),
        (with_parameter(type="int"), "parameter 'n': Invalid enum value 'int'"),
        (with_parameter(type="integer", defualt=1), "unknown key 'defualt'"),
        (with_parameter(type="integer", default="1"), "its default, '1', is not of its type"),
        (with_parameter(type="integer", default=0, range=[1, 2]), "not among its values"),
        (with_parameter(type="choice"), "a choice needs `choices`"),
        (with_parameter(type="integer", length_of=[{"vector": "x", "when": {}}]), "names 'x', which is no parameter"),
        (with_parameter("threads", type="integer", default=4), "the default of this setting is 1"),
        (with_parameter("a=b", type="text"), "the name may have"),
    ],
)
def test_what_is_wrong_with_a_description_is_named(answer, cause):
    with pytest.raises(BadInput) as caught:
        protocol.experiments_in(answer)
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"run": "#!/bin/sh\necho hello"}, r"describe: it printed 'hello\n', and not one JSON object"),
        ({"run": "#!/bin/sh\necho no licence >&2; exit 3"}, "it exited with status 3: no licence"),
        ({"run": "#!/bin/sh\nexec yes"}, "it was killed by signal"),
        ({"run": "echo"}, "run chmod +x on it"),
        ({}, "there is no program ./run"),
        ({"family.yaml": "command: [sh]\npackages: [numpy]"}, "family.yaml:2: pin 'numpy' as NAME==VERSION"),
        ({"family.yaml": "command: [sh]\nfiles: [../x]"}, "nothing inside the folder matches '../x'"),
        ({"family.yaml": "command: [sh]\npython: a.py", "a.py": ""}, "give one of"),
        ({"family.yaml": ""}, "give one of"),
    ],
)
def test_a_command_that_cannot_describe_itself_is_refused(files, cause):
    with pytest.raises(BadInput) as caught:
        api.one("any", family=family({"family.yaml": "command: [./run]"} | files))
    assert cause in str(caught.value)


UNRULY = """
import json, os, subprocess, sys, time
if sys.argv[1] == "describe":
    parameters = {"n": {"type": "integer", "default": 0}, "code": {"type": "text"}}
    described = {"parameters": parameters, "metrics": {"t": {"unit": "s"}}}
    print(json.dumps({"protocol": 1, "experiments": {"unruly": described}}))
elif sys.argv[1] == "estimate":
    for line in sys.stdin:
        print("{}" if "unplanned" not in line else os.abort(), flush=True)
else:
    def ok(t=1, **more): print(json.dumps({"status": "ok", "metrics": {"t": t}} | more))
    exec(json.load(sys.stdin)["params"]["code"])
"""
BEHAVIOURS = [
    ("print('warming up'); ok()", "ok", None),
    ("print(json.dumps({'status': 'ok', 'metrics': {'t': 1}}, indent=2))", "ok", None),
    ("subprocess.Popen(['sleep', '999']); ok()", "ok", None),
    ("print('all done')", "failed", "the driver printed 'all done', and no JSON object with a status"),
    ("os.write(1, bytes(range(128, 256)))", "failed", "and no JSON object with a status"),
    ("while True: os.write(1, b'y' * 2**20)", "failed", "the driver printed more than 128 MiB"),
    ("ok(); sys.exit(3)", "failed", "exited with status 3 after a good result"),
    ("ok(); ok(status='wrong')", "wrong", "the driver gave no reason"),
    ("ok(status='fine')", "failed", "Invalid enum value 'fine'"),
    ("ok(float('nan'))", "failed", "metric 't'"),
    ("ok(-1)", "failed", "a time cannot be negative"),
    ("ok({'value': 9, 'samples': [1, 2, 3]})", "failed", "not the median of its samples"),
    ("ok(metrics={'u': 1})", "failed", "metric 'u': the description does not have it"),
    ("ok(id='other')", "failed", "unknown key 'id'"),
    ("ok(provenance={'build': 'other'})", "failed", "provenance: Object contains unknown field `build`"),
    (
        "subprocess.run([sys.executable, '-c', 'import time; a = b\"x\" * 2**29; time.sleep(99)'])",
        "out-of-memory",
        "256",
    ),
    ("unplanned", "skipped", "the driver could not estimate it"),
]


def test_a_command_that_misbehaves_costs_one_point_and_says_why():
    command_family(UNRULY)
    points = ({"n": n, "code": code} for n, (code, _, _) in enumerate(BEHAVIOURS))
    sweep = sweep_of(*points, experiment="unruly", families=["mine"], budget={"memory": "256M"})
    cryptosweep("run", sweep, *NO_REPORT, status=1)
    for n, (_, status, reason) in enumerate(BEHAVIOURS):
        record = by_n()[n]
        assert record["status"] == status, record["reason"]
        assert reason is None or (reason in record["reason"] and not record["metrics"])
    assert "damaged" not in cryptosweep("status", status=1).stdout


@pytest.mark.usefixtures("drivers")
def test_the_experiments_of_one_grid_take_turns_across_families():
    diary = Path("diary").absolute()
    turn = (
        "        with open(params['diary'], 'a') as diary: print(100 + params['n'], _, file=diary)\n"
        "        print(json.dumps({'turn': 'over'}), flush=True); sys.stdin.readline()\n        start ="
    )
    parameters = '"parameters": {"n": {"type": "integer", "default": 0}, "diary": {"type": "text"}, '
    command_family(SORT.replace("        start =", turn).replace('"parameters": {', parameters), "turns: true")
    grid = {"n": [0, 1], "diary": str(diary), "repeats": 3, "count": 5}
    sweep = {"families": ["mine"], "experiments": [{"experiment": ["repeating", "sort"], "grid": grid}]}
    Path("sweep.yaml").write_text(json.dumps(sweep))
    cryptosweep("run", "sweep.yaml", *NO_REPORT)
    assert [record["status"] for record in records()] == ["ok"] * 4
    steps = [tuple(map(int, line.split())) for line in diary.read_text().splitlines()]
    for n in (0, 1):
        assert [step for step in steps if step[0] % 100 == n] == [(m, r) for r in range(3) for m in (n, 100 + n)]
