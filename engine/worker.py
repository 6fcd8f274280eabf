"""A second process for work that may crash a decoder, hang, or hold the interpreter's lock.

Not `multiprocessing`, which runs the caller's script again in the new process.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import IO, Any, Self, TypeVar

from ..base.errors import Cancelled, StorycutError, explain
from ..base.files import carry_overwriting
from ..base.optional import Asker, Need, asking
from ..base.progress import SILENT, Progress

T = TypeVar("T")
_POLL_SECONDS = 0.02
_GRACE_SECONDS = 2.0  # for a cancelled job to tidy up, before its process is killed
_STOP = b""
_ANSWER = b"="  # and then a refusal's text, if any; any other message to the child is a job
_START = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN);"  # Ctrl+C is the parent's
    f"sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
)


class Crashed(StorycutError):
    """The worker's process died under a job."""


class Worker:
    """Runs one job at a time. The process, and the models loaded in it, last from job to job."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._process: _Process | None = None

    def run(
        self,
        function: Callable[..., T],
        *arguments: object,
        progress: Progress = SILENT,
        asker: Asker | None = None,
        **callbacks: Callable[..., None],
    ) -> T:
        """Call `function(*arguments, progress=..., **callbacks)` in the worker, and wait for it.

        Progress, callbacks and the "storycut" log arrive on the calling thread. So does `asker`,
        once for each thing that the job would download, and the job waits for its answer.
        """
        call = carry_overwriting(partial(function, *arguments))
        job = pickle.dumps((call, list(callbacks), asker is not None))
        with self._turn:
            progress.check()
            if self._process and not self._process.is_ready():  # it died between jobs
                self.close()
            process = self._process = self._process or _Process()
            try:
                return process.run(job, progress, asker, callbacks)
            finally:
                if not process.is_ready():
                    self.close()

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class _Process:
    def __init__(self) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if sys.__stderr__ else subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert self._child.stdin and self._child.stdout
        self._requests = self._child.stdin
        self._replies: SimpleQueue[bytes | None] = SimpleQueue()
        self._busy = False
        self._reader = threading.Thread(target=self._listen, args=[self._child.stdout], daemon=True)
        self._reader.start()

    def run(
        self, job: bytes, progress: Progress, asker: Asker | None, callbacks: Mapping[str, Callable]
    ) -> Any:
        def answer(need: Need) -> None:
            refusal = asker(need) if asker else None
            if not progress.stop.is_set():  # a stopped job must not go on without the download
                _send(self._requests, _ANSWER + (refusal or "").encode())

        listeners: dict[str, Callable] = {"progress": progress.listener, "log": _log, **callbacks}
        listeners["ask"] = answer
        self._busy = True
        _send(self._requests, job)
        for name, arguments in self._until_stopped(progress):
            if name in listeners:
                listeners[name](*arguments)
                continue
            self._busy = False
            if name == "return":
                return arguments[0]
            raise arguments[0] from RuntimeError(f"in the worker:\n{arguments[1]}")
        raise Cancelled

    def is_ready(self) -> bool:
        return not self._busy and self._child.poll() is None

    def close(self) -> None:
        self._child.kill()  # quicker than unloading the models, and ends a hung job
        with suppress(OSError):
            self._requests.close()
        self._child.wait()
        self._reader.join()

    def _until_stopped(self, progress: Progress) -> Iterator[tuple[str, tuple]]:
        deadline = None
        while deadline is None or time.monotonic() < deadline:
            if deadline is None and progress.stop.is_set():
                _send(self._requests, _STOP)
                deadline = time.monotonic() + _GRACE_SECONDS
            try:
                reply = self._replies.get(timeout=_POLL_SECONDS)
            except Empty:
                continue
            if reply is None:
                raise Crashed("the process crashed: a damaged file, or too little memory")
            yield pickle.loads(reply)

    def _listen(self, pipe: IO[bytes]) -> None:
        for reply in _receive(pipe):
            self._replies.put(reply)
        self._replies.put(None)


def _log(name: str, level: int, message: str) -> None:
    logging.getLogger(name).log(level, "%s", message)


def _send(pipe: IO[bytes], message: bytes) -> None:
    with suppress(OSError, ValueError):  # a dead process is noticed by the reading side
        pipe.write(len(message).to_bytes(8) + message)
        pipe.flush()


def _receive(pipe: IO[bytes]) -> Iterator[bytes]:
    with pipe, suppress(OSError):
        while header := pipe.read(8):
            message = pipe.read(size := int.from_bytes(header))
            if len(message) == size:
                yield message


def serve() -> None:
    """Run jobs in the child process, until the parent closes the pipe or dies."""
    requests, parent = os.fdopen(os.dup(0), "rb"), _Parent(os.fdopen(os.dup(1), "wb"))
    for standard in (0, 1):  # so that no library reads or prints in the middle of a message
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    logging.getLogger("storycut").addHandler(parent)
    jobs: SimpleQueue[tuple[bytes, threading.Event]] = SimpleQueue()

    def listen() -> None:
        stop = threading.Event()
        for request in _receive(requests):
            if request == _STOP:
                stop.set()
            elif request.startswith(_ANSWER):
                parent.answers.put(request.removeprefix(_ANSWER).decode())
            else:
                jobs.put((request, stop := threading.Event()))
        os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        _run_job(*jobs.get(), parent)


def _run_job(request: bytes, stop: threading.Event, parent: "_Parent") -> None:
    try:
        job, callbacks, asks = pickle.loads(request)
        progress = Progress(partial(parent.send, "progress"), stop)
        relays = {name: partial(parent.send, name) for name in callbacks}
        with asking(_asker(parent, progress) if asks else None):
            result = job(progress=progress, **relays)
        parent.send("return", result)
    except (StorycutError, Cancelled) as error:
        parent.send("raise", error, traceback.format_exc())
    except Exception as error:  # a library's exception may not survive the trip to the parent
        parent.send("raise", StorycutError(explain(error)), traceback.format_exc())


def _asker(parent: "_Parent", progress: Progress) -> Asker:
    """Make one job's asker, which puts one question at a time, and none again after a refusal."""
    refusals: dict[Need, str] = {}
    turn = threading.Lock()

    def ask(need: Need) -> str | None:
        with turn:
            if need not in refusals:
                progress.check()
                parent.send("ask", need)
                if refusal := parent.answer(progress):
                    refusals[need] = refusal
            return refusals.get(need)

    return ask


class _Parent(logging.Handler):
    def __init__(self, pipe: IO[bytes]) -> None:
        super().__init__()
        self._pipe, self._sending = pipe, threading.Lock()
        self.answers: SimpleQueue[str] = SimpleQueue()

    def answer(self, progress: Progress) -> str:
        while True:
            is_stopped = progress.stop.is_set()  # read first: an answer never comes after a stop
            with suppress(Empty):
                return self.answers.get(timeout=_POLL_SECONDS)
            if is_stopped:
                raise Cancelled

    def send(self, name: str, *arguments: object) -> None:
        message = pickle.dumps((name, arguments))
        with self._sending:
            _send(self._pipe, message)

    def emit(self, record: logging.LogRecord) -> None:
        self.send("log", record.name, record.levelno, record.getMessage())
