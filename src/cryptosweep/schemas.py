"""Reads a YAML or CSV file into a type, so that an error names the file and the line."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec
import yaml

from .files import read_text
from .model.errors import BadInput, quoted, resolve_name

T = TypeVar("T")


def place_in(path: Path, *keys: str | int) -> str:
    """FILE:LINE of a YAML file's entry, or of the nearest entry around it that is written out."""
    node = yaml.compose(read_text(path), yaml.CSafeLoader)
    line = 0
    for key in keys:
        if isinstance(node, yaml.SequenceNode) and isinstance(key, int):
            node = node.value[key]
            line = node.start_mark.line
        elif isinstance(node, yaml.MappingNode) and (pairs := [pair for pair in node.value if pair[0].value == key]):
            line, node = pairs[-1][0].start_mark.line, pairs[-1][1]
        else:
            break
    return f"{path}:{line + 1}"


@contextmanager
def yaml_context(path: Path, *keys: str | int) -> Iterator[None]:
    """Puts an entry's file and line before any error of the input that is raised inside."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{place_in(path, *keys)}: {error}") from None
    except msgspec.ValidationError as error:
        # msgspec words it as "Object contains unknown field `sett` - at `$.joins[3]`".
        problem, _, location = str(error).partition(" - at ")
        steps = re.findall(r"\w+", location.partition("$")[2].partition("[...]")[0])
        steps += re.findall(r"unknown field `(.*)`", problem)
        inner = [int(step) if step.isdigit() else step for step in steps]
        raise BadInput(f"{place_in(path, *keys, *inner)}: {error}") from None


def read_yaml(path: Path, schema: type[T]) -> T:
    """A Path in the schema is a file that must exist, and starts from this file's folder."""

    def existing_file(_: type, name: object) -> Path:
        if not isinstance(name, str) or not (path.parent / name).is_file():
            raise ValueError(f"there is no file {name} in its folder")
        return path.parent / name

    try:
        document = yaml.load(read_text(path), yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        raise BadInput(f"{path}:{error.problem_mark.line + 1 if error.problem_mark else 1}: {error.problem}") from None
    except yaml.YAMLError as error:
        raise BadInput(f"{path}: {error}") from None
    with yaml_context(path):
        return msgspec.convert({} if document is None else document, schema, dec_hook=existing_file)


def read_csv(path: Path, schema: type[T]) -> Iterator[T]:
    reader = csv.DictReader(io.StringIO(read_text(path), newline=""), restkey="beyond the last column")
    for row in reader:
        try:
            yield msgspec.convert(row, schema)
        except msgspec.ValidationError as error:
            raise BadInput(f"{path}:{reader.line_num}: {error}") from None


def require_name(name: str, known: Collection[str], what: str) -> None:
    """Unlike a name that is typed in a command, one in these files must have the right letter case."""
    if (meant := resolve_name(name, known, what)) != name:
        raise BadInput(f"unknown {what} {quoted(name)}; did you mean '{meant}'?")
