"""The figures and tables that a user asks for, with `plot` and `table` or in a sweep file."""

from typing import Literal

from msgspec import Struct

#: The layout of a paper that a figure or table must fit. report/page_formats.py has their widths and fonts.
Page = Literal["lncs", "acm", "ieee"]
DEFAULT_PAGE: Page = "lncs"


class View(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str  #: of its files
    #: For each key, the values that a record may have, as they were typed.
    where: dict[str, list[str]] = {}
    history: bool = False
    page: Page = DEFAULT_PAGE


class FigureView(View, frozen=True, kw_only=True, tag="figure"):
    x: str
    y: list[str]
    series: list[str] = []
    fit: bool = False
    extrapolate: list[float] = []


class TableView(View, frozen=True, kw_only=True, tag="table"):
    rows: list[str]
    columns: list[str]
