"""The widths and type sizes of the layouts that papers are set in."""

from dataclasses import dataclass

from ..model.views import Page

POINTS_PER_INCH = 72.27


@dataclass(frozen=True)
class PageFormat:
    """Lengths are in TeX's points."""

    width: float  #: of a column of text
    height: float
    font_size: float  #: of the running text
    table_sizes: tuple[int, ...]  #: from the usual size of a table's type down to that of a footnote


PAGE_FORMATS: dict[Page, PageFormat] = {
    # llncs is 347 wide, and LaTeX's own article 345.
    "lncs": PageFormat(width=345, height=549, font_size=10, table_sizes=(9, 8)),
    "acm": PageFormat(width=241, height=626, font_size=9, table_sizes=(9, 8, 7)),  # acmart, sigconf
    "ieee": PageFormat(width=252, height=672, font_size=10, table_sizes=(8,)),  # IEEEtran, conference
}
