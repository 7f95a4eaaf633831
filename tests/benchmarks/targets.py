"""Prints each target with what was measured, and gives the exit status."""

import operator

_RELATIONS = {"at least": operator.ge, "at most": operator.le}


class Targets:
    def __init__(self):
        self.missed = 0

    def check(self, name, value, relation, target, unit=""):
        is_met = _RELATIONS[relation](value, target)
        self.missed += not is_met
        print(f"{'met   ' if is_met else 'MISSED'}  {name}: {value:,.2f} {unit} ({relation} {target:,})", flush=True)

    @property
    def status(self):
        return int(self.missed > 0)
