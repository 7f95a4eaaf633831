"""Each point that ef8f73c stored is still that point, and its old record gets today's security label."""

import json

import msgspec
import pytest
from msgspec.structs import replace
from support import RELEASED, one

from cryptosweep.model.record import Record
from cryptosweep.store.labels import security_of

pytestmark = pytest.mark.usefixtures("drivers")
PLACES = [
    pytest.param(f"{pack}:{number}", json.loads(line), id=f"{pack.stem}-{number}")
    for pack in sorted(RELEASED.glob("packed/points/*.jsonl"))
    for number, line in enumerate(pack.read_text().splitlines(), start=1)
]
CHANGED = {
    # These have gained 16 bytes that name their setup.
    "ipfe-lwe": {"function_key", "ciphertext"},
    "ipfe-ring-lwe": {"function_key", "ciphertext"},
    # Its sets come from the function, and not from the seed.
    "gvw": {"function_key"},
}


@pytest.mark.parametrize(("place", "old"), PLACES)
def test_a_released_point_keeps_its_id_its_answer_and_its_bytes_and_is_relabelled(place, old):
    new = one("--like", place)
    assert (new["id"], new["status"], new["output"]) == (old["id"], old["status"], old["output"])
    changed = {name for name in old["digests"] | new["digests"] if old["digests"].get(name) != new["digests"].get(name)}
    then, now = (security_of(msgspec.convert(record, Record)) for record in (old, new))
    if old["experiment"] == "gvw" and then.bits < (level := old["params"]["security"] or 0):
        # The old objects missed the level, so today's are re-keyed.
        assert (changed, new["derived"]["rekey"], now.bits) == (set(old["digests"]), 1, level)
    else:
        assert changed == CHANGED.get(old["experiment"], set())
        assert then.bits == pytest.approx(now.bits, abs=0.05)
    assert replace(then, bits=None, note="") == replace(now, bits=None, note="")
