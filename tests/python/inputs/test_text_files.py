"""The one decoder of the files that users write."""

from pathlib import Path

import pytest

from cryptosweep.files import read_text
from cryptosweep.model.errors import BadInput


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "layout", ["{}", "{}quipe\n", "policy\ncaf{}\n", "# coding: latin-1\n{}", "a,b\n" * 999 + "{}"]
)
def test_one_letter_beyond_ascii_is_read_rightly(encoding, layout):
    for letter in "éÉñßøœŠ€µ“":
        Path("saved").write_bytes(layout.format(letter).encode(encoding))
        assert read_text(Path("saved")) == layout.format(letter)


def test_every_line_end_becomes_lf():
    Path("saved").write_bytes(b"a\r\nb\rc\n")
    assert read_text(Path("saved")) == "a\nb\nc\n"


@pytest.mark.parametrize(("saved", "message"), [(b"PK\3\4\0\xff", "not a text file"), (b"a" * 11, "limit of 10 B")])
def test_what_cannot_be_read_is_refused(saved, message):
    Path("saved").write_bytes(saved)
    with pytest.raises(BadInput, match=message):
        read_text(Path("saved"), max_bytes=10)
