"""The parties' files and randomness, and the command itself."""

import io
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from party_support import Party, contents, flipped, mode_of, setup
from support import LAUNCHER, ROOT, cryptosweep, refusal

from cryptosweep.execution.party import commands, objects
from cryptosweep.execution.party.requests import Refused
from cryptosweep.model.errors import BadInput

pytestmark = pytest.mark.usefixtures("drivers")
PRODUCTS = "ipfe-ddh-ec length=3 bound=10"


def test_the_four_commands():
    said = cryptosweep("party", "setup", *PRODUCTS.split(), "--out", "keys").stderr
    assert "not for protecting real data" in said
    cryptosweep("party", "keygen", "keys", "y=4,5,6", "--out", "key")
    cryptosweep("party", "encrypt", "keys/public", "x=1,2,3", "--out", "ciphertext")
    assert cryptosweep("party", "decrypt", "keys/public", "key", "ciphertext").stdout == "32\n"
    assert "and not z" in refusal("party", "keygen", "keys", "z=1", "--out", "other")
    assert "not for protecting real data" in " ".join(cryptosweep("party", "--help").stdout.split())


def test_a_file_goes_through_the_commands_and_a_denial_has_a_status():
    keys = setup("fame")
    Path("a file").write_bytes(b"\0text\n")
    cryptosweep("party", "encrypt", "keys/public", "policy=a and b", "--in", "a file", "--out", "sent/ciphertext")
    denied = cryptosweep(
        "party", "decrypt", "keys", keys.keygen("have=a"), "sent/ciphertext", "--out", "new/x", status=1
    )
    assert denied.stderr == "cryptosweep: denied: the attributes do not satisfy the policy\n"
    assert not Path("new").exists()
    cryptosweep("party", "decrypt", "keys", keys.keygen("have=a,b", "both"), "sent/ciphertext", "--out", "opened")
    assert (Path("opened").read_bytes(), mode_of("opened")) == (b"\0text\n", 0o600)


def test_randomness_is_fresh_unless_that_command_has_a_seed():
    def made(words, name):
        setup(f"{PRODUCTS} {words}", name)
        return list(contents(name).values())

    assert sorted(map(bytes, made("", "a"))) != sorted(map(bytes, made("", "b")))
    assert sorted(map(bytes, made("seed=1", "c"))) == sorted(map(bytes, made("seed=1", "d")))
    made("seed=1 tables=false", "e")
    assert Path("e/public/master_public_key").read_bytes() != Path("c/public/master_public_key").read_bytes()
    made("seed=987654321987", "keys")
    assert not any(b"987654321987" in data or b"seed" in data for data in contents("keys/public").values())

    def c_of(words, name):
        """The ciphertext's g^r, after its header and the label."""
        body = Path(Party("keys").encrypt(words, name)).read_bytes().partition(b"\n")[2]
        return body[int.from_bytes(body[4:8], "little") - 5 * 33 :][:33]

    assert c_of("x=1,2,3", "1") != c_of("x=1,2,3", "2")
    assert c_of("x=1,2,3 seed=1", "3") == c_of("x=1,2,3 seed=1", "4") != c_of("x=1,2,4 seed=1", "5")


def test_every_damage_to_an_object_is_refused():
    keys = setup(PRODUCTS)
    key, ciphertext = keys.keygen("y=4,5,6"), keys.encrypt("x=1,2,3")
    whole = Path(key).read_bytes()
    for place in range(len(whole)):
        flipped(key, place)
        with pytest.raises(BadInput, match="damaged"):
            objects.read(Path(key), io.BytesIO())
        Path(key).write_bytes(whole)
    for damaged in (b"", whole[:50], whole[:-1], whole + b"\n", whole.replace(b"\n", b"\r\n", 1)):
        Path(key).write_bytes(damaged)
        with pytest.raises(BadInput, match=r"^key .*damaged"):
            keys.decrypt(key, ciphertext)


