"""YAML as text with line numbers, so that each value is parsed by its parameter's type and refused by its line."""

import itertools
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import yaml

from ..files import read_text
from ..model.errors import BadInput, error_context, quoted, resolve_name, warn

MAX_DEPTH = 20
MAX_MERGED_KEYS = 10_000
TAB_WIDTH = 2
#: A value that starts with ! or goes on after a closing quote, as policies do.
_UNQUOTED = re.compile(r""": +(!|"[^"]*" +[\w&|<>=]|'[^']*' +[\w&|<>=])""")
_TABS = f"tabs count as {TAB_WIDTH} columns, so indent with spaces"
T = TypeVar("T")


class _Merger(yaml.constructor.SafeConstructor):  # type: ignore[misc]
    """PyYAML's resolver of merge keys. It remembers each mapping's own keys, since only those may not repeat."""

    def __init__(self) -> None:
        super().__init__()
        self.own_keys: dict[yaml.Node, set[yaml.Node]] = {}

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        self.own_keys.setdefault(node, {key for key, _ in node.value})
        super().flatten_mapping(node)
        if len(node.value) > MAX_MERGED_KEYS:
            raise yaml.MarkedYAMLError(problem=f"more than {MAX_MERGED_KEYS:,} keys", problem_mark=node.start_mark)


@dataclass(frozen=True)
class Node:
    raw: yaml.Node
    path: Path
    merger: _Merger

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
            return [Node(item, self.path, self.merger) for item in self.raw.value]
        return [] if self.is_empty else [self]

    def as_typed(self) -> str:
        """A list's single values, with a comma between those that only a comma parts, as in [50,000]."""
        items = [item for item in self.items() if not item.is_list and not item.is_mapping]
        parts = [item.text() for item in items[:1]]
        for before, item in itertools.pairwise(items):
            touches = item.raw.start_mark.index == before.raw.end_mark.index + 1 and not item.is_quoted
            parts.append(("," if touches else "; ") + item.text())
        return "".join(parts)

    def fields(self, name_of: Callable[[str], str]) -> dict[str, "Node"]:
        """By the names that `name_of` gives the keys, none twice."""
        if self.is_empty:
            return {}
        if not self.is_mapping:
            raise BadInput(f"{self.where}: expected key: value pairs")
        try:
            self.merger.flatten_mapping(self.raw)
        except yaml.MarkedYAMLError as error:
            raise BadInput(f"{self.where}: not valid YAML: {error.problem}") from None
        fields, own_names = {}, set()
        for pair in self.raw.value:
            key, value = (Node(raw, self.path, self.merger) for raw in pair)
            if key.text().isdigit() and value.is_empty:
                raise BadInput(
                    f"{key.where}: a comma ends the value before {quoted(key.text())}; leave it out, or quote"
                )
            if (name := key.parsed(name_of)) in own_names:
                raise BadInput(f"{key.where}: the key '{name}' is repeated")
            if key.raw in self.merger.own_keys[self.raw]:
                own_names.add(name)
            fields[name] = value
        return fields

    def fields_among(self, known: Collection[str]) -> dict[str, "Node"]:
        return self.fields(lambda name: resolve_name(name, known, "key"))


def _compose(text: str, path: Path) -> yaml.Node | None:
    depth = 0
    for event in yaml.parse(text, yaml.CSafeLoader):  # composing recurses, so look first
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise BadInput(f"{path}:{event.start_mark.line + 1}: nested too deeply")
        if (getattr(event, "tag", None) or "").startswith("!"):  # YAML would drop a policy's negation
            raise BadInput(f"{path}:{event.start_mark.line + 1}: put quotes around a value that starts with !")
    return yaml.compose(text, yaml.CSafeLoader)


def read_yaml(path: Path) -> Node:
    saved = read_text(path).replace("\N{NO-BREAK SPACE}", " ")
    text = re.sub(r"(?m)^[ \t-]+", lambda indent: indent[0].expandtabs(TAB_WIDTH), saved)  # YAML forbids tabs there
    try:
        root = _compose(text, path)
    except yaml.MarkedYAMLError as error:
        problem = " ".join(filter(None, (error.context, error.problem)))
        line = error.problem_mark.line
        if _UNQUOTED.search("".join(text.split("\n")[line : line + 1])):
            problem += "; put quotes around the whole of a value that starts with ! or a quote"
        elif text != saved:
            problem += f"; {_TABS}"
        raise BadInput(f"{path}:{line + 1}: not valid YAML: {problem}") from None
    except yaml.YAMLError as error:
        raise BadInput(f"{path}: not valid YAML: {str(error).splitlines()[0]}") from None
    if root is None:
        raise BadInput(f"{path} is empty")
    if text != saved:
        warn(f"{path}: {_TABS}")
    return Node(root, path, _Merger())
