"""Where the schemes come from: config/sources.yaml, and a family's own. docs/families.md defines each key."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from ..families import experiments
from ..locations import ROOT
from ..model.errors import BadInput, quoted
from ..schemas import read_yaml, require_name, yaml_context
from . import published

FILE_NAME = "sources.yaml"
OUR_SOURCES = ROOT / "config" / FILE_NAME

#: BibTeX's types of entry.
Kind = Literal["inproceedings", "article", "mastersthesis", "phdthesis", "techreport", "misc"]
_KEY = re.compile(r"[\w:.-]+", re.ASCII)


class Work(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    title: str
    authors: list[str] = []
    year: int | None = None
    kind: Kind = "inproceedings"
    venue: str = ""
    doi: Annotated[str, Meta(pattern=r"^(10\.\d+/[^\s{}]+)?$")] = ""
    eprint: Annotated[str, Meta(pattern=r"^(\d{4}/\d{3,4})?$")] = ""
    url: Annotated[str, Meta(pattern=r"^(https?://[^\s{}]+)?$")] = ""
    #: Those that run its scheme, and the papers of the report that are this work.
    experiments: list[str] = []
    papers: list[str] = []


def read_works(path: Path) -> dict[str, Work]:
    """By their BibTeX keys. Empty if there is no such file."""
    works = {}
    for key, fields in (read_yaml(path, dict[str, Any]) if path.exists() else {}).items():
        with yaml_context(path, key):
            if not _KEY.fullmatch(key):
                raise BadInput(f"the key {quoted(key)} may have only letters, digits and : . - _")
            works[key] = msgspec.convert(fields, Work)
        with yaml_context(path, key, "experiments"):
            for name in works[key].experiments:
                require_name(name, experiments(), "experiment")
        with yaml_context(path, key, "papers"):
            for name in works[key].papers:
                require_name(name, published.paper_names(), "paper")
    return works
