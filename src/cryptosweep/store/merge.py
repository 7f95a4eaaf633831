"""`cryptosweep merge`: every record of some stores goes into another."""

import sys
from pathlib import Path

from .collect import require_room_for_store, write_measurements
from .contents import Contents
from .integrity import checksum_of
from .quantities import plural
from .reading import read_stores, tell_of_machines
from .store import Store


def _copy_new_records(incoming: Contents, target: Store, present: Contents) -> int:
    """Returns how many there were. The repair that follows puts each where the rule wants it."""
    known = {checksum_of(each.record) for each in present.everything()}
    count = 0
    for point_id, stored in incoming.stored.items():
        is_new_point = point_id in incoming.records and point_id not in present.records
        if is_new_point:
            target.write(incoming.records[point_id])
        for each in stored:
            if (checksum := checksum_of(each.record)) not in known:
                known.add(checksum)
                count += 1
                if not (is_new_point and each is stored[0]):
                    target.archive(each.record)
    return count


def merge(sources: list[Path], into: Path) -> int:
    """The sources are only read."""
    incoming = read_stores([Store.existing(source) for source in sources])
    target = Store(into)
    require_room_for_store(target)
    target.lock()
    target.points.mkdir(exist_ok=True)
    count = _copy_new_records(incoming, target, target.read_and_repair())
    merged = target.read_and_repair()
    write_measurements(target, merged)
    earlier = sum(each.in_history for each in merged.everything())
    print(
        f"Added {plural(count, 'record')} to {into}, which has {plural(len(merged.records), 'point')}"
        f" and {plural(earlier, 'record')} in its history"
    )
    tell_of_machines(merged)
    for place, damage in incoming.damaged.items():
        print(f"{place} is damaged ({damage}), and was not merged", file=sys.stderr)
    return 1 if incoming.damaged else 0
