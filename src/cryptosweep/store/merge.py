"""Every record of some stores goes into another."""

from .contents import Contents
from .store import Store, identity_of
from .table import MEASUREMENTS, require_room_for_store, write_measurements


def _copy_new_records(incoming: Contents, target: Store, present: Contents) -> int:
    """The repair that follows puts each where the rule wants it."""
    count = 0
    for point_id, entries in incoming.entries.items():
        known = {identity_of(entry) for entry in present.entries.get(point_id, ())}
        is_new_point = point_id in incoming.current and point_id not in present.current
        if is_new_point:
            target.make_current(entries[0])
        for entry in entries:
            if (identity := identity_of(entry)) not in known:
                known.add(identity)
                count += 1
                if not (is_new_point and entry is entries[0]):
                    target.archive(entry)
    return count


def merge(incoming: Contents, target: Store) -> tuple[int, Contents]:
    """Returns how many records were new to the target, and what it holds now."""
    require_room_for_store(target)
    target.lock()
    target.points.mkdir(exist_ok=True)
    count = _copy_new_records(incoming, target, target.read_and_repair())
    merged = target.read_and_repair()
    write_measurements(target.directory / MEASUREMENTS, merged)
    return count, merged
