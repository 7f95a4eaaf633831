"""The papers' catalogue and numbers, and the points that stand behind each number."""

import fnmatch
import functools
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from ..families import experiment_named, experiments, family_folders
from ..locations import ROOT
from ..model.budget import Budget
from ..model.errors import BadInput, quoted, resolve_name
from ..model.experiment import format_value
from ..model.point import Point
from ..schemas import place_in, read_csv, read_yaml, require_name, yaml_context
from .mappings import Item as Item
from .mappings import Join, Mapping, Printed, Rule, Unprinted
from .points import make_point
from .values import parse_value

PUBLISHED = ROOT / "config" / "published"
CATALOGUE = "catalogue.csv"
_RESERVED = ("choose", "peers", "points", "experiment")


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
    unlike: bool = False  #: ours is other work than the published number, so they have no ratio
    our_note: str = ""
    quoted: str = ""  #: why there is no number of ours
    variables: dict[str, int] = field(default_factory=dict)  #: at which to evaluate a formula


class Paper:
    """Reading one checks its files' schemas and items. Its rules are checked when the first row is joined."""

    def __init__(self, name: str) -> None:
        self.name, self.folder = name, folder_of(name)
        self.mapping_file, self.numbers_file = self.folder / f"{name}.yaml", self.folder / f"{name}.csv"
        self.mapping = read_yaml(self.mapping_file, Mapping)
        self.items = {item.item: item for item in _catalogue_in(self.folder) if item.paper == name}
        self.printed: dict[str, list[Printed]] = {}
        for row in read_csv(self.numbers_file, Printed) if self.numbers_file.exists() else ():
            self.printed.setdefault(row.item, []).append(row)
        for passage, item in self.mapping.text.items():
            with yaml_context(self.mapping_file, "text", passage):
                require_name(passage, self.printed, "published passage")
                require_name(item, self.items, "item")
        self._unprinted: dict[str, list[Printed]] = {}
        for place, cells in self.mapping.unprinted.items():
            with yaml_context(self.mapping_file, "unprinted", place):
                require_name(place, self.items, "item")
                self._unprinted[place] = list(msgspec.convert(cells, Unprinted).rows(place))

    def rows(self, item: Item) -> list[Row]:
        blank = [row for place, rows in self._unprinted.items() if place in (item.item, *item.places) for row in rows]
        return self.rows_printed_in(item.places) + [self._join(row) for row in blank]

    def passages(self, item: Item) -> list[str]:
        """Those whose numbers only the text gives, and to which this item is the nearest."""
        return [passage for passage, nearest in self.mapping.text.items() if nearest == item.item]

    def rows_in_text(self, item: Item) -> list[Row]:
        return self.rows_printed_in(self.passages(item))

    def rows_printed_in(self, places: list[str]) -> list[Row]:
        return [self._join(row) for place in places for row in self.printed.get(place, [])]

    @functools.cached_property
    def _rules(self) -> list[Rule]:
        """A condition that no row meets is refused, since its rule would be left out silently."""
        known: dict[str, set[str]] = defaultdict(set)
        for rows in (*self.printed.values(), *self._unprinted.values()):
            for row in rows:
                for key, fact in row.facts.items():
                    known[key].add(fact)
        for index, rule in enumerate(self.mapping.joins):
            for key in rule.when:
                with yaml_context(self.mapping_file, "joins", index, "when", key):
                    require_name(key, known, "column or parameter")
                    for pattern in rule.patterns(key):
                        if not fnmatch.filter(known[key], pattern):
                            require_name(pattern, sorted(known[key]), key)
            for key, names, what in (("experiment", experiments(), "experiment"), ("lookup", self.printed, "item")):
                if name := getattr(rule, key):
                    with yaml_context(self.mapping_file, "joins", index, key):
                        require_name(name, names, what)
        return self.mapping.joins

    def _join(self, row: Printed) -> Row:
        facts = row.facts
        applying = {index: rule for index, rule in enumerate(self._rules) if rule.applies_to(facts)}
        join = functools.reduce(Join.then, applying.values(), Join())
        joins = [] if join.quoted else [join, join.then(join.over)] if join.over else [join]
        try:
            sources = [self._source(row, each) for each in joins]
        except BadInput as error:
            rules = ", ".join(place_in(self.mapping_file, "joins", index).rpartition(":")[2] for index in applying)
            raise BadInput(
                f"{self.mapping_file}: {error} (for {row.item}, {row.scheme}, {row.metric} at "
                f"{quoted(row.parameters)}; the lines of its rules: {rules or 'none'})"
            ) from None
        return Row(
            **msgspec.structs.asdict(row) | {"parameters": row.pairs, "unit": join.unit or row.unit},
            sources=sources,
            times=(join.times or 1) / (join.per or 1),
            extrapolated=bool(join.extrapolated),
            unlike=bool(join.unlike),
            our_note="" if join.quoted else join.note or "",
            quoted=join.quoted or "",
            variables=join.variables or {},
        )

    def _source(self, row: Printed, join: Join) -> Source:
        experiment = experiment_named(join.experiment or row.scheme)
        metric = (join.prefix or "") + (join.metric or row.metric)
        require_name(metric, experiment.metrics, f"{experiment.name} metric")
        own = row.pairs
        others = self.printed.get(join.lookup or "", [])
        parameters = own | {other.metric: other.value for other in others if other.pairs.items() <= own.items()}
        texts = {join.rename.get(name, name): text for name, text in parameters.items() if name not in join.drop}
        texts |= {name: format_value(value) for name, value in join.set.items()}
        for name in texts:
            require_name(name, experiment.parameters, f"{experiment.name} parameter")
        values = {name: parse_value(experiment, name, text, self.folder) for name, text in texts.items()}
        point = make_point(experiment, values, Budget(**join.budget or {}), f"{self.name}:{row.item}")
        return Source(point, metric, is_exact="threads" in own)


