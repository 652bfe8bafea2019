"""The playhead: a position among the steps, moved by a timer."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from gui.board.pacing import Pace

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0)
GLIDE_SECONDS = 0.22  # for each step that is passed
LONGEST_GLIDE_SECONDS = 0.9
TICK_MS = 16


class Playback(QObject):
    moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.pace = Pace(0)
        self.position = 0.0
        self.playing = False
        self.fit_hidden = False  # so that a class can guess; any move of the playhead reveals it
        self.speed = 1.0
        self.smooth = True  # off for reduced motion: the picture jumps from step to step
        self._wanted: int | None = None  # the step to be on; None clings to the last
        self._settled = True
        self._share = 0.0
        self._glide_from = 0.0
        self._ticked = 0.0
        self._timer = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def step(self) -> int:
        """The step that the playhead is on, or is gliding to."""
        if self.playing:
            return int(self.position)
        return self.pace.last if self._wanted is None else min(self._wanted, self.pace.last)

    @property
    def bookmark(self) -> int | None:
        """What to give `aim` to come back here: None stands for the last step."""
        return self.step if self.playing else self._wanted

    @property
    def moving(self) -> bool:
        return self._timer.isActive()

    def follow(self, pace: Pace, settled: bool) -> None:
        """Take up a new run. A playhead at the end stays at the end; any other keeps its step."""
        self._settled = settled
        if pace.last == self.pace.last and self.moving:
            return
        self.pace = pace
        if self.playing and pace.last:
            self._share = pace.share(min(self.position, pace.last))
            self._show(min(self.position, pace.last))
        else:
            self.playing = False
            self.aim(self._wanted)

    def aim(self, step: int | None) -> None:
        """Jump to a step, which may belong to a run that is still being solved."""
        self._timer.stop()
        self.playing = False
        past_end = step is None or (self._settled and step >= self.pace.last)
        self._wanted = None if past_end else step
        self._show(self.step)

    def hide_fit(self, hidden: bool) -> None:
        if hidden != self.fit_hidden:
            self.fit_hidden = hidden
            self.pause()

    def go_to(self, step: int, glide: bool = False) -> None:
        self.hide_fit(False)
        step = max(0, min(step, self.pace.last))
        if not (glide and self.smooth):
            self.aim(None if step == self.pace.last else step)
            return
        self.playing, self._wanted = False, None if step == self.pace.last else step
        self._glide_from, self._share = self.position, 0.0
        self._start_timer()

    def step_by(self, count: int) -> None:
        self.go_to(self.step + count, glide=True)

    def play(self) -> None:
        self.hide_fit(False)
        if not self.pace.last:
            return
        start = 0.0 if self.step >= self.pace.last else self.position
        self.playing, self._share = True, self.pace.share(start)
        self._start_timer()
        self._show(start)

    def pause(self) -> None:
        self.aim(int(self.position) if self.playing else self._wanted)

    def toggle(self) -> None:
        self.pause() if self.playing else self.play()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.moved.emit()

    def _start_timer(self) -> None:
        self._ticked = time.monotonic()
        self._timer.start()

    def _tick(self) -> None:
        now = time.monotonic()
        elapsed, self._ticked = min(now - self._ticked, 0.1), now
        steps = max(1, int(abs(self.step - self._glide_from)))
        glide = min(GLIDE_SECONDS * steps, LONGEST_GLIDE_SECONDS)
        self._share += elapsed / (self.pace.seconds / self.speed if self.playing else glide)
        if self._share >= 1:
            self.aim(None if self.playing else self._wanted)
        elif self.playing:
            position = self.pace.position(self._share)
            self._show(position if self.smooth else int(position))
        else:
            # At the run's own pace, or a long glide would flash past the steps that matter.
            start, end = map(self.pace.share, (self._glide_from, self.step))
            eased = 1 - (1 - self._share) ** 2
            self._show(self.pace.position(start + (end - start) * eased))

    def _show(self, position: float) -> None:
        self.position = float(position)
        self.moved.emit()
