"""A comparison for people: what changed, in tables of bounded length."""

import math
from collections import Counter
from collections.abc import Sequence

from ..sweep.families import Value
from ..sweep.quantities import plural, format_duration, three_digits
from .comparison import Comparison, Side
from .differences import Difference
from .export import label_of, provenance_of, settings_of, unpaired
from .verdicts import LEVEL, Finding

_MOST_ROWS = 20
_WIDEST_CELL = 70
_MOST_VALUES = 4
_VERDICT_HEADS = ("B/A", f"{1 - LEVEL:.0%} interval", "p", "verdict")
_GRAVEST_FIRST = ("status", "output", "value", "digest", "memory")

type Row = Sequence[str]


def _printable(text: str) -> str:
    """A record's text must not steer the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def _shortened(text: str) -> str:
    half = _WIDEST_CELL // 2
    return text if len(text) <= _WIDEST_CELL else f"{text[: half - 3]}...{text[-half:]}"


def _print_table(title: str, heads: Row, rows: Sequence[Row], is_whole: bool) -> None:
    if not rows:
        return
    lines = [[_printable(cell) for cell in row] for row in (heads, *rows[: None if is_whole else _MOST_ROWS])]
    if not is_whole:
        lines = [[_shortened(cell) for cell in line] for line in lines]
    widths = [min(max(map(len, column)), _WIDEST_CELL) for column in zip(*lines, strict=True)]
    print(f"\n{title}")
    for line in lines:
        print("  " + "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())
    if hidden := len(rows) + 1 - len(lines):
        print(f"  and {hidden:,} more; --all shows them")


def _print_side(name: str, side: Side) -> None:
    print(_printable(f"{name}: {side.directory} ({plural(len(side.records), 'point')})"))
    for fact, values in provenance_of(side).items():
        more = f" and {len(values) - _MOST_VALUES} more" if len(values) > _MOST_VALUES else ""
        if values or fact not in ("gpu", "backend"):
            print(_printable(f"  {fact:<9}{'; '.join(values[:_MOST_VALUES]) or 'unknown'}{more}"))
    for place, damage in side.contents.damaged.items():
        print(_printable(f"  damaged  {place} ({damage})"))


def _print_pairing(comparison: Comparison) -> None:
    pairs = comparison.pairing.pairs
    print(f"\n{plural(len(pairs), 'pair')} of points, {sum(pair.is_ok for pair in pairs):,} ok on both sides")
    for settings, count in Counter(settings_of(pair) for pair in pairs if pair.settings).most_common():
        print(_printable(f"{count:,} paired across settings: {settings}"))
    if any("seed" in pair.settings for pair in pairs):
        print("Outputs and digests are not compared where the seeds differ")
    times = comparison.in_scope("time")
    if untested := sum(finding.p is None for finding in times):
        print(f"No test for {untested:,} of {plural(len(times), 'time')}: a side has one sample or none")


def _verdict_cells(finding: Finding) -> Row:
    if finding.p is None or finding.low is None or finding.high is None:
        return three_digits(finding.ratio), "", "", finding.verdict
    interval = f"{three_digits(finding.low)} to {three_digits(finding.high)}"
    return three_digits(finding.ratio), interval, "<0.0001" if finding.p < 1e-4 else f"{finding.p:.2g}", finding.verdict


def _summary_row(finding: Finding) -> Row:
    name = "(whole store)" if finding.scope == "store" else finding.times[0].pair.experiment
    return name, f"{len(finding.times):,}", *_verdict_cells(finding)


def _detail_row(finding: Finding) -> Row:
    first = finding.times[0]
    point = f"{first.pair.experiment}, all points" if finding.scope == "metric" else label_of(first.pair.a)
    metric = "all times" if finding.scope == "point" else first.metric
    values = (format_duration(first.a), format_duration(first.b)) if finding.scope == "time" else ("", "")
    return point, metric, *values, *_verdict_cells(finding)


def _print_times(comparison: Comparison, limit: float | None, is_whole: bool) -> None:
    summary = [_summary_row(each) for each in comparison.in_scope("experiment") + comparison.in_scope("store")]
    _print_table("Geometric means", ("experiment", "times", *_VERDICT_HEADS), summary, is_whole=True)
    heads = ("point", "metric", "A", "B", *_VERDICT_HEADS)
    groups = [each for scope in ("metric", "point") for each in comparison.in_scope(scope) if len(each.times) > 1]
    details = groups + comparison.in_scope("time")
    if is_whole:
        _print_table("Times", heads, [_detail_row(each) for each in details], is_whole)
        return
    details.sort(key=lambda each: -abs(math.log(each.ratio)))
    for verdict in ("slower", "faster"):
        rows = [_detail_row(each) for each in details if each.verdict == verdict]
        _print_table(f"Significantly {verdict} in B", heads, rows, is_whole)
    far = comparison.far_slower_untested(limit or 0)
    _print_table("Far slower in B, without a test", heads, [_detail_row(each) for each in far], is_whole)
    if any(each.p is not None for each in details) and not any(each.is_change for each in comparison.findings):
        print("\nNo time differs significantly; the intervals say how large a change could have gone unseen")


def _value_cell(value: Value, difference: Difference) -> str:
    if value is None:
        return "absent"
    if isinstance(value, str):
        return value[:12] if difference.kind == "digest" else value
    return f"{value:,}" + (f" {difference.unit}" if difference.unit in ("B", "s", "bits") else "")


def _print_differences(comparison: Comparison, is_whole: bool) -> None:
    broken = {record["id"] for record in comparison.pairing.broken}
    ordered = sorted(
        comparison.differences, key=lambda each: (each.pair.b["id"] not in broken, _GRAVEST_FIRST.index(each.kind))
    )
    statuses: list[Row] = []
    others: list[Row] = []
    for each in ordered:
        point, values = label_of(each.pair.a), (_value_cell(each.a, each), _value_cell(each.b, each))
        if each.kind == "status":
            statuses.append((point, *values))
        else:
            others.append((point, each.name + (" digest" if each.kind == "digest" else ""), *values))
    _print_table("Not ok on both sides, so not compared", ("point", "A", "B"), statuses, is_whole)
    _print_table("Sizes, outputs and digests that differ", ("point", "what", "A", "B"), others, is_whole)
    if not others and any(pair.is_ok for pair in comparison.pairing.pairs):
        print("\nNo size, output or digest differs")


def _print_unpaired(comparison: Comparison, is_whole: bool) -> None:
    records = list(unpaired(comparison))
    titles = {"only-a": "Missing from B", "only-b": "Only in B", "ambiguous": "Not paired, having several candidates"}
    for kind, title in titles.items():
        rows = [(each["point"], each.get("a", ""), each.get("b", "")) for each in records if each["kind"] == kind]
        _print_table(f"{title}: {plural(len(rows), 'point')}", ("point", "A", "B"), rows, is_whole)


def print_comparison(comparison: Comparison, limit: float | None, is_whole: bool) -> None:
    _print_side("A", comparison.a)
    _print_side("B", comparison.b)
    _print_pairing(comparison)
    _print_times(comparison, limit, is_whole)
    _print_differences(comparison, is_whole)
    _print_unpaired(comparison, is_whole)
    if limit is None:
        return
    print()
    failures = comparison.failures(limit)
    for failure in failures:
        print(f"FAIL: {failure}")
    if not failures:
        worked = sum(record["status"] == "ok" for record in comparison.a.records)
        lost = worked - sum(pair.is_ok for pair in comparison.pairing.pairs)
        caveat = f"; not compared: {plural(lost, 'point')} ok in A" if lost else ""
        print(f"PASS: nothing is significantly slower by more than {limit * 100:g}%{caveat}")