@pytest.mark.parametrize("scheme", ["ipfe-ddh-ec length=2 bound=10", "stateful length=2 modulus=31"])
def test_a_damaged_or_mixed_folder_is_refused(scheme):
    keys, other = setup(scheme), setup(scheme, "other")
    for path in [path for path in Path("keys").rglob("*") if path.is_file()]:
        whole = flipped(path, -12)
        with pytest.raises(BadInput, match="damaged"):
            keys.keygen("y=1,1")
        path.unlink()
        with pytest.raises(BadInput, match=r"is missing|has no public/setup.json|which the folder lacks"):
            keys.keygen("y=1,1")
        path.write_bytes(whole)
    shutil.rmtree("keys/secret")
    shutil.copytree(other.path / "secret", "keys/secret")
    with pytest.raises(BadInput, match="of another setup"):
        keys.keygen("y=1,1")


def test_objects_are_told_apart_by_scheme_and_role():
    keys = setup(PRODUCTS)
    key, ciphertext = keys.keygen("y=4,5,6"), keys.encrypt("x=1,2,3")
    assert keys.decrypt(ciphertext, key) == "32"
    with pytest.raises(BadInput, match="takes one function key, and was given 0"):
        keys.decrypt(ciphertext, ciphertext)
    with pytest.raises(BadInput, match="a key of another scheme: ipfe-ddh-ec, not fhipe"):
        setup("fhipe length=3 bound=10", "other").decrypt(key, ciphertext)
    with pytest.raises(BadInput, match="encrypts no file"):
        keys.encrypt("x=1,2,3", "file", key)


def test_nothing_is_overwritten_and_a_failure_leaves_nothing():
    keys = setup(PRODUCTS)
    key = keys.keygen("y=4,5,6")
    before = contents()
    for attempt, reason in [
        (lambda: setup(PRODUCTS), "nothing is overwritten"),
        (lambda: setup(PRODUCTS, key), "nothing is overwritten"),
        (lambda: keys.encrypt("x=1,2,3", key), "nothing is overwritten"),
        (lambda: keys.keygen("y=1,2,3", "keys/public/key"), "a secret in the public folder"),
        (lambda: keys.keygen("y=1,2,11", "new/key"), "beyond bound=10"),
        (lambda: keys.keygen("y=1,2,3 bound=5", "other"), "takes y, and not bound"),
        (lambda: setup("fh-multi-ipe length=3 clients=2", "new/keys"), "does not divide"),
    ]:
        with pytest.raises(BadInput, match=reason):
            attempt()
    assert contents() == before
    os.mkdir("empty")
    assert setup(PRODUCTS, "empty").folder.secret


CHUNK = 2**20


@pytest.mark.parametrize("size", [0, 1, CHUNK, 5 * CHUNK + 1])
def test_a_file_of_any_size_is_authenticated(size):
    keys = setup("fame")
    Path("file").write_bytes(text := os.urandom(size))
    key, ciphertext = keys.keygen("have=a"), keys.encrypt("policy=a", file="file")
    assert keys.open(key, ciphertext) == text

    header = objects.read(Path(ciphertext), body := io.BytesIO())
    whole = body.getvalue()
    changed = [whole[:-1] + bytes([whole[-1] ^ 1]), whole + whole[-16:]]
    for forged in changed + ([whole[:-17]] if size > CHUNK else []):  # the last lacks exactly its last chunk
        objects.write(header, io.BytesIO(forged), Path(ciphertext))
        with pytest.raises(Refused, match="the ciphertext was changed"):
            commands.decrypt(keys.folder, [], [Path(key), Path(ciphertext)], Path("opened"))
    assert sorted(os.listdir()) == ["ciphertext", "file", "key", "keys"]


def test_a_pipe_is_encrypted_to_its_end():
    keys = setup("fame")
    with subprocess.Popen(["seq", "50000"], stdout=subprocess.PIPE) as writer:
        ciphertext = keys.encrypt("policy=a", file=f"/dev/fd/{writer.stdout.fileno()}")
    assert keys.open(keys.keygen("have=a"), ciphertext).split() == [b"%d" % n for n in range(1, 50001)]


def test_a_file_is_not_lost_to_a_puncture():
    keys = setup("bfe punctures=16")
    Path("file").write_text("text")
    ciphertext = keys.encrypt(file="file")
    with pytest.raises(BadInput, match="nothing is overwritten"):
        commands.decrypt(keys.folder, [], [Path(ciphertext)], Path("file"))
    with open("/dev/full", "wb") as full:
        command = [LAUNCHER, "party", "decrypt", "keys", ciphertext]
        done = subprocess.run(
            command, stdout=full, stderr=subprocess.PIPE, text=True, env=os.environ | {"TMPDIR": os.getcwd()}
        )
    (saved,) = Path().glob(".*.partial")
    assert done.returncode != 0
    assert f"the file stays in {saved.absolute()}" in done.stderr
    assert (saved.read_text(), mode_of(saved)) == ("text", 0o600)


