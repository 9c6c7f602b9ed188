"""From trials to the points of the CMC, DET and open-set curves."""

from collections.abc import Callable, Iterator

import numpy as np

from facefolio.arrays import Floats
from facefolio.evaluation.metrics import equal_error_threshold, rate, threshold_at
from facefolio.evaluation.results import OpenSet, PairErrors, RankRate
from facefolio.evaluation.trials import Hit, PairScores, Trials

_LAST_RANK = 50
_SHARES = [float(f"{digit}e{power}") for power in range(-6, 0) for digit in (1, 2, 5)]


def cmc(trials: Trials, people: int) -> tuple[RankRate, ...]:
    return tuple(RankRate(rank, trials.top(rank)) for rank in range(1, min(people, _LAST_RANK) + 1))


def det(same: PairScores, different: PairScores) -> tuple[PairErrors, ...]:
    return tuple(_errors(same, different, threshold) for threshold in _thresholds(different.scores))


def equal_error(same: PairScores, different: PairScores) -> PairErrors | None:
    if not len(different.scores):
        return None
    threshold = equal_error_threshold(same.scores, different.scores)
    return _errors(same, different, max(threshold, float(different.scores.min())))


def open_set(trials: Trials) -> tuple[OpenSet, ...]:
    rivals = np.array([search.rival.score for search in trials.searches if search.rival])

    def at(threshold: float) -> OpenSet:
        return _open_set(trials, lambda hit: hit.score > threshold, threshold)

    return tuple(map(at, _thresholds(rivals)))


def verdicts(trials: Trials) -> OpenSet | None:
    """The open-set rates of the product's own verdicts, with no threshold chosen on these pictures."""
    if all(search.rival is None or search.rival.strong is None for search in trials.searches):
        return None
    return _open_set(trials, lambda hit: bool(hit.strong), None)


def _thresholds(strangers: Floats) -> Iterator[float]:
    """One that no stranger passes, then one for each round share that so many strangers can show."""
    shares = [0.0, *(share for share in _SHARES if share * len(strangers) >= 1)] if len(strangers) else []
    return iter(dict.fromkeys(threshold_at(strangers, share) for share in shares))


def _errors(same: PairScores, different: PairScores, threshold: float) -> PairErrors:
    false_match = rate(different.scores > threshold, different.people)
    return PairErrors(threshold, false_match, rate(same.scores <= threshold, same.people))


def _open_set(trials: Trials, passes: Callable[[Hit], bool], threshold: float | None) -> OpenSet:
    strangers = [(passes(search.rival), search.probe.person) for search in trials.searches if search.rival]
    members = [
        (search.rank == 1 and search.own is not None and passes(search.own), search.probe.person)
        for search in trials.members
    ]
    return OpenSet(threshold, rate(*zip(*strangers, strict=True)), rate(*zip(*members, strict=True)))