def _folders() -> list[Path]:
    """Ours, and then those that families bring."""
    return [PUBLISHED, *filter(papers_in, (folder / "published" for folder in family_folders().values()))]


@functools.cache
def _catalogue_in(folder: Path) -> list[Item]:
    return [item for item in read_csv(folder / CATALOGUE, Item) if item.kind != "illustration"]


def catalogue() -> list[Item]:
    """Every measured or computed item, whether or not its paper has a mapping."""
    return [item for folder in _folders() for item in _catalogue_in(folder)]


def papers_in(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.yaml"))


def paper_names() -> list[str]:
    """Those whose schemes are implemented, and so have a mapping."""
    return [name for folder in _folders() for name in papers_in(folder)]


def folder_of(paper: str) -> Path:
    """A paper's name goes into the names of rules and files, beside those of the report's other chapters."""
    folder, *others = (each for each in _folders() if (each / f"{paper}.yaml").exists())
    if others or paper in _RESERVED or not re.fullmatch(r"\w+", paper, re.ASCII):
        path = [folder, *others][-1] / f"{paper}.yaml"
        raise BadInput(f"{path}: a paper needs a name that nothing else in a report has, of letters, digits and _")
    return folder


@functools.cache
def paper(name: str) -> Paper:
    return Paper(name)


def short_title(name: str) -> str:
    """What people call a paper, or the family that has a paper's name. Any other name is returned as it is."""
    if name not in paper_names():
        return name
    mapping = paper(name).mapping
    return mapping.short_title or mapping.title


def items_named(name: str) -> list[Item]:
    """For paper:item, where the item may hold wildcards."""
    paper_name, colon, pattern = name.partition(":")
    if not colon:
        raise BadInput(f"an item is named as paper:item, such as {catalogue()[0].name}, not {name!r}")
    items = paper(resolve_name(paper_name, paper_names(), "paper")).items
    matching = fnmatch.filter(items, pattern) or [resolve_name(pattern, items, "measured or computed item")]
    return [items[item] for item in matching]


def points_of(item: Item) -> list[Point]:
    """Those behind its numbers, and behind the numbers of the text that are shown under it."""
    rows = paper(item.paper).rows(item) + paper(item.paper).rows_in_text(item)
    return list({source.point.id: source.point for row in rows for source in row.sources}.values())
