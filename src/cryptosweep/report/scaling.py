"""Strong scaling: any point that was run on one core and on several."""

from dataclasses import replace

from ..sweep.families import Json
from ..sweep.points import assignments
from .cells import Cell, Records, cell_of, subject_of
from .figures import MOST_SERIES, Panel
from .grouping import alike_but_for
from .sections import Section
from .tables import Table

_WORKERS = ("threads", "ranks")
_STEPS = ("setup", "keygen", "encrypt", "decrypt", "eval_ct_pk", "puncture_interval_bloom")


def _longest_step(record: Json) -> str | None:
    """Chosen on one core, so that the choice does not favour a step that scales well."""
    times = {name: each["value"] for name, each in record["metrics"].items() if each["unit"] == "s"}
    return max([name for name in times if name in _STEPS] or times, key=lambda name: times[name], default=None)


def _speed_up(alone: Cell, shared: Cell) -> Cell:
    if not alone.value or not shared.value:
        return Cell("ratio", missing=shared.missing or "a time is zero")
    if alone.origin != shared.origin:
        return Cell("ratio", missing="the run on one core is from another machine or build")
    spread = None
    if alone.spread and shared.spread and shared.records != alone.records:
        spread = (alone.spread[0] / shared.spread[1], alone.spread[1] / shared.spread[0])
    ratio = alone.value / shared.value
    return replace(
        shared, unit="ratio", value=ratio, basis="computed", spread=spread, records=(*shared.records, *alone.records)
    )


def strong_scaling(records: Records) -> Section:
    table = Table(["point", "step", "over", "cores"])
    panels = {
        each: Panel(each, "speed-up over one core", may_log_y=False, ticks_at_points=True, diagonal="ideal")
        for each in _WORKERS
    }
    own_cores = [record for record in records.good() if not record["params"].get("oversubscribe")]
    labels: dict[str, None] = {}
    for workers, other in (_WORKERS, _WORKERS[::-1]):
        groups = alike_but_for([each for each in own_cores if each["params"].get(other) == 1], workers)
        for group in sorted(
            (each for each in groups if 1 in each and len(each) > 1), key=lambda each: each[1]["experiment"]
        ):
            alone = group[1]
            point = " ".join([alone["experiment"], *assignments(subject_of(alone["experiment"], alone["params"]))])
            step = _longest_step(alone)
            if step is None or (point, step, workers, "1") in table.rows:
                continue
            label = f"{point[:70]}: {step}"
            labels[label] = None
            for record in sorted(group.values(), key=lambda each: each["params"][workers]):
                count, time = record["params"][workers], cell_of(record, step, "ms")
                speed_up = _speed_up(cell_of(alone, step, "ms"), time)
                key = (point, step, workers, str(count))
                table.put(key, "time", time)
                table.put(key, "speed-up", speed_up)
                table.put(
                    key, "efficiency", replace(speed_up, value=speed_up.value and speed_up.value / count, spread=None)
                )
                if list(labels).index(label) < MOST_SERIES:
                    panels[workers].add(label, count, speed_up)
    caption = "The same work on more cores, for the step that is longest on one. Points that share cores are left out."
    remark = "Each count is a run of its own, so a machine whose speed drifts can show an efficiency above 1."
    if len(labels) > MOST_SERIES:
        remark += f" The plot shows {MOST_SERIES} of {len(labels)} points."
    figure = [panel for panel in panels.values() if panel.series]
    return Section("choose-scaling", "Strong scaling", caption, table, figure, remark, command="run beyond")
