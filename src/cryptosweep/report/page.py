"""Fills the templates."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

import jinja2

from ..sweep.contents import Contents, cpu_models
from ..sweep.families import Json
from ..sweep.integrity import FINE, STATUSES
from ..sweep.quantities import three_digits
from ..sweep.reading import machine_notice
from ..sweep.staleness import is_stale
from ..sweep.status import PROGRAM
from . import front_page
from .cells import NOT_RUN, Cell
from .claims import Judgement
from .figures import FORMATS
from .record_pages import command_of, page_of, text_of_record
from .sections import Chapter, Section
from .tables import TEXT, Footnotes

_MOST_ROWS_ON_PAGE = 200
_FAILURES = tuple(status for status in STATUSES if status not in FINE)


def _is_over_budget(section: Section) -> bool:
    return any("budget" in cell.missing for cell in section.table.cells())


def _running_would_help(section: Section) -> bool:
    """Not so where all that is missing needs a library or hardware."""
    reasons = {cell.missing for cell in section.table.cells() if cell.value is None and not cell.is_quoted}
    is_unfinished = any(reason == NOT_RUN or reason.startswith(_FAILURES) for reason in reasons)
    return not section.table.rows or is_unfinished or _is_over_budget(section)


def _tooltip(cell: Cell) -> str:
    lines = [cell.missing or cell.basis]
    if cell.spread:
        lines.append(f"samples from {cell.spread[0]:.4g} to {cell.spread[1]:.4g}")
    return "\n".join(lines)


def _template(name: str, link_to: Callable[[Json], str]) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["digits"] = three_digits
    environment.globals.update(
        text=TEXT,
        footnotes_of=Footnotes,
        coverage=front_page.coverage,
        is_over_budget=_is_over_budget,
        running_would_help=_running_would_help,
        tooltip=_tooltip,
        link_to=link_to,
        command_of=command_of,
        text_of_record=text_of_record,
        formats=FORMATS,
        program=PROGRAM,
        most_rows=_MOST_ROWS_ON_PAGE,
    )
    return environment.get_template(name)


def _on_this_page(record: Json) -> str:
    return f"#record-{record['id']}"


def _on_its_own_page(record: Json) -> str:
    return page_of(record["experiment"]) + _on_this_page(record)


def _about(records: list[Json], contents: Contents) -> Json:
    good = [record for record in records if record["status"] == "ok"]
    outcomes = (contents.outcome(record["id"]) or record for record in records)
    return {
        "good": len(good),
        "troubles": [outcome for outcome in outcomes if outcome["status"] not in FINE],
        "skipped": sum(record["status"] == "skipped" for record in records),
        "stale": sum(map(is_stale, good)),
        "cpus": cpu_models(good),
        "machines": front_page.machines(good),
        "machine_notice": machine_notice(contents),
        "made": datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
    }


def items_page(chapters: list[Chapter], records: list[Json], contents: Contents) -> str:
    """A few items, with their records in the same file."""
    return _template("items.html", _on_this_page).render(_about(records, contents), chapters=chapters, records=records)


def whole_page(
    chapters: list[Chapter], judgements: dict[str, list[Judgement]], records: list[Json], contents: Contents
) -> str:
    states = front_page.item_states(chapters)
    return _template("index.html", _on_its_own_page).render(
        _about(records, contents),
        chapters=chapters,
        states=states,
        state_names=front_page.STATES,
        gaps=front_page.gaps(states),
        headlines=front_page.headlines(chapters),
        judgements=judgements,
    )


def record_pages(by_experiment: dict[str, list[Json]]) -> dict[str, str]:
    """By path."""
    template = _template("records.html", _on_this_page)
    return {page_of(name): template.render(name=name, records=records) for name, records in by_experiment.items()}
