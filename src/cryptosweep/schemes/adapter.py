"""A scheme as drivers/python/scheme.hpp calls it. All that crosses is bytes, or an object that C++ only holds."""

import json
import reprlib
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from .declared import DECLARED, BadScheme, Declared
from .label import label_of
from .policies import Gate, Policy

_INTEGER_BYTES = 16


class WrongAnswer(Exception):
    """It is not even of the right kind."""


class _Keys(NamedTuple):
    mpk: object
    msk: object


def _read_object(fields: dict[str, Any]) -> object:
    if "hex" in fields:
        return bytes.fromhex(fields["hex"])
    if "needed" in fields:
        return Gate(fields["needed"], tuple(fields["children"]))
    return Policy(fields["text"], fields["formula"], tuple(fields["attributes"]))


def _integer(result: Any) -> bytes:
    try:
        if (value := int(result)) == result:
            return value.to_bytes(_INTEGER_BYTES, sys.byteorder, signed=True)
    except OverflowError:
        raise WrongAnswer("the result has more than 127 bits, which no right one has") from None
    except (TypeError, ValueError):
        pass
    raise WrongAnswer(f"the result was {reprlib.repr(result)}, which is not an integer")


def _payload(result: object) -> bytes:
    if result is None:
        return b""
    if not isinstance(result, bytes | bytearray):
        raise WrongAnswer(f"the result was {reprlib.repr(result)}, which is neither the payload's bytes nor None")
    return b"+" + result


class Adapter:
    """An algorithm is called again and again with one input, so each call gets lists of its own."""

    def __init__(self, declared: Declared, values: dict[str, Any]) -> None:
        given = {name: values[name] for name in declared.arguments if name in values}
        self._scheme = declared.scheme(**declared.absent | given)
        self._rows = values["length"] if declared.function_class == "quadratic_form" else 0
        self._answer = _payload if declared.function_class.endswith("policy") else _integer

    def security(self) -> bytes:
        return json.dumps(label_of(self._scheme)).encode()

    def message(self, text: bytes) -> list[Any]:
        return list(json.loads(text, object_hook=_read_object))

    def function(self, text: bytes) -> Any:
        (function,) = self.message(text)
        if not self._rows:
            return function
        columns = len(function) // self._rows
        return [function[start : start + columns] for start in range(0, len(function), columns)]

    def setup(self) -> _Keys:
        keys = self._scheme.setup()
        if not isinstance(keys, tuple | list) or len(keys) != 2:
            raise BadScheme(f"setup must return mpk, msk, and it returned {reprlib.repr(keys)}")
        return _Keys(*keys)

    def keygen(self, msk: object, function: Any) -> object:
        if self._rows:
            return self._scheme.keygen(msk, [row[:] for row in function])
        return self._scheme.keygen(msk, function[:] if type(function) is list else function)

    def encrypt(self, key: object, message: list[Any]) -> object:
        return self._scheme.encrypt(key, *[each[:] if type(each) is list else each for each in message])

    def decrypt(self, mpk: object, key: object, ciphertext: object) -> bytes:
        return self._answer(self._scheme.decrypt(mpk, key, ciphertext))

    def to_bytes(self, kind: bytes, value: object) -> bytes:
        if value is None and kind == b"master_public_key":  # as in a secret-key scheme
            return b""
        data = self._scheme.to_bytes(kind.decode(), value)
        if not isinstance(data, bytes | bytearray):
            raise BadScheme(f"to_bytes must return bytes, and for the {kind.decode()} it gave {reprlib.repr(data)}")
        return bytes(data)

    def from_bytes(self, kind: bytes, data: bytes) -> object:
        if not data and kind == b"master_public_key":
            return None
        return self._scheme.from_bytes(kind.decode(), data)


def adapter_of(name: bytes, values: bytes) -> Callable[[], Adapter]:
    """What makes the experiment's scheme at a point's values. Only that call is on the clock of paramgen."""
    declared, given = DECLARED[name.decode()], json.loads(values)
    return lambda: Adapter(declared, given)
