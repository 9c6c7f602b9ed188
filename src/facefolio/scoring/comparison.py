"""One face against one other."""

from dataclasses import dataclass

import numpy as np

from facefolio.faces.face import Box, Face
from facefolio.matchers import Evidence, Matcher, computed_at_add
from facefolio.scoring import wording
from facefolio.scoring.chance import NO_EVIDENCE, ChanceModel, scores_by_style
from facefolio.scoring.duplicates import same_picture
from facefolio.scoring.fusion import Probe
from facefolio.scoring.normalisation import UNNAMED, Cohort
from facefolio.scoring.verdicts import Verdict, verdict

POSE_GAP = 10  # Degrees. From here on, measurements move more with the pose than between people.


@dataclass(frozen=True, kw_only=True)
class Comparison:
    a: str | None = None  # The pictures' paths, if they are files.
    b: str | None = None
    boxes: tuple[Box | None, Box | None]
    pages: tuple[int | None, int | None]
    methods: tuple[str, ...]  # Those that make the score.
    score: float | None = None
    chance: float | None = None  # That two unrelated people score this high.
    extrapolated: bool = False
    verdict: Verdict
    summary: str
    caution: str | None = None
    same_picture: bool = False
    warnings: tuple[str, ...] = ()
    evidence: tuple[Evidence, ...] = ()  # With `best`, also of the methods that do not make the score.


def compare_faces(a: Face, b: Face, method: str | Matcher = "best") -> Comparison:
    query, other = (b, a) if b.sketch and not a.sketch else (a, b)
    probe = Probe(query, method)
    # Unless just one is a drawing, neither is the query, and their order must not matter.
    directions = [(probe, other), (Probe(other, method), query)] if a.sketch == b.sketch else [(probe, other)]
    scores, models = zip(*(_against(*direction) for direction in directions), strict=True)
    score = sum(scores) / len(scores)
    chance = max((model.chances([score])[0] for model in models), key=lambda chance: chance.value)
    if other.sketch or scores_by_style(query, other.quality.marks):
        chance = NO_EVIDENCE
    outcome = verdict([chance], [None])
    copies = same_picture(a, b)
    further = [m for m in computed_at_add() if m.name not in probe.methods] if method == "best" else []
    return Comparison(
        boxes=(a.box, b.box),
        pages=(a.page, b.page),
        methods=probe.methods,
        score=round(score, 6),
        chance=chance.value,
        extrapolated=chance.extrapolated,
        verdict=outcome,
        summary=wording.SAME_PICTURE if copies else wording.of_pair(outcome),
        caution=wording.caution(outcome),
        same_picture=copies,
        warnings=pair_warnings(a, b),
        evidence=tuple(matcher.explain(query, other) for matcher in [*probe.matchers, *further]),
    )


def _against(probe: Probe, face: Face) -> tuple[float, ChanceModel]:
    """The score, and how to judge it, as in a gallery of this one face."""
    alone = Cohort({m.name: m.describe(face)[None] for m in probe.matchers}, np.array([UNNAMED]))
    return probe.score(alone.descriptors).item(), ChanceModel(probe, 1, nearest=alone, other=face.quality)


def pair_warnings(a: Face, b: Face) -> tuple[str, ...]:
    """What makes two faces hard to compare, in plain words."""
    gaps = {
        "from side to side": abs(a.pose.yaw - b.pose.yaw),
        "up and down": abs(a.pose.pitch - b.pose.pitch),
    }
    turns = " and ".join(f"{gap:.0f}° {way}" for way, gap in gaps.items() if gap >= POSE_GAP)
    warnings = (
        [wording.TWO_DRAWINGS] if all(f.sketch or "toneless" in f.quality.marks for f in (a, b)) else []
    )
    if turns:
        warnings.append(
            f"The poses differ, by about {turns}. A turn of the head moves measurements and curves more "
            "than people differ."
        )
    for which, face in (("first", a), ("second", b)):
        if "negative" in face.quality.marks:
            warnings.append(f"The {which} face is a negative, and was compared as its positive.")
        if marks := ["a drawing" if m == "drawing" else m for m in face.quality.marks if m != "negative"]:
            warnings.append(f"The {which} face is {' and '.join(marks)}, so scores say less.")
    return tuple(warnings)
