"""The workers of a Dask cluster. They are sent each file's bytes, and need no disk or gallery."""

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

_PATIENCE = 30  # Seconds without any worker, after which the cluster counts as gone.
_MOST_IN_FLIGHT = 512


class Cluster(ThreadedWorkers):
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise FacefolioError("--cluster needs an extra: pip install 'facefolio[cluster]'.") from None
        warnings.filterwarnings("ignore", "Sending large graph")  # A scan is as large as it is.
        self._address, self._signature = address, signature()
        try:
            self._client: Any = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise FacefolioError(f"No Dask scheduler answers at {address}: {error}") from error
        try:
            self._await_a_worker()
            for worker, theirs in self._client.run(signature, on_error="return").items():
                _refuse_other(worker, theirs, self._signature)
            super().__init__(min(sum(self._client.nthreads().values()), _MOST_IN_FLIGHT // 2))
        except BaseException:
            self._client.close()
            raise

    def submit(self, function: Callable[..., R], *arguments: Any) -> Callable[[], R]:
        job = partial(function, *arguments)  # Or Dask would search the arguments for tasks of its own.
        with self._explaining_errors():
            future = self._client.submit(_run_checked, self._signature, job, pure=False)
        return partial(self._result, future)

    def close(self) -> None:
        super().close()
        self._client.close()  # This ends every wait for a result.
        self._threads.shutdown()

    def _result(self, future: Any) -> Any:
        """The scheduler itself hands a dead worker's jobs to the others."""
        # Not `result(timeout)`: Dask fetches several results at once, and a timeout cancels them all.
        done = threading.Event()
        with self._explaining_errors():
            future.add_done_callback(lambda _: done.set())
            while not done.wait(0.5) and not self.closed:
                self._await_a_worker()
            return future.result()

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        try:
            yield
        except KilledWorker:
            raise WorkerDied("one worker after another died on it") from None
        except (CancelledError, ClosedClientError, OSError):
            raise FacefolioError(
                f"The Dask scheduler at {self._address} is gone. What was stored is safe."
            ) from None

    def _await_a_worker(self) -> None:
        for _ in range(_PATIENCE):
            with suppress(OSError):  # TimeoutError is one.
                self._client.wait_for_workers(1, timeout=1)
                return
            if self.closed:
                return
        raise FacefolioError(
            f"The Dask cluster at {self._address} has had no worker for {_PATIENCE} seconds."
        )


def signature() -> str:
    """Equal on two machines only if they would store the same faces and descriptors."""
    return ", ".join([_release(), models_signature(), *(f"{m.name} {m.version}" for m in computed_at_add())])


@cache
def _release() -> str:
    return f"facefolio {version('facefolio')}"


def _run_checked(expected: str, job: Callable[[], R]) -> R:
    """Checked for every job, since a worker can join in the middle of a run."""
    from distributed import get_worker

    _refuse_other(get_worker().address, signature(), expected)
    return job()


def _refuse_other(worker: str, theirs: object, ours: str) -> None:
    if theirs != ours:
        raise ModelError(
            f"The Dask worker {worker} is refused, because it has other models. Give it the same release "
            f"and model files as this machine.\n  there: {theirs}\n  here:  {ours}"
        )
