"""PyMIFE's inner-product schemes from DDH. The library cannot read its objects back, so they have no sizes."""

from typing import Annotated, Any, Literal

import gmpy2
from fastecdsa.curve import P256
from mife.data.fastecdsa_wrapper import WrapCurve
from mife.data.zmod import Zmod
from mife.single.damgard import FeDamgard
from mife.single.selective.ddh import FeDDH

from cryptosweep import schemes

#: For each of RFC 3526's primes: its bits, the offset in its formula, and its level of security.
_MODULAR = {"modp-2048": (2048, 124476, 112), "modp-3072": (3072, 1690314, 128)}


def _standard_prime(bits: int, offset: int) -> int:
    with gmpy2.context(precision=bits):
        digits = int(gmpy2.floor(gmpy2.mul_2exp(gmpy2.const_pi(), bits - 130)))
    return int(2**bits - 2 ** (bits - 64) - 1 + 2**64 * (digits + offset))


@schemes.inner_product("pymife-ddh")
class Ddh:
    """PyMIFE's inner products from DDH."""

    def __init__(
        self,
        length: int,
        bound: int,
        arithmetic: Annotated[
            Literal["p-256", "modp-2048", "modp-3072"], "the curve of ipfe-ddh-ec, or a prime of ipfe-ddh"
        ] = "p-256",
        variant: Annotated[Literal["selective", "adaptive"], "FeDDH or FeDamgard"] = "selective",
    ) -> None:
        if arithmetic == "p-256" and variant == "adaptive":
            raise schemes.Unsupported("PyMIFE has one generator of a curve, and the adaptive scheme needs two")
        self.group = WrapCurve(P256) if arithmetic == "p-256" else Zmod(_standard_prime(*_MODULAR[arithmetic][:2]))
        self.library = FeDDH if variant == "selective" else FeDamgard
        self.length = length
        self.results = (-length * bound**2, length * bound**2 + 1)  # its search leaves the upper end to brute force
        self.security = {
            "bits": 128 if arithmetic == "p-256" else _MODULAR[arithmetic][2],
            "keys": "public",
            "collusion": "unbounded",
            "notion": variant,
            "assumption": "DDH",
            "post_quantum": False,
            "hides_function": False,
            "standing": "sound",
        }

    def setup(self) -> tuple[Any, Any]:
        msk = self.library.generate(self.length, self.group)
        return msk.get_public_key(), msk

    def keygen(self, msk: Any, y: list[int]) -> Any:
        return self.library.keygen(y, msk)

    def encrypt(self, mpk: Any, x: list[int]) -> Any:
        return self.library.encrypt(x, mpk)

    def decrypt(self, mpk: Any, key: Any, ciphertext: Any) -> int:
        return int(self.library.decrypt(ciphertext, mpk, key, self.results))
