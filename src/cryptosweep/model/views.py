"""The figures and tables that a user asks for, with `plot` and `table` or in a sweep file."""

from typing import Literal

from msgspec import Struct

from .security import Security

#: The layout of a paper that a figure or table must fit. report/page_formats.py has their widths and fonts.
Page = Literal["lncs", "acm", "ieee"]
DEFAULT_PAGE: Page = "lncs"

#: Beside the parameters, a view tells records apart by these keys, which are named as in measurements.csv.
ORIGIN_KEYS = ("machine", "host", "commit", "build", "started")
SECURITY_KEYS = {f"security_{field}": field for field in Security.__struct_fields__}
DERIVED_PREFIX = "derived_"


class View(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str  #: of its files
    #: For each key, the values that a record may have, spelt as records spell them.
    where: dict[str, list[str]] = {}
    history: bool = False
    page: Page = DEFAULT_PAGE
    fit: bool = False
    extrapolate: list[float] = []


class FigureView(View, frozen=True, kw_only=True, tag="figure"):
    x: str
    y: list[str]
    series: list[str] = []

    @property
    def keys(self) -> list[str]:
        """All that it shows."""
        return [*self.series, self.x, *self.y]


class TableView(View, frozen=True, kw_only=True, tag="table"):
    """A fit runs along the last of `rows`."""

    rows: list[str]
    columns: list[str]

    @property
    def keys(self) -> list[str]:
        return [*self.rows, *self.columns]


class Sweep(Struct, frozen=True, kw_only=True):
    """A target of a run, or a file with views that one includes."""

    name: str  #: a file's stem, or items of a paper as they were named
    is_own: bool  #: a file that is none of the project's own sweeps
    file: str = ""  #: the whole path of an own one, which tells it from others of that name
    point_ids: list[str]
    #: The project's sweeps and the papers' items that it includes, at any depth.
    includes: list[str] = []
    views: list[FigureView | TableView] = []
    page: Page = DEFAULT_PAGE
