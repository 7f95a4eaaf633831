"""Fills the chapters that a report shows with their sections, from the records."""

import functools
from collections.abc import Iterable
from dataclasses import replace

from ..analysis.cells import Records
from ..analysis.ratios import ratios
from ..analysis.selection import by_experiment
from ..inputs import published
from ..inputs.published import Item
from ..model.quantities import plural
from ..model.record import Record
from ..model.views import DEFAULT_PAGE, Sweep
from ..store.contents import Contents
from ..store.scan import collector_paused
from .chapters import CHOOSE, PEERS, POINTS, SCALING, SMALL_STORE, origin_of, own_sections, script_of
from .comparison import comparison_sections
from .defaults import experiment_section
from .peers import peer_section
from .scope import Scope, unused_name
from .sections import Chapter, Section, item_section
from .views import sections_of


def _points_in(sections: Iterable[Section]) -> set[str]:
    return {record.id for section in sections for cell in section.table.cells() for record in cell.records}


def _without_repeats(sweeps: list[Chapter], choose: Chapter, points: Chapter) -> tuple[Chapter, Chapter]:
    """A few points need no more files than their sweeps' chapters have for them."""
    own = {section.name: section for chapter in sweeps for section in chapter.sections}
    tabulated, drawn = _points_in(own.values()), _points_in(each for each in own.values() if each.figure)

    def comparison(section: Section) -> Section:
        is_repeat = section.name != SCALING and _points_in([section]) <= tabulated
        return replace(section, figure=[], has_files=False) if is_repeat else section

    def experiment(section: Section) -> Section:
        shown = _points_in([section])
        is_repeat = section.name not in own and 0 < len(shown) <= 2 and shown <= drawn
        return replace(section, figure=[], remark="Your sweep's figure has these points.") if is_repeat else section

    return (
        replace(choose, sections=list(map(comparison, choose.sections))),
        replace(points, sections=list(map(experiment, points.sections))),
    )


class Assembly:
    """Each part is made when it is first needed, since a job may need only one."""

    @collector_paused()
    def __init__(self, contents: Contents, scope: Scope) -> None:
        self.contents, self.scope = contents, scope
        self.records = Records({key: contents.shown(entry) for key, entry in contents.current.items()})
        self._of_experiment = by_experiment(self.records.by_id.values())
        self._experiment_section = functools.cache(lambda name: experiment_section(name, self._of_experiment[name]))

    def chapters(self, with_papers: bool = True) -> list[Chapter]:
        """In the order of the site."""
        papers = [self.paper(name) for name in self.scope.papers] if with_papers else []
        if not self.scope.is_site:
            return papers
        sweeps = [self._sweep(name, sweep) for name, sweep in self.scope.sweeps.items()]
        choose, points = self._choose(), self._points()
        if len(self.records.by_id) <= SMALL_STORE:
            choose, points = _without_repeats(sweeps, choose, points)
        others = [self._peers(), choose, *papers, points]
        return [each for each in sweeps if each.point_ids] + [each for each in others if each.sections]

    def paper(self, name: str) -> Chapter:
        paper, asked = published.paper(name), self.scope.papers[name]
        sections = [self._item_section(item) for item in asked.items]
        if asked.is_whole or asked.sections:
            filled = (section for section in own_sections(name, self.records) if section.table.rows)
            sections += [section for section in filled if asked.is_whole or section.name in asked.sections]
        machines = {item.machine: None for item in asked.items if item.machine}
        # One item's machine may be another's with a remark.
        machine = " and ".join(each for each in machines if not any(f"{each} " in other for other in machines))
        introduction = f"{paper.mapping.credit}."
        if paper.printed and asked.items:
            introduction += f" Published times are from other hardware{f': {machine}' if machine else ''}."
        return Chapter(
            name, paper.mapping.title, introduction, sections, paper.mapping.warning, is_whole=asked.is_whole
        )

    def section_with(self, name: str) -> Section | None:
        """The section of a table or figure, unless the store has no points for it."""
        own = [each for each in self.scope.sweeps.items() if name in [view.name for view in each[1].views]]
        own = own or [each for each in self.scope.sweeps.items() if name.startswith(f"{each[0]}-")]
        sections = [section for each in own for section in self._sweep(*each).sections] or self._sections_near(name)
        return next((section for section in sections if name in section.tables and section.table.rows), None)

    def _sections_near(self, name: str) -> list[Section]:
        origin = origin_of(name)
        if origin.item:
            return [self._item_section(origin.item)]
        if origin.experiment:
            return [self._experiment_section(origin.experiment)] if origin.experiment in self._of_experiment else []
        return self._peers().sections if origin.chapter == PEERS else own_sections(origin.chapter, self.records)

    def _item_section(self, item: Item) -> Section:
        return item_section(published.paper(item.paper), item, script_of(item.paper).layout_of(item), self.records)

    def _sweep(self, name: str, sweep: Sweep) -> Chapter:
        """It has no points if the store has no record of any."""
        stored = [self.records.by_id[key] for key in sweep.point_ids if key in self.records.by_id]
        if not stored:
            return Chapter(name, sweep.name, "", [], kind="sweep")
        sections = sections_of(sweep, self.contents) if sweep.views else self._default_sections(name, sweep, stored)
        lacking = len(sweep.point_ids) - len(stored)
        introduction = f"A sweep of {plural(len(sweep.point_ids), 'point')}"
        introduction += f", of which this report lacks {lacking:,}." if lacking else "."
        return Chapter(name, sweep.name, introduction, sections, kind="sweep", point_ids=frozenset(sweep.point_ids))

    def _default_sections(self, name: str, sweep: Sweep, stored: list[Record]) -> list[Section]:
        """Schemes that share a grid side by side, and then each of the other experiments."""

        def as_own(section: Section) -> Section:
            taken = [view.name for each in self.scope.sweeps.values() for view in each.views]
            return replace(section, name=unused_name(section.name, taken), page=sweep.page)

        sections = list(map(as_own, comparison_sections(name, self.contents, sweep.point_ids, sweep.page)))
        cells = (cell for section in sections for cell in section.table.cells())
        compared = {record.experiment for cell in cells for record in cell.records}
        for experiment, own in by_experiment(stored).items():
            if experiment in compared:
                continue
            if len(own) == len(self._of_experiment[experiment]) and sweep.page == DEFAULT_PAGE:
                sections.append(self._experiment_section(experiment))  # the same files serve both chapters
            else:
                section = experiment_section(experiment, own)
                sections.append(as_own(replace(section, name=f"{name}-{section.name}")))
        return sections

    def _peers(self) -> Chapter:
        found = ratios(self.records.by_id.values())
        introduction = "Other people's libraries, measured here in the same way as ours."
        return Chapter(PEERS, "Beside the peers", introduction, [peer_section(found)] if found else [], kind="peers")

    def _choose(self) -> Chapter:
        sections = [each for each in own_sections(CHOOSE, self.records) if each.table.rows]
        introduction = "The schemes of this store side by side. No number is taken from a paper."
        return Chapter(CHOOSE, "Which scheme should I use?", introduction, sections, kind="choose")

    def _points(self) -> Chapter:
        sections = list(map(self._experiment_section, self._of_experiment))
        return Chapter(POINTS, "All points", "Everything in the store, by experiment.", sections, kind="points")
