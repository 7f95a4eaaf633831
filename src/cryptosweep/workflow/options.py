"""What a run is asked for: the flags of `cryptosweep run`, which are also the Snakefile's config keys."""

import secrets
from collections.abc import Collection, Mapping

import msgspec

from ..execution.profile import SETTINGS
from ..inputs.values import boolean
from ..model.errors import error_context, resolve_name
from ..store.store import DEFAULT_STORE

DEFAULT_SWEEP = "quick"
RERUN_CHOICES = ("failed", "stale", "all")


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
    # `cryptosweep run` gives these two.
    start_folder: str = "."  #: of the relative paths, except `out`
    run_id: str = msgspec.field(default_factory=lambda: secrets.token_hex(6))

    @classmethod
    def from_config(cls, config: Mapping[str, object], site_keys: Collection[str]) -> "RunOptions":
        """`site_keys` are those of the profile's config, which may be meant for other workflows."""
        fields: dict[str, object] = {}
        for key, value in config.items():
            if key in SETTINGS or value is None or (key in site_keys and key not in cls.__struct_fields__):
                continue
            name = resolve_name(key, (*cls.__struct_fields__, *SETTINGS), "config key")
            default = getattr(cls(), name, None)
            with error_context(name):
                if isinstance(default, list):
                    fields[name] = [str(each) for each in (value if isinstance(value, list) else [value])]
                else:
                    fields[name] = boolean(str(value)) if isinstance(default, bool) else str(value)
        return msgspec.convert(fields, cls)
