"""The driver of a Python family. It runs in the copy of the family's files, with the family's packages."""

import ctypes
import importlib.metadata
import importlib.util
import json
import os
import platform
import sys
import traceback
from pathlib import Path
from types import TracebackType

from . import Unsupported
from .adapter import WrongAnswer, adapter_of
from .declared import DECLARED, BadScheme
from .label import label_of

_HOME = Path.cwd()
_INSTALLERS = {"pip", "setuptools", "wheel"}


def _reason(error: BaseException, trace: TracebackType | None) -> str:
    """One line, which names the scheme's own innermost line."""
    if isinstance(error, Unsupported | WrongAnswer):
        return str(error)
    what = str(error) if isinstance(error, BadScheme) else f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, ModuleNotFoundError):
        what += "; pin it under `packages` in family.yaml, or list it under `files`"
    elif isinstance(error, FileNotFoundError):
        what += "; list it under `files` in family.yaml"
    own = [frame for frame in traceback.extract_tb(trace) if Path(frame.filename).is_relative_to(_HOME)]
    if own:
        function = "" if own[-1].name == "<module>" else f", in {own[-1].name}"
        what = f"{own[-1].filename}:{own[-1].lineno}{function}: {what}"
    return " ".join(what.replace(f"{_HOME}/", "").split())[:500]


def _explain(error: BaseException, trace: TracebackType | None = None) -> bytes:
    """A point's status and reason. The traceback goes to its log."""
    traceback.print_exception(type(error), error, trace)
    statuses = {WrongAnswer: "wrong", Unsupported: "skipped", MemoryError: "out-of-memory"}
    status = next((status for kind, status in statuses.items() if isinstance(error, kind)), "failed")
    return f"{status} {_reason(error, trace)}".encode(errors="replace")


def _require_known_modules(places: list[str]) -> None:
    """An edit to any other would leave the build id as it is, and old records would pass for current."""
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and os.path.isabs(file) and not any(map(Path(file).is_relative_to, places)):
            raise BadScheme(f"{file} is neither in the family's folder nor in its packages; link to it from the folder")


def _load(file: str) -> None:
    places = [str(_HOME), sys.prefix, *sys.path]
    sys.path.insert(0, str(_HOME))
    spec = importlib.util.spec_from_file_location(Path(file).stem, _HOME / file)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)  # for pickle, which finds a class by its module
    spec.loader.exec_module(module)
    _require_known_modules(places)
    if not DECLARED:
        raise BadScheme(f'{file} has no class with a decorator such as @schemes.inner_product("mine")')
    for each in DECLARED.values():
        if not isinstance(getattr(each.scheme, "security", None), property):
            label_of(each.scheme)


def _setting(words: list[str]) -> bytes:
    keys = ("name", "function_class", "summary", "parameters", "has_bytes")
    installed = {each.name.lower(): each.version for each in importlib.metadata.distributions()}
    libraries = {name: version for name, version in installed.items() if name not in _INSTALLERS}
    return json.dumps(
        {
            "words": words,
            "schemes": [{key: getattr(each, key) for key in keys} for each in DECLARED.values()],
            "libraries": {"python": platform.python_version(), **libraries},
        }
    ).encode()


def main() -> None:
    bridge, file, *words = sys.argv[1:]
    del sys.argv[1:]
    # The protocol gets descriptors of its own, so that what a scheme prints goes to the log, and it reads nothing.
    requests, answers = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    serve = ctypes.PyDLL(bridge).cryptosweep_serve  # first, so that the harness gets the libraries it was built with
    try:
        _load(file)
    except BaseException as error:  # also sys.exit()
        traceback.print_exc()
        sys.exit(_reason(error, error.__traceback__))
    status = serve(_setting(words), ctypes.py_object(adapter_of), ctypes.py_object(_explain), requests, answers)
    os._exit(status)  # the registered experiments hold Python objects, which must not outlive the interpreter
