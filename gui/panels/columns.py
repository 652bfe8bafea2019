"""Which columns are fitted, which are on the axes, and where the rest are held."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from engine.geometry.spans import span_of
from gui.board.board import Board
from gui.board.columns import with_axes, with_columns
from gui.board.edits import held_values
from gui.board.frame import Frame
from gui.board.groups import groups, has_own_lines, levels_of
from gui.session.memo import Memo
from gui.session.session import Session
from gui.widgets.basics import describe, label, tooltip
from gui.widgets.controls import Bind, Control, DropDownList, Item, Spec
from gui.widgets.slider import Scale, Slider

VISIBLE_FEATURES = 5


def column_controls(session: Session) -> Iterator[Control]:
    def several(board: Board) -> bool:
        return len(board.roles.features) > 1

    yield DropDownList(
        session,
        Spec("", "Predict", "The target: the column that the fit predicts."),
        Bind(
            lambda b: b.roles.target,
            lambda b, name: with_columns(b, b.roles.features, name),
        ),
        lambda b: _options(tuple(column.name for column in b.table.numeric)),
    )
    yield FeatureList(session)
    yield DropDownList(
        session,
        Spec("", "Across", "The feature on the horizontal axis.", several),
        Bind(lambda b: b.roles.across, lambda b, name: with_axes(b, name, b.roles.vertical)),
        lambda b: _options(b.roles.features),
    )
    yield DropDownList(
        session,
        Spec("", "Up", "What the vertical axis shows.", several),
        Bind(lambda b: b.roles.vertical, lambda b, name: with_axes(b, b.roles.across, name)),
        lambda b: _options((b.roles.target, *b.roles.features)),
    )
    yield DropDownList(
        session,
        Spec("", "Colour", "The category that gives the points their colours.", _can_be_coloured),
        Bind(
            lambda b: b.roles.group if groups(b) else None, lambda b, name: b.with_roles(group=name)
        ),
        lambda b: [Item(None, "none"), *_options(_colourings(b))],
    )
    yield HeldSliders(session)


def _colourings(board: Board) -> tuple[str, ...]:
    roles = board.roles
    named = (c.name for c in board.table.columns if c.is_category)
    names = dict.fromkeys((*board.coding.levels, *named, *filter(None, [roles.group])))
    return tuple(n for n in names if n not in (roles.across, roles.target) and levels_of(board, n))


def _can_be_coloured(board: Board) -> bool:
    return not board.is_plane and bool(_colourings(board))


def _held(board: Board) -> tuple[str, ...]:
    lined = board.roles.group if has_own_lines(board) else None
    return tuple(name for name in board.roles.off_axis if name != lined)


def _options(names: tuple[str, ...]) -> list[Item]:
    return [Item(name, name) for name in names]


class FeatureList(Control):
    def __init__(self, session: Session) -> None:
        super().__init__(session, Spec("", "Features"))
        self.memo, self.list = Memo(), QListWidget()
        describe(
            self.list, "Features", "The features: the columns that the prediction is made from."
        )
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.itemChanged.connect(self._ticked)
        self.rows.addWidget(label("from"))
        self.rows.addWidget(self.list)

    def sync(self, frame: Frame) -> bool:
        roles = frame.board.roles
        names = [
            c.name for c in frame.board.table.columns if c.name not in (roles.target, roles.weights)
        ]
        self.list.blockSignals(True)
        if self.memo.changed("names", names):
            self.list.clear()
            for name in names:
                QListWidgetItem(name, self.list).setToolTip(tooltip(name))
        for index, name in enumerate(names):
            state = Qt.CheckState.Checked if name in roles.features else Qt.CheckState.Unchecked
            self.list.item(index).setCheckState(state)
        self.list.blockSignals(False)
        self.list.setFixedHeight(
            self.list.sizeHintForRow(0) * min(len(names), VISIBLE_FEATURES) + 4
        )
        return True

    def _ticked(self) -> None:
        items = map(self.list.item, range(self.list.count()))
        names = tuple(item.text() for item in items if item.checkState() is Qt.CheckState.Checked)
        board = self.session.board
        if names:
            self.session.apply(with_columns(board, names, board.roles.target), "Features")
        self.sync(self.session.frame)


class HeldSliders(Control):
    """A slider for the one off-axis feature that is picked; there may be hundreds."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, Spec("", applies=lambda board: bool(_held(board))))
        self._picked = ""
        hint = "A feature that is on no axis is held at one value, at first its mean or reference."
        pick = Bind(self._name, self._pick)
        value = Bind(lambda b: held_values(b)[self._name(b)], self._hold)
        self.members = (
            DropDownList(session, Spec("", "Hold", hint), pick, lambda b: _options(_held(b))),
            Slider(
                session, Spec("", "at", hint, lambda b: not self._levels(b)), value, self._scale
            ),
            DropDownList(
                session, Spec("", "at", hint, lambda b: bool(self._levels(b))), value, self._levels
            ),
        )
        for member in self.members:
            self.rows.addWidget(member)

    def sync(self, frame: Frame) -> bool:
        for member in self.members:
            member.refresh(frame)
        return True

    def _name(self, board: Board) -> str:
        return self._picked if self._picked in _held(board) else _held(board)[0]

    def _levels(self, board: Board) -> list[Item]:
        column = board.table[self._name(board)]
        levels = sorted(board.coding.levels.get(column.name, ()))
        return [Item(level, column.level_name(level)) for level in levels]

    def _pick(self, board: Board, name: str) -> Board:
        self._picked = name
        self.sync(self.session.frame)
        return board

    def _hold(self, board: Board, value: float) -> Board:
        return board.with_display(held={**board.display.held, self._name(board): value})

    def _scale(self, frame: Frame) -> Scale:
        low, high = span_of(frame.board.table[self._name(frame.board)].values, 0) or (-1, 1)
        return Scale(low, high, limits=(-1e100, 1e100))
