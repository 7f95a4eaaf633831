"""What the parties must neither lose nor give away: to damage, a crash, a pipe or the cache."""

import hashlib
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from party_support import Party, contents, flipped, obfuscate, setup
from support import LAUNCHER, cryptosweep

from cryptosweep.execution.party import commands
from cryptosweep.execution.party.requests import Refused
from cryptosweep.model.errors import BadInput
from cryptosweep.toolchain import downloads, programs

pytestmark = pytest.mark.usefixtures("drivers")
FILTER = "punctures=16 false_positive=1e-4"
PARTY = f"{shlex.quote(str(LAUNCHER))} party"


def shell(line):
    """The status and the errors. A pipeline that hangs is ended with all its commands."""
    command = ["bash", "-o", "pipefail", "-c", line]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            said = process.communicate(timeout=120)[1]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    return process.returncode, said


def inbox_with_letter(text=b"text"):
    keys = setup(f"bfe {FILTER}")
    Path("file").write_bytes(text)
    keys.encrypt(out="letter", file="file")
    return keys


def test_commands_on_one_folder_are_piped_into_each_other():
    keys = inbox_with_letter(text := os.urandom(2**20))  # more than a pipe holds
    assert shell(f"{PARTY} decrypt keys letter | {PARTY} encrypt keys --in /dev/stdin --out again") == (0, "")
    assert keys.open("again") == text


def test_a_closed_stream_is_refused_and_uses_up_nothing():
    inbox_with_letter()
    status, said = shell(f"{PARTY} decrypt keys letter >&-")
    assert (status, said) == (2, "cryptosweep: the standard output is closed, so the result has nowhere to go\n")
    status, said = shell(f"{PARTY} encrypt keys --in /dev/stdin --out empty <&-")
    assert (status, "cannot read /dev/stdin" in said) == (2, True)
    assert shell(f"{PARTY} decrypt keys letter --out opened >&-") == (0, "")
    assert Path("opened").read_text() == "text"


def test_a_redirected_file_is_durable_before_its_draft_goes(monkeypatch):
    keys, synced, fsync = inbox_with_letter(), {}, os.fsync
    monkeypatch.setattr("tempfile.tempdir", os.getcwd())

    def watched(descriptor):
        drafts = [path.read_text() for path in Path().glob(".*.partial")]
        synced[os.fstat(descriptor).st_ino] = (drafts, Path("opened").read_text())
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", watched)
    with open("opened", "wb") as out:
        commands.decrypt(keys.folder, [], [Path("letter")], out)
    assert synced[os.stat("opened").st_ino] == synced[os.stat(".").st_ino] == (["text"], "text")


def test_puncture_takes_the_settings():
    keys = inbox_with_letter()
    cryptosweep("party", "puncture", "keys", "letter", "threads=1")
    with pytest.raises(Refused, match="punctured"):
        keys.open("letter")


def test_an_input_given_twice_is_refused_in_any_order():
    keys = setup("3dnf input_bits=2 lambda=20")
    xy, y, z = keys.encrypt("x=1 y=1", "xy"), keys.encrypt("y=2", "y"), keys.encrypt("z=1", "z")
    assert keys.decrypt(xy, z) == "1"
    for order in ((xy, y, z), (y, xy, z)):
        with pytest.raises(BadInput, match="exactly one ciphertext with input 2 of 3, and was given 2"):
            keys.decrypt(*order)


def test_a_hidden_program_is_compiled_into_no_lasting_file(monkeypatch):
    monkeypatch.setattr(programs, "cache_directory", lambda: Path("cache").absolute())
    Path("p.cry").write_text('main (w : [2]) = w == 2\ngrouping = ["a", "b"]')
    program = obfuscate("obfuscation program=p.cry lambda=20")
    assert [program.evaluate(f"input={x}") for x in ("10", "11")] == ["True", "False"]
    assert sorted(os.listdir()) == ["obfuscation", "p.cry"]
    assert not any(b"SEPARATE" in data for data in contents("obfuscation").values())

    keys = setup("mife program=p.cry lambda=20")  # whose program is public
    os.remove("p.cry")
    assert keys.decrypt(keys.encrypt("inputs=1,0")) == "True"


