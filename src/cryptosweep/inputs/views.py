"""Reads the `figures:` and `tables:` of a sweep file. Every refusal names the file and line."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..model import quantities
from ..model.errors import BadInput, error_context, quoted
from ..model.views import FigureView, Page, TableView
from .values import boolean
from .view_names import Names, page_named, size_to_extrapolate, split_names
from .yaml_nodes import Node

_COMMON_KEYS = ("where", "history", "fit", "extrapolate", "page")
#: Safe in a file's name, in a link and in LaTeX's \input.
_NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9_.-]{0,78}[A-Za-z0-9])?")


@dataclass(frozen=True)
class LocatedView:
    view: FigureView | TableView
    where: str  #: the file and line of its name


def _name(text: str) -> str:
    if not _NAME.fullmatch(text):
        safe = re.sub(r"[^A-Za-z0-9]+", "-", text)[:60].strip("-") or "costs"
        raise BadInput(f"the name {quoted(text)} is not safe for a file; use letters, digits, - and _, as in '{safe}'")
    if text.lower().endswith((".pdf", ".svg", ".png", ".tex", ".csv", ".md")):
        raise BadInput(f"a name takes no suffix, since every format is written; use '{text.rpartition('.')[0]}'")
    return text


def _names(node: Node, resolve: Callable[[str], str]) -> list[str]:
    """A list, or one text with commas as on the command line."""
    found: list[str] = []
    for item in node.items():
        found += item.parsed(lambda text: [resolve(name) for name in split_names(text)])
    if not found:
        raise BadInput(f"{node.where}: the list is empty")
    return list(dict.fromkeys(found))


def _where(node: Node, names: Names) -> dict[str, list[str]]:
    conditions = {}
    for key, values in node.fields(names.key).items():
        if not values.items() and not values.is_quoted:
            raise BadInput(f"{values.where}: {key} has no values")
        if values.is_list and names.is_number(key):
            with error_context(values.where):
                quantities.refuse_split_number(values.as_typed())
        conditions[key] = [item.parsed(partial(names.value, key)) for item in values.items() or [values]]
    return conditions


def _sizes(node: Node) -> list[float]:
    with error_context(node.where):
        quantities.refuse_split_number(node.as_typed())
    return [item.parsed(size_to_extrapolate) for item in node.items()]


def _fields(node: Node, kind: str, required: tuple[str, ...], optional: tuple[str, ...] = ()) -> dict[str, Node]:
    fields = node.fields_among((*required, *optional, *_COMMON_KEYS))
    if lacking := [key for key in required if key not in fields]:
        raise BadInput(f"{node.where}: the {kind} has no {lacking[0]}; it needs {', '.join(required)}")
    return fields


def _common(fields: dict[str, Node], names: Names, page: Page, along: str) -> dict[str, Any]:
    """`along` is the key that a fit would run along."""
    sizes = _sizes(fields["extrapolate"]) if "extrapolate" in fields else []
    fit = bool(sizes) or ("fit" in fields and fields["fit"].parsed(boolean))
    if fit:
        with error_context(f"{fields['extrapolate' if sizes else 'fit'].where}: fit"):
            names.require_number(along)
    return {
        "name": fields["name"].parsed(_name),
        "where": _where(fields["where"], names) if "where" in fields else {},
        "history": "history" in fields and fields["history"].parsed(boolean),
        "page": fields["page"].parsed(page_named) if "page" in fields else page,
        "fit": fit,
        "extrapolate": sizes,
    }


def read_figure(node: Node, names: Names, page: Page) -> LocatedView:
    fields = _fields(node, "figure", ("name", "x", "y"), ("series",))
    x, *others = _names(fields["x"], names.axis)
    if others:
        raise BadInput(f"{fields['x'].where}: a figure has one x; name {others[0]} under series")
    y = _names(fields["y"], names.metric)
    with error_context(f"{fields['y'].where}: y"):
        for name in y:
            names.require_number(name)
    series = _names(fields["series"], names.key) if "series" in fields else []
    view = FigureView(x=x, y=y, series=series, **_common(fields, names, page, x))
    return LocatedView(view, fields["name"].where)


def read_table(node: Node, names: Names, page: Page) -> LocatedView:
    fields = _fields(node, "table", ("name", "rows", "columns"))
    rows, columns = _names(fields["rows"], names.key), _names(fields["columns"], names.metric)
    view = TableView(rows=rows, columns=columns, **_common(fields, names, page, rows[-1]))
    return LocatedView(view, fields["name"].where)


def require_distinct_names(views: list[LocatedView], is_taken: Callable[[str], bool]) -> None:
    """Also where letter case does not count, as on many laptops. A figure and a table may share a name."""
    seen: dict[str, dict[type, LocatedView]] = {}
    for each in views:
        name = each.view.name
        if is_taken(name.lower()):
            raise BadInput(f"{each.where}: the report has files of its own named '{name}'; use 'my-{name}'")
        alike = seen.setdefault(name.lower(), {})
        for kind, other in alike.items():
            if kind is type(each.view) or other.view.name != name:
                raise BadInput(f"{each.where}: the name '{name}' is repeated from {other.where}; use '{name}-2'")
            if other.view.page != each.view.page:
                raise BadInput(f"{each.where}: a figure and a table of one name have one page; use '{name}-2'")
        alike[type(each.view)] = each
