"""The names of a report's chapters and files, and what each is made from.

The workflow's rules ask for these before anything is measured, so this needs no store and imports nothing heavy.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from ..analysis.cells import Records
from ..declaration import DECLARATION
from ..families import description_file, experiments, families, load_script
from ..inputs import published
from ..inputs.claims import claims_file
from ..inputs.comparisons import comparisons_file
from ..inputs.published import Item
from ..locations import PACKAGE, ROOT
from ..schemas import require_name
from . import plain_layout
from .errata import ERRATA
from .sections import Section
from .sources import source_files

PEERS, CHOOSE, POINTS = "peers", "choose", "points"
PEER_RATIOS = f"{PEERS}-ratios"
SCALING = f"{CHOOSE}-scaling"
SWEEP_PREFIX = "sweep-"  #: of the chapter of a user's sweep, and of its default tables and figures
PAGE = "index.html"
ITEMS_PAGE = "items.html"  #: of a whole site, for the items that were last asked for
SMALL_STORE = 12  #: in points, up to which a report has as few files as it can
TABLE_FORMATS = ("csv", "tex")
FIGURE_FORMATS = ("pdf", "svg", "png")
SCRIPTS = ROOT / "scripts" / "plot"
TEMPLATES = PACKAGE / "report" / "templates"


@dataclass(frozen=True)
class Origin:
    """Where a table or figure comes from."""

    chapter: str
    targets: list[str]  #: of `run`, which measure its points
    item: Item | None = None
    experiment: str = ""


def chapter_names() -> list[str]:
    """Those that any report may have, which leaves out the user's own sweeps."""
    return [PEERS, CHOOSE, *published.paper_names(), POINTS]


def script_of(chapter: str) -> ModuleType:
    """It has `own_sections(records)`, and a paper's also has `layout_of(item)`."""
    path = _script_file(chapter)
    return load_script(path) if path.is_file() else plain_layout


def own_sections(chapter: str, records: Records) -> list[Section]:
    """Those of its script, and then those of its topics' scripts."""
    scripts = [script_of(chapter), *map(load_script, _topic_files(chapter))]
    return [section for script in scripts for section in script.own_sections(records)]


def targets_of(section: Section) -> list[str]:
    """Those that measure it, after the word `run` in its command."""
    words = section.command.split()
    return words[1:] if words[:1] == ["run"] else []


def _topic_files(chapter: str) -> list[Path]:
    """Each has further sections for one of our papers, and only `own_sections`."""
    return sorted(SCRIPTS.glob(f"{chapter}_*.py")) if _script_file(chapter).parent == SCRIPTS else []


def _script_file(chapter: str) -> Path:
    is_ours = chapter == CHOOSE or published.folder_of(chapter) == published.PUBLISHED
    return (SCRIPTS if is_ours else published.folder_of(chapter)) / f"{chapter}.py"


def sources_of(chapter: str) -> list[Path]:
    """The files, other than records, that can change the chapter's tables and figures."""
    sources = [*PACKAGE.glob("report/*.py"), *PACKAGE.glob("analysis/**/*.py")]
    for family in families().values():
        sources += filter(None, [family.folder / DECLARATION, description_file(family.name), family.labels])
    if chapter == PEERS:
        sources += map(comparisons_file, families())
    elif chapter != POINTS:
        sources += [_script_file(chapter), *_topic_files(chapter)]
    if chapter == CHOOSE:
        sources += filter(None, (family.candidates for family in families().values()))
    if chapter not in (PEERS, CHOOSE, POINTS):
        names = (f"{chapter}.yaml", f"{chapter}.csv", published.CATALOGUE)
        sources += [published.folder_of(chapter) / name for name in names]
    return sorted(path for path in sources if path.exists())


def sources_beside_papers() -> list[Path]:
    return sorted({path for chapter in (PEERS, CHOOSE, POINTS) for path in sources_of(chapter)})


def page_sources(papers: Collection[str]) -> list[Path]:
    sources = {*sources_beside_papers(), *(path for paper in papers for path in sources_of(paper))}
    sources |= {*map(claims_file, papers), ERRATA, *source_files()}
    return sorted(path for path in sources | {*TEMPLATES.iterdir()} if path.exists())


def table_files(name: str) -> list[str]:
    return [f"tables/{name}.{suffix}" for suffix in TABLE_FORMATS]


def figure_files(name: str) -> list[str]:
    return [f"figures/{name}.{suffix}" for suffix in FIGURE_FORMATS]


def files_of(item: Item) -> list[str]:
    """The files that are written for it whatever the store holds."""
    tables = [file for name in _tables_of(item) for file in table_files(name)]
    return tables + figure_files(item.stem) if item.is_figure else tables


def experiment_stem(experiment: str) -> str:
    return f"experiment-{_file_name(experiment)}"


def origins_in(chapter: str) -> Iterator[tuple[str, Origin]]:
    """Each table or figure that the chapter can have, after its name. The items come first, and need no script."""
    if chapter == POINTS:
        yield from ((experiment_stem(name), Origin(POINTS, [], experiment=name)) for name in experiments())
        return
    if chapter == PEERS:
        yield PEER_RATIOS, Origin(PEERS, [PEERS])
        return
    for item in _items_of(chapter):
        yield from ((name, Origin(chapter, [item.name], item)) for name in _tables_of(item))
    for section in own_sections(chapter, Records({})):
        yield from ((name, Origin(chapter, targets_of(section))) for name in section.tables)


def _prefix(chapter: str) -> str:
    return experiment_stem("") if chapter == POINTS else f"{chapter}-"


def is_report_name(name: str) -> bool:
    """Whether a report may have a table or figure of this name, in any letter case, that no user's sweep gave."""
    likely = (chapter for chapter in chapter_names() if name.lower().startswith(_prefix(chapter).lower()))
    return any(known.lower() == name.lower() for chapter in likely for known, _ in origins_in(chapter))


def origin_of(name: str, view_names: Collection[str] = ()) -> Origin:
    """For the stem of a table's or figure's files. `view_names` are those that the user's sweeps give."""
    if name in view_names:
        return Origin(POINTS, [])
    origins = dict.fromkeys(view_names, Origin(POINTS, []))
    for chapter in sorted(chapter_names(), key=lambda each: not name.startswith(_prefix(each))):  # the likeliest first
        for known, origin in origins_in(chapter):
            if known == name:
                return origin
            origins[known] = origin
    require_name(name, origins, "table or figure")
    return origins[name]


def _items_of(chapter: str) -> list[Item]:
    return [] if chapter in (PEERS, CHOOSE, POINTS) else list(published.paper(chapter).items.values())


def _tables_of(item: Item) -> list[str]:
    return [item.stem, f"{item.stem}-text"] if published.paper(item.paper).passages(item) else [item.stem]


def _file_name(experiment: str) -> str:
    return re.sub(r"[^\w-]", "_", experiment)
