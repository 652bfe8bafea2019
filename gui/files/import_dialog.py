"""The dialog that shows what was understood of a table, and lets the user correct it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QListWidgetItem, QPushButton

from engine.data.formula.sampling import dropped_rows, meeting_conditions
from engine.data.reading import (
    Ambiguous,
    Choice,
    Content,
    ReadOptions,
    Sheet,
    read_file,
    read_text,
)
from engine.data.reading.choice import intended
from engine.data.reading.options import with_rows
from engine.data.reading.read import reading
from engine.data.reading.words import key
from engine.data.table import Kind
from engine.errors import Cancelled, InputError
from engine.models.model import MODELS, model_for
from engine.numerals import count
from engine.types import Monitor
from gui.board.board import Board
from gui.board.formats.opening import Imported, table_board
from gui.board.formats.specifying import has_counts
from gui.board.request import Request
from gui.files.import_options import Corrections, Picker
from gui.files.import_preview import Preview
from gui.widgets.basics import box, describe, label, literal
from gui.widgets.shell import Shell
from gui.widgets.waiting import wait_for

Reader = Callable[[ReadOptions, Monitor], Sheet]
Outcome = tuple[Board, Choice]


def preview_file(window: Shell, request: Request, path: Path) -> Outcome:
    """The board, and what was chosen for it. Raises InputError or Cancelled."""
    with reading(path):
        path.open("rb").close()  # no correction would help a file that cannot be opened
    return ImportDialog(window, path.name, partial(read_file, path), request).run()


def preview_text(window: Shell, text: str) -> Outcome:
    return ImportDialog(window, "the pasted cells", partial(read_text, text), Request()).run()


class ImportDialog(QDialog):
    def __init__(self, window: Shell, name: str, read: Reader, request: Request) -> None:
        super().__init__(window)
        self.request, self._name, self._read, self._owner = request, name, read, window
        self._sheet: Sheet | None = None
        self._outcome: Imported | None = None
        self._answers: list[QPushButton] = []
        self.setWindowTitle(f"Open {name}".replace("[*]", "[*][*]"))
        self.corrections, self.preview = Corrections(), Preview(window.theme)
        self.target = Picker("Predict (y)", "The target: the column that the fit predicts.")
        self.features = QListWidget()
        describe(self.features, "From (x)", "The features: what the prediction is made from.")
        self.model = Picker("Model", "Linear predicts a number, and logistic a class.")
        self.positive = Picker("Positive class", "The class whose probability is predicted.")
        self.weights = Picker(
            "A row is", "A row can stand for several points, or for several trials."
        )
        self.summary, self.problem = label(wrap=True), label(role="warning", wrap=True)
        self.buttons = QDialogButtonBox()
        self.fit = self.buttons.addButton("Fit", QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self._lay_out()
        self.corrections.corrected.connect(self._correct)
        # Queued, as reading again replaces the rows while the view is still handling the click.
        self.preview.cells.row_ticked.connect(self._tick_row, Qt.ConnectionType.QueuedConnection)
        self.target.picked.connect(self._pick_target)
        self.features.itemChanged.connect(self._tick_features)
        self.model.picked.connect(self._pick_model)
        self.positive.picked.connect(lambda name: self._choose(positive=name))
        self.weights.picked.connect(self._pick_weights)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def run(self) -> Outcome:
        try:
            self._reread(self.request)
            (self.fit if self._outcome else self.preview).setFocus()
            if not self.exec() or self._outcome is None:
                raise Cancelled
            board, choice = self._outcome.board, self._outcome.choice
            choice = replace(choice, guess="")  # the user has seen the target, and accepted it
            return board.with_display(notation=self._owner.session.board.display.notation), choice
        finally:
            self._sheet = self._outcome = None
            self.preview.fill(None, None)
            self.deleteLater()

    def _lay_out(self) -> None:
        px = self._owner.theme.px
        side = box(None, vertical=True, spacing=px(4))
        self.features.setFixedWidth(px(210))
        self.features.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for widget in (self.target.title, self.target, label("From (x)"), self.features):
            side.addWidget(widget)
        for picker in (self.model, self.positive, self.weights):
            side.addWidget(picker.title)
            side.addWidget(picker)
        middle = box(None, vertical=False, spacing=px(12))
        middle.addLayout(side)
        middle.addWidget(self.preview, 1)
        self._bottom = box(None, vertical=False, spacing=px(8))
        self._bottom.addWidget(self.buttons, 1)
        rows = box(self, vertical=True, spacing=px(10), margin=px(14))
        rows.addWidget(self.corrections)
        rows.addLayout(middle, 1)
        rows.addWidget(self.summary)
        rows.addWidget(self.problem)
        rows.addLayout(self._bottom)
        room = self.screen().availableSize() * 0.92
        self.resize(min(px(1100), room.width()), min(px(580), room.height()))

    def _correct(self, option: str, value: Any) -> None:
        request, options = self.request, replace(self.request.reading, **{option: value})
        if option not in ("decimal", "date_order", "missing"):  # the table may now be another one
            shared = tuple(code for code in options.missing or () if "=" not in code)
            options = replace(options, missing=shared or None, keep_rows=(), drop_rows=())
            request = Request(request.path, settings=request.settings)
        self._try_reading(replace(request, reading=options))

    def _tick_row(self, line: int, is_data: bool) -> None:
        options = with_rows(self.request.reading, [line], is_data)
        self._try_reading(replace(self.request, reading=options))

    def _answer(self, question: Ambiguous, answer: str) -> None:
        options = question.settle(self.request.reading, answer)
        self._try_reading(replace(self.request, reading=options))
        self.fit.setFocus()

    def _try_reading(self, request: Request) -> None:
        try:
            self._reread(request)
        except Cancelled:
            self.corrections.fill(self.request.reading, self._sheet, bool(request.path))

    def _reread(self, request: Request) -> None:
        parent = self if self.isVisible() else self._owner
        try:
            work = partial(self._read, request.reading)
            self._sheet, problem = wait_for(parent, f"Reading {self._name}…", work), None
        except InputError as error:
            self._sheet, problem = None, error
        self.request = request
        self.corrections.fill(request.reading, self._sheet, bool(request.path))
        self.features.clear()
        for column in self._sheet.columns if self._sheet else ():
            QListWidgetItem(column.name, self.features)
        if problem:
            self._show(None, problem)
        else:
            self._choose()

    def _pick_target(self, name: str) -> None:
        settings = {key: value for key, value in self.request.settings.items() if key != "model"}
        features = tuple(other for other in self.request.x if other != name)
        self._choose(y=name, x=features, positive=None, settings=settings, **self._freed([name]))

    def _pick_weights(self, pick: str) -> None:
        role, _, name = pick.partition(":")
        request, shown = self.request, self.target.currentText()
        weights = {each: name if each == role else None for each in ("counts", "trials")}
        if request.formula is None:
            # Successes are the target that is on show. Counts may have been mistaken for it.
            target = shown if role == "trials" else request.y
            x = tuple(other for other in request.x if other != name)
            request = replace(request, x=x, y=None if target == name else target)
        settings = {key: value for key, value in request.settings.items() if key != "model"}
        self.request = (
            replace(request, positive=None, settings=settings) if role == "trials" else request
        )
        self._choose(**weights)

    def _freed(self, names: Sequence[str]) -> dict[str, Any]:
        """What must go when these columns are picked by hand."""
        roles = (role for role in ("counts", "trials") if getattr(self.request, role) in names)
        return {"formula": None, "references": (), **dict.fromkeys(roles)}

    def _pick_model(self, model: str) -> None:
        self._choose(positive=None, settings={**self.request.settings, "model": model})

    def _tick_features(self) -> None:
        ticked = tuple(i.text() for i in self._items() if i.checkState() is Qt.CheckState.Checked)
        if ticked:
            self._choose(x=ticked, y=self.target.currentText() or None, **self._freed(ticked))
        else:
            self._conclude(None, InputError("No feature is ticked.", "Tick at least one."))

    def _items(self) -> list[QListWidgetItem]:
        return [self.features.item(index) for index in range(self.features.count())]

    def _choose(self, **changes: Any) -> None:
        self.request = replace(self.request, **changes)
        if self._sheet is None:
            return
        try:
            outcome = table_board(self.request, self._sheet)
        except InputError as error:
            self._show(None, error)
        else:
            self._show(outcome, None)

    def _show(self, outcome: Imported | None, problem: InputError | None) -> None:
        sheet, request = self._sheet, self.request
        choice = outcome.choice if outcome else None
        features, target = request.x, request.y
        if choice:
            features, target = choice.dataset.features, choice.dataset.target
        elif sheet:
            also = list(filter(None, (request.counts, request.trials)))
            features, target = intended(sheet, request.x, request.y, also)
        columns = [c for c in sheet.columns if c.content is not Content.TEXT] if sheet else []
        self.target.offer({column.name: column.name for column in columns}, target)
        self.features.blockSignals(True)
        for item in self._items():
            ticked = item.text() in features
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
            item.setHidden(item.text() == target)
        self.features.blockSignals(False)
        labels = next((column.labels for column in columns if column.name == target), ())
        self._offer_classes(labels, choice, problem)
        self.preview.fill(sheet, choice)
        self._offer_weights()
        if outcome:
            table, roles = outcome.board.table, outcome.board.roles
            used = int(meeting_conditions(table, roles).sum()) - len(dropped_rows(table, roles))
            self.summary.setText(" ".join((f"{count(used, 'row')} to fit.", *outcome.notes)))
        self._conclude(outcome, problem)

    def _offer_weights(self) -> None:
        request, sheet = self.request, self._sheet
        names = [c.name for c in sheet.columns if has_counts(c)] if sheet else []
        target = self.target.currentText()
        options = {f"counts:{name}": f"counted by {name}" for name in names}
        if target in names:
            options |= {f"trials:{n}": f"successes out of {n}" for n in names if n != target}
        role, name = ("trials", request.trials) if request.trials else ("counts", request.counts)
        chosen = next((each for each in options if key(each) == key(f"{role}:{name}")), "one")
        self.weights.offer({"one": "one point", **options} if options else {}, chosen)

    def _offer_classes(
        self, labels: tuple[str, ...], choice: Choice | None, problem: InputError | None
    ) -> None:
        asking = isinstance(problem, Ambiguous) and problem.option == "positive"
        model = choice.model if choice else self.request.settings.get("model")
        model = model or (model_for(classes=True).key if asking else None)
        has_choice = model and not self.request.trials and (labels or MODELS[model].classifies)
        self.model.offer({key: each.title for key, each in MODELS.items() if has_choice}, model)
        positive = None
        if choice and choice.dataset.table[choice.dataset.target].kind is Kind.CLASS:
            positive = choice.dataset.table[choice.dataset.target].labels[1]
        rest = " against the rest" * (len(labels) > 2)
        classes = {name: name + rest for name in labels} if asking or positive else {}
        self.positive.offer(classes, positive)

    def _conclude(self, outcome: Imported | None, problem: InputError | None) -> None:
        self._outcome = outcome
        self.fit.setEnabled(outcome is not None)
        self.fit.setDefault(True)
        self.summary.setVisible(outcome is not None)
        self.problem.setVisible(problem is not None)
        self.problem.setText(str(problem or ""))
        while self._answers:
            self._answers[-1].hide()
            self._answers.pop().deleteLater()
        if name := outcome and outcome.counts_on_offer:
            self._add_button(
                f"Use {name} as the counts", partial(self._pick_weights, f"counts:{name}")
            )
        if not isinstance(problem, Ambiguous):
            return
        if problem.option == "positive":
            self.problem.setText(f"{problem.what} Choose the positive class.")
            return
        self.problem.setText(f"{problem.what} Which is it?")
        for value, words in problem.answers.items():
            self._add_button(words, partial(self._answer, problem, value))

    def _add_button(self, words: str, action: Callable[[], None]) -> None:
        answer = QPushButton(literal(words), autoDefault=False)
        answer.clicked.connect(lambda: action())
        self._bottom.insertWidget(len(self._answers), answer)
        self._answers.append(answer)
