"""The parties' commands without the start of a process, each of which takes its words as one line."""

import io
import shlex
import shutil
from pathlib import Path

from cryptosweep.execution.party import commands


def setup(words, out="keys", step="setup"):
    commands.make_folder(step, shlex.split(words), Path(out))
    return Party(out)


def obfuscate(words, out="obfuscation"):
    return setup(words, out, "obfuscate")


def mode_of(path):
    return Path(path).stat().st_mode & 0o777


def flipped(path, place):
    """Changes one bit of the file, and gives what it held."""
    before = Path(path).read_bytes()
    after = bytearray(before)
    after[place] ^= 1
    Path(path).write_bytes(after)
    return before


def contents(folder="."):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


class Party:
    """Whoever has that folder."""

    def __init__(self, path, kept=None):
        self.path, self.kept = Path(path), kept and shlex.split(kept)

    @property
    def folder(self):
        return commands.key_folder(self.path, self.kept)

    def stranger(self, name="sent"):
        """Has a copy of the public part alone."""
        return Party(shutil.copytree(self.path / "public", name))

    def client(self, number):
        """Has the public part, and one client's secrets."""
        own = Path(f"client{number}")
        shutil.copytree(self.path / "public", own / "public")
        shutil.copytree(self.path / "secret" / f"client-{number}", own / "secret" / f"client-{number}")
        return Party(own)

    def keygen(self, words, out="key"):
        commands.make_object("keygen", self.folder, shlex.split(words), Path(out))
        return out

    def encrypt(self, words="", out="ciphertext", file=None):
        commands.make_object("encrypt", self.folder, shlex.split(words), Path(out), file and Path(file))
        return out

    def open(self, *objects):
        result = io.BytesIO()
        commands.decrypt(self.folder, [], list(map(Path, objects)), result)
        return result.getvalue()

    def decrypt(self, *objects):
        return self.open(*objects).decode().removesuffix("\n")

    def puncture(self, ciphertext):
        commands.carry_out("puncture", self.folder, [], [Path(ciphertext)])

    def advance(self, words=""):
        return commands.carry_out("advance", self.folder, shlex.split(words))

    def evaluate(self, words):
        return commands.carry_out("evaluate", self.folder, shlex.split(words))
