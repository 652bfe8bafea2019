"""The side panel's Model section: the task, and the terms and columns behind it."""

from collections.abc import Iterator

from engine.models.model import MODELS
from engine.models.penalties import PENALTIES
from gui.board import presets
from gui.board.board import Board
from gui.board.columns import with_axes, with_columns, with_specification
from gui.board.formula import specification_of
from gui.board.frame import Frame
from gui.board.groups import groups, has_own_lines, with_canvas_groups, with_own_lines
from gui.board.keys import Offer
from gui.panels.terms import TermsTab
from gui.session.session import Session
from gui.text.introductions import model_sentence
from gui.views.topics import keeping_topic
from gui.widgets.controls import Bind, Button, CheckBox, Control, Item, Note, Pick, Spec, setting
from gui.widgets.popover import PopoverButton
from gui.widgets.slider import Scale, Slider, option_control, whole_numbers

GROUPS = "groups"


def model_pick(session: Session) -> Pick:
    def switch(board: Board, model: str) -> Board:
        # The regression plane is entered on purpose: from two classes, Linear means the line.
        keeps_plane = MODELS[model].classifies or len(board.numeric_features) > 2
        return keeping_topic(board, presets.with_task(board, model, board.is_plane and keeps_plane))

    bind = Bind(
        lambda b: b.settings.model, lambda b, m: b if m == b.settings.model else switch(b, m)
    )
    return Pick(session, Spec("model", "Model"), bind, _models, in_a_row=True)


def _models(board: Board) -> list[Item]:
    why = "Successes out of trials need a probability. See “A row is” in the Terms tab."
    return [
        Item(key, model.title, why, enabled=False)
        if board.roles.trials and not model.classifies
        else Item(key, model.title, model.hint)
        for key, model in MODELS.items()
    ]


def model_controls(session: Session) -> Iterator[Control]:
    yield model_pick(session)
    yield Pick(
        session,
        Spec("features", "Features"),
        Bind(lambda b: _feature_count(b) > 1, _with_plane),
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
    hint = "Curves, groups, and a penalty that keeps the fit simple."
    yield PopoverButton(session, Spec("", "Model options", hint), lambda: _terms(session))
    yield from _group_controls(session)
    yield Note(session, lambda frame: "" if frame.board.is_guided else model_sentence(frame.board))


def _feature_count(board: Board) -> int:
    """The canvas's groups have their own tick."""
    features = board.roles.features
    return len(features) - (board.drawn and board.roles.group in features)


def _with_plane(board: Board, plane: bool) -> Board:
    if plane == (_feature_count(board) > 1):
        return board
    if plane and groups(board) and not board.drawn:  # the groups are the feature that was left out
        return with_own_lines(board, True)
    roles = board.roles
    if not board.drawn and not plane and (roles.off_axis or not board.has_classes):
        return keeping_topic(board, with_columns(board, (roles.across,), roles.target))
    if not board.drawn and roles.up == roles.target:  # a measured target stays the target
        second = presets.fittable_columns(board, roles.columns)[0].name
        new = with_axes(
            with_columns(board, (roles.across, second), roles.target), roles.across, second
        )
        return keeping_topic(board, new)
    return keeping_topic(board, presets.with_task(board, board.settings.model, plane))


def _feature_counts(board: Board) -> tuple[Item, Item]:
    if board.classifies:
        one, two = "Points at 0 and 1, under a sigmoid.", "Two classes in a plane, and a boundary."
    else:
        one, two = "A line through the points.", "A plane above two features."
    count = _feature_count(board)
    roles = board.roles
    has_two = roles.up is not None or count > 1
    if count == 1 and not (board.drawn or groups(board)) and roles.up == roles.target:
        has_two = bool(presets.fittable_columns(board, roles.columns))
    two = two if has_two else "This table has no second numeric column."
    return Item(False, "1 feature", one), Item(True, f"{max(2, count)} features", two, has_two)


def _could_fit_classes(board: Board) -> bool:
    roles = board.roles
    if board.classifies or board.is_plane or roles.label is None or roles.up is None:
        return False
    other = roles.up if board.has_classes else roles.label
    return board.table[other].has_values or (board.has_classes and not len(board.table))


def _degrees(frame: Frame) -> Scale:
    return whole_numbers(1, frame.board.highest_degree)


def _terms(session: Session) -> Iterator[Control]:
    hint = "The highest power of the features: above 1, fits and boundaries can curve."
    spec = Spec(Offer.DEGREE, "Degree", hint, lambda board: bool(board.numeric_features))
    yield Slider(
        session, spec, Bind(lambda b: b.degree, Board.with_degree), _degrees, one_line=True
    )
    for penalty in PENALTIES.values():
        yield option_control(session, penalty.strength, one_line=True)
    hint = "Penalise each weight as if its term had a standard deviation of 1, whatever its units."
    yield CheckBox(session, Spec("standardise", "Standardise for λ", hint), setting("standardise"))
    hint = "The constant term. Without it, the score is 0 where every feature is 0."
    yield CheckBox(session, Spec("intercept", "Intercept", hint), setting("intercept"))
    hint = "Click points into two to four groups, each with a line of its own."
    spec = Spec(GROUPS, "Points in groups", hint, lambda b: b.drawn and not b.is_plane)
    yield CheckBox(session, spec, Bind(lambda b: b.roles.group is not None, with_canvas_groups))
    hint = "Open the Terms tab: categories, logs, interactions, counts and the formula."
    spec = Spec(TermsTab.key, "More terms…", hint)
    yield Button(session, spec, lambda board: board.with_display(tab=TermsTab.key))


def _group_controls(session: Session) -> Iterator[Control]:
    def interacts(board: Board) -> bool:
        return board.roles.interacts(board.roles.across, board.roles.group or "")

    def interact(board: Board, on: bool) -> Board:
        pair = board.roles.across, board.roles.group or ""
        return with_specification(board, specification_of(board).with_interaction(*pair, on))

    hint = (
        "Put the groups into the fit. Each then has its own intercept, so the lines are parallel."
    )
    spec = Spec(GROUPS, "A line for each group", hint, lambda board: bool(groups(board)))
    yield CheckBox(session, spec, Bind(has_own_lines, with_own_lines))
    hint = "The interaction of the groups with the horizontal axis: the lines need not be parallel."
    spec = Spec(GROUPS, "A slope for each group", hint, has_own_lines)
    yield CheckBox(session, spec, Bind(interacts, interact))
