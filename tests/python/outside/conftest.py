import pytest

from cryptosweep.families import forget_families
from cryptosweep.toolchain.sources import build_id


@pytest.fixture(autouse=True)
def no_family_stays_known():
    yield
    forget_families()
    build_id.cache_clear()
