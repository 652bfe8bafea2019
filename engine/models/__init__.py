"""What is fitted: the models, their losses, the penalties, and the objective that joins them."""

from engine.models import linear, logistic  # noqa: F401 - importing a model registers it
