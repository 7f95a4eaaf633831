"""The papers' catalogue and numbers, and the points that stand behind each number.

config/published/README.md describes the files and the rules of a mapping.
"""

import csv
import fnmatch
import functools
import itertools
import re
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from ..environments import ROOT
from .budget import Budget
from .errors import BadInput, resolve_name
from .families import Json, experiment_named
from .points import Point, format_value
from .values import parse_value

PUBLISHED = ROOT / "config" / "published"


@dataclass(frozen=True)
class Item:
    """A table or figure of a paper."""

    paper: str
    item: str
    kind: str
    shows: str
    x_axis: str
    series: str
    data_from: str
    machine: str

    @property
    def name(self) -> str:
        return f"{self.paper}:{self.item}"

    @property
    def places(self) -> list[str]:
        """The tables and passages that hold its numbers, without the catalogue's remarks on them."""
        return re.findall(r"(?:^|;) *((?:table|text|figure)-[^ ;]+)", self.data_from)


@dataclass(frozen=True)
class Source:
    point: Point
    metric: str
    #: The paper varies the threads, so that a record with other settings cannot stand in.
    is_exact: bool = False


@dataclass(frozen=True)
class Row:
    """One published number, and ours: `times` the first source, over the second if there is one."""

    item: str
    scheme: str
    implementation: str
    parameters: dict[str, str]
    metric: str
    value: str
    unit: str
    relation: str
    note: str
    sources: list[Source] = field(default_factory=list)
    times: float = 1
    extrapolated: bool = False
    our_note: str = ""
    quoted: str = ""  #: why there is no number of ours
    variables: dict[str, int] = field(default_factory=dict)  #: at which to evaluate a formula


def _read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _keys_of(row: Json) -> dict[str, str]:
    return {key: row[key] for key in ("item", "scheme", "implementation", "metric", "unit")}


def _blank_rows(place: str, unprinted: Json) -> list[Json]:
    """For cells whose numbers the paper does not give."""
    shared = dict.fromkeys(("value", "relation", "note"), "") | {"item": place, "scheme": unprinted["scheme"]}
    grid = unprinted["grid"]
    return [
        shared
        | {"implementation": implementation, "metric": metric, "unit": unit}
        | {
            "parameters": {
                name: format_value(value) for name, value in (dict(zip(grid, values, strict=True)) | point).items()
            }
        }
        for implementation in unprinted.get("implementations", [""])
        for values in itertools.product(*grid.values())
        for point in unprinted.get("points", [{}])
        for metric, unit in unprinted["metrics"].items()
    ]


class Paper:
    def __init__(self, name: str) -> None:
        self.name = name
        self.mapping: Json = yaml.safe_load((PUBLISHED / f"{name}.yaml").read_text(encoding="utf-8"))
        self.items = {
            row["item"]: Item(**row)
            for row in _read_csv(PUBLISHED / "catalogue.csv")
            if row["paper"] == name and row["kind"] != "illustration"
        }
        self.printed: dict[str, list[Json]] = {}
        for row in _read_csv(PUBLISHED / f"{name}.csv"):
            pairs = dict(pair.split("=", 1) for pair in row["parameters"].split(";") if pair)
            self.printed.setdefault(row["item"], []).append({**row, "parameters": pairs})

    def rows(self, item: Item) -> list[Row]:
        places = item.places
        unprinted = self.mapping.get("unprinted", {})
        blank = [
            row for place in unprinted if place in (item.item, *places) for row in _blank_rows(place, unprinted[place])
        ]
        return self.rows_printed_in(places) + [self._join(row) for row in blank]

    def rows_in_text(self, item: Item) -> list[Row]:
        """Numbers that only the text gives, for the item nearest to them."""
        beside = self.mapping.get("text", {})
        return self.rows_printed_in([text for text in beside if beside[text] == item.item])

    def rows_printed_in(self, places: list[str]) -> list[Row]:
        return [self._join(row) for place in places for row in self.printed.get(place, [])]

    def _join(self, row: Json) -> Row:
        facts = row["parameters"] | _keys_of(row)
        join: Json = {"experiment": row["scheme"], "metric": row["metric"], "drop": [], "set": {}, "rename": {}}
        for rule in self.mapping["joins"]:
            if all(_is_among(facts.get(key), wanted) for key, wanted in rule["when"].items()):
                join = _applied(join, rule)
        row = row | {"unit": join.get("unit", row["unit"])}
        if "quoted" in join:
            return Row(**row, quoted=join["quoted"], variables=join.get("variables", {}))
        parameters = row["parameters"] | self._looked_up(row, join.get("lookup"))
        joins = [join, _applied(join, join["over"])] if "over" in join else [join]
        return Row(
            **row,
            sources=[
                Source(self._point(row, parameters, each), each.get("prefix", "") + each["metric"], "threads" in facts)
                for each in joins
            ],
            times=join.get("times", 1) / join.get("per", 1),
            extrapolated=join.get("extrapolated", False),
            our_note=join.get("note", ""),
            variables=join.get("variables", {}),
        )

    def _looked_up(self, row: Json, place: str | None) -> dict[str, str]:
        """What another table gives for this row's parameters, as more parameters."""
        return {
            other["metric"]: other["value"]
            for other in self.printed.get(place or "", [])
            if other["parameters"].items() <= row["parameters"].items()
        }

    def _point(self, row: Json, parameters: dict[str, str], join: Json) -> Point:
        experiment = experiment_named(join["experiment"])
        texts = {join["rename"].get(name, name): text for name, text in parameters.items() if name not in join["drop"]}
        texts |= {name: format_value(value) for name, value in join["set"].items()}
        values = {name: parse_value(experiment, name, text, PUBLISHED) for name, text in texts.items()}
        return Point.make(experiment, values, Budget(**join.get("budget", {})), f"{self.name}:{row['item']}")


def _is_among(fact: str | None, wanted: str | list[str]) -> bool:
    patterns = wanted if isinstance(wanted, list) else [wanted]
    return fact is not None and any(fnmatch.fnmatchcase(fact, str(each)) for each in patterns)


def _applied(join: Json, rule: Json) -> Json:
    if rule.get("plain"):
        join = join | {"set": {}}
    dropped = [name for name in join["drop"] + rule.get("drop", []) if name not in rule.get("keep", [])]
    return join | rule | {"drop": dropped} | {key: join[key] | rule.get(key, {}) for key in ("set", "rename")}


def paper_names() -> list[str]:
    """Those whose schemes are implemented, and so have a mapping."""
    return sorted(path.stem for path in PUBLISHED.glob("*.yaml"))


@functools.cache
def paper(name: str) -> Paper:
    return Paper(name)


def items_named(name: str) -> list[Item]:
    """For paper:item, where the item may hold wildcards."""
    paper_name, colon, pattern = name.partition(":")
    if not colon:
        raise BadInput(f"an item is named as paper:item, such as fife:table-5.11, not {name!r}")
    items = paper(resolve_name(paper_name, paper_names(), "paper")).items
    matching = fnmatch.filter(items, pattern) or [resolve_name(pattern, items, "measured or computed item")]
    return [items[item] for item in matching]
