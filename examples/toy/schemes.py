"""Inner products from DDH (Abdalla, Bourse, De Caro and Pointcheval, PKC 2015), in a group that is far too small."""

import math
import secrets
from array import array

from cryptosweep import schemes

P, G = 2**61 - 1, 37
Words = list[int]


@schemes.inner_product("toy")
class Toy:
    """Inner products from DDH modulo a prime of 61 bits, in Python."""

    def __init__(self, length: int, bound: int) -> None:
        self.length, self.largest = length, length * bound**2
        self.stride = math.isqrt(2 * self.largest) + 1
        self.baby_steps = {pow(G, j, P): j for j in range(self.stride)}
        self.security = {"bits": 0, "keys": "public", "standing": "toy", "note": "the group's order is smooth"}

    def setup(self) -> tuple[Words, Words]:
        s = [secrets.randbelow(P - 1) for _ in range(self.length)]
        return [pow(G, s_i, P) for s_i in s], s

    def keygen(self, msk: Words, y: Words) -> Words:
        return [sum(s_i * y_i for s_i, y_i in zip(msk, y, strict=True)) % (P - 1), *y]

    def encrypt(self, mpk: Words, x: Words) -> Words:
        r = secrets.randbelow(P - 1)
        return [pow(G, r, P), *(pow(h_i, r, P) * pow(G, x_i, P) % P for h_i, x_i in zip(mpk, x, strict=True))]

    def decrypt(self, mpk: Words, key: Words, ciphertext: Words) -> int | None:
        power = pow(G, self.largest, P) * pow(ciphertext[0], -key[0], P) % P
        for c_i, y_i in zip(ciphertext[1:], key[1:], strict=True):
            power = power * pow(c_i, y_i, P) % P
        giant_step = pow(G, -self.stride, P)
        for i in range(self.stride):
            if power in self.baby_steps:
                return i * self.stride + self.baby_steps[power] - self.largest
            power = power * giant_step % P
        return None

    # These two are optional, and give the sizes.
    def to_bytes(self, kind: str, value: Words) -> bytes:
        return array("q", value).tobytes()

    def from_bytes(self, kind: str, data: bytes) -> Words:
        return array("q", data).tolist()
