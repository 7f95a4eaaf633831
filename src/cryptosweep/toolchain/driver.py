"""A family's driver: how it is started, on the host or in a container, and what it is told of a point."""

import json
import os
from collections.abc import Callable, Generator
from contextlib import closing
from itertools import takewhile
from pathlib import Path
from typing import TypeVar

from msgspec import Struct, field, structs

from ..families import DRIVERS, family_folders, family_named
from ..model.errors import BadInput
from ..model.experiment import Params
from ..model.point import Estimate, Point
from . import build, downloads, programs, sources
from .environments import SetupError
from .estimating import Answer, NoEstimate, answers_of, planning_seconds

ESTIMATE_FAILED = "the driver could not estimate it"
_POINTS_PER_PROCESS = 1000
_MAX_PROCESSES = 4  # planning may run on a shared login node
_CONTAINER_START_SECONDS = 300  # Apptainer may have to unpack the whole image first

_T = TypeVar("_T")


class Driver(Struct, frozen=True):
    path: str
    build: str
    container: list[str] = field(default_factory=list)  #: apptainer, and the image
    image_hash: str | None = None
    cuda: str = ""  #: the toolkit of its GPU kernels, if it has them
    has_harness: bool = True  #: ours, which keeps to the memory budget by itself
    takes_turns: bool = True

    @classmethod
    def on_host(cls, family: str, mpi: str, cuda: str = "") -> "Driver":
        """The driver need not be built yet."""
        path, build_id = str(build.driver_path(family, mpi, cuda)), sources.build_id(family)
        if family_folders()[family].parent != DRIVERS and (declared := family_named(family)).kind == "command":
            return cls(path, build_id, has_harness=False, takes_turns=declared.turns)
        return cls(path, build_id, cuda=cuda)

    def variant(self, name: str) -> "Driver":
        """The same sources, built for other points, such as those on a larger curve. Estimates need no variant."""
        return structs.replace(self, path=f"{self.path}-{name}") if name else self

    def command(self, visible: set[str], gpu: bool = False) -> list[str]:
        """`visible` are the host's folders that the driver must see."""
        if not self.container:
            return [self.path]
        apptainer, image = self.container
        options = ["--nv"] if gpu else []
        for folder in sorted(visible):
            quoted = folder.replace('"', '""')
            options += ["--mount", f'type=bind,"source={quoted}","destination={quoted}"']
        return [apptainer, "--quiet", "exec", *options, image, self.path]

    def estimate(self, points: list[Point]) -> list[Answer]:
        """NoEstimate for a point that misses its `security` or its time limit. A bad point raises BadInput."""
        return _in_parts(self._estimate, points)

    def estimate_stored(self, points: list[Point]) -> list[Estimate | None]:
        """For points that nobody asked for, which may neither stop nor stall a plan. None where it gives none."""
        return _in_parts(self._estimate_stored, points)

    def _answers(self, points: list[Point]) -> "closing[Generator[Answer, None, None]]":
        lines = [json.dumps({"experiment": each.experiment.name, "params": driver_params(each)}) for each in points]
        command = [*self.command(input_folders(points)), "estimate"]
        start_seconds = _CONTAINER_START_SECONDS if self.container else 0
        return closing(answers_of(command, lines, list(map(planning_seconds, points)), start_seconds))

    def _estimate(self, points: list[Point]) -> list[Answer]:
        found = []
        with self._answers(points) as answers:
            for point, answer in zip(points, answers, strict=True):
                if isinstance(answer, NoEstimate) and answer.cause == "refused":
                    raise BadInput(f"{point.origin}: {point}: {answer.reason}" if point.origin else answer.reason)
                if isinstance(answer, NoEstimate) and answer.cause == "failed":
                    if self.has_harness:
                        raise SetupError(f"{self.path} could not plan {point}: {answer.reason}")
                    answer = NoEstimate("failed", f"{ESTIMATE_FAILED}: {answer.reason[-300:]}")
                if isinstance(answer, Estimate) and (reason := point.experiment.shortfall(point.params)):
                    answer = NoEstimate("skipped", reason)
                found.append(answer)
        return found

    def _estimate_stored(self, points: list[Point]) -> list[Estimate | None]:
        with self._answers(points) as answers:
            in_time = takewhile(lambda each: isinstance(each, Estimate) or each.cause != "overdue", answers)
            found = [each if isinstance(each, Estimate) else None for each in in_time]
        return found + [None] * (len(points) - len(found))


def _in_parts(ask: Callable[[list[Point]], list[_T]], points: list[Point]) -> list[_T]:
    """A large sweep is shared between cores."""
    if len(points) <= _POINTS_PER_PROCESS:
        return ask(points)
    from concurrent.futures import ThreadPoolExecutor  # here, because `one` must start quickly

    parts = [points[start : start + _POINTS_PER_PROCESS] for start in range(0, len(points), _POINTS_PER_PROCESS)]
    with ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), _MAX_PROCESSES)) as pool:
        return [answer for part in pool.map(ask, parts) for answer in part]


def driver_params(point: Point) -> Params:
    """The parameters that have a value, with the data sets' files and the compiled programs."""
    experiment = point.experiment
    datasets = {name: str(downloads.folder_of(each) / file) for name, (each, file) in experiment.dataset_files.items()}
    compiled = {name: str(programs.compiled_path(point.inputs[name])) for name in experiment.programs_in(point.given)}
    defaults = {name: value for name, value in experiment.defaults.items() if value is not None}
    return {**defaults, **datasets, **point.given, **compiled}


def input_folders(points: list[Point]) -> set[str]:
    paths = {
        str(driver_params(point)[name]) for point in points for name in (*point.inputs, *point.experiment.dataset_files)
    }
    return {str(each.parent) for path in paths for each in (Path(path), Path(path).resolve())}


def prepare_inputs(points: list[Point]) -> None:
    """What the workflow's fetch and compile rules do, for the commands that go without it."""
    for digest, path in {digest: path for point in points for digest, path in point.programs.items()}.items():
        programs.ensure(digest, path)
    for dataset in sorted({dataset for point in points for dataset in point.datasets}):
        downloads.ensure(dataset)
