"""A worker process: jobs come in on standard input, and results leave on standard output."""

import os
import pickle
import signal
import sys
import warnings
from contextlib import suppress
from typing import IO

from facefolio.errors import FacefolioError


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which stops its workers.
    warnings.filterwarnings("ignore", module=r"PIL\.")  # Its remarks on damaged tags name no file.
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not get among the results.
    with suppress(EOFError, OSError, pickle.UnpicklingError), results:  # The parent is gone.
        while True:
            _run_one(results)


def _run_one(results: IO[bytes]) -> None:
    function, arguments = pickle.load(sys.stdin.buffer)
    outcome: tuple[object, Exception | None]
    try:
        outcome = function(*arguments), None
    except FacefolioError as error:
        outcome = None, error
    except Exception as error:  # Not every library's errors can be pickled.
        outcome = None, RuntimeError(repr(error))
    results.write(pickle.dumps(outcome, pickle.HIGHEST_PROTOCOL))
    results.flush()


if __name__ == "__main__":
    serve()
