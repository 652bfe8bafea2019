"""Everything that can be drawn on the data plot, in the order of the switches and the legend."""

from gui.views.overlays import check, choose, sample
from gui.views.overlays.bands import ConfidenceBand, PredictionBand
from gui.views.overlays.by_hand import ByHand
from gui.views.overlays.cursor import Cursor
from gui.views.overlays.discriminant import DiscriminantAnalysis
from gui.views.overlays.fit import FitLine, Trail
from gui.views.overlays.ghosts import Ghosts
from gui.views.overlays.least_squares import LeastSquaresBoundary
from gui.views.overlays.likelihood import LikelihoodMarks
from gui.views.overlays.margins import MarginLines, Mistakes, Perpendiculars
from gui.views.overlays.neighbours import Neighbours
from gui.views.overlays.overlay import Overlay
from gui.views.overlays.points import PointMarkers
from gui.views.overlays.pooled import PooledFit
from gui.views.overlays.prediction import PredictionMark
from gui.views.overlays.probe import Probe
from gui.views.overlays.residuals import ResidualLines, ResidualSquares
from gui.views.overlays.shading import Shading
from gui.views.overlays.snap import SnapGrid
from gui.views.overlays.truth import TrueFunction

OVERLAYS: tuple[type[Overlay], ...] = (
    Shading,
    PointMarkers,
    FitLine,
    Ghosts,
    ResidualLines,
    ResidualSquares,
    PooledFit,
    Mistakes,
    Perpendiculars,
    MarginLines,
    Trail,
    ConfidenceBand,
    PredictionBand,
    LikelihoodMarks,
    ByHand,
    Probe,
    SnapGrid,
    TrueFunction,
    Neighbours,
    LeastSquaresBoundary,
    DiscriminantAnalysis,
    *check.OVERLAYS,
    *sample.OVERLAYS,
    *choose.OVERLAYS,
    PredictionMark,
    Cursor,
)
