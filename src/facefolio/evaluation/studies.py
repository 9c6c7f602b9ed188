"""A protocol carried through for several methods, on the same trials."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from facefolio.errors import BadInput
from facefolio.evaluation import curves
from facefolio.evaluation.copies import copies, is_copy
from facefolio.evaluation.metrics import rate
from facefolio.evaluation.pairs import Pair, decided_rightly, score_pairs
from facefolio.evaluation.protocols import gallery_probes
from facefolio.evaluation.results import Evaluation, Mistake, Protocol
from facefolio.evaluation.samples import Sample
from facefolio.evaluation.scorer import Method, Scorer
from facefolio.evaluation.trials import PairScores, Search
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
        wrong = sorted(filter(_outscored, trials.members), key=_shortfall, reverse=True)
        yield _about(samples)(
            trials.method,
            trials.methods,
            protocol,
            trials=len(trials.members),
            copies=trials.copies,
            first_place=trials.top(1),
            cmc=curves.cmc(trials, len(set(people))),
            equal_error=curves.equal_error(trials.same, trials.different),
            det=curves.det(trials.same, trials.different),
            open_set=curves.open_set(trials),
            verdicts=curves.verdicts(trials),
            mistakes=(*map(_wrong_first, wrong[:_WORST]), *_missed(samples)),
        )


def study_pairs(
    listed: Sequence[Pair], samples: Sequence[Sample], methods: Sequence[Method], progress: Progress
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
        yield _about(samples)(
            scorer.name,
            tuple(scorer.used),
            "pairs",
            trials=len(pairs),
            copies=len(listed) - len(pairs),
            accuracy=rate(right, people),
            equal_error=curves.equal_error(*sides),
            det=curves.det(*sides),
            mistakes=(
                *(_wrong_pair(pairs[place], float(scores[place])) for place in worst),
                *_missed(samples),
            ),
        )


def _about(samples: Sequence[Sample]) -> Callable[..., Evaluation]:
    """An evaluation in the making, with what it says of the pictures."""
    return partial(
        Evaluation,
        people=len({sample.person for sample in samples}),
        pictures=len(samples),
        missed=sum(sample.face is None for sample in samples),
        unreadable=tuple(sample.path for sample in samples if sample.unreadable),
    )


def _missed(samples: Sequence[Sample]) -> list[Mistake]:
    return [Mistake("missed face", s.person, s.path) for s in samples if s.face is None][:_WORST]


def _outscored(search: Search) -> bool:
    return 1 < search.rank < np.inf


def _shortfall(search: Search) -> tuple[float, float]:
    assert search.own and search.rival
    return search.rank, search.rival.score - search.own.score


def _wrong_first(search: Search) -> Mistake:
    probe, own, rival = search.probe, search.own, search.rival
    assert own and rival
    found = own.sample.path, own.score, rival.sample.person, rival.sample.path, rival.score
    return Mistake("wrong person first", probe.person, probe.path, int(search.rank), *found)


def _wrong_pair(pair: Pair, score: float) -> Mistake:
    other, path = pair.second
    if pair.same:
        return Mistake("false non-match", *pair.first, own=path, own_score=score)
    return Mistake("false match", *pair.first, rival_person=other, rival=path, rival_score=score)
