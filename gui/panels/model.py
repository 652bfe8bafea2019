"""The side panel's Model section: the task, and the terms and columns behind it."""

from collections.abc import Iterator

from engine.models.model import MODELS
from engine.models.penalties import PENALTIES, penalties_of
from engine.models.terms import highest_degree
from gui.board import presets
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.keys import Offer
from gui.panels.columns import column_controls
from gui.session.session import Session
from gui.widgets.controls import Bind, CheckBox, Control, Fold, Item, Pick, Spec, setting
from gui.widgets.slider import Scale, Slider, option_control, whole_numbers


def model_pick(session: Session) -> Pick:
    def switch(board: Board, model: str) -> Board:
        # The regression plane is entered on purpose: from two classes, Linear means the line.
        keeps_plane = MODELS[model].classifies or len(board.roles.features) > 2
        return presets.with_task(board, model, board.is_plane and keeps_plane)

    bind = Bind(
        lambda b: b.settings.model, lambda b, m: b if m == b.settings.model else switch(b, m)
    )
    items = [Item(key, model.title, model.hint) for key, model in MODELS.items()]
    return Pick(session, Spec("model", "Model"), bind, lambda board: items, in_a_row=True)


def model_controls(session: Session) -> Iterator[Control]:
    yield model_pick(session)
    yield Pick(
        session,
        Spec("features", "Features"),
        Bind(lambda b: len(b.roles.features) > 1, _with_plane),
        _feature_counts,
        in_a_row=True,
    )
    yield CheckBox(
        session,
        Spec(
            "line-on-classes",
            "Fit the 0/1 classes",
            "Fit a straight line to the same 0/1 points as the sigmoid, to compare the two.",
            _could_fit_classes,
        ),
        Bind(
            lambda b: b.has_classes,
            lambda b, on: b.with_roles(target=b.roles.label if on else b.roles.up),
        ),
    )
    yield Fold(
        session,
        Spec("", "Terms and penalty"),
        lambda: _terms(session),
        in_use=lambda b: (
            b.settings.degree > 1 or bool(penalties_of(b.settings)) or not b.settings.intercept
        ),
    )
    yield Fold(
        session,
        Spec("columns", "Columns", applies=lambda board: not board.drawn),
        lambda: column_controls(session),
        in_use=lambda board: bool(board.roles.off_axis),
    )


def _with_plane(board: Board, plane: bool) -> Board:
    if plane == (len(board.roles.features) > 1):
        return board
    if not plane and board.roles.off_axis:
        return presets.with_columns(board, (board.roles.across,), board.roles.target)
    return presets.with_task(board, board.settings.model, plane)


def _feature_counts(board: Board) -> tuple[Item, Item]:
    if board.classifies:
        one, two = "Points at 0 and 1, under a sigmoid.", "Two classes in a plane, and a boundary."
    else:
        one, two = "A line through the points.", "A plane above two features."
    count = len(board.roles.features)
    has_two = board.roles.up is not None or count > 1
    two = two if has_two else "This table has no second numeric column."
    return Item(False, "1 feature", one), Item(True, f"{max(2, count)} features", two, has_two)


def _could_fit_classes(board: Board) -> bool:
    roles = board.roles
    if board.classifies or board.is_plane or roles.label is None or roles.up is None:
        return False
    other = roles.up if board.has_classes else roles.label
    return board.table[other].has_values or (board.has_classes and not len(board.table))


def _degrees(frame: Frame) -> Scale:
    return whole_numbers(1, highest_degree(len(frame.board.roles.features)))


def _terms(session: Session) -> Iterator[Control]:
    hint = "The highest power of the features: above 1, fits and boundaries can curve."
    yield Slider(
        session, Spec(Offer.DEGREE, "Degree", hint), setting("degree"), _degrees, one_line=True
    )
    for penalty in PENALTIES.values():
        yield option_control(session, penalty.strength, one_line=True)
    hint = "The constant term. Without it, the score is 0 where every feature is 0."
    yield CheckBox(session, Spec("intercept", "Intercept", hint), setting("intercept"))
