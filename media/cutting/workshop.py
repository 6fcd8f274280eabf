"""The threads, open files and temporary storage that one cut's encoding jobs share."""

import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

from av import Packet

from media.errors import Cancelled
from media.progress import Progress
from media.reader import Reader

T = TypeVar("T")
Track = Iterator[tuple[float, Packet]]  # in decoding order, each with its time in seconds


class Stored(NamedTuple):
    offset: int
    size: int


class Workshop:
    """FFmpeg's codecs release the GIL, so jobs on threads run side by side."""

    def __init__(
        self, source: Path, spool: IO[bytes], workers: int, threads: int, progress: Progress
    ) -> None:
        self.threads = threads  # for each job's codecs
        self.progress = progress
        self._source, self._spool = source, spool
        self._pool = ThreadPoolExecutor(workers, "cut")
        self._jobs: list[Future[Any]] = []
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._local, self._readers = threading.local(), ExitStack()
        self._work = self._done = 0.0
        self._stored = 0
        self.start(0, self.reader)

    def start(self, work: float, job: Callable[..., T], *arguments: Any) -> Future[T]:
        """`work` is the total that the job will pass to `advance`."""
        self._work += work
        self._jobs.append(self._pool.submit(job, *arguments))
        return self._jobs[-1]

    def advance(self, work: float) -> None:
        if self._stop.is_set():
            raise Cancelled
        self._done += work

    def finish(self, stage: str) -> None:
        """Wait for every job, raising the first failure."""
        running = set(self._jobs)
        while running:
            self.progress(stage, min(1, self._done / (self._work or 1)))
            done, running = wait(running, 0.05, FIRST_EXCEPTION)
            for job in done:
                job.result()

    def reader(self) -> Reader:
        """This thread's own."""
        if not hasattr(self._local, "reader"):
            self._local.reader = self._readers.enter_context(Reader(self._source, self.threads))
        return self._local.reader

    def store(self, data: bytes | memoryview) -> Stored:
        with self._lock:
            stored = Stored(self._spool.seek(self._stored), self._spool.write(data))
            self._stored += stored.size
            return stored

    def load(self, stored: Stored) -> bytes:
        with self._lock:
            self._spool.seek(stored.offset)
            return self._spool.read(stored.size)

    def close(self) -> None:
        self._stop.set()
        self._pool.shutdown(cancel_futures=True)
        self._readers.close()


@contextmanager
def open_workshop(
    source: Path, folder: Path, workers: int, threads: int, progress: Progress
) -> Iterator[Workshop]:
    """Packets wait in `folder`, in a file that the system deletes even after a kill."""
    with tempfile.TemporaryFile(buffering=1 << 16, dir=folder) as spool:
        workshop = Workshop(source, spool, workers, threads, progress)
        try:
            yield workshop
        finally:
            workshop.close()
