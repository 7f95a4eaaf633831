"""5Gen: GGHLite at lambda 80 beside CLT, measured where it fits and computed beyond."""

from dataclasses import dataclass, replace

from cryptosweep.analysis.cells import Cell, Records, cell_of, computed_from, numeric, sampling_rank
from cryptosweep.model.record import Record
from cryptosweep.report.figures import Panel
from cryptosweep.report.sections import Section
from cryptosweep.report.tables import Table

_MAP_NAMES = {"clt": "CLT", "gghlite": "GGHLite"}


@dataclass(frozen=True)
class _Application:
    title: str
    experiment: str
    name: str  #: in program-sizes
    base: int
    size: str
    time: str

    def suits(self, record: Record) -> bool:
        params = record.params
        usual = {"lambda": 80, "base": self.base, "variant": "dc", "nonce_bits": 80, "application": self.name}
        return params["mmap"] in _MAP_NAMES and all(params.get(key, value) == value for key, value in usual.items())


_APPLICATIONS = (
    _Application("ORE", "ore", "ore", 4, "ciphertext", "encrypt"),
    _Application("3DNF", "3dnf", "3dnf", 4, "ciphertext", "encrypt"),
    _Application("point function", "point-obfuscation", "point", 8, "obfuscation_size", "obfuscate"),
)
#: By the map and the degree, which with the base settle the program.
_ByDegree = dict[tuple[str, float], Record]


def _measured(records: Records, application: _Application) -> _ByDegree:
    return {
        (str(record.params["mmap"]), numeric(record.derived["kappa"])): record
        for record in sorted(records.good(application.experiment), key=sampling_rank)
        if application.suits(record)
        and [record.params[name] for name in ("threads", "ranks", "backend")] == [2, 1, "auto"]
    }


def _computed(records: Records, application: _Application) -> _ByDegree:
    return {
        (str(record.params["mmap"]), record.metrics["kappa"].value): record
        for record in records.good("program-sizes")
        if application.suits(record)
    }


def _extrapolated(records: Records, time: str, size: Cell) -> Cell | None:
    """That time of the largest measured point on GGHLite, in proportion to the size."""
    known = [
        (cell_of(record, each.size, size.unit), cell_of(record, time, "s"))
        for each in _APPLICATIONS
        for (mmap, _), record in _measured(records, each).items()
        if mmap == "gghlite" and each.time == time and time in record.metrics
    ]
    if not known:
        return None
    largest, seconds = max(known, key=lambda pair: numeric(pair[0].value))
    value = numeric(seconds.value) * numeric(size.value) / numeric(largest.value)
    return replace(computed_from([seconds], value), basis="extrapolated")


def _cells(records: Records, application: _Application, run: Record | None, formula: Record | None) -> dict[str, Cell]:
    cells = {"computed size": cell_of(formula, "size", "GiB")} if formula else {}
    if run:
        cells["stored size"] = cell_of(run, application.size, "GiB")
        if formula:
            sizes = [replace(cells[column], unit="") for column in ("stored size", "computed size")]
            quotient = numeric(sizes[0].value) / numeric(sizes[1].value)
            cells["stored size over computed size"] = computed_from(sizes, quotient)
        cells["encrypt or obfuscate"] = cell_of(run, application.time, "s")
        cells["eval"] = cell_of(run, "eval", "s")
        cells["RAM"] = cell_of(run, "peak_memory", "GiB")
    elif formula and formula.params["mmap"] == "gghlite":
        if time := _extrapolated(records, application.time, cells["computed size"]):
            cells["encrypt or obfuscate"] = time
    return cells


def own_sections(records: Records) -> list[Section]:
    table = Table(["function", "map", "kappa"])
    sizes = [Panel("degree kappa", "size (GiB)", each.title) for each in _APPLICATIONS]
    times = [Panel("degree kappa", f"{each.time} (s)", each.title) for each in _APPLICATIONS]
    measured = [_measured(records, each) for each in _APPLICATIONS]
    # The paper's own sweep has computed sizes and CLT's rows, which alone are not this section.
    if any(mmap == "gghlite" for runs in measured for mmap, _ in runs):
        for application, runs, size_panel, time_panel in zip(_APPLICATIONS, measured, sizes, times, strict=True):
            formulas = _computed(records, application)
            for key in sorted(runs.keys() | formulas.keys()):
                name, kappa = _MAP_NAMES[key[0]], key[1]
                cells = _cells(records, application, runs.get(key), formulas.get(key))
                for column, cell in cells.items():
                    table.put([application.title, name, f"{kappa:g}"], column, cell)
                size_panel.add(name, kappa, cells.get("stored size") or cells["computed size"])
                if time := cells.get("encrypt or obfuscate"):
                    time_panel.add(name, kappa, time)
    caption = "GGHLite beside CLT at lambda 80, on two threads: ORE and 3DNF in base 4, and a point function in base 8."
    remark = (
        "The paper's rows have the degrees 19 and 22 for ORE, 17 for 3DNF and 27 for the point function. A stored size "
        "is over the computed one by its header, and because GGHLite's q is rounded up to whole primes. An "
        "extrapolated time is that of GGHLite's largest measured encryption or obfuscation, in proportion to the size. "
        "The disk is off the clock. GGHLite is broken, and CLT is at best experimental."
    )
    title = "GGHLite at lambda 80"
    return [Section("fivegen-lambda-80", title, caption, table, sizes + times, remark, command="run gghlite-80")]
