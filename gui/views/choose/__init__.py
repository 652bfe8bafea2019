"""Views that choose a model by its error on new points."""

from gui.views.choose.bias_variance import BiasVarianceView
from gui.views.choose.cross_validation import CrossValidationView
from gui.views.plotting.view import View

VIEWS: tuple[type[View], ...] = (CrossValidationView, BiasVarianceView)
