"""Finds and reads a program's files. It needs no parser, so that listing them is cheap."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ..files import read_text
from ..locations import ROOT
from ..model.errors import BadInput, quoted
from .limits import MAX_MODULES, MAX_SOURCE_BYTES, Place

PROGRAMS = ROOT / "config" / "programs"
# Their names are in the prelude, so they need no file.
BUILTIN_MODULES = ("Cryptol", "Cryptol::Extras")

# Wider than Cryptol's names, so that 2bits.cry and my-helpers.cry can be imported.
MODULE_NAME = r"[A-Za-z0-9_][A-Za-z0-9_'-]*(?:::[A-Za-z0-9_][A-Za-z0-9_'-]*)*"
NAME = r"[A-Za-z_][A-Za-z0-9_']*(?:::[A-Za-z_][A-Za-z0-9_']*)*"
STRING = r'"(?:[^"\\\n]|\\.)*"'
CHARACTER = r"'(?:[^'\\\n]|\\.[A-Za-z0-9]*)'"

# Names and literals are matched only to step over what they contain.
_COMMENT_START = re.compile(rf"{NAME}|{STRING}|{CHARACTER}|(?P<line>//.*)|(?P<block>/\*)")
_COMMENT_MARK = re.compile(r"/\*|\*/")
_IMPORT = re.compile(rf"import\s+(?P<module>{MODULE_NAME})|{NAME}|{STRING}|{CHARACTER}")


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    imports: dict[str, "Source"]


def without_comments(text: str, file: str) -> str:
    """The same text at the same lines and columns, with blanks for comments and tabs."""
    text = re.sub(rf"{STRING}|'\t'", lambda literal: literal[0].replace("\t", "\\t"), text).expandtabs(8)
    pieces, copied, position = [], 0, 0
    while found := _COMMENT_START.search(text, position):
        position = found.end()
        depth = 1 if found["block"] else 0
        while depth:
            mark = _COMMENT_MARK.search(text, position)
            if not mark:
                raise Place(file, text.count("\n", 0, found.start()) + 1).error("this comment is never closed")
            depth += 1 if mark[0] == "/*" else -1
            position = mark.end()
        if found.lastgroup:
            pieces += [text[copied : found.start()], re.sub(".", " ", text[found.start() : position])]
            copied = position
    return "".join([*pieces, text[copied:]])


def _read(path: Path) -> str:
    if os.path.exists(path) and not path.is_file():  # a pipe would never end
        raise BadInput(f"{path}: not a file")
    return without_comments(read_text(path, MAX_SOURCE_BYTES), str(path))


def _find(module: str, importer: Path, line: int) -> Path | None:
    relative = module.replace("::", "/") + ".cry"
    listed = [Path(folder) for folder in os.environ.get("CRYPTOLPATH", "").split(os.pathsep) if folder]
    for folder in (importer.parent, *listed, PROGRAMS):
        if os.path.isfile(folder / relative):
            return folder / relative
    if module in BUILTIN_MODULES:
        return None
    raise Place(str(importer), line).error(
        f"there is no {quoted(relative)} beside this file, in CRYPTOLPATH or in config/programs"
    )


def read_sources(path: Path) -> list[Source]:
    """The file, then each module that it needs, in the order of their first import."""
    sources: dict[str, Source] = {}

    def visit(path: Path, importers: list[str]) -> Source:
        source = Source(path, _read(path), {})
        chain = [*importers, os.path.realpath(path)]
        sources[chain[-1]] = source
        for found in _IMPORT.finditer(source.text):
            if module := found["module"]:
                place = Place(str(path), source.text.count("\n", 0, found.start()) + 1)
                imported = _find(module, path, place.line)
                if not imported:
                    continue
                identity = os.path.realpath(imported)
                if identity in chain:
                    cycle = [Path(each).name for each in (*chain[chain.index(identity) :], identity)]
                    raise place.error(f"the imports form a cycle: {' -> '.join(cycle)}")
                if identity not in sources and len(sources) == MAX_MODULES:
                    raise place.error(f"the program has more than {MAX_MODULES} modules")
                source.imports[module] = sources.get(identity) or visit(imported, chain)
        return source

    visit(path, [])
    return list(sources.values())


def source_files(path: Path) -> list[Path]:
    """The file and everything that it imports, directly or not, in a fixed order."""
    return [source.path for source in read_sources(path)]
