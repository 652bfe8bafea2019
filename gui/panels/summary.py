"""The tab with the statistics of the present step."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QMenu,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from engine import Fit, Predictor
from engine.data.formula.sampling import conditions_text
from engine.numerals import count, number
from engine.statistics.loss_value import as_fit
from gui.board.frame import Frame
from gui.board.solution import Solution
from gui.panels.page import PageTab
from gui.session.cost import is_quick_to_test
from gui.session.deferred import Deferred
from gui.session.session import Session
from gui.text import narration
from gui.text.bidi import left_to_right
from gui.text.calls import r_call, statsmodels_call
from gui.text.codings import feature_codings
from gui.text.left_out import left_out_notes
from gui.text.narration import capitalised
from gui.text.parameters import parameter_order
from gui.text.probe import percent
from gui.text.readouts import drop_reason
from gui.text.report import Report
from gui.text.summary_tables import (
    Statistic,
    category_columns,
    coefficient_columns,
    confusion_columns,
    measures,
)
from gui.text.table_markup import as_html, as_latex, as_tab_separated
from gui.widgets.basics import box, describe, tooltip
from gui.widgets.theme import Theme

WIDEST_NAME = 220
MOST_CODINGS = 3  # in the notes; the copied text has them all
MAIN_MEASURES = 3  # the rest take a second line
# Each gives plain text, and perhaps HTML for a program that can take it.
COPIES: dict[str, Callable[[Report], tuple[str, str]]] = {
    "As text, with more digits": lambda r: (r.as_text(), ""),
    "As tables for a word processor": lambda r: (as_tab_separated(r.tables()), as_html(r.tables())),
    "As LaTeX": lambda r: (as_latex(r.tables()), ""),
    "The call in R": lambda r: (r_call(r.board), ""),
    "The call in statsmodels": lambda r: (statsmodels_call(r.board), ""),
}


class StatisticsTable(QTableWidget):
    """A small table that is as large as its contents. A column's hint shows on all its cells."""

    def __init__(self, name: str, theme: Theme, named_rows: bool = True) -> None:
        super().__init__()
        self.theme, self.named_rows = theme, named_rows
        self.columns: Sequence[Statistic] = ()
        self._metrics = QFontMetrics(theme.font())
        describe(self, name)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self._metrics.height() + theme.px(4))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setFixedHeight(self._metrics.height() + theme.px(6))

    def set(self, columns: Sequence[Statistic]) -> None:
        old, self.columns = self.columns, columns
        self.setVisible(bool(columns))
        if not columns or columns == old:
            return
        if _outline(columns) != _outline(old):
            self._rebuild()
        for index, column in enumerate(columns):
            for row, text in enumerate(column.cells):
                if item := self.item(row, index):
                    item.setText(left_to_right(text))
            longest = sorted(column.cells, key=len)[-3:]
            needed = max(map(self._metrics.horizontalAdvance, (column.name, *longest)))
            if self.named_rows and not index:
                needed = min(needed, self.theme.px(WIDEST_NAME))
            # Columns only widen, so that they hold still while the numbers change.
            self.setColumnWidth(index, max(self.columnWidth(index), needed + self.theme.px(20)))
        height = self.horizontalHeader().height() + self.verticalHeader().length()
        self.setFixedSize(self.horizontalHeader().length() + 2, height + 2)

    def _rebuild(self) -> None:
        self.setColumnCount(len(self.columns))
        self.setRowCount(len(self.columns[0].cells))
        for index, column in enumerate(self.columns):
            flags = Qt.AlignmentFlag
            side = flags.AlignLeft if self.named_rows and not index else flags.AlignRight
            # Each is made afresh: PySide's `clone` corrupts the heap.
            heading, *cells = (QTableWidgetItem(column.name) for _ in range(self.rowCount() + 1))
            for item in (heading, *cells):
                item.setTextAlignment(side | flags.AlignVCenter)
                item.setToolTip(tooltip(column.hint))
            self.setHorizontalHeaderItem(index, heading)
            self.setColumnWidth(index, 0)
            for row, cell in enumerate(cells):
                self.setItem(row, index, cell)


def _outline(columns: Sequence[Statistic]) -> list[tuple[str, str, int]]:
    return [(column.name, column.hint, len(column.cells)) for column in columns]


