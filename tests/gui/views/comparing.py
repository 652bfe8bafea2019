"""Setting up the window for the tests of the comparisons."""

from engine.data.generators import Recipe
from gui.board import presets


def finish(user):
    user.settle()
    user.session.settle()


def show(user, board, *keys):
    """`board` may be a shape's name or a recipe."""
    if isinstance(board, str):
        board = Recipe(board)
    if isinstance(board, Recipe):
        board = presets.from_recipe(board)
    user.use(board.with_display(shown=frozenset(keys)))
    finish(user)


def legend(user):
    return " | ".join(key.text for key in user.view().legend.keys)


def fitted(user):
    sample = user.frame.solution.sample
    return sample.X, sample.y
