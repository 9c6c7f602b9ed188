"""Runs jobs on a Dask cluster. Its workers are sent each file's bytes, and need no disk or gallery."""

import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.metadata import version
from typing import Any

from facefolio.errors import FacefolioError, ModelError
from facefolio.gallery.workers import R, ThreadedWorkers, WorkerDied
from facefolio.matchers import computed_at_add
from facefolio.models import models_signature

_WORKER_TIMEOUT = 30  # Seconds without any worker, after which the run stops.
_MAX_WORKERS = 256  # Dask threads that are kept busy. Each has two files in flight.


class Cluster(ThreadedWorkers):
    """The workers of the Dask scheduler at an address. Each must have this machine's release and models."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise FacefolioError("--cluster needs an extra: pip install 'facefolio[cluster]'.") from None
        warnings.filterwarnings("ignore", "Sending large graph")  # A job holds a whole file.
        self._address, self._signature = address, signature()
        try:
            self._client: Any = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise FacefolioError(f"No Dask scheduler answers at {address}: {error}") from error
        try:
            self._wait_for_a_worker()
            for worker, theirs in self._client.run(signature, on_error="return").items():
                _check_signature(worker, theirs, self._signature)
            super().__init__(min(sum(self._client.nthreads().values()), _MAX_WORKERS))
        except BaseException:
            self._client.close()
            raise

    def submit(self, function: Callable[..., R], *arguments: Any) -> Callable[[], R]:
        job = partial(function, *arguments)  # Or Dask would search the arguments for tasks of its own.
        with self._translating_errors():
            future = self._client.submit(_run_checked, self._signature, job, pure=False)
        return partial(self._result, future)

    def close(self) -> None:
        super().close()
        self._client.close()  # This ends every wait for a result.
        self._threads.shutdown()

    def _result(self, future: Any) -> Any:
        """Wait for a job's result. If its worker dies, the scheduler gives the job to another."""
        # Not `result(timeout)`: Dask fetches several results at once, and a timeout cancels them all.
        done = threading.Event()
        with self._translating_errors():
            future.add_done_callback(lambda _: done.set())
            while not done.wait(0.5) and not self.closed:
                self._wait_for_a_worker()
            return future.result()

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        try:
            yield
        except KilledWorker:
            raise WorkerDied("several workers died on it") from None
        except (CancelledError, ClosedClientError, OSError):
            raise FacefolioError(
                f"The Dask scheduler at {self._address} is gone. What was stored is safe."
            ) from None

    def _wait_for_a_worker(self) -> None:
        for _ in range(_WORKER_TIMEOUT):
            with suppress(OSError):  # TimeoutError is one.
                self._client.wait_for_workers(1, timeout=1)
                return
            if self.closed:
                return
        raise FacefolioError(
            f"The Dask cluster at {self._address} has had no worker for {_WORKER_TIMEOUT} seconds."
        )


def signature() -> str:
    """The release, models and method versions. Machines that agree on it compute the same descriptors."""
    return ", ".join([_release(), models_signature(), *(f"{m.name} {m.version}" for m in computed_at_add())])


@cache
def _release() -> str:
    return f"facefolio {version('facefolio')}"


def _run_checked(expected: str, job: Callable[[], R]) -> R:
    """Check the worker's signature and run the job. A new worker can join at any time."""
    from distributed import get_worker

    _check_signature(get_worker().address, signature(), expected)
    return job()


def _check_signature(worker: str, theirs: object, ours: str) -> None:
    if theirs != ours:
        raise ModelError(
            f"The Dask worker {worker} is refused, because it has other models. Give it the same release "
            f"and model files as this machine.\n  there: {theirs}\n  here:  {ours}"
        )
