"""The words that say where the playhead is, and what it counts."""

from engine.numerals import count
from gui.board.frame import Frame
from gui.board.timeline import Timeline
from gui.text import narration


def is_part_way(frame: Frame) -> bool:
    return frame.playhead < frame.timeline.played.last


def footer_text(frame: Frame) -> str:
    """Samples and folds are not the solver's, so they go without its name."""
    timeline, counter = frame.timeline, narration.counter(frame)
    if timeline.series:
        return narration.capitalised(counter)
    names = " and ".join(narration.run_names(frame.board)[: 2 if timeline.rival else 1])
    part = timeline.part(frame.step)
    return f"{names}: {counter}" + (f". {narration.capitalised(part)}." if part else "")


def played_text(timeline: Timeline) -> str:
    if timeline.series:
        return count(timeline.series_length, timeline.series.noun)
    if timeline.last < len(timeline.parts):
        return count(len(timeline.parts), "part")
    return count(timeline.last, "step")


def name_ending(counter: str) -> str:
    """“step 3 of 12” gives “ at step 3”."""
    return f" at {counter.partition(' of ')[0].replace(',', '')}"
