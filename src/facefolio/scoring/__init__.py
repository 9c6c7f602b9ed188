"""From a query picture to scores, and from scores to honest verdicts. Nothing here knows a gallery."""

from facefolio.query import path_of, read_query
from facefolio.scoring import wording
from facefolio.scoring.chance import NEAREST, NO_EVIDENCE, STRONG, Chance, ChanceModel
from facefolio.scoring.duplicates import may_be_copy, same_picture
from facefolio.scoring.fusion import Fusion, Probe, methods_for
from facefolio.scoring.normalisation import COHORT_SIZE, UNNAMED, Cohort
from facefolio.scoring.verdicts import Verdict, verdict

__all__ = [
    "COHORT_SIZE",
    "NEAREST",
    "NO_EVIDENCE",
    "STRONG",
    "UNNAMED",
    "Chance",
    "ChanceModel",
    "Cohort",
    "Fusion",
    "Probe",
    "Verdict",
    "may_be_copy",
    "methods_for",
    "path_of",
    "read_query",
    "same_picture",
    "verdict",
    "wording",
]