class SummaryTab(PageTab):
    key, title = "summary", "Summary"
    hint = "The coefficients with their uncertainty, and how good the fit is."

    def __init__(self, session: Session, theme: Theme) -> None:
        page = QWidget()
        copy = "Copy", "Copy the summary for a document, or the call that fits it elsewhere."
        super().__init__(session, theme, page, copy)
        menu = QMenu(self.copy)
        for title, content in COPIES.items():
            menu.addAction(title, partial(self._copy, content))
        self.copy.setMenu(menu)
        self.coefficients = StatisticsTable("Coefficients", theme)
        self.measures = StatisticsTable("How good the fit is", theme, named_rows=False)
        self.more = StatisticsTable("More measures of the fit", theme, named_rows=False)
        self.categories = StatisticsTable("Tests of whole categories", theme)
        self.confusion = StatisticsTable("Confusion matrix", theme)
        below = box(None, vertical=False, spacing=theme.px(12))
        for grid in (self.measures, self.confusion):
            below.addWidget(grid, alignment=Qt.AlignmentFlag.AlignTop)
        below.addStretch(1)
        rows = box(page, vertical=True, spacing=theme.px(8))
        rows.setContentsMargins(theme.px(12), theme.px(2), theme.px(4), theme.px(4))
        rows.addWidget(self.coefficients)
        rows.addLayout(below)
        rows.addWidget(self.more)
        rows.addWidget(self.categories)
        rows.setSizeConstraint(rows.SizeConstraint.SetFixedSize)
        self.work: Deferred[Report] = Deferred(session, self)
        self.work.arrived.connect(self.refresh)

    @property
    def report(self) -> Report | None:
        """In the present notation, which may have changed since the solve."""
        report, notation = self.work.result, self.session.board.display.notation
        return report and replace(report, board=report.board.with_display(notation=notation))

    def draw(self, frame: Frame) -> None:
        fit, solution, board = frame.fit, frame.solution, frame.board
        if fit is None or solution is None:
            self.work.clear()
        else:
            guess = frame.timeline.by_hand if frame.fit_step is None else None
            moment = solution, fit, guess, frame.fit_step or 0, board.threshold
            self.work.request(moment, lambda _: _report(*moment), is_quick_to_test(frame))
        if (report := self.report) is None:
            self.show_nothing(frame)
            return
        summary = report.summary
        codings = islice(feature_codings(report.board), MOST_CODINGS)
        left_out = left_out_notes(report.board)
        notes = _setting(frame), *left_out, summary.withheld, report.centred_form, *codings
        self.show_page(
            " ".join(filter(None, notes)),
            not (self.work.busy or frame.updating),
        )
        if self.memo.changed("terms", report.fit.terms):
            self.scroller.verticalScrollBar().setValue(0)
        if self.memo.changed("report", self.work.result, board.class_names, board.display.notation):
            estimated = report.fit.coefficients is not None
            order = parameter_order(report.board)
            self.coefficients.set(
                coefficient_columns(summary, report.parameters, number, number, order)
                if estimated
                else ()
            )
            found = measures(summary, number)
            self.measures.set(found[:MAIN_MEASURES])
            self.more.set(found[MAIN_MEASURES:])
            self.categories.set(category_columns(report.tests, number))
            counts = summary.confusion
            self.confusion.set(confusion_columns(counts, board.class_names) if counts else ())

    def _copy(self, content: Callable[[Report], tuple[str, str]]) -> None:
        if report := self.report:
            notes = [_setting(self.session.frame), *left_out_notes(report.board)]
            text, html = content(replace(report, notes=notes))
            data = QMimeData()
            data.setText(text)
            if html:
                data.setHtml(html)
            QApplication.clipboard().setMimeData(data)


def _report(
    solution: Solution, fit: Fit, guess: Predictor | None, step: int, threshold: float
) -> Report:
    fit = as_fit(guess, fit) if guess else fit
    return Report.at(solution.board, solution.sample, fit, step, threshold)


def _setting(frame: Frame) -> str:
    """Which step and which rows the numbers describe."""
    board, solution, guess = frame.board, frame.solution, frame.timeline.by_hand
    if solution is None:
        return ""
    own = guess is not None and frame.step_predictor is guess
    what = (
        f"At {narration.own_step(frame)}" if board.has_steps else capitalised(board.solver.phrase)
    )
    table, roles = solution.board.table, solution.board.roles
    used, tested = solution.sample.n, solution.test.n if solution.test else 0
    noun = "trial" if roles.trials else "point" if roles.counts else "row"
    parts = [f"{'Your own fit' if own else what}, on {count(used, noun)}"]
    if roles.where:
        parts[0] += f" with {conditions_text(table, roles)}"
    if tested:
        parts.append(f"{tested:,} held out")
    if solution.dropped:
        parts.append(f"{solution.dropped:,} dropped for {drop_reason(roles)}")
    if board.classifies:
        parts.append(
            f"{board.class_titles[1]} is predicted from probability {percent(board.threshold)} up"
        )
    return "; ".join(parts) + "."
