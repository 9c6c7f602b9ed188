from .analysis import (
    FoundFace,
    Pair,
    Portrait,
    Stage,
    compare,
    comparison_report,
    construction_of,
    expected_points,
    find_faces,
    found_face,
    portrait_of,
    read_faces,
    read_pair,
    save_drawings,
    stages_of,
)
from .demo import DEMO_CREDIT, demo_photos
from .description.meaning import Phrase, parse_description
from .drawing.construction import Figure
from .errors import (
    AlreadyNamed,
    BadInput,
    FacefolioError,
    GalleryError,
    ModelError,
    NotFound,
    TooFewFaces,
    WrongCall,
)
from .evaluation import evaluate, repeat_paper
from .evaluation.metrics import Rate
from .evaluation.results import Evaluation, Table, evaluation_overview, evaluation_tables
from .faces.face import Box, Face, Pose, Quality
from .gallery.add.scan import Added, AddStatus
from .gallery.add.uploads import safe_file_name
from .gallery.captions import CaptionName
from .gallery.exchange.outcomes import Exported, Imported
from .gallery.forget.photos_and_people import ChangedText, Forgotten
from .gallery.gallery import Gallery
from .gallery.maintenance import Checked, Rebuilt
from .gallery.records.conflicts import Conflict
from .gallery.records.copies import PossibleRescan
from .gallery.records.coverage import Companion, Coverage, Share
from .gallery.records.doubts import Doubt
from .gallery.records.history import Concerned, Decision
from .gallery.records.journal import deciding
from .gallery.records.listing import (
    FaceRecord,
    Mention,
    PersonRecord,
    PhotoRecord,
    Relative,
    Statement,
    Totals,
)
from .gallery.records.proposals import Proposal
from .gallery.records.statements import PersonStatement
from .gallery.records.tree_review import TreeMatch
from .gallery.search.groups import Group, RelatedGroup
from .gallery.search.queries import Search
from .gallery.search.request import MAX_CANDIDATES, Candidate, ScreeningReport, SearchOptions, SearchResult
from .gallery.search.suggestions.reasons import SuggestedFace, SuggestedPerson, Suggestion
from .gallery.workers import use_one_thread
from .matchers import Evidence, Matcher, installed_methods
from .matchers.curves_2004 import Curves2004
from .matchers.geometry import Reading, check_traits
from .matchers.geometry_1993 import Geometry1993
from .matchers.geometry_1993.construction import Rule
from .models.catalogue import cache_folder
from .models.packs import ModelState, fetch_models, model_states
from .models.runtime import start_runtime
from .pictures import Picture, encode_jpeg, read_picture
from .pictures.folders import photos_among
from .progress import Progress, silent
from .query import read_query
from .reports.page import check_report_path, write_report
from .scoring import STRONG, wording
from .scoring.comparison import Comparison
from .serialisation import to_json
from .statistics.overview import Answer, Count, Dependency, MeasurementSpread, Question, Spread, Statistics

__all__ = [
    "DEMO_CREDIT",
    "MAX_CANDIDATES",
    "STRONG",
    "AddStatus",
    "Added",
    "AlreadyNamed",
    "Answer",
    "BadInput",
    "Box",
    "Candidate",
    "CaptionName",
    "ChangedText",
    "Checked",
    "Companion",
    "Comparison",
    "Concerned",
    "Conflict",
    "Count",
    "Coverage",
    "Curves2004",
    "Decision",
    "Dependency",
    "Doubt",
    "Evaluation",
    "Evidence",
    "Exported",
    "Face",
    "FaceRecord",
    "FacefolioError",
    "Figure",
    "Forgotten",
    "FoundFace",
    "Gallery",
    "GalleryError",
    "Geometry1993",
    "Group",
    "Imported",
    "Matcher",
    "MeasurementSpread",
    "Mention",
    "ModelError",
    "ModelState",
    "NotFound",
    "Pair",
    "PersonRecord",
    "PersonStatement",
    "PhotoRecord",
    "Phrase",
    "Picture",
    "Portrait",
    "Pose",
    "PossibleRescan",
    "Progress",
    "Proposal",
    "Quality",
    "Question",
    "Rate",
    "Reading",
    "Rebuilt",
    "RelatedGroup",
    "Relative",
    "Rule",
    "ScreeningReport",
    "Search",
    "SearchOptions",
    "SearchResult",
    "Share",
    "Spread",
    "Stage",
    "Statement",
    "Statistics",
    "SuggestedFace",
    "SuggestedPerson",
    "Suggestion",
    "Table",
    "TooFewFaces",
    "Totals",
    "TreeMatch",
    "WrongCall",
    "cache_folder",
    "check_report_path",
    "check_traits",
    "compare",
    "comparison_report",
    "construction_of",
    "deciding",
    "demo_photos",
    "encode_jpeg",
    "evaluate",
    "evaluation_overview",
    "evaluation_tables",
    "expected_points",
    "fetch_models",
    "find_faces",
    "found_face",
    "installed_methods",
    "model_states",
    "parse_description",
    "photos_among",
    "portrait_of",
    "read_faces",
    "read_pair",
    "read_picture",
    "read_query",
    "repeat_paper",
    "safe_file_name",
    "save_drawings",
    "silent",
    "stages_of",
    "start_runtime",
    "to_json",
    "use_one_thread",
    "wording",
    "write_report",
]
