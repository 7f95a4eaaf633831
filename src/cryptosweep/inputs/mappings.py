"""The schemas of the files in config/published/, whose README.md explains each key and column."""

import fnmatch
import itertools
import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field, structs

from ..model.experiment import Params, Value, assignments, format_value

Unit = Literal[
    "us", "ms", "s", "min", "h", "B", "KB", "MB", "GB", "MiB", "GiB", "bits", "count", "ratio", "percent", "GHz", "GB/s"
]
Positive = Annotated[int, Meta(gt=0)] | Annotated[float, Meta(gt=0)]
Scalar = bool | int | float | str


class Item(Struct, frozen=True, forbid_unknown_fields=True):
    """A table or figure of a paper: a row of the catalogue."""

    paper: str
    item: Annotated[str, Meta(pattern=r"^[a-z]+-[\w.-]+$")]
    kind: Literal["measured", "computed", "illustration"]
    shows: str
    x_axis: str
    series: str
    data_from: str
    machine: str

    @property
    def name(self) -> str:
        return f"{self.paper}:{self.item}"

    @property
    def stem(self) -> str:
        """Of its files in a report."""
        return f"{self.paper}-{self.item}"

    @property
    def is_figure(self) -> bool:
        return self.item.startswith("figure")

    @property
    def places(self) -> list[str]:
        """The tables and passages that hold its numbers, without the catalogue's remarks on them."""
        return re.findall(r"(?:^|;) *((?:table|text|figure)-[^ ;]+)", self.data_from)


class Printed(Struct, frozen=True, forbid_unknown_fields=True):
    """One published number: a row of <paper>.csv."""

    item: str
    scheme: str
    implementation: str
    parameters: Annotated[str, Meta(pattern=r"^([^;=]+=[^;]*(;|$))*$")]
    metric: str
    value: Annotated[str, Meta(pattern=r"^(-?\d+(\.\d+)?)?$")]
    unit: Unit
    relation: Literal["=", "<", ""]
    note: str

    @property
    def pairs(self) -> dict[str, str]:
        return dict(pair.split("=", 1) for pair in self.parameters.split(";") if pair)

    @property
    def facts(self) -> dict[str, str]:
        """What a rule's `when` may ask about."""
        return self.pairs | {key: getattr(self, key) for key in ("item", "scheme", "implementation", "metric", "unit")}


class Unprinted(Struct, frozen=True, forbid_unknown_fields=True):
    """Cells whose numbers the paper does not give."""

    scheme: str | list[str]
    metrics: dict[str, Unit]
    grid: dict[str, list[Value]]
    implementations: tuple[str, ...] = ("",)
    points: list[Params] = field(default_factory=lambda: [{}])

    def rows(self, place: str) -> Iterator[Printed]:
        schemes = [self.scheme] if isinstance(self.scheme, str) else self.scheme
        for scheme, implementation, values, point in itertools.product(
            schemes, self.implementations, itertools.product(*self.grid.values()), self.points
        ):
            parameters = ";".join(assignments(dict(zip(self.grid, values, strict=True)) | point))
            for metric, unit in self.metrics.items():
                yield Printed(place, scheme, implementation, parameters, metric, "", unit, "", "")


class Join(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """How a published row becomes a point and a metric of ours. A field is None where nothing is said about it."""

    experiment: str | None = None
    metric: str | None = None
    prefix: str | None = None
    unit: Unit | None = None
    drop: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    rename: dict[str, str] = field(default_factory=dict)
    set: Params = field(default_factory=dict)
    plain: bool = False
    lookup: str | None = None
    over: "Join | None" = None
    times: Positive | None = None
    per: Positive | None = None
    extrapolated: bool | None = None
    unlike: bool | None = None
    variables: dict[str, int] | None = None
    note: str | None = None
    budget: dict[Literal["seconds", "memory", "disk"], Positive] | None = None
    quoted: str | None = None

    def then(self, later: "Join") -> "Join":
        """What the later one says wins, except that `drop`, `rename` and `set` accumulate."""
        stated = {name: value for name in Join.__struct_fields__ if (value := getattr(later, name)) is not None}
        stated["drop"] = tuple(name for name in self.drop + later.drop if name not in later.keep)
        stated["rename"] = self.rename | later.rename
        stated["set"] = later.set if later.plain else self.set | later.set
        return structs.replace(self, **stated)


class Rule(Join, frozen=True, kw_only=True):
    when: dict[str, Scalar | list[Scalar]]

    def patterns(self, key: str) -> list[str]:
        wanted = self.when[key]
        return [format_value(each) for each in (wanted if isinstance(wanted, list) else [wanted])]

    def applies_to(self, facts: dict[str, str]) -> bool:
        return all(
            key in facts and any(fnmatch.fnmatchcase(facts[key], pattern) for pattern in self.patterns(key))
            for key in self.when
        )


class Mapping(Struct, frozen=True, forbid_unknown_fields=True):
    """<paper>.yaml."""

    title: str
    credit: str
    short_title: str = ""
    joins: list[Rule] = field(default_factory=list)
    warning: str = ""
    text: dict[str, str] = field(default_factory=dict)
    #: Each is an Unprinted. They are converted one by one, since msgspec's errors name no key of a dict.
    unprinted: dict[str, Any] = field(default_factory=dict)
