"""All of Fitboard's maths: arrays in, frozen records out."""

from engine.comparisons.discriminant import lda
from engine.comparisons.neighbours import knn_predict
from engine.errors import Cancelled, InputError
from engine.fitting import fit, solve
from engine.models.predictor import Assessment, Predictor
from engine.result import Fit, Status
from engine.settings import Settings
from engine.solvers.steps import Step, Steps
from engine.statistics.cross_validation import CrossValidation, cross_validate
from engine.statistics.diagnostics import Diagnostics, diagnose
from engine.statistics.inference import Bands
from engine.statistics.penalty_path import PenaltyPath, penalty_path
from engine.statistics.resampling import Bootstrap, bootstrap
from engine.statistics.summary import Coefficient, Confusion, Summary, summarise

__all__ = [
    "Assessment",
    "Bands",
    "Bootstrap",
    "Cancelled",
    "Coefficient",
    "Confusion",
    "CrossValidation",
    "Diagnostics",
    "Fit",
    "InputError",
    "PenaltyPath",
    "Predictor",
    "Settings",
    "Status",
    "Step",
    "Steps",
    "Summary",
    "bootstrap",
    "cross_validate",
    "diagnose",
    "fit",
    "knn_predict",
    "lda",
    "penalty_path",
    "solve",
    "summarise",
]
