"""What a run is asked for: the flags of `cryptosweep run`, which are also the Snakefile's config keys."""

from collections.abc import Collection, Mapping

import msgspec

from ..execution.profile import SETTINGS
from ..inputs.values import boolean
from ..model.errors import error_context, resolve_name
from ..store.store import DEFAULT_STORE

DEFAULT_SWEEP = "quick"
RERUN_CHOICES = ("failed", "disturbed", "stale", "all")


class RunOptions(msgspec.Struct, frozen=True):
    sweep: list[str] = []
    out: str = str(DEFAULT_STORE)
    set: list[str] = []
    budget: list[str] = []
    rerun: list[str] = []
    keep_stale: bool = False
    container: str | None = None
    scratch: str | None = None
    mix_cpus: bool = False
    family: list[str] = []

    @classmethod
    def from_config(cls, config: Mapping[str, object], typed: Collection[str]) -> "RunOptions":
        """`typed` are the keys of --config. A profile or a config file may also have other workflows' keys."""
        fields: dict[str, object] = {}
        for key, value in config.items():
            name = resolve_name(key, (*cls.__struct_fields__, *SETTINGS), "config key") if key in typed else key
            if name not in cls.__struct_fields__ or value is None:
                continue
            default = getattr(cls(), name)
            with error_context(name):
                if isinstance(default, list):
                    fields[name] = [str(each) for each in (value if isinstance(value, list) else [value])]
                else:
                    fields[name] = boolean(str(value)) if isinstance(default, bool) else str(value)
        return msgspec.convert(fields, cls)
