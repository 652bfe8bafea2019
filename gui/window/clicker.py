"""Page Down and Page Up: through a stage's hidden fit, its derivation and its run, then on."""

from collections import deque
from typing import NamedTuple

from PySide6.QtCore import QObject

from gui.board.stops import MOST_PRESSES, stops
from gui.lessons.player import Lessons
from gui.window.appearance import Appearance

REMEMBERED = 200


class Place(NamedTuple):
    stage: int
    revealed: bool
    lines: int  # of the derivation
    step: int


class Press(NamedTuple):
    forwards: bool
    before: Place
    after: Place
    question: object  # of the board that it came to


class Clicker(QObject):
    """Each key takes back the other's last press, also from a place that is not a usual stop."""

    def __init__(self, appearance: Appearance, lessons: Lessons) -> None:
        super().__init__(appearance)
        self.appearance, self.lessons, self.session = appearance, lessons, lessons.session
        self.presses: deque[Press] = deque(maxlen=REMEMBERED)
        self._waiting: deque[bool] = deque()
        self._unrecorded: tuple[bool, Place] | None = None
        self._presenting = appearance.presenting
        self.session.changed.connect(self._catch_up)
        lessons.turned.connect(self._begin_stage)
        lessons.started_or_ended.connect(self._begin_lesson)
        appearance.changed.connect(self._follow_mode)

    @property
    def place(self) -> Place:
        playing, playback = self.lessons.playing, self.session.playback
        lines = self._line_count()
        if playing and playing.lines_shown is not None:
            lines = min(lines, playing.lines_shown)
        return Place(playing.index if playing else 0, not playback.fit_hidden, lines, playback.step)

    def press(self, forwards: bool) -> None:
        """A press in mid-solve waits for it, since the stops depend on the run."""
        self._waiting.append(forwards)
        self._catch_up()

    def _catch_up(self) -> None:
        while not self.session.solving.busy:
            if self._unrecorded:
                (forwards, before), self._unrecorded = self._unrecorded, None
                if before != self.place:
                    self.presses.append(
                        Press(forwards, before, self.place, self.session.board.question)
                    )
            if not self._waiting:
                return
            self._move(self._waiting.popleft())

    def _move(self, forwards: bool) -> None:
        here = self.place
        if self.presses:
            last = self.presses[-1]
            if (last.after, last.question) != (here, self.session.board.question):
                self.presses.clear()
            elif last.forwards != forwards:
                self._go_to(self.presses.pop().before)
                return
        self._unrecorded = forwards, here
        place = self._after(here) if forwards else self._before(here)
        if place is not None and not (self.lessons.playing and self.lessons.playing.in_recap):
            self._go_to(place)
        elif forwards:
            self.lessons.next_stage()
        elif self.lessons.previous_stage():
            self._show(revealed=True, lines=self._line_count())
            self.session.playback.aim(None)

    def _after(self, here: Place) -> Place | None:
        if not here.revealed:
            return here._replace(revealed=True)
        if here.lines < self._line_count():
            return here._replace(lines=here.lines + 1)
        return next((here._replace(step=s) for s in self._steps() if s > here.step), None)

    def _before(self, here: Place) -> Place | None:
        if here.revealed and (earlier := [step for step in self._steps() if step < here.step]):
            return here._replace(step=earlier[-1])
        if here.lines:
            return here._replace(lines=here.lines - 1)
        return here._replace(revealed=False) if here.revealed and self._hides_fit() else None

    def _steps(self) -> list[int]:
        """A run that has been rewound to before the stage's own step is gone through from 0."""
        timeline, playing = self.session.whole_timeline, self.lessons.playing
        first = playing.attempt.stage.step if playing else 0
        first = timeline.played.last if first is None else min(first, timeline.played.last)
        if self.session.playback.step < first:
            first = 0
        return stops(timeline, first, MOST_PRESSES - 1 - self._hides_fit() - self._line_count())

    def _go_to(self, place: Place) -> None:
        playback, playing = self.session.playback, self.lessons.playing
        if playing and place.stage != playing.index:
            playing.go_to(place.stage)
            playback.aim(place.step)
        elif place.step != playback.step or playback.playing:
            playback.go_to(place.step, glide=True)
        self._show(place.revealed, place.lines)

    def _show(self, revealed: bool, lines: int) -> None:
        self.session.playback.hide_fit(not revealed)
        if self.lessons.playing and self.appearance.presenting:
            self.lessons.playing.show_lines(lines)

    def _hides_fit(self) -> bool:
        return self.lessons.playing is not None and self.lessons.playing.attempt.stage.hides_fit

    def _line_count(self) -> int:
        """Outside presenter mode a derivation is whole, and takes no presses."""
        if not (self.lessons.playing and self.appearance.presenting):
            return 0
        versions = self.lessons.playing.attempt.stage.derivation.versions
        return len(versions.get(self.session.board.display.notation, ()))

    def _begin_stage(self) -> None:
        if self.lessons.playing:
            self.lessons.playing.show_lines(0 if self.appearance.presenting else None)

    def _begin_lesson(self) -> None:
        self.presses.clear()
        self._waiting.clear()
        self._unrecorded = None
        self._begin_stage()

    def _follow_mode(self) -> None:
        if self._presenting != self.appearance.presenting:
            self._presenting = self.appearance.presenting
            self._begin_lesson()