def run_parties(family, scheme, sender):
    def party(*words):
        return cryptosweep("party", *words, "--family", family).stdout

    party("setup", scheme, "length=3", "bound=10", "--out", "keys")
    party("keygen", "keys", "y=4,5,6", "--out", "key")
    party("encrypt", sender, "x=1,2,3", "--out", "sent")
    return party("decrypt", "keys/public", "key", "sent")


@pytest.mark.parametrize(("folder", "scheme"), [("toy", "toy"), ("compiled", "toy-compiled")])
@pytest.mark.full
def test_the_examples_have_parties(folder, scheme):
    assert run_parties(ROOT / "examples" / folder, scheme, "keys/public") == "32\n"


@pytest.mark.full
def test_the_manuals_scheme_has_parties_with_no_code_for_them(tmp_path):
    manual = (ROOT / "docs" / "adding-a-scheme.md").read_text()
    (code,) = [block for block in re.findall(r"```cpp\n(.*?)```", manual, re.DOTALL) if '"padded-products"' in block]
    (experiments := tmp_path / "padded" / "experiments").mkdir(parents=True)
    (experiments / "padded.cpp").write_text(code)
    (experiments.parent / "CMakeLists.txt").write_text("cryptosweep_family()\n")
    assert run_parties(experiments.parent, "padded-products", "keys") == "32\n"
    assert os.listdir("keys/public") == ["setup.json"]


@pytest.mark.full
def test_the_manuals_commands_print_what_it_says():
    Path("notes.pdf").write_bytes(text := os.urandom(100))
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "party.md").read_text(), re.DOTALL)
    for line in filter(None, "".join(blocks).splitlines()):
        printed = cryptosweep(*shlex.split(line, comments=True)[1:]).stdout
        if expected := line.partition("# prints ")[2]:
            assert printed == f"{expected}\n"
    assert [path.read_bytes() for path in Path().glob("*.pdf")] == [text] * 4


PYTHON_SCHEMES = """
import json, secrets
from cryptosweep import schemes

class Pad:
    def __init__(self, length): self.length, self.security = length, {"keys": "secret"}
    def setup(self): return [], [secrets.randbelow(2**64) for _ in range(self.length)]
    def keygen(self, msk, y): return [sum(u * y_i for u, y_i in zip(msk, y)), *y]
    def encrypt(self, msk, x): return [u + x_i for u, x_i in zip(msk, x)]
    def decrypt(self, mpk, key, ct): return sum(c * y_i for c, y_i in zip(ct, key[1:])) - key[0]

@schemes.inner_product("unstored")
class Unstored(Pad): pass

@schemes.inner_product("stored")
class Stored(Pad):
    def to_bytes(self, kind, value): return json.dumps(value).encode()
    def from_bytes(self, kind, data): return json.loads(data)

@schemes.inner_product("shifted")
class Shifted(Stored):
    def __init__(self, length):
        super().__init__(length)
        self.shift = secrets.randbelow(2**60)
    def keygen(self, msk, y): return super().keygen([u + self.shift for u in msk], y)
    def encrypt(self, msk, x): return super().encrypt([u + self.shift for u in msk], x)
"""


def test_a_python_scheme_has_parties_if_its_bytes_are_all_that_they_need(tmp_path):
    (family := tmp_path / "mine").mkdir()
    (family / "family.yaml").write_text("python: schemes.py\n")
    (family / "schemes.py").write_text(PYTHON_SCHEMES)

    def refused(*words):
        return refusal("party", *words, "--out", "other", "--family", family)

    assert run_parties(family, "stored", "keys") == "32\n"
    assert "needs the whole key folder" in refused("encrypt", "keys/public", "x=1,2,3")
    assert "--family FOLDER" in refusal("party", "decrypt", "keys", "key", "sent")
    assert "no stored form" in refused("setup", "unstored")
    assert "other random parameters" in refused("setup", "shifted")
