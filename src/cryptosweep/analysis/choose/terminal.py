"""An answer for people, in 80 columns. Only a command is never broken, so that it can be copied."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table

from ...model.phrases import printable, with_and
from ...model.quantities import format_decimal_size, format_duration, plural, three_digits
from ...model.record import TOTALS
from ...store.commands import command_of
from ..cells import Cell
from ..compare import DEFAULT_NOISE
from .costs import BUILT_ONCE, COMMON_COSTS, ONCE, SIZES, Cost
from .export import exclusions
from .ranking import Answer, Ranked, rank

_WIDTH = 80
#: A rule under the headings, in ASCII.
_RULED = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)
_TIMES = [*map(Cost.of, (*TOTALS, ONCE))]
_SIZES = dict(zip(map(Cost.of, SIZES), ("public key", "function key", "ciphertext"), strict=True))


def _wrapped(text: str, first: str = "", rest: str = "") -> list[str]:
    wrapper = textwrap.TextWrapper(_WIDTH, first, rest, break_long_words=False, break_on_hyphens=False)
    return wrapper.wrap(printable(" ".join(text.split())))


def _amount(cell: Cell) -> str:
    if cell.value is None or (cell.is_time and not cell.value):
        return "-"
    return format_duration(cell.value) if cell.is_time else format_decimal_size(cell.value)


def _cost_of(each: Ranked) -> str:
    return "over " * each.is_lower_bound + (_amount(each.cost) if each.cost.value else "none")


def _standing(answer: Answer) -> str:
    """Of the first against the rest."""
    first, *others = answer.ranking
    if not others:
        return f"It is the only one that qualifies, and its {answer.cost.noun} takes {_cost_of(first)}."
    start = f"It has the {answer.best} of {len(answer.ranking)} ({_cost_of(first)})"
    if not answer.close:
        return f"{start}, and next is {others[0].title} at {_cost_of(others[0])}."
    names = with_and([each.title for each in answer.close])
    if not answer.cost.is_time:
        return f"{start}, tied with {names}."
    return f"{start}, but {names} {'is' if len(answer.close) == 1 else 'are'} too close to call."


def sentence(answer: Answer) -> str:
    count = sum(each.is_unmeasured for each in answer.excluded)
    unmeasured = f" {plural(count, 'candidate')} that might qualify went unmeasured." * bool(count)
    if not answer.ranking:
        return f"No scheme {'is known to qualify' if count else 'qualifies'} for {answer.question}.{unmeasured}"
    first = answer.ranking[0]
    text = f"For {answer.question}, use {first.candidate.name}. {_standing(answer)}"
    if first.caveats:
        text += f" Note that {first.candidate.name} {with_and([*first.caveats.values()])}."
    is_disturbed = any(each.cost.is_disturbed for each in (*answer.ranking[:2], *answer.close))
    return text + " Other work on this machine disturbed these times." * is_disturbed + unmeasured


def _table(headings: list[str], rows: list[list[str]]) -> list[str]:
    """A long name is folded, and a number never."""
    table = Table(box=_RULED, show_edge=False, pad_edge=False, padding=0)
    table.add_column(headings[0], overflow="fold")
    for heading in headings[1:]:
        table.add_column(heading, justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*map(printable, row))
    console = Console(width=_WIDTH, color_system=None, markup=False, emoji=False, highlight=False)
    with console.capture() as captured:
        console.print(table)
    return [line.rstrip() for line in captured.get().splitlines()]


def _marked(cell: Cell, is_lower_bound: bool) -> str:
    return f"{'>' * is_lower_bound}{_amount(cell)}{'*' if cell.is_disturbed else ' '}"


def _time(each: Ranked, cost: Cost, by_totals: bool) -> str:
    cell = cost.cell(each.record, each.candidate.variant, by_totals)
    return _marked(cell, by_totals and cost.lacks_totals(each.record) and cell.value is not None)


def _ranking(answer: Answer) -> Iterator[str]:
    """By the cost, with its interval and how it stands to the best."""
    best, is_time, rows = answer.ranking[0].cost.value, answer.cost.is_time, []
    for place, each in enumerate(answer.ranking, start=1):
        cell = each.cost
        row = [f"{'=' if each.is_close else place} {each.title}", _marked(cell, each.is_lower_bound)]
        if is_time:
            row.append(" to ".join(map(format_duration, cell.spread or ())))
        rows.append([*row, three_digits(cell.value / best) if best and cell.value else "", each.record.security.level])
    yield f"By {answer.cost.noun}"
    yield from _table(["scheme", *(["time ", "95% interval"] if is_time else ["size "]), " x best", " bits"], rows)


def _notes(answer: Answer) -> Iterator[str]:
    ranking = answer.ranking
    cpu = ranking[0].record.provenance.cpu
    bare = with_and([each.candidate.name for each in ranking if _TIMES[0].lacks_totals(each.record)])
    if answer.by_totals:
        yield f"Times are from one core of {cpu}, and include writing a step's result or reading the ciphertext."
        if bare:
            yield f"> marks a lower bound: {bare} cannot write objects as bytes, and so has no such times and no sizes."
    else:
        streamed = [each.candidate.name for each in ranking if each.cost.includes]
        yield f"Times are from one core of {cpu}. They leave out writing and reading bytes, which {bare} cannot do."
        if streamed:
            yield f"They cannot be left out for {with_and(streamed)}."
    yield "'once' is for groups and tables that are built once, and is in no other time."
    if any(metric.is_disturbed for each in ranking for metric in each.record.metrics.values()):
        yield "* marks a time that other work on this machine disturbed; --rerun disturbed measures those again."
    if answer.close:
        yield f"= marks a scheme that is {'too close to the first to call' if answer.cost.is_time else 'as small'}."


def _item(heading: str, text: str) -> list[str]:
    return _wrapped(text, f"  {heading:<10}", " " * 12)


def _winner(first: Ranked) -> Iterator[str]:
    record, candidate = first.record, first.candidate
    yield from _wrapped(f"{candidate.name}: {candidate.experiment.summary}")
    yield from _item("assumes", str(record.security) or "nothing is stated")
    yield from _item("note", f"{candidate.experiment.security_note} {candidate.variant.caveat}".strip())
    built = {name.replace("_", " "): record.metrics[name].value for name in BUILT_ONCE if name in record.metrics}
    parts = [f"{name} {format_duration(time)}" for name, time in built.items() if time > sum(built.values()) / 100]
    yield from _item("once", ", ".join(parts))
    yield f"  run it    {printable(command_of(record))}"


def _other_costs(answer: Answer) -> Iterator[str]:
    """Where another scheme is clearly better by another cost."""
    first = answer.ranking[0]
    for cost in COMMON_COSTS:
        other = rank(answer.question, cost, [*answer.ranking], [])
        if cost != answer.cost and other.ranking:
            best = other.ranking[0]
            own = next((each for each in other.ranking if each.candidate is first.candidate), None)
            if own and not own.is_close and (own.cost.value or 0) > (best.cost.value or 0) * (1 + DEFAULT_NOISE):
                text = f"{other.best}: {best.title}, {_cost_of(best)} against {_cost_of(own)}"
                yield from _wrapped(text, "  ", "      ")


def _out(answer: Answer) -> Iterator[str]:
    names = defaultdict(list)
    for each in exclusions(answer):
        names[each.reason].append(each.name)
    for reason, own in names.items():
        yield from _wrapped(f"{', '.join(own)}: {re.sub('^it (is )?', '', reason)}", "  ", "      ")


def lines_of(answer: Answer) -> Iterator[str]:
    yield from _wrapped(sentence(answer))
    if ranking := answer.ranking:
        yield from ("", *_ranking(answer), "")
        times = [[each.candidate.name, *(_time(each, cost, answer.by_totals) for cost in _TIMES)] for each in ranking]
        yield from (*_table(["times", *(f"{cost} " for cost in _TIMES)], times), "")
        sizes = [
            [each.candidate.name, *(_amount(cost.cell(each.record, each.candidate.variant)) for cost in _SIZES)]
            for each in ranking
        ]
        yield from (*_table(["sizes", *(f"  {title}" for title in _SIZES.values())], sizes), "")
        yield from (*_wrapped(" ".join(_notes(answer))), "", *_winner(ranking[0]))
        if others := list(_other_costs(answer)):
            yield from ("", "By other costs, others win", *others)
    if answer.excluded:
        yield from ("", "Out", *_out(answer))
