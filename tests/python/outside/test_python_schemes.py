"""A class of five methods is measured as our schemes are."""

import os
from pathlib import Path

import pytest
from outside_support import PAD, code_in, family, python_family
from support import NO_REPORT, cryptosweep, history, one, records, refusal, sweep_of

from cryptosweep import BadInput, api
from cryptosweep.store.labels import security_of

STEPS = {"paramgen", "setup", "keygen", "encrypt", "decrypt"}
WITH_BYTES = f"{PAD}\n{code_in('python-schemes.md', 1)}"


def measured(source, experiment="pad", **params):
    return api.one(experiment, family=python_family(source), **{"repeats": 2} | params)


@pytest.mark.usefixtures("drivers")
def test_it_gets_our_inputs_and_our_sampling():
    record = measured(PAD, length=7, seed=5, repeats=5)
    assert (record.status, record.output) == ("ok", api.one("ipfe-ddh-ec", length=7, seed=5, tables=False).output)
    assert record.metrics.keys() == STEPS | {"peak_memory"}
    for step in STEPS:
        metric = record.metrics[step]
        assert (len(metric.samples), metric.includes) == (5, ())
        assert metric.quality in ("steady", "disturbed") and metric.interval[0] <= metric.value <= metric.interval[1]
    assert (record.security.bits, record.security.keys, record.params["pad_bits"]) == (128, "secret", 200)
    assert record.provenance.libraries["python"].startswith("3.12")


def test_a_subclass_with_kwargs_gets_the_points_values():
    variant = '@schemes.inner_product("v")\nclass V(Pad):\n    def __init__(self, **kw): super().__init__(**kw)\n'
    assert measured(PAD.replace("length, bound,", "length=2, bound=1,") + variant, "v", length=5).is_ok


@pytest.mark.parametrize(("bits", "shown"), [(256, "256"), (64, "64 (toy)")])
def test_its_security_is_not_limited_by_our_seed(bits, shown):
    assert security_of(measured(PAD.replace('"bits": 128', f'"bits": {bits}'))).level == shown


def test_sizes_are_the_schemes_own_bytes_and_objects_are_used_as_they_are_read_back():
    record = measured(WITH_BYTES, "stored-pad", x=[1, 2, 3], y=[4, 5, -6], pad_bits=0)
    sizes = {name: metric.value for name, metric in record.metrics.items() if metric.unit == "B"}
    assert (record.output, sizes["ciphertext"], sizes["master_public_key"]) == ("-4", len("[1, 2, 3]"), 0)
    assert {"store", "load", "encrypt_total", "decrypt_total"} <= record.metrics.keys()
    assert measured(WITH_BYTES, "stored-pad", repeats=5).is_ok  # its sizes differ between repeats
    lossy = WITH_BYTES.replace(
        "json.loads(data)", "json.loads(data)[:-1] if kind == 'ciphertext' else json.loads(data)"
    )
    assert measured(lossy, "stored-pad").status == "wrong"


MOODY = """
import ctypes, sys, time
# The line numbers are part of the test.
from cryptosweep import schemes

@schemes.inner_product("moody")
class Moody:
    def __init__(self, mood="fine"):
        self.mood = mood
        if mood == "unsupported":
            raise schemes.Unsupported("needs an even length")
    def setup(self):
        return "one key" if self.mood == "one key" else (0, 0)
    def keygen(self, msk, y):
        y.append(1)  # its input is its own
        return y[:-1]
    def encrypt(self, mpk, x):
        if self.mood == "raises": 1 / 0
        if self.mood == "exits": sys.exit(0)
        if self.mood == "crashes": ctypes.string_at(0)
        if self.mood == "hangs": time.sleep(1000)
        if self.mood == "reads": input()
        if self.mood == "grows": self.kept = b"x" * 2**29
        if self.mood == "prints": print('{"status": "failed"}\\n{"turn":"over"}')
        return x
    def decrypt(self, mpk, key, ciphertext):
        right = sum(a * b for a, b in zip(key, ciphertext, strict=True))
        return {"off": right + 1, "text": str(right), "nothing": None, "huge": right + 2**128}.get(self.mood, right)
"""
MOODS = {
    "fine": ("ok", None),
    "prints": ("ok", None),
    "off": ("wrong", "and in the clear it is"),
    "text": ("wrong", "which is not an integer"),
    "nothing": ("wrong", "the result was None"),
    "huge": ("wrong", "more than 127 bits"),
    "raises": ("failed", "schemes.py:18, in encrypt: ZeroDivisionError: division by zero"),
    "exits": ("failed", "in encrypt: SystemExit"),
    "reads": ("failed", "in encrypt: EOFError"),
    "one key": ("failed", "setup must return mpk, msk"),
    "crashes": ("failed", "Segmentation fault"),
    "hangs": ("timeout", "passed its budget"),
    "grows": ("out-of-memory", "memory limit"),
    "unsupported": ("skipped", "needs an even length"),
}


