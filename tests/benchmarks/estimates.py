"""How near the estimates come to what the reference run took. Usage: ./cryptosweep benchmark estimates"""

import statistics

from targets import Targets

from cryptosweep.execution import estimates
from cryptosweep.families import experiments
from cryptosweep.inputs.points import make_point
from cryptosweep.locations import ROOT
from cryptosweep.model.budget import Budget
from cryptosweep.store.contents import Contents
from cryptosweep.store.store import Store
from cryptosweep.toolchain import build
from cryptosweep.toolchain.driver import Driver, prepare_inputs

LARGE_MEMORY = 1e8


def point_of(record, **changes):
    given = {name: value for name, value in record.params.items() if value is not None}
    return make_point(experiments()[record.experiment], given | changes, Budget())


def declared(point):
    prepare_inputs([point])
    build.ensure_driver(point.experiment.family)
    driver = Driver.on_host(point.experiment.family, "conda")
    return driver, driver.estimate([point])


def with_its_back_end(record, _reference):
    return declared(point_of(record, backend=record.provenance.backend or "auto"))[1][0]


def with_this_machines(record, _reference):
    return declared(point_of(record))[1][0]


def left_out(record, reference):
    point = point_of(record)
    driver, own = declared(point)
    others = (each for each in reference.everything() if each.facts.experiment == record.experiment)
    return estimates.corrected([point], own, driver, Contents(each for each in others if each.id != record.id))[0]


def share_within_two(name, ratios):
    within = sum(0.5 <= ratio <= 2 for ratio in ratios)
    spread = f"{min(ratios):.2f} to {max(ratios):.2f} with a median of {statistics.median(ratios):.2f}"
    print(f"{name}: {within} of {len(ratios)} within a factor of 2; estimated over measured is {spread}")
    return 100 * within / len(ratios)


def main():
    targets, reference = Targets(), Store(ROOT / "results" / "reference").read()
    records = [each for each in reference.records.values() if each.is_ok and each.provenance.wall_seconds > 1]
    for name, estimate_of, target in (
        ("empty store, with the record's back end", with_its_back_end, 90),
        ("empty store, with this machine's back end", with_this_machines, None),
        ("corrected by all other records", left_out, 90),
    ):
        pairs = [(estimate_of(record, reference), record) for record in records]
        share = share_within_two(name, [own.seconds / record.provenance.wall_seconds for own, record in pairs])
        peaks = [(own.memory / record.params["ranks"], record.metrics["peak_memory"].value) for own, record in pairs]
        share_within_two("  memory over 100 MB", [own / peak for own, peak in peaks if peak > LARGE_MEMORY])
        if target:
            targets.check(name, share, "at least", target, "%")
    return targets.status
