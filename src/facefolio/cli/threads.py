"""One photo's arithmetic is too small to repay the threads that numerical libraries start."""

import os


def keep_libraries_to_one_thread() -> None:
    """Call this before they load. The user's own settings win."""
    from facefolio.enrolment.workers.pools import ONE_THREAD

    os.environ.update(ONE_THREAD | dict(os.environ))
