"""Where the heavy work runs: in this process, or in worker processes on this machine."""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from queue import LifoQueue
from typing import Any, TypeVar

from facefolio.errors import FacefolioError

T = TypeVar("T")
R = TypeVar("R")

# The work is spread over photos, so the libraries' own threads would only get in each other's way.
ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "OPENCV_FOR_THREADS_NUM",
    ),
    "1",
)
_AHEAD = 32  # Results per thread that may wait behind a slow one.


def use_one_thread() -> None:
    """Keep numerical libraries from starting threads. Call it before they load; the user's settings win."""
    os.environ.update(ONE_THREAD | dict(os.environ))


class WorkerDied(FacefolioError):
    """A worker ended in the middle of a job."""


class Workers:
    """Runs every job in the calling thread. The subclasses run them elsewhere."""

    count = 1
    closed = False
    _spare: "Workers | None" = None

    def apart(self) -> "Workers":
        """For a job that may crash or use up the memory, which must not take the calling process along."""
        self._spare = self._spare or Processes(1)
        return self._spare

    def submit(self, function: Callable[..., R], *arguments: Any) -> Callable[[], R]:
        """Hand over a job, and get the call that waits for its result. The arguments can then be freed."""
        return partial(function, *arguments)

    def map(self, job: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """`job(item)` for each item, in order. The job does its heavy part through `submit`."""
        return map(job, items)

    def close(self) -> None:
        """Stop at once, and drop the work in hand."""
        if self._spare:
            self._spare.close()


class ThreadedWorkers(Workers):
    """Two threads feed each worker, so that its next file is read while it works."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._threads = ThreadPoolExecutor(2 * count, thread_name_prefix="facefolio")

    def apart(self) -> Workers:
        return self

    def map(self, job: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        running: deque[Future[R]] = deque()
        for item in items:
            running.append(self._threads.submit(job, item))
            if len(running) >= 2 * self.count * _AHEAD:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    def close(self) -> None:
        self.closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)


class Processes(ThreadedWorkers):
    """Workers that start when first needed, and are replaced when they die.

    Unlike those of multiprocessing they never import the caller's main module, so they also work
    from a notebook, or a script without a `__main__` guard.
    """

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._started: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._idle: LifoQueue[subprocess.Popen[bytes] | None] = LifoQueue()
        for _ in range(count):
            self._idle.put(None)

    def submit(self, function: Callable[..., R], *arguments: Any) -> Callable[[], R]:
        process = self._idle.get()
        try:
            process = process or self._start()
        except BaseException:
            self._idle.put(None)
            raise
        assert process.stdin
        with suppress(OSError, ValueError):  # It has died, which `_result` finds out.
            pickle.dump((function, arguments), process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
        return partial(self._result, process)

    def close(self) -> None:
        with self._lock:
            super().close()
            for process in self._started:
                process.kill()
        self._threads.shutdown()
        for process in list(self._started):
            self._bury(process)

    def _start(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self.closed:
                raise CancelledError
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "facefolio.gallery.worker_process"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, **ONE_THREAD, "PYTHONPATH": os.pathsep.join(sys.path)},
            )
            self._started.add(process)
        return process

    def _result(self, process: subprocess.Popen[bytes]) -> Any:
        assert process.stdout
        try:
            result, error = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._bury(process)
            self._idle.put(None)
            raise WorkerDied(
                f"a worker died on it (exit status {process.returncode}); memory may have run out"
            ) from None
        self._idle.put(process)
        if error:
            raise error
        return result

    def _bury(self, process: subprocess.Popen[bytes]) -> None:
        with self._lock:
            self._started.discard(process)
        process.kill()
        with suppress(OSError), process:  # Leaving it closes the pipes and waits.
            pass


def local_workers(jobs: int | None, worth_it: int) -> Workers:
    """`jobs` workers. Left open, one per core, but only as many as the work can repay starting."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = jobs or min(cores, worth_it)
    return Processes(count) if count > 1 else Workers()


def once_more_if_killed(job: Callable[[T], R], item: T) -> R:
    """A worker may be killed for reasons that have nothing to do with its job."""
    try:
        return job(item)
    except WorkerDied:
        return job(item)


ORDINARY = 32_000_000  # Pixels that every worker may hold at any time.


class PixelBudget:
    """Larger pictures share what the workers would hold if each had an ordinary one."""

    def __init__(self, workers: int) -> None:
        self._limit = ORDINARY * workers
        self._in_use = 0
        self._changed = threading.Condition()

    @contextmanager
    def holding(self, pixels: int) -> Iterator[None]:
        """Wait for room. A picture larger than the whole budget waits until it has it alone."""
        share = min(pixels, self._limit) if pixels > ORDINARY else 0
        with self._changed:
            self._changed.wait_for(lambda: self._in_use + share <= self._limit)
            self._in_use += share
        try:
            yield
        finally:
            with self._changed:
                self._in_use -= share
                self._changed.notify_all()
