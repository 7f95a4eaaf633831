"""No peer should be faster. Usage: ./cryptosweep benchmark peers [STORE]

It measures the sweep `peers` afresh, into results/peers by default, where each ratio's records stay.
"""

import subprocess
from pathlib import Path

from targets import Targets

from cryptosweep.analysis.ratios import ratios
from cryptosweep.locations import ROOT
from cryptosweep.store.store import Store

#: Covercrypt needs no pairing, so its times are no target for a scheme that does.
WITHOUT_TARGET = {"covercrypt"}
#: How many times faster ours should be, where that is more than once.
WANTED = {("rabe", "FAME encrypt"): 10}


def main(store="results/peers"):
    status = subprocess.run([ROOT / "cryptosweep", "run", "peers", "--rerun", "all", "--out", store]).returncode
    if status != 0:
        return status
    targets = Targets()
    for each in ratios(Store(Path(store)).read().records.values()):
        if each.ratio.value and each.theirs.records[0].experiment not in WITHOUT_TARGET:
            wanted = WANTED.get((each.peer.split()[0], each.work.split(",")[0]), 1)
            name = f"{each.work}, against {each.peer}{' (disturbed)' * each.ratio.is_disturbed}"
            targets.check(name, each.ratio.value, "at least", wanted, "times faster")
    return targets.status