def test_a_scheme_that_misbehaves_costs_one_point_and_says_why():
    python_family(MOODY)
    points = ({"mood": mood, "repeats": 2} for mood in MOODS)
    sweep = sweep_of(*points, experiment="moody", families=["mine"], budget={"seconds": 8, "memory": "256M"})
    done = cryptosweep("run", sweep, *NO_REPORT, status=1)
    stored = {record["params"]["mood"]: record for record in records()}
    for mood, (status, reason) in MOODS.items():
        assert stored[mood]["status"] == status, stored[mood]["reason"]
        assert reason is None or (reason in stored[mood]["reason"] and not stored[mood]["metrics"])
    assert stored["fine"]["security"]["bits"] is None
    assert "Traceback" in Path(f"results/local/logs/moody/{stored['raises']['id']}.log").read_text()

    again = f"results/local/points/moody/{stored['raises']['id']}.json"
    assert f"one --like {again}" in done.stdout + done.stderr
    assert one("--like", again, "mood=fine")["status"] == "ok"


CLEAR = """
from cryptosweep import schemes

class Clear:
    def setup(self): return None, None
    def keygen(self, msk, function): return function
    def encrypt(self, mpk, *message): return message

@schemes.quadratic_form("form")
class Form(Clear):
    def decrypt(self, mpk, key, ciphertext):
        x, y = ciphertext
        return sum(a * f * b for a, row in zip(x, key, strict=True) for f, b in zip(row, y, strict=True))

@schemes.ciphertext_policy("cp")
class Cp(Clear):
    def decrypt(self, mpk, key, ciphertext): return ciphertext[1] if ciphertext[0].admits(key) else None

@schemes.key_policy("kp")
class Kp(Clear):
    def decrypt(self, mpk, key, ciphertext): return ciphertext[1] if key.admits(ciphertext[0]) else None

@schemes.key_policy("open")
class Open(Clear):
    def decrypt(self, mpk, key, ciphertext): return ciphertext[1]
"""


def test_the_other_function_classes():
    assert measured(CLEAR, "form", x=[1, 2], y=[3, 4, 5], matrix=[1, 0, 0, 0, 0, -1]).output == "-7"
    for name in ("cp", "kp"):
        for have, answer in (("a,c,d", "granted"), ("a,c", "denied")):
            record = measured(CLEAR, name, policy="a and 2 of (b, c, d)", have=have, payload=0)
            assert (record.status, record.output) == ("ok", answer)
    assert measured(CLEAR, "kp", policy="level >= 3", have="level=5").output == "granted"
    assert measured(CLEAR, "open").reason == "the result was granted, and in the clear it is denied"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("def keygen", "def keygne", "Pad has no method keygen(self, msk, function)"),
        ("mpk, key, ciphertext", "key, ciphertext", "must take decrypt(self, mpk, key, ciphertext)"),
        ("pad_bits=200", "pad_bits", "takes pad_bits, which its function class does not supply"),
        ("pad_bits=200", "seed=200", "takes seed, which is the harness's"),
        ('"bits"', '"bit"', "security has no field 'bit'"),
        ('"secret"', '"private"', "choose from public, secret"),
        ("import secrets", "import numpy", "schemes.py:1: ModuleNotFoundError: No module named 'numpy'; pin it"),
        ("class Pad:", "class Pad", "SyntaxError"),
        ('@schemes.inner_product("pad")', "", "has no class with a decorator"),
        ('("pad")', "", "give the experiment's name"),
        ('"pad"', '"ss"', "both fife and mine define ss"),
        ('"pad"', '"../pad"', "the name may have"),
        ("import secrets", "import sys; sys.path.append('ELSEWHERE'); import far", "far.py is neither in the family's"),
    ],
)
def test_a_mistake_in_the_module_is_refused_with_its_cause(old, new, cause):
    Path("far.py").touch()
    with pytest.raises(BadInput) as caught:
        measured(PAD.replace(old, new.replace("ELSEWHERE", os.getcwd())))
    assert cause in str(caught.value)


def test_an_edit_to_what_a_scheme_reads_is_measured_and_one_to_its_notes_is_not():
    source = WITH_BYTES.replace("json.dumps(value)", "(json.dumps(value) + helper.SPACES + open('more.txt').read())")
    folder = "my scheme: it's $(new)"
    python_family(f"import helper\n{source}", folder, **{"helper.py": "SPACES = ''", "more.txt": ""})
    sweep = sweep_of({"x": "1", "y": "1", "pad_bits": 0, "repeats": 1}, experiment="stored-pad", families=[folder])
    for edits in ({}, {"helper.py": "SPACES = ' '", "more.txt": "  "}, {"notes.md": "", "analysis.py": "1"}):
        family(edits, folder)
        cryptosweep("run", sweep, *NO_REPORT)
    assert sorted(record["metrics"]["ciphertext"]["value"] for record in history() + records()) == [3, 6]
    assert sorted(os.listdir(folder)) == [
        "analysis.py",
        "family.yaml",
        "helper.py",
        "more.txt",
        "notes.md",
        "schemes.py",
    ]
    Path(folder, "more.txt").write_text("")
    assert "1 record from another build" in cryptosweep("status").stdout


def test_a_folder_that_is_no_family_is_refused_at_its_line():
    Path("sweep.yaml").write_text("experiments: [{experiment: pad}]\nfamilies: [mine]\n")
    assert "sweep.yaml:2: there is no folder" in refusal("run", "sweep.yaml")
    Path("mine").mkdir()
    assert "it has no family.yaml" in refusal("run", "sweep.yaml")
    assert os.listdir("mine") == [] and not Path("results").exists()
