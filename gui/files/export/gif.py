"""A GIF that is paced like playback. It has one palette, so that nothing flickers."""

import io
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PySide6.QtGui import QImage

from engine.types import Monitor
from gui.board.pacing import Pace
from gui.files.export.formats import FIRST_MS, FRAME_MS, LAST_MS

PALETTE_FRAMES = 7
COLOURS = 255  # the last index marks pixels that are as in the frame before
EXACT_COLOURS = 48
UNSEEN_CHANGE = 3  # of 255. Leaving such pixels as they were nearly halves a file with shading.
Colours = NDArray[np.uint32]  # each is 0xRRGGBB
# Given a position of the playhead, and something to call while it waits.
PictureAt = Callable[[float, Callable[[], None]], QImage]


def gif(pace: Pace, picture_at: PictureAt, monitor: Monitor) -> bytes:
    count = round(pace.seconds * 1000 / FRAME_MS)
    positions = [pace.position(index / count) for index in range(count)] + [float(pace.last)]
    durations = [FIRST_MS, *[FRAME_MS] * (count - 1), LAST_MS][-len(positions) :]
    # Most of the change comes early in a run, and so do most of the samples.
    samples = np.unique((np.linspace(0, 1, PALETTE_FRAMES) ** 2 * count).astype(int))

    def pixels(index: int, done: float) -> Colours:
        monitor(done)
        return _pixels(picture_at(positions[index], lambda: monitor(done)))

    palette = _Palette([pixels(index, 0.0) for index in samples])

    def frames() -> Iterator[Image.Image]:
        shown = None
        for index in range(count + 1):
            indices = palette.indices(pixels(index, index / (count + 1)))
            if shown is not None and index < count:
                indices = np.where(palette.alike[indices, shown], shown, indices)
            shown, image = indices, Image.fromarray(indices)
            image.putpalette(palette.channels.tobytes())
            yield image

    file, rest = io.BytesIO(), frames()
    next(rest).save(
        file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0,
        palette=palette.channels.tobytes(), transparency=COLOURS, optimize=True,
    )  # fmt: skip
    return file.getvalue()


class _Palette:
    """Pillow's own mapping to a palette rounds colours first, which would turn white paper grey."""

    def __init__(self, samples: Sequence[Colours]) -> None:
        colours, counts = np.unique(np.concatenate(samples), return_counts=True)
        commonest = _channels(colours[np.argsort(-counts)[:EXACT_COLOURS]])
        # By the root of its count, a thin line's colour is not crowded out by the shading's.
        weighted = _channels(np.repeat(colours, np.sqrt(counts).astype(int)))
        # Median cut keeps the shading smooth, and maximum coverage keeps rare colours true.
        shares = {Image.Quantize.MEDIANCUT: 2 / 3, Image.Quantize.MAXCOVERAGE: 1 / 3}
        strip, room = Image.fromarray(weighted[None]), COLOURS - len(commonest)
        found = [strip.quantize(int(room * s), method, kmeans=100) for method, s in shares.items()]
        blends = np.concatenate([each.getpalette() or [] for each in found])
        blends = blends.astype(np.uint8).reshape(-1, 3)
        self.channels = np.unique(np.concatenate([commonest, blends]), axis=0)
        signed = self.channels.astype(int)
        self.alike = np.abs(signed[:, None] - signed).max(axis=2) <= UNSEEN_CHANGE
        self._indices = np.full(1 << 24, COLOURS, dtype=np.uint8)  # filled as colours turn up

    def indices(self, pixels: Colours) -> NDArray[np.uint8]:
        indices = self._indices[pixels]
        if (unseen := indices == COLOURS).any():
            new, known = np.unique(pixels[unseen]), self.channels.astype(np.float32)
            distances = (known**2).sum(axis=1) - 2 * (_channels(new) @ known.T)
            self._indices[new] = distances.argmin(axis=1)
            indices[unseen] = self._indices[pixels[unseen]]
        return indices


def _pixels(image: QImage) -> Colours:
    words = np.frombuffer(image.constBits(), dtype=np.uint32)
    return words.reshape(image.height(), image.width()) & np.uint32(0xFFFFFF)


def _channels(colours: Colours) -> NDArray[np.uint8]:
    return np.asarray(colours[:, None] >> np.array([16, 8, 0])).astype(np.uint8)
