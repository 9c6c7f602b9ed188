"""Runs jobs in the calling process, or in worker processes on this machine."""

import os
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any, TypeVar

from facefolio.errors import FacefolioError

T = TypeVar("T")
R = TypeVar("R")

ORDINARY = 32_000_000  # A picture of up to this many pixels never waits for memory.
# The work is spread over photos, so the libraries' own threads would only compete for the cores.
ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
}
_WORKER_ENVIRONMENT = {
    **ONE_THREAD,
    "PYTHONFAULTHANDLER": "",  # A crash is reported as a failed file, without a stack dump.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # Or loky takes a large scan for a leak, and restarts the worker.
}
_THREADS_PER_WORKER = 2  # So that a worker's next job is queued while it runs the current one.
_RESULTS_PER_THREAD = 32  # How many finished results may wait behind a slow one.
_LOADED_AHEAD = 2  # Files. So the wait for a network drive is spent on the photo before.

_changing_environment = threading.Lock()


class WorkerDied(FacefolioError):
    """A worker process ended in the middle of a job."""


class Workers:
    """Runs every job in the calling thread. The subclasses run them in other processes."""

    count = 1
    closed = False
    _separate: "Workers | None" = None

    def apart(self) -> "Workers":
        """Workers outside the calling process, for a job that may crash or run out of memory."""
        self._separate = self._separate or Processes(1)
        return self._separate

    def in_process(self) -> "Workers":
        """Workers inside the calling process, for a job that is quicker done than sent to another."""
        return self

    def submit(self, function: Callable[..., R], *arguments: Any) -> Callable[[], R]:
        """Schedule `function(*arguments)`. Returns a function that waits for the result."""
        return partial(function, *arguments)

    def map(self, job: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """`job(item)` for each item, in order. The job runs here, and passes its heavy part to `submit`."""
        return map(job, items)

    def ahead(self, load: Callable[[T], R], items: Iterable[T]) -> Iterator[tuple[T, Callable[[], R]]]:
        """Each item with a function that gives `load(item)`. A thread loads the next ones meanwhile."""
        with ThreadPoolExecutor(_LOADED_AHEAD, thread_name_prefix="facefolio") as threads:
            yield from _ahead(((item, threads.submit(load, item).result) for item in items), _LOADED_AHEAD)

    def close(self) -> None:
        """Stop at once. Unfinished jobs are cancelled."""
        if self._separate:
            self._separate.close()


class ThreadedWorkers(Workers):
    """Runs the jobs of `map` in threads, so that `count` workers are kept busy."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._threads = ThreadPoolExecutor(_THREADS_PER_WORKER * count, thread_name_prefix="facefolio")

    def apart(self) -> Workers:
        return self

    def map(self, job: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        running = (self._threads.submit(job, item) for item in items)
        return map(Future.result, _ahead(running, self.count * _THREADS_PER_WORKER * _RESULTS_PER_THREAD))

    def ahead(self, load: Callable[[T], R], items: Iterable[T]) -> Iterator[tuple[T, Callable[[], R]]]:
        return ((item, partial(load, item)) for item in items)  # The threads of `map` overlap as it is.

    def close(self) -> None:
        self.closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)


def _ahead(items: Iterable[T], count: int) -> Iterator[T]:
    """The items, each once the `count` after it have been asked for."""
    waiting: deque[T] = deque()
    for item in items:
        waiting.append(item)
        if len(waiting) > count:
            yield waiting.popleft()
    while waiting:
        yield waiting.popleft()


class _CallingThreads(Workers):
    """Runs each job in the thread that waits for it, at most `count` at a time."""

    def __init__(self, count: int) -> None:
        self._turns = threading.Semaphore(count)

    def submit(self, function: Callable[..., R], *arguments: Any) -> Callable[[], R]:
        def run() -> R:
            with self._turns:
                return function(*arguments)

        return run


class Processes(ThreadedWorkers):
    """Worker processes on this machine, which start when first needed and are replaced when they die."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._jobs_of = {_Worker(): 0 for _ in range(count)}
        self._lock, self._callers = threading.Lock(), _CallingThreads(count)

    def in_process(self) -> Workers:
        return self._callers

    def submit(self, function: Callable[..., R], *arguments: Any) -> Callable[[], R]:
        return partial(self._run, partial(function, *arguments))

    def close(self) -> None:
        super().close()
        for worker in self._jobs_of:
            worker.close()
        self._threads.shutdown()

    def _run(self, job: Callable[[], R]) -> R:
        with self._lock:
            least_busy = min(self._jobs_of, key=self._jobs_of.__getitem__)
            self._jobs_of[least_busy] += 1
        try:
            return least_busy.run(job)
        finally:
            with self._lock:
                self._jobs_of[least_busy] -= 1


class _Worker:
    """One process with a loky executor of its own, since a crash fails all the jobs of an executor.

    loky never imports the caller's main module, so a script needs no `__main__` guard.
    """

    def __init__(self) -> None:
        self._executor: Any = None
        self._last_job: Future[Any] | None = None
        self._closed = False
        self._lock = threading.Lock()

    def run(self, job: Callable[[], R]) -> R:
        """Queue the job and wait for its result. If the job before it crashes, it is queued again."""
        from loky.process_executor import ShutdownExecutorError

        try:
            with self._lock:
                if self._closed:
                    raise CancelledError
                if not self._executor:
                    self._executor, self._last_job = _start_executor(), None
                executor, job_before = self._executor, self._last_job
                future: Future[R] = executor.submit(_with_portable_errors, job)
                self._last_job = future
            return future.result()
        except ShutdownExecutorError:
            raise CancelledError from None
        except BrokenExecutor:
            self._stop(executor)
            if job_before and isinstance(job_before.exception(), BrokenExecutor):
                return self.run(job)
            raise WorkerDied("a worker process died on it; memory may have run out") from None

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._stop(self._executor)

    def _stop(self, executor: Any) -> None:
        """Shut it down, unless another thread already has."""
        with self._lock:
            if executor and executor is self._executor:
                queue = executor._call_queue
                executor.shutdown(kill_workers=True)
                # If the queue's thread frees its semaphores while Python exits, they are reported as leaked.
                if queue and queue._thread:
                    queue._thread.join(1)
                self._executor = None


@cache
def _parent_pipe() -> tuple[Any, Any]:
    """A pipe that nothing is written to. Its readers see it close when this process ends."""
    from multiprocessing import Pipe

    return Pipe(duplex=False)


def _start_executor() -> Any:
    from loky import ProcessPoolExecutor

    with _safe_path():
        executor = ProcessPoolExecutor(
            1, initializer=_set_up_worker, initargs=(_parent_pipe()[0],), env=_WORKER_ENVIRONMENT
        )
        executor.submit(int)  # The first job starts the process.
    # loky keeps the worker's ends of its pipes open, and so waits for ever if the worker dies in mid-message.
    executor._call_queue._reader.close()
    executor._result_queue._writer.close()
    return executor


@contextmanager
def _safe_path() -> Iterator[None]:
    """Keep the Python processes that start meanwhile from importing modules out of the current folder.

    loky's `env` reaches its workers, but not its resource trackers.
    """
    with _changing_environment:
        before = os.environ.get("PYTHONSAFEPATH", "")
        os.environ["PYTHONSAFEPATH"] = "1"
        try:
            yield
        finally:
            os.environ["PYTHONSAFEPATH"] = before


def _set_up_worker(parent_pipe: Any) -> None:
    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            parent_pipe.recv()
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C, and stops its workers.
    warnings.filterwarnings("ignore", module=r"PIL\.")  # Its warnings about damaged tags name no file.
    os.dup2(2, 1)  # Whatever a library prints must not get into the parent's JSON output.


def _with_portable_errors(job: Callable[[], R]) -> R:
    """Run the job. Other libraries' errors become RuntimeError, since not all of them can be unpickled."""
    try:
        return job()
    except FacefolioError:
        raise
    except Exception as error:
        raise RuntimeError(repr(error)) from error


def local_workers(jobs: int | None, worth_it: int) -> Workers:
    """`jobs` worker processes. By default one per core, up to the number that is `worth_it` to start.

    Where that comes to one, the calling process does the work.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = jobs or min(cores, worth_it)
    return Processes(count) if count > 1 else Workers()


def once_more_if_killed(job: Callable[[T], R], item: T) -> R:
    """`job(item)`, tried a second time if its worker dies, since the job may not have been the cause."""
    try:
        return job(item)
    except WorkerDied:
        return job(item)


def use_one_thread() -> None:
    """Keep numerical libraries from starting threads. Call it before they load; the user's settings win."""
    os.environ.update(ONE_THREAD | dict(os.environ))


class PixelBudget:
    """Limits the memory of large pictures: together they may hold `ORDINARY` pixels per worker."""

    def __init__(self, workers: int) -> None:
        self._limit = ORDINARY * workers
        self._in_use = 0
        self._changed = threading.Condition()

    @contextmanager
    def holding(self, pixels: int) -> Iterator[None]:
        """Wait until the pixels fit, and reserve them. More than the whole budget reserves all of it."""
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
