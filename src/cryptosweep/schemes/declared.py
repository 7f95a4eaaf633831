"""What a scheme's class declares, by its methods and by its constructor's signature."""

import inspect
import typing
from dataclasses import dataclass

#: For each function class: its parameters that a constructor may take, its others, and what encrypt takes.
_CLASSES = {
    "inner_product": (("length", "bound"), ("x", "y"), "mpk, x"),
    "quadratic_form": (("length", "bound"), ("x", "y", "matrix"), "mpk, x, y"),
    "ciphertext_policy": (("attributes", "payload"), ("policy", "have"), "mpk, policy, payload"),
    "key_policy": (("attributes", "payload"), ("policy", "have"), "mpk, attributes, payload"),
}
_SETTINGS = ("repeats", "precision", "seed", "threads", "ranks", "backend", "oversubscribe")
_VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
_TYPES = {bool: "boolean", int: "integer", float: "real", str: "text"}


class BadScheme(Exception):
    """A class cannot be measured as it is written."""


@dataclass(frozen=True)
class Declared:
    name: str
    function_class: str
    scheme: type
    arguments: list[str]  #: of the constructor
    absent: dict[str, None]  #: those that get None from a point that lacks them
    parameters: dict[str, dict[str, object]]  #: those that are the scheme's own
    has_bytes: bool

    @property
    def summary(self) -> str:
        first_line = (self.scheme.__doc__ or "").strip().partition("\n")[0].rstrip(".")
        return first_line or f"The Python class {self.scheme.__name__}"


DECLARED: dict[str, Declared] = {}


def _require_method(scheme: type, name: str, arguments: str) -> None:
    wanted = f"{name}({', '.join(filter(None, ('self', arguments)))})"
    method = getattr(scheme, name, None)
    if not callable(method):
        raise BadScheme(f"{scheme.__name__} has no method {wanted}")
    count = len(arguments.split()) + inspect.isfunction(inspect.getattr_static(scheme, name))  # self
    try:
        inspect.signature(method).bind(*range(count))
    except TypeError:
        raise BadScheme(f"{scheme.__name__}.{name}{inspect.signature(method)} must take {wanted}") from None


def _own_parameter(scheme: type, argument: inspect.Parameter) -> dict[str, object]:
    hint, notes, default = argument.annotation, [""], argument.default
    if typing.get_origin(hint) is typing.Annotated:
        hint, *notes = typing.get_args(hint)
    if type(default) not in _TYPES or (type(default) is int and abs(default) >= 2**63):
        raise BadScheme(
            f"{scheme.__name__}.__init__ takes {argument.name}, which its function class does not supply; "
            "give it a default that is a bool, a float, a str or an int below 2^63"
        )
    default = float(default) if hint is float else default
    parameter = {"type": _TYPES[type(default)], "default": default, "help": str(notes[0])}
    if typing.get_origin(hint) is typing.Literal and isinstance(default, str):
        parameter |= {"type": "choice", "choices": list(map(str, typing.get_args(hint)))}
    return parameter


def _arguments_of(scheme: type, supplied: tuple[str, ...]) -> list[inspect.Parameter]:
    """**kwargs takes all that is supplied, or a base class's defaults would stand in for the point's values."""
    try:
        signature = inspect.signature(scheme, eval_str=True)
    except NameError:  # an annotation names what only a type checker imports
        signature = inspect.signature(scheme)
    kinds = {each.kind for each in signature.parameters.values()}
    named = {name: each for name, each in signature.parameters.items() if each.kind not in _VARIADIC}
    if inspect.Parameter.VAR_KEYWORD in kinds:
        named = {name: inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in supplied} | named
    elif inspect.Parameter.VAR_POSITIONAL in kinds:
        raise BadScheme(f"{scheme.__name__}.__init__ gets its arguments by name, so it cannot take *args alone")
    return list(named.values())


def declare(function_class: str, name: str, scheme: type) -> None:
    supplied, inputs, to_encrypt = _CLASSES[function_class]
    if name in DECLARED:
        raise BadScheme(f"both {DECLARED[name].scheme.__name__} and {scheme.__name__} are named {name}")
    methods = {"setup": "", "keygen": "msk, function", "encrypt": to_encrypt, "decrypt": "mpk, key, ciphertext"}
    if has_bytes := hasattr(scheme, "to_bytes") or hasattr(scheme, "from_bytes"):
        methods |= {"to_bytes": "kind, value", "from_bytes": "kind, data"}
    for method, taken in methods.items():
        _require_method(scheme, method, taken)
    arguments = _arguments_of(scheme, supplied)
    if reserved := [each.name for each in arguments if each.name in (*inputs, *_SETTINGS)]:
        raise BadScheme(f"{scheme.__name__}.__init__ takes {reserved[0]}, which is the harness's; choose another name")
    # The harness gives `security` only where a point has one.
    absent = {each.name: None for each in arguments if each.name == "security" and each.default is each.empty}
    own = {each.name: _own_parameter(scheme, each) for each in arguments if each.name not in (*supplied, "security")}
    DECLARED[name] = Declared(name, function_class, scheme, [each.name for each in arguments], absent, own, has_bytes)