@pytest.mark.parametrize("scheme", ["stateful q=3", "gvw N=6 t=2 issued=3"])
def test_a_damaged_count_is_refused(scheme):
    keys, msk = setup(f"{scheme} length=2 modulus=31"), Path("keys/secret/master_secret_key")
    count = int.from_bytes(msk.read_bytes()[4:8], "little") - 8
    for issued in range(2):
        for place in (count, count + 7):
            whole = flipped(msk, place)
            with pytest.raises(BadInput, match="master_secret_key is damaged"):
                keys.keygen("y=1,1", "refused")
            msk.write_bytes(whole)
        keys.keygen("y=1,1", f"key{issued}")


@pytest.mark.parametrize(("is_counted", "left"), [(False, 2), (True, 1)])
def test_a_crash_in_keygen_leaves_a_folder_that_counts_on(is_counted, left):
    keys = setup("stateful q=2 length=2 modulus=31")
    shutil.copytree("keys", "crashed")
    keys.keygen("y=1,1")
    # The ledger as it was when it had announced the key, and was about to confirm it.
    entry = Path("keys/secret/issued_keys").read_bytes()[40:64]
    head = (1).to_bytes(8, "little") + hashlib.sha256(b"issued_keys" + entry).digest()
    Path("crashed/secret/issued_keys").write_bytes(head + entry + b"torn")
    if is_counted:
        shutil.copy("keys/secret/master_secret_key", "crashed/secret")
    for number in range(left):
        Party("crashed").keygen("y=1,1", f"key{number}")
    with pytest.raises(Refused, match="issued all its 2 keys"):
        Party("crashed").keygen("y=1,1", "more")


def test_a_damaged_list_of_labels_is_refused_and_a_torn_one_is_not():
    keys, labels = setup("dmcfe length=2 bound=10"), Path("keys/secret/client-1/labels")
    empty = labels.read_bytes()
    keys.encrypt("client=1 x=1 label=monday")
    whole = labels.read_bytes()
    flips = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in (0, 7, 8, len(empty), len(whole) - 1)]
    for damaged in (b"", whole[: len(empty)], whole[:-1], Path("keys/secret/client-2/labels").read_bytes(), *flips):
        labels.write_bytes(damaged)
        with pytest.raises(BadInput, match="client-1/labels is damaged"):
            keys.encrypt("client=1 x=2 label=monday", "second")
    labels.unlink()
    with pytest.raises(BadInput, match="client-1/labels is missing"):
        keys.encrypt("client=1 x=2 label=monday", "second")
    for torn in (10, 64):
        labels.write_bytes(whole + b"?" * torn)
        keys.encrypt("client=1 x=1 label=tuesday", f"after{torn}")
        for label in ("monday", "tuesday"):
            with pytest.raises(Refused, match="another value under this label"):
                keys.encrypt(f"client=1 x=2 label={label}", "second")


def test_a_damaged_timed_key_stays_in_the_interval_that_works():
    keys, key = setup("tbbfe punctures=4 intervals=4"), Path("keys/secret/secret_key")
    Path("file").write_text("text")
    letter = keys.encrypt("interval=1", file="file")
    damaged = bytearray(key.read_bytes())
    damaged[1889] ^= 0x80  # the sign of a point in the key of intervals 2 and 3
    key.write_bytes(damaged)
    assert keys.advance() == "1"
    before = key.read_bytes()
    with pytest.raises(BadInput, match="no sound key for interval 2"):
        keys.advance()
    assert key.read_bytes() == before
    assert keys.open(letter) == b"text"


def test_a_policy_has_the_widths_of_setup():
    keys = setup("fame 'policy=level >= 3#4'")
    Path("file").write_text("text")
    with pytest.raises(BadInput, match=r"32 bits, but setup made it a number of 4 bits; write #4"):
        keys.encrypt("'policy=level >= 3'", file="file")
    ciphertext = keys.encrypt("'policy=level >= 2#4 and age > 17'", file="file")
    assert keys.open(keys.keygen("have=level=5,age=30"), ciphertext) == b"text"
    with pytest.raises(BadInput, match="setup made it a number of 4 bits"):
        setup("gpsw 'policy=level >= 3#4'", "other").keygen("'policy=level >= 3#5'", "wide")


def test_an_application_is_refused_before_its_data_set_is_fetched(monkeypatch):
    monkeypatch.setattr(downloads, "ensure", lambda name: pytest.fail(f"{name} was fetched"))
    for attempt in (lambda: setup("mnist"), lambda: Party(".", "mnist").folder):
        with pytest.raises(BadInput, match="mnist has no separate parties"):
            attempt()
