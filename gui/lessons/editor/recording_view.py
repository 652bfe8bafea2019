"""What the editor shows while Show me is being recorded."""

from PySide6.QtWidgets import QWidget

from engine.errors import InputError
from gui.lessons.editor.board_link import BoardLink
from gui.lessons.editor.fields import in_a_row, note, say
from gui.lessons.editor.measure_fields import condition_now
from gui.lessons.editor.words import conditions_in
from gui.widgets.basics import box, button, label
from gui.widgets.theme import Theme


class RecordingView(QWidget):
    def __init__(self, link: BoardLink, theme: Theme) -> None:
        super().__init__()
        self.link = link
        self.conditions, self.problem = note(role=""), note(role="warning")
        self.done = button("Stop recording", "Keep this as Show me.", "primary")
        cancel = button("Cancel", "Keep the Show me that there was.")
        self.done.clicked.connect(self._finish)
        cancel.clicked.connect(link.cancel_recording)
        rows = box(self, vertical=True, spacing=theme.px(10), margin=theme.px(10))
        rows.addWidget(label("Recording Show me", "heading"))
        rows.addWidget(
            note(
                "Do the task on the board now, as a student should. Only where you end counts. "
                "The stage will still begin as it did.",
                role="",
            )
        )
        rows.addLayout(in_a_row(self.done, cancel))
        rows.addWidget(self.conditions)
        rows.addWidget(self.problem)
        rows.addStretch(1)

    def refresh(self) -> None:
        moment = self.link.moment
        if not moment.frame.updating:
            conditions = filter(all, conditions_in(self.link.editing.stage.values.get("check")))
            lines = (f"{each.sentence}.\n{condition_now(each, moment)}" for each in conditions)
            say(self.conditions, "\n\n".join(lines))

    def _finish(self) -> None:
        try:
            self.link.finish_recording()
            say(self.problem, "")
        except InputError as error:
            say(self.problem, str(error))
