"""Files that users write, read as they save them. YAML stays text, with its line numbers."""

import itertools
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import yaml

from ..files import read_text
from ..model.errors import BadInput, error_context, quoted, resolve_name

MAX_DEPTH = 20
T = TypeVar("T")


@dataclass(frozen=True)
class Node:
    raw: yaml.Node
    path: Path

    @property
    def where(self) -> str:
        return f"{self.path}:{self.raw.start_mark.line + 1}"

    @property
    def is_list(self) -> bool:
        return isinstance(self.raw, yaml.SequenceNode)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.raw, yaml.MappingNode)

    @property
    def is_empty(self) -> bool:
        return bool(self.raw.value == "" or self.raw.tag == "tag:yaml.org,2002:null")

    @property
    def is_null(self) -> bool:
        """Spelt out, as null or ~."""
        return self.is_empty and self.raw.value != ""

    @property
    def is_quoted(self) -> bool:
        return isinstance(self.raw, yaml.ScalarNode) and self.raw.style in ("'", '"')

    def text(self) -> str:
        if self.is_list or self.is_mapping:
            raise BadInput(f"{self.where}: expected a single value")
        return str(self.raw.value)

    def parsed(self, parse: Callable[[str], T]) -> T:
        text = self.text()
        with error_context(self.where):
            return parse(text)

    def items(self) -> list["Node"]:
        """A single value is a list of one."""
        if self.is_list:
            return [Node(item, self.path) for item in self.raw.value]
        return [] if self.is_empty else [self]

    def as_typed(self) -> str:
        """A list's single values, with a comma between those that only a comma parts, as in [50,000]."""
        items = [item for item in self.items() if not item.is_list and not item.is_mapping]
        parts = [item.text() for item in items[:1]]
        for before, item in itertools.pairwise(items):
            touches = item.raw.start_mark.index == before.raw.end_mark.index + 1 and not item.is_quoted
            parts.append(("," if touches else "; ") + item.text())
        return "".join(parts)

    def fields(self, name_of: Callable[[str], str], depth: int = 0) -> dict[str, "Node"]:
        """By the names that `name_of` gives the keys, none twice."""
        if self.is_empty:
            return {}
        if not self.is_mapping or depth > 3:
            raise BadInput(f"{self.where}: expected key: value pairs")
        merged: dict[str, Node] = {}
        own: dict[str, Node] = {}
        for raw_key, raw_value in self.raw.value:
            key, value = Node(raw_key, self.path), Node(raw_value, self.path)
            if key.text().isdigit() and value.is_empty:
                raise BadInput(
                    f"{key.where}: a comma ends the value before {quoted(key.text())}; leave it out, or quote"
                )
            if key.text() == "<<":
                for source in reversed(value.items()):
                    merged |= source.fields(name_of, depth + 1)
            elif (name := key.parsed(name_of)) in own:
                raise BadInput(f"{key.where}: the key '{name}' is repeated")
            else:
                own[name] = value
        return merged | own

    def fields_among(self, known: Collection[str]) -> dict[str, "Node"]:
        return self.fields(lambda name: resolve_name(name, known, "key"))


def _compose(text: str, path: Path) -> yaml.Node:
    try:
        depth = 0
        for event in yaml.parse(text, yaml.CSafeLoader):  # composing recurses, so look first
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise BadInput(f"{path}:{event.start_mark.line + 1}: nested too deeply")
            if (getattr(event, "tag", None) or "").startswith("!"):  # YAML would drop a policy's negation
                raise BadInput(f"{path}:{event.start_mark.line + 1}: put quotes around a value that starts with !")
        root = yaml.compose(text, yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        problem = " ".join(filter(None, (error.context, error.problem)))
        line = error.problem_mark.line
        if re.search(r""": +(!|"[^"]*" +[\w&|<>=]|'[^']*' +[\w&|<>=])""", "".join(text.split("\n")[line : line + 1])):
            problem += "; put quotes around the whole of a value that starts with ! or a quote"
        raise BadInput(f"{path}:{line + 1}: not valid YAML: {problem}") from None
    except yaml.YAMLError as error:
        raise BadInput(f"{path}: not valid YAML: {str(error).splitlines()[0]}") from None
    if root is None:
        raise BadInput(f"{path} is empty")
    return root


def read_yaml(path: Path) -> Node:
    text = read_text(path).replace("\N{NO-BREAK SPACE}", " ")
    tab = re.search(r"^[ -]*\t[ \t]*[^\s#]", text, re.MULTILINE)
    if tab is None:
        return Node(_compose(text, path), path)
    # YAML forbids tabs here. They are taken if every usual width that parses means the same.
    readings = {}
    for width in (2, 4, 8):
        try:
            root = _compose(text.expandtabs(width), path)
        except BadInput:
            continue
        readings[yaml.serialize(root)] = root
    if len(readings) != 1:
        line = text.count("\n", 0, tab.start()) + 1
        raise BadInput(f"{path}:{line}: tabs leave the indentation unclear; indent with spaces")
    return Node(readings.popitem()[1], path)
