"""A comparison for people: what changed, in tables of bounded length."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ...model.experiment import Value
from ...model.phrases import printable
from ...model.quantities import format_duration, plural, three_digits
from .comparison import Comparison, Side
from .differences import Difference
from .export import label_of, provenance_of, settings_of, unpaired
from .verdicts import LEVEL, Finding

_MAX_ROWS = 20
_MAX_CELL_WIDTH = 70
_MAX_VALUES = 4
_VERDICT_HEADERS = ("B/A", f"{1 - LEVEL:.0%} interval", "p", "verdict")
_BY_SEVERITY = ("output", "value", "digest", "memory")
_DETAIL_SCOPES = ("metric", "point", "time")

Row = Sequence[str]


def _shortened(text: str) -> str:
    half = _MAX_CELL_WIDTH // 2
    return text if len(text) <= _MAX_CELL_WIDTH else f"{text[: half - 3]}...{text[-half:]}"


def _table(title: str, headers: Row, rows: Iterable[Row], count: int, show_all: bool) -> Iterator[str]:
    """Only the rows that are shown are taken from `rows`."""
    if not count:
        return
    shown = itertools.islice(rows, None if show_all else _MAX_ROWS)
    lines = [[printable(cell) for cell in row] for row in (headers, *shown)]
    if not show_all:
        lines = [[_shortened(cell) for cell in line] for line in lines]
    widths = [min(max(map(len, column)), _MAX_CELL_WIDTH) for column in zip(*lines, strict=True)]
    yield f"\n{title}"
    for line in lines:
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip()
    if hidden := count + 1 - len(lines):
        yield f"  and {hidden:,} more; --all shows them"


def _side(name: str, side: Side) -> Iterator[str]:
    yield f"{name}: {side.directory} ({plural(len(side.results), 'point')})"
    for fact, values in provenance_of(side).items():
        more = f" and {len(values) - _MAX_VALUES} more" if len(values) > _MAX_VALUES else ""
        if values or fact not in ("gpu", "backend"):
            yield f"  {fact:<9}{'; '.join(values[:_MAX_VALUES]) or 'unknown'}{more}"
    if side.probe_seconds:
        yield f"  probe    {format_duration(side.probe_seconds)}"
    if side.disturbed:
        yield f"  quality  {plural(side.disturbed, 'time')} disturbed; run --rerun disturbed measures them again"
    if side.without_quality:
        older = plural(side.without_quality, "older record")
        yield f"  quality  unknown in {older} without intervals, so only larger changes show"
    for place, damage in side.damaged.items():
        yield f"  damaged  {place} ({damage})"


def _pairing(comparison: Comparison) -> Iterator[str]:
    pairs, times = comparison.pairing.pairs, comparison.findings["time"]
    yield f"\n{plural(len(pairs), 'pair')} of points, {sum(pair.is_ok for pair in pairs):,} ok on both sides"
    across = [pair for pair in pairs if pair.settings]
    for settings, count in Counter(map(settings_of, across)).most_common():
        yield printable(f"{count:,} paired across settings: {settings}")
    if any("seed" in pair.settings for pair in across):
        yield "Outputs and digests are not compared where the seeds differ"
    if untested := (~times.is_tested).sum():
        yield f"No test for {untested:,} of {plural(len(times), 'time')} taken singly: a side has one sample or none"
    probe_a, probe_b = comparison.a.probe_seconds, comparison.b.probe_seconds
    if probe_a and probe_b and (percent := round(100 * (probe_b / probe_a - 1))):
        how = f"{abs(percent)}% {'more' if percent > 0 else 'less'} time"
        yield f"The probe took {how} in B, so the cores' speed differs; no time is rescaled"


def _verdict_cells(finding: Finding) -> Row:
    ratio, verdict = three_digits(finding.ratio), finding.verdict
    if finding.disturbed:
        verdict += " (disturbed)" if finding.scope == "time" else f" ({finding.disturbed:,} disturbed)"
    if finding.p is None or finding.low is None or finding.high is None:
        return ratio, "", "", verdict
    interval = f"{three_digits(finding.low)} to {three_digits(finding.high)}"
    return ratio, interval, "<0.0001" if finding.p < 1e-4 else f"{finding.p:.2g}", verdict


def _summary_row(finding: Finding) -> Row:
    name = "(whole store)" if finding.scope == "store" else finding.experiment
    return name, f"{finding.times:,}", *_verdict_cells(finding)


def _detail_row(finding: Finding) -> Row:
    point = f"{finding.experiment}, all points" if finding.scope == "metric" else label_of(finding.pair.a)
    metric = "all times" if finding.scope == "point" else finding.metric
    values = (format_duration(finding.a), format_duration(finding.b)) if finding.scope == "time" else ("", "")
    return point, metric, *values, *_verdict_cells(finding)


def _details(comparison: Comparison, verdict: str | None) -> tuple[Iterator[Row], int]:
    """All rows and their number; or for a verdict, the first rows with the largest change first."""
    shown: list[Finding] = []
    count = 0
    for findings in map(comparison.findings.__getitem__, _DETAIL_SCOPES):
        is_own_row = findings.size > (findings.scope != "time")  # a group of one time repeats that time
        indices = np.flatnonzero(is_own_row & findings.have(verdict) if verdict else is_own_row)
        count += len(indices)
        if verdict:
            indices = indices[np.argsort(-abs(np.log(findings.ratio[indices])), kind="stable")[:_MAX_ROWS]]
        shown += findings.at(indices)
    if verdict:
        shown.sort(key=lambda finding: -abs(np.log(finding.ratio)))
    return map(_detail_row, shown), count


def _times(comparison: Comparison, limit: float | None, show_all: bool) -> Iterator[str]:
    findings = comparison.findings
    summary = [_summary_row(each) for scope in ("experiment", "store") for each in findings[scope]]
    yield from _table("Median ratios", ("experiment", "times", *_VERDICT_HEADERS), summary, len(summary), True)
    headers = ("point", "metric", "A", "B", *_VERDICT_HEADERS)
    if show_all:
        yield from _table("Times", headers, *_details(comparison, None), show_all)
        return
    for verdict in ("slower", "faster"):
        yield from _table(f"Significantly {verdict} in B", headers, *_details(comparison, verdict), show_all)
    far = comparison.far_slower_untested(limit or 0)
    rows = map(_detail_row, findings["time"].at(far))
    yield from _table("Far slower in B, without a test", headers, rows, len(far), show_all)
    if findings["time"].is_tested.any() and not any(each.has_change for each in findings.values()):
        yield "\nNo time differs significantly; the intervals say how large a change could have gone unseen"


def _value_cell(value: Value, difference: Difference) -> str:
    if value is None:
        return "absent"
    if isinstance(value, str):
        return value[:12] if difference.kind == "digest" else value
    return f"{value:,}" + (f" {difference.unit}" if difference.unit in ("B", "bits") or difference.is_time else "")


def _difference_row(each: Difference) -> Row:
    what = [] if each.kind == "status" else [each.name + (" digest" if each.kind == "digest" else "")]
    what = [f"{each.name} (disturbed)"] if each.is_disturbed else what
    return label_of(each.pair.a), *what, _value_cell(each.a, each), _value_cell(each.b, each)


def _differences(comparison: Comparison, show_all: bool) -> Iterator[str]:
    broken = {result.id for result in comparison.pairing.broken}
    statuses = [each for each in comparison.differences if each.kind == "status"]
    statuses.sort(key=lambda each: each.pair.b.id not in broken)
    others = [each for each in comparison.differences if each.kind != "status" and not each.is_time]
    times = [each for each in comparison.differences if each.is_time]
    others.sort(key=lambda each: _BY_SEVERITY.index(each.kind))
    for title, headers, own in (
        ("Not ok on both sides, so not compared", ("point", "A", "B"), statuses),
        ("Sizes, outputs and digests that differ", ("point", "what", "A", "B"), others),
        ("Times that a side lacks, or that include other work", ("point", "metric", "A", "B"), times),
    ):
        yield from _table(title, headers, map(_difference_row, own), len(own), show_all)
    if not others and any(pair.is_ok for pair in comparison.pairing.pairs):
        yield "\nNo size, output or digest differs"


def _unpaired(comparison: Comparison, show_all: bool) -> Iterator[str]:
    titles = {"only-a": "Missing from B", "only-b": "Only in B", "ambiguous": "Not paired, having several candidates"}
    for wanted, title in titles.items():
        own = [(side, result) for kind, side, result in unpaired(comparison) if kind == wanted]
        rows = ((label_of(each), *((each.status, "") if side == "a" else ("", each.status))) for side, each in own)
        yield from _table(f"{title}: {plural(len(own), 'point')}", ("point", "A", "B"), rows, len(own), show_all)


def _gate(comparison: Comparison, limit: float) -> list[str]:
    if failures := comparison.failures(limit):
        return [f"FAIL: {failure}" for failure in failures]
    worked = sum(result.status == "ok" for result in comparison.a.results)
    lost = worked - sum(pair.is_ok for pair in comparison.pairing.pairs)
    caveat = f"; not compared: {plural(lost, 'point')} ok in A" if lost else ""
    if disturbed := int(comparison.findings["time"].disturbed.sum()):
        caveat += f"; disturbed: {plural(disturbed, 'time')}"
    return [f"PASS: nothing is significantly slower by more than {limit * 100:g}%{caveat}"]


def lines_of(comparison: Comparison, limit: float | None, show_all: bool) -> Iterator[str]:
    yield from map(printable, (*_side("A", comparison.a), *_side("B", comparison.b)))
    yield from _pairing(comparison)
    yield from _times(comparison, limit, show_all)
    yield from _differences(comparison, show_all)
    yield from _unpaired(comparison, show_all)
    if limit is not None:
        yield from ("", *_gate(comparison, limit))
