"""Reads and checks every record under some stores' folders. A large store is read in chunks, on several cores."""

import concurrent.futures
import contextlib
import functools
import gc
import io
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from ..model.record import Record
from ..processes import die_with
from .contents import Contents, Entry
from .family_list import recall_families_of
from .integrity import Damaged, NewerFormat, Place, parse_record

#: Gives what a command needs of a record, to be kept in place of its text; or None, to keep the text.
Excerpt = Callable[[Record], object]

_CHUNK_BYTES = 2**20
_CHUNK_FILES = 200
#: Enough for nearly every record, which saves asking for its size.
_READ_BYTES = 2**15
_MIN_PARALLEL_CHUNKS = 20
_MAX_WORKERS = 4


def _read_files(files: list[str]) -> dict[str, bytes]:
    """All are asked for before any is read, which is over twice as fast where they must come from the disk."""
    descriptors = {}
    try:
        for file in files:
            try:
                descriptors[file] = os.open(file, os.O_RDONLY)
            except FileNotFoundError:  # a run has moved it since the listing
                continue
            os.posix_fadvise(descriptors[file], 0, 0, os.POSIX_FADV_WILLNEED)
        texts = {file: os.read(descriptor, _READ_BYTES) for file, descriptor in descriptors.items()}
    finally:
        for descriptor in descriptors.values():
            os.close(descriptor)
    return {file: text if len(text) < _READ_BYTES else Path(file).read_bytes() for file, text in texts.items()}


class _Chunk(Struct):
    """Some loose files, or some whole lines of one pack."""

    store: int
    in_history: bool
    files: list[str]
    #: The pack's descriptor, offset and length. An open file stays the same when a run replaces it.
    span: tuple[int, int, int] | None = None

    def texts(self) -> Iterator[tuple[str, int | None, bytes]]:
        """Lines are numbered from the chunk's start."""
        if self.span:
            descriptor, offset, length = self.span
            for line, text in enumerate(io.BytesIO(os.pread(descriptor, length, offset)), 1):
                yield self.files[0], line, text
        else:
            for file, text in _read_files(self.files).items():
                yield file, None, text


class _Checked(Struct):
    entries: list[Entry]
    problems: list[tuple[str, int | None, Damaged | NewerFormat]]
    lines: int = 0


def _names(folder: str, suffix: str) -> list[str]:
    try:
        names = os.listdir(folder)
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [f"{folder}/{name}" for name in sorted(names) if name.endswith(suffix) and name[0] != "."]


def _chunks(store: int, folder: Path, in_history: bool, open_files: contextlib.ExitStack) -> Iterator[_Chunk]:
    for pack in _names(str(folder), ".jsonl"):
        with contextlib.suppress(FileNotFoundError):
            file = open_files.enter_context(open(pack, "rb"))  # noqa: SIM115
            start, size = 0, os.fstat(file.fileno()).st_size
            while start < size:
                end = min(size, file.seek(start + _CHUNK_BYTES) + len(file.readline()))
                yield _Chunk(store, in_history, [pack], (file.fileno(), start, end - start))
                start = end
    subfolders = sorted(map(str, folder.glob("*")), key=lambda name: name + "/")
    loose = [file for subfolder in subfolders for file in _names(subfolder, ".json")]
    for start in range(0, len(loose), _CHUNK_FILES):
        yield _Chunk(store, in_history, loose[start : start + _CHUNK_FILES])


def _check(excerpt: Excerpt | None, chunk: _Chunk) -> _Checked:
    checked = _Checked([], [])
    for file, line, text in chunk.texts():
        checked.lines += 1
        if line and text.isspace():
            continue
        try:
            record = parse_record(text)
            if not line and not file.startswith(record.id, file.rindex("/") + 1):
                raise Damaged("its id is not its file's name")
        except (Damaged, NewerFormat) as problem:
            checked.problems.append((file, line, problem.with_traceback(None)))
            continue
        entry = Entry.of(record, text, file, line, chunk.in_history)
        if excerpt and (kept := excerpt(record)) is not None:
            entry.text, entry.excerpt = b"", kept
        checked.entries.append(entry)
    return checked


def _start_worker(parent: int) -> None:
    die_with(parent)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C


def _check_all(chunks: list[_Chunk], excerpt: Excerpt | None) -> Iterable[_Checked]:
    check = functools.partial(_check, excerpt)
    workers = min(len(os.sched_getaffinity(0)), _MAX_WORKERS)
    size = sum(chunk.span[2] / _CHUNK_BYTES if chunk.span else len(chunk.files) / _CHUNK_FILES for chunk in chunks)
    # A worker of the user's own pool is a daemon, which may have no children.
    if workers == 1 or size < _MIN_PARALLEL_CHUNKS or multiprocessing.current_process().daemon:
        return map(check, chunks)
    # Forked workers inherit the open packs, and do not import the user's main script again.
    fork = multiprocessing.get_context("fork")
    with concurrent.futures.ProcessPoolExecutor(workers, fork, _start_worker, (os.getpid(),)) as pool:
        return list(pool.map(check, chunks, chunksize=4))


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """Python's cycle collector would walk a large store again and again, and find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@collector_paused()
def scan(directories: Sequence[Path], excerpt: Excerpt | None = None) -> list[Contents]:
    """The contents of each store."""
    for directory in directories:
        recall_families_of(directory)
    entries: list[list[Entry]] = [[] for _ in directories]
    damaged: list[dict[Place, str]] = [{} for _ in directories]
    with contextlib.ExitStack() as open_files:
        chunks = [
            chunk
            for store, directory in enumerate(directories)
            for name in ("points", "history")
            for chunk in _chunks(store, directory / name, name == "history", open_files)
        ]
        lines_before = 0
        for chunk, checked in zip(chunks, _check_all(chunks, excerpt), strict=True):
            if not chunk.span or chunk.span[1] == 0:
                lines_before = 0
            for entry in checked.entries:
                entry.line = entry.line and entry.line + lines_before
            entries[chunk.store] += checked.entries
            for file, line, problem in checked.problems:
                place = Place(Path(file), line and line + lines_before)
                if isinstance(problem, NewerFormat):
                    raise problem.at(place)
                damaged[chunk.store][place] = str(problem)
            lines_before += checked.lines
    return list(map(Contents, entries, damaged))
