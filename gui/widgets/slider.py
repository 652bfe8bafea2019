"""A number that is set by a slider, or typed."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit, QToolTip

from engine.data.typed import typed_number
from engine.errors import InputError
from engine.numerals import entered
from engine.settings import Option
from gui.board.frame import Frame
from gui.session.session import Session
from gui.widgets.basics import box, control, describe, horizontal_slider, label, tooltip
from gui.widgets.controls import Applies, Bind, CheckBox, Control, Spec, always, option_value


@dataclass(frozen=True)
class Scale:
    """The values under a slider. Typed values may go further, as far as `limits`."""

    low: float
    high: float
    notches: int = 100
    log: bool = False
    whole: bool = False
    zero_is_off: bool = False  # on a log scale, the first notch stands for 0
    limits: tuple[float, float] | None = None

    def value(self, notch: int) -> float:
        share = notch / self.notches
        if self.log:
            if self.zero_is_off and notch == 0:
                return 0.0
            value = float(f"{self.low * (self.high / self.low) ** share:.2g}")
        else:
            width = (self.high - self.low) / self.notches
            value = round(self.low + notch * width, 1 - math.floor(math.log10(width or 1)))
        value = min(max(value, self.low), self.high)
        return round(value) if self.whole else value

    def notch(self, value: float) -> int:
        value = min(max(value, self.low), self.high)
        if self.high == self.low:
            return 0
        if self.log:
            return round(self.notches * math.log(value / self.low) / math.log(self.high / self.low))
        return round(self.notches * (value - self.low) / (self.high - self.low))

    def checked(self, value: float) -> float:
        low, high = self.limits or (0.0 if self.zero_is_off else self.low, self.high)
        if not low <= value <= high or (self.whole and value != round(value)):
            kind = "a whole number" if self.whole else "a number"
            raise InputError(
                f"{value:g} does not fit here.", f"Type {kind} from {low:g} to {high:g}."
            )
        return round(value) if self.whole else value


def whole_numbers(low: int, high: int) -> Scale:
    return Scale(low, high, max(1, high - low), whole=True)


class Slider(Control):
    span = 1

    def __init__(
        self,
        session: Session,
        spec: Spec,
        bind: Bind,
        scale: Scale | Callable[[Frame], Scale],
        one_line: bool = False,
    ) -> None:
        super().__init__(session, spec)
        self.bind, self._scale_of = bind, scale
        self.scale = scale if isinstance(scale, Scale) else Scale(0, 1)
        self.title = label(spec.title)
        self.field = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight)
        self.slider = horizontal_slider(self.scale.notches)
        describe(self.title, spec.title, spec.hint)
        describe(self.field, f"{spec.title}, typed", spec.hint)
        control(self.slider, spec.title, spec.hint)
        self.one_line = one_line
        top = box(None, vertical=False, spacing=4)
        top.addWidget(self.title, not one_line)
        top.addWidget(self.field)
        self.rows.setSpacing(0)
        self.rows.addLayout(top)
        top.insertWidget(1, self.slider, 1) if one_line else self.rows.addWidget(self.slider)
        self.slider.sliderPressed.connect(session.begin_gesture)
        self.slider.sliderReleased.connect(session.end_gesture)
        self.slider.actionTriggered.connect(self._slid)
        self.field.editingFinished.connect(self._typed)
        self.field.returnPressed.connect(self.field.clearFocus)

    def value(self, frame: Frame) -> float | None:
        """The number to show; None greys the control out."""
        value: float | None = self.bind.get(frame.board)
        return value

    def text(self, frame: Frame, value: float) -> str:
        return entered(value, math.inf if self.scale.log else self.scale.high - self.scale.low)

    def sync(self, frame: Frame) -> bool:
        value, held = self.value(frame), self.slider.isSliderDown()
        if not (held or isinstance(self._scale_of, Scale)):
            self.scale = self._scale_of(frame)
            self.slider.setMaximum(self.scale.notches)
        if not (held or frame.updating):
            self.slider.setEnabled(value is not None)
        # Several notches may round to one value; the keys must be able to pass through them.
        if value is not None and not held and self.scale.value(self.slider.value()) != value:
            self.slider.setValue(self.scale.notch(value))
        if not self.field.isModified():
            self.field.setText("" if value is None else self.text(frame, value))
        self.field.ensurePolished()
        metrics = self.field.fontMetrics()
        width = max(metrics.horizontalAdvance(text) for text in ("0.0001", self.field.text()))
        if not (held and self.one_line):  # the slider must not change length under the pointer
            self.field.setFixedWidth(width + metrics.height())
        if self.one_line:
            self.title.setMinimumWidth(
                max(map(metrics.horizontalAdvance, ("Ridge λ.", self.title.text() + ".")))
            )
        return True

    def _slid(self) -> None:
        self.edit(self.bind, self.scale.value(self.slider.sliderPosition()), merge=self)

    def _typed(self) -> None:
        typed = self.field.isModified()
        self.field.setModified(False)
        if not (typed and self.isVisible() and self.spec.applies(self.session.board)):
            return  # a field that is being hidden also reports its text
        try:
            self.edit(self.bind, self.scale.checked(typed_number(self.field.text())))
        except InputError as error:
            below = self.field.mapToGlobal(QPoint(0, self.field.height()))
            QToolTip.showText(below, tooltip(str(error)), self.field)
        self.refresh(self.session.frame)


def option_control(
    session: Session, option: Option, applies: Applies = always, one_line: bool = False
) -> Control:
    """A slider for a solver's or a penalty's option or, if it has no range, a tick box."""
    spec, bind = Spec(option.key, option.title, option.hint, applies), option_value(option)
    if option.slider is None:
        return CheckBox(session, spec, bind)
    scale = Scale(
        *option.slider,
        log=option.log,
        zero_is_off=option.log and not option.limits[0],
        limits=option.limits,
    )
    return Slider(session, spec, bind, scale, one_line)
