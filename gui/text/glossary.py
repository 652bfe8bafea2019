"""One sentence for each technical term that the plots and the outcome use."""

import re
from functools import lru_cache

from gui.board.board import Board

# The pattern that finds a term, and what it means.
TERMS = {
    "σ\\(|sigmoid": "The sigmoid σ squeezes any score into a probability between 0 and 1.",
    "ŷ": "ŷ is the value that the fit predicts.",
    "squared error": "Squared error is the square of a point's miss; the fit minimises its mean.",
    "log loss": "Log loss is minus the natural log of the probability of the true class.",
    "loss": "The loss is one number for how badly the fit misses.",
    "^sum\\b": "The sum is the points' losses added up: the mean times the number of points.",
    "likelihood": "The likelihood is how probable the fit makes the data.",
    "penalty|ridge": "The ridge penalty is λ times the squared weights, added to the mean loss.",
    "residual": "A residual is a point's value minus the fit's prediction for it.",
    "margin": "A margin is a point's score, with the sign that is positive when it is right.",
    "score": "The score is the weighted sum of the features; under a sigmoid, the log-odds.",
    "boundary": "The boundary is where the predicted class changes.",
    "misclassified": "A point is misclassified when its predicted class is not its own.",
    "contour": "A contour joins places of equal height.",
    "landscape": "The landscape is a map of the loss over the parameters.",
    "slice": "A slice varies two parameters and holds the others still.",
    "condition": "The condition number is how much steeper the valley's walls are than its floor.",
    "optimum": "The optimum is the choice of parameters with the lowest loss.",
    "∇L": "−∇L, minus the gradient, points the steepest way down. It is 0 at the optimum.",
    "quadratic": "The quadratic is the bowl that matches the loss's slope and curvature here.",
    "rejected|backtracking": "Backtracking halves a step until it lowers the loss.",
    "scaled": "A scaled feature has had its mean subtracted and its spread set to 1.",
    "intercept": "The intercept is the score where every feature is 0.",
    "ROC": "The ROC curve sets true positives against false ones as the threshold moves.",
    "area": "The area is the chance that a positive point outscores a negative one.",
    "threshold": "The threshold is the probability from which a point is called positive.",
    "false positive": "The false positive rate is the share of negatives that are called positive.",
    "true pos": "The true positive rate is the share of positives that are found.",
    "held out|test\\b|train": "The fit is made on training points, and judged on those held out.",
    "degree": "The degree is the highest power of the features in the fit.",
    "KNN": "KNN predicts by averaging the k nearest points.",
    "LDA": "LDA models the classes as two Gaussian clouds of one shape.",
    "s\\.d\\.": "s.d. is the standard deviation: the typical distance from the mean.",
    "confidence band": "The confidence band holds the true curve with 95% confidence.",
    "prediction band": "The prediction band is where a new point falls 95% of the time.",
    "converged": "A solver has converged when it has reached the optimum.",
    "diverged": "A solver has diverged when its steps swing about and never settle.",
    "separable": "Classes are separable when some boundary gets every point right.",
    "weights": "The weights are the coefficients of the features.",
    "normal equations": "The normal equations say that the gradient of the squared error is zero.",
}
_FINDERS = [
    (re.compile(rf"(?<![a-z])(?:{term})", re.IGNORECASE), meaning)
    for term, meaning in TERMS.items()
]
MOST_TERMS = 6


def explained(text: str, board: Board) -> str:
    """A line for each of the terms in `text`. The user's own words are not terms."""
    text = _users_words(board.table.names, board.class_names, board.title).sub(" ", text)
    meanings = [meaning for finder, meaning in _FINDERS if finder.search(text)]
    return "\n".join(meanings[:MOST_TERMS])


@lru_cache(maxsize=1)
def _users_words(names: tuple[str, ...], classes: tuple[str, str], title: str) -> re.Pattern[str]:
    words = sorted(filter(None, (*names, *classes, title)), key=len, reverse=True)
    return re.compile(rf"(?<![A-Za-z])(?:{'|'.join(map(re.escape, words))})(?![A-Za-z])")
