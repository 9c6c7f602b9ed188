"""Running a protocol for several methods on the same trials, and computing the CMC and DET curves."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from facefolio.arrays import Floats
from facefolio.errors import BadInput
from facefolio.evaluation.metrics import equal_error_threshold, rate, threshold_at
from facefolio.evaluation.pairs import ListedPair, decided_rightly, score_pairs
from facefolio.evaluation.protocols import (
    BestPicture,
    Method,
    PairScores,
    Scorer,
    Trial,
    Trials,
    gallery_probes,
)
from facefolio.evaluation.results import Evaluation, Mistake, OpenSet, PairErrors, Protocol, RankRate
from facefolio.evaluation.samples import Sample, copies, is_copy
from facefolio.progress import Progress

_WORST = 12  # Mistakes listed of each kind.


def study_searches(
    protocol: Protocol,
    gallery: Sequence[Sample],
    probes: Sequence[Sample],
    methods: Sequence[Method],
    progress: Progress,
) -> Iterator[Evaluation]:
    samples = list(dict.fromkeys([*gallery, *probes]))
    hidden = copies(probes, gallery)
    people = np.array([sample.person for sample in gallery], str)
    if not any((people[~row] == probe.person).any() for probe, row in zip(probes, hidden, strict=True)):
        raise BadInput(
            "Nobody has both a picture to search with and a different one to find. "
            "Give a folder that holds a subfolder for each person."
        )
    if len({sample.person for sample in samples}) < 2:
        raise BadInput(
            f"All the pictures are filed under {people[0]}. An evaluation needs two people or more."
        )
    for method in methods:
        trials = gallery_probes(gallery, probes, method, hidden=hidden, progress=progress)
        wrong = sorted(filter(_outscored, trials.members), key=_how_wrong, reverse=True)
        yield _with_counts(samples)(
            trials.method,
            trials.methods,
            protocol,
            trials=len(trials.members),
            copies=trials.copies,
            first_place=trials.top(1),
            cmc=cmc(trials, len(set(people))),
            equal_error=equal_error(trials.same, trials.different),
            det=det(trials.same, trials.different),
            open_set=open_set(trials),
            verdicts=verdicts(trials),
            mistakes=(*map(_wrong_first, wrong[:_WORST]), *_missed(samples)),
        )


def study_pairs(
    listed: Sequence[ListedPair], samples: Sequence[Sample], methods: Sequence[Method], progress: Progress
) -> Iterator[Evaluation]:
    by_path = {sample.path: sample for sample in samples}
    for _, path in (end for pair in listed for end in (pair.first, pair.second)):
        if path not in by_path:
            raise BadInput(f"{path} is listed in a pair, but is not a picture.")
    pairs = [pair for pair in listed if not is_copy(by_path[pair.first[1]], by_path[pair.second[1]])]
    same = np.array([pair.same for pair in pairs], bool)
    if same.all() or not same.any():
        raise BadInput("The list needs pairs of one person, other than copies, and pairs of two people.")
    people = np.unique([pair.first[0] for pair in pairs], return_inverse=True)[1]
    for scorer in map(Scorer, methods):
        scores = score_pairs(pairs, by_path, scorer, progress)
        right = decided_rightly(scores, same, np.array([pair.fold for pair in pairs]))
        scored = np.isfinite(scores)
        sides = [PairScores(scores[side], people[side]) for side in (same, ~same & scored)]
        wrong = [place for place in np.argsort(scores) if scored[place] and not right[place]]
        worst = [p for p in reversed(wrong) if not same[p]][:_WORST] + [p for p in wrong if same[p]][:_WORST]
        yield _with_counts(samples)(
            scorer.name,
            tuple(scorer.used),
            "pairs",
            trials=len(pairs),
            copies=len(listed) - len(pairs),
            accuracy=rate(right, people),
            equal_error=equal_error(*sides),
            det=det(*sides),
            mistakes=(
                *(_wrong_pair(pairs[place], float(scores[place])) for place in worst),
                *_missed(samples),
            ),
        )


def _with_counts(samples: Sequence[Sample]) -> Callable[..., Evaluation]:
    """`Evaluation`, with the counts of people and pictures filled in."""
    return partial(
        Evaluation,
        people=len({sample.person for sample in samples}),
        pictures=len(samples),
        missed=sum(sample.face is None for sample in samples),
        unreadable=tuple(sample.path for sample in samples if sample.unreadable),
    )


def _missed(samples: Sequence[Sample]) -> list[Mistake]:
    return [Mistake("missed face", s.person, s.path) for s in samples if s.face is None][:_WORST]


def _outscored(search: Trial) -> bool:
    return 1 < search.rank < np.inf


def _how_wrong(search: Trial) -> tuple[float, float]:
    assert search.own and search.rival
    return search.rank, search.rival.score - search.own.score


def _wrong_first(search: Trial) -> Mistake:
    probe, own, rival = search.probe, search.own, search.rival
    assert own and rival
    found = own.sample.path, own.score, rival.sample.person, rival.sample.path, rival.score
    return Mistake("wrong person first", probe.person, probe.path, int(search.rank), *found)


def _wrong_pair(pair: ListedPair, score: float) -> Mistake:
    other, path = pair.second
    if pair.same:
        return Mistake("false non-match", *pair.first, own=path, own_score=score)
    return Mistake("false match", *pair.first, rival_person=other, rival=path, rival_score=score)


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


def _open_set(trials: Trials, passes: Callable[[BestPicture], bool], threshold: float | None) -> OpenSet:
    strangers = [(passes(search.rival), search.probe.person) for search in trials.searches if search.rival]
    members = [
        (search.rank == 1 and search.own is not None and passes(search.own), search.probe.person)
        for search in trials.members
    ]
    return OpenSet(threshold, rate(*zip(*strangers, strict=True)), rate(*zip(*members, strict=True)))
