"""Fills the templates."""

from collections.abc import Callable
from datetime import datetime, timezone

import jinja2

from ..analysis.cells import NOT_RUN, Cell
from ..analysis.claims import Judgement
from ..locations import PROGRAM
from ..model.quantities import plural, three_digits
from ..model.record import FAILURES, Record
from ..store.contents import Contents, cpu_models
from ..store.reading import machine_notice
from ..store.staleness import is_stale
from . import front_page
from .chapters import FIGURE_FORMATS, RECORD_INDEX, TEMPLATES, page_of
from .record_pages import command_of, lines_of_cores, lines_of_times, text_of_record
from .sections import Chapter, Section
from .tables import DISTURBED_MARK, DISTURBED_NOTE, Footnotes

_MAX_ROWS_ON_PAGE = 200


def _is_over_budget(section: Section) -> bool:
    return any("budget" in cell.missing for cell in section.table.cells())


def _running_would_help(section: Section) -> bool:
    """False where all that is missing needs a library or hardware."""
    reasons = {cell.missing for cell in section.table.cells() if cell.value is None and not cell.is_quoted}
    is_unfinished = any(reason == NOT_RUN or reason.startswith(FAILURES) for reason in reasons)
    return not section.table.rows or is_unfinished or _is_over_budget(section)


def _tooltip(cell: Cell) -> str:
    lines = [cell.missing or ", ".join(filter(None, [cell.basis, cell.quality]))]
    if cell.spread:
        lines.append(f"{'interval' if cell.quality else 'samples'} from {cell.spread[0]:.4g} to {cell.spread[1]:.4g}")
    return "\n".join(lines)


def _template(name: str, link_to: Callable[[Record], str]) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["digits"] = three_digits
    environment.globals.update(
        footnotes_of=Footnotes,
        coverage=front_page.coverage,
        is_over_budget=_is_over_budget,
        running_would_help=_running_would_help,
        tooltip=_tooltip,
        link_to=link_to,
        command_of=command_of,
        lines_of_cores=lines_of_cores,
        lines_of_times=lines_of_times,
        disturbed_mark=DISTURBED_MARK,
        disturbed_note=DISTURBED_NOTE,
        plural=plural,
        text_of_record=text_of_record,
        formats=FIGURE_FORMATS,
        program=PROGRAM,
        max_rows=_MAX_ROWS_ON_PAGE,
    )
    return environment.get_template(name)


def _on_this_page(record: Record) -> str:
    return f"#record-{record.id}"


def _on_its_own_page(record: Record) -> str:
    return page_of(record.experiment) + _on_this_page(record)


def _about(records: list[Record], contents: Contents) -> dict[str, object]:
    good = [record for record in records if record.is_ok]
    outcomes = (contents.outcome_entry(record.id) for record in records)
    return {
        "good": len(good),
        "failures": [entry.record for entry in outcomes if entry.facts.status in FAILURES],
        "skipped": sum(record.status == "skipped" for record in records),
        "stale": sum(map(is_stale, good)),
        "disturbed": sum(record.is_disturbed for record in good),
        "cpus": cpu_models(good),
        "machines": front_page.machines(good),
        "machine_notice": machine_notice(contents),
        "made": datetime.now(timezone.utc).strftime("%Y-%m-%d %H:%M UTC"),
    }


def items_page(chapters: list[Chapter], records: list[Record], contents: Contents) -> str:
    """A few items, with their records in the same file."""
    return _template("items.html", _on_this_page).render(_about(records, contents), chapters=chapters, records=records)


def whole_page(
    chapters: list[Chapter], judgements: dict[str, list[Judgement]], records: list[Record], contents: Contents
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


def record_pages(by_experiment: dict[str, list[Record]]) -> dict[str, str]:
    """A page for each experiment and a list of them, by path."""
    template = _template("records.html", _on_this_page)
    pages = {page_of(name): template.render(name=name, records=records) for name, records in by_experiment.items()}
    index = _template("record_index.html", _on_this_page)
    return pages | {RECORD_INDEX: index.render(by_experiment=by_experiment, page_of=page_of)}
