"""When what was read gets stored: about once a second, and in an order that loses no name."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from facefolio.enrolment.adding.reading import Reading
from facefolio.enrolment.adding.survey import Errand
from facefolio.enrolment.results import Added
from facefolio.errors import FacefolioError

Store: TypeAlias = Callable[[list[Reading]], list[Added]]

BATCH_SECONDS, BATCH_FILES = 1.0, 500


def in_batches(
    outcomes: Iterable[Reading | Added], errands: Sequence[Errand], store: Store
) -> Iterator[Added]:
    batch: list[Reading | Added] = []
    held: list[Reading] = []
    may_have_moved = _may_have_moved(errands)

    def stored() -> list[Added]:
        # Emptied first: a batch that Ctrl-C cuts off in the middle is not tried again.
        taken, batch[:] = batch[:], []
        readings = [item for item in taken if isinstance(item, Reading)]
        results = iter(store(readings) if readings else ())
        return [next(results) if isinstance(item, Reading) else item for item in taken]

    due = time.monotonic() + BATCH_SECONDS
    try:
        for outcome in outcomes:
            if isinstance(outcome, Reading) and outcome.replaces and outcome.errand.path in may_have_moved:
                held.append(outcome)
            else:
                batch.append(outcome)
            if len(batch) >= BATCH_FILES or time.monotonic() >= due:
                yield from stored()
                due = time.monotonic() + BATCH_SECONDS
    except (KeyboardInterrupt, FacefolioError):
        yield from stored()
        raise
    yield from stored()
    # Together, and known pictures first, so that each finds its new path before its old one is reused.
    batch += sorted(held, key=lambda reading: reading.photo_id is None)
    yield from stored()


def _may_have_moved(errands: Sequence[Errand]) -> set[str]:
    """The changed paths whose former picture may turn up under another, as when files are renumbered."""
    sizes = Counter(errand.size for errand in errands)
    return {e.path for e in errands if e.was_size is not None and sizes[e.was_size] > (e.size == e.was_size)}
