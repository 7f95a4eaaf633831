"""How Snakemake was called, as its own parsers read the command line and the profiles.

A Snakefile is not told its executor or its targets, and Snakemake drops a profile's config when --config is given.
"""

import argparse
import os
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass, field
from pathlib import Path
from typing import Any

import yaml
from configargparse import ConfigFileParserException
from snakemake.profiles import ProfileConfigFileParser
from snakemake_interface_common.exceptions import WorkflowError

from ..execution.profile import Profile, assignments_in, profile_of
from ..locations import ROOT
from ..model.errors import BadInput, error_context, resolve_name

PROFILES = ROOT / "config" / "profiles"
DEFAULT_PROFILE = PROFILES / "local" / "profile.yaml"
#: Snakemake's options with which it runs no job.
_READ_ONLY = (
    *("dryrun", "lint", "print_compilation", "dag", "rulegraph", "filegraph", "d3dag", "summary", "detailed_summary"),
    *("list_rules", "list_target_rules", "list_changes", "list_input_changes", "list_params_changes", "list_untracked"),
)
_OVERRIDES = (
    *("executor", "jobs"),
    *("slurm-partition-config", "slurm-qos", "slurm-reservation", "slurm-exclude-failed-nodes"),
)


def _find_profile(name: str) -> Path:
    """Where Snakemake would find it, or else among those that we ship."""
    from snakemake.cli import get_profile_dir  # slow to import, and not needed for the default profile

    # --directory has moved Snakemake away from where the name was typed.
    for candidate in (name, os.path.join(os.environ.get("PWD", ""), name)):
        if found := get_profile_dir(os.path.normpath(candidate)):
            return Path(found[1]).absolute()
    if "/" in name or os.path.exists(name):
        raise BadInput(f"there is no profile.yaml or config.yaml in {name}")
    return PROFILES / resolve_name(name, sorted(os.listdir(PROFILES)), "profile") / "profile.yaml"


def _read_profile(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            return dict(ProfileConfigFileParser().parse(file))
    except (ConfigFileParserException, WorkflowError) as error:
        raise BadInput(f"{path}: {error}") from None


def _require_known_keys(path: Path) -> None:
    """Snakemake would refuse it too, but only after its whole usage text."""
    from snakemake.cli import get_argument_parser

    parser = get_argument_parser()
    known = [flag[2:] for action in parser._actions for flag in action.option_strings if flag.startswith("--")]
    for key in _read_profile(path):
        if not any(flag.startswith(key) for flag in known):
            raise BadInput(f"{path}: {key!r} is no option of Snakemake; docs/cluster.md shows the form of a profile")


def _resources_in(arguments: Sequence[str]) -> dict[str, list[str]]:
    """As they were typed, which is how a profile has them. Snakemake's parser makes functions of them."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--default-resources", "--default-res", nargs="*")
    parser.add_argument("--set-resources", nargs="*")
    given, _ = parser.parse_known_args(list(arguments))
    return {name.replace("_", "-"): words for name, words in vars(given).items() if words is not None}


@dataclass(frozen=True)
class Invocation:
    profiles: Sequence[Path] = ()
    options: dict[str, Any] = field(default_factory=dict)  #: by their names in a profile
    targets: Sequence[str] = ()
    forced: Sequence[str] = ()  #: rules and files
    forces_all: bool = False
    is_read_only: bool = False
    makes_page: bool = True
    has_hooks: bool = True
    config: dict[str, Any] = field(default_factory=dict)  #: of --config

    @classmethod
    def with_profile(cls, name: str | None, arguments: Sequence[str] = ()) -> "Invocation":
        """For our own commands, whose --profile is local by default."""
        if name is None:
            return cls.parse(arguments, DEFAULT_PROFILE)
        path = _find_profile(name)
        _require_known_keys(path)
        return cls.parse(arguments, path)

    @classmethod
    def parse(cls, arguments: Sequence[str], profile: Path | None = None) -> "Invocation":
        """`profile` comes before any that the arguments name."""
        if profile and not arguments:
            return cls([profile], _read_profile(profile))
        from snakemake.cli import get_argument_parser, parse_config

        given, _ = get_argument_parser().parse_known_args(list(arguments), env_vars={} if profile else os.environ)
        named = [_find_profile(name) for name in given.profile or () if name != "none"]
        profiles = [profile, *named] if profile else named
        options = {key: value for path in profiles for key, value in _read_profile(path).items()}
        typed = {key: getattr(given, key.replace("-", "_"), None) for key in _OVERRIDES}
        options |= {key: value for key, value in typed.items() if value and value is not MISSING}  # a plugin's default
        options |= _resources_in(arguments)
        try:
            config = parse_config(given.config)
        except ValueError as error:
            raise BadInput(f"--config: {error}") from None
        return cls(
            profiles,
            options,
            list(given.targets),
            forced=[*(given.forcerun or ()), *(given.targets if given.force else ())],
            forces_all=given.forceall,
            is_read_only=any(getattr(given, name) for name in _READ_ONLY),
            makes_page=not (given.until or given.omit_from) and set(given.targets) <= {"all"},
            has_hooks=not given.no_hooks,
            config=config,
        )

    def profile(self, config: Mapping[str, Any]) -> Profile:
        """`config` is the Snakefile's, which outranks the profiles' own."""
        with error_context(", ".join(map(str, self.profiles))):
            own = {
                key: yaml.load(text, yaml.BaseLoader) if text.startswith("[") else text
                for key, text in assignments_in(self.options, "config").items()
            }
            return profile_of(self.options, {**own, **config, **self.config})
