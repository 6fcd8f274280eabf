"""The threads, open files and temporary storage that one cut's encoding jobs share."""

import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from pathlib import Path
from typing import IO, Any, Self, TypeVar

from av import Packet
from av.codec.hwaccel import HWAccel

from ...base.errors import Cancelled
from ...base.progress import Progress
from ..reader import Reader, Readers

T = TypeVar("T")
TimedPackets = Iterator[tuple[float, Packet]]  # in decoding order, with their times in seconds

STAGE = "Cutting the video"
STORE_MEMORY = 16_000_000  # bytes
ENCODING_SHARE = 0.85  # encoding's share of the progress bar; the rest is writing


class PacketStore:
    """Where a track's packets wait to be written: the first in memory, the rest in a file."""

    def __init__(self, overflow: IO[bytes]) -> None:
        self._overflow, self._lock = overflow, threading.Lock()
        self._packets: list[bytes | tuple[int, int]] = []
        self._held = self._written = 0

    def add(self, data: bytes) -> int:
        with self._lock:
            if self._held < STORE_MEMORY:
                self._held += len(data)
                self._packets.append(data)
            else:
                self._packets.append((self._overflow.seek(self._written), len(data)))
                self._written += self._overflow.write(data)
            return len(self._packets) - 1

    def __getitem__(self, place: int) -> bytes:
        packet = self._packets[place]
        if isinstance(packet, bytes):
            return packet
        with self._lock:
            self._overflow.seek(packet[0])
            return self._overflow.read(packet[1])


class JobPool:
    """The threads that run a cut's encoding jobs. FFmpeg's codecs release the GIL.

    Picture and sound jobs have separate queues, so the output can be written while they run.
    """

    def __init__(self, folder: Path, workers: int, threads: int, progress: Progress) -> None:
        self.threads = threads  # for each job's codecs
        self.progress = progress
        self._folder = folder
        self._queues = {kind: ThreadPoolExecutor(workers, "cut") for kind in ("picture", "sound")}
        self._stop, self._local, self._files = threading.Event(), threading.local(), ExitStack()
        self._work = self._done = self._written = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stop.set()
        for queue in self._queues.values():
            queue.shutdown(cancel_futures=True)
        self._files.close()

    def start(self, kind: str, work: float, job: Callable[..., T], *arguments: Any) -> Future[T]:
        """Queue a job. `work` is the total that it will pass to `advance`."""
        self._work += work
        return self._queues[kind].submit(job, *arguments)

    def advance(self, work: float) -> None:
        if self._stop.is_set():
            raise Cancelled
        self._done += work

    def result(self, job: Future[T]) -> T:
        while wait([job], 0.05).not_done:
            self.report()
        return job.result()

    def report(self, written: float = 0.0) -> None:
        self._written = min(1, max(self._written, written))
        encoded = min(1, self._done / self._work) if self._work else self._written
        self.progress(STAGE, ENCODING_SHARE * encoded + (1 - ENCODING_SHARE) * self._written)

    def reader(self, path: Path, hwaccel: HWAccel | None = None) -> Reader:
        """Return a reader of the file that only the calling thread uses."""
        if not hasattr(self._local, "readers"):
            readers = Readers(1 if hwaccel else self.threads, Progress(stop=self._stop), hwaccel)
            self._local.readers = self._files.enter_context(closing(readers))
        return self._local.readers(path)

    def store(self) -> PacketStore:
        """Make a packet store. Its file is beside the output, and vanishes even after a kill."""
        overflow = tempfile.TemporaryFile(buffering=1 << 16, dir=self._folder)  # noqa: SIM115
        return PacketStore(self._files.enter_context(overflow))
