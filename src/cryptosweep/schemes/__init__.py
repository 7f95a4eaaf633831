"""Makes a Python class an experiment. docs/python-schemes.md is the manual.

A scheme's process has only its family's own packages, so this sub-package keeps to the standard library.
"""

from collections.abc import Callable
from typing import TypeVar

from .declared import declare
from .policies import Gate, Policy

__all__ = ["Gate", "Policy", "Unsupported", "ciphertext_policy", "inner_product", "key_policy", "quadratic_form"]

_Class = TypeVar("_Class", bound=type)


class Unsupported(Exception):
    """Raised by a scheme for parameters that it cannot take. The point is skipped, with this reason."""


def _decorator(function_class: str, name: str) -> Callable[[_Class], _Class]:
    if not isinstance(name, str):
        raise TypeError(f'give the experiment\'s name, as in @schemes.{function_class}("mine")')

    def register(scheme: _Class) -> _Class:
        declare(function_class, name, scheme)
        return scheme

    return register


def inner_product(name: str) -> Callable[[_Class], _Class]:
    """keygen(msk, y) and encrypt(mpk, x) take lists of integers, and decrypt gives their inner product."""
    return _decorator("inner_product", name)


def quadratic_form(name: str) -> Callable[[_Class], _Class]:
    """keygen(msk, matrix) takes the rows of F, encrypt(mpk, x, y) takes two lists, and decrypt gives x^T F y."""
    return _decorator("quadratic_form", name)


def ciphertext_policy(name: str) -> Callable[[_Class], _Class]:
    """keygen(msk, attributes) and encrypt(mpk, policy, payload). decrypt gives the payload, or None if it is denied."""
    return _decorator("ciphertext_policy", name)


def key_policy(name: str) -> Callable[[_Class], _Class]:
    """keygen(msk, policy) and encrypt(mpk, attributes, payload). decrypt gives the payload, or None if it is denied."""
    return _decorator("key_policy", name)
