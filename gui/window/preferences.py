"""What the user chose about the window itself, kept between runs."""

import contextlib
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from engine.errors import InputError
from gui.board.formats.atomic import replacing

TEXT_SIZES = (0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0)
Share = Annotated[float, msgspec.Meta(ge=0.05, le=0.95)]


class Preferences(msgspec.Struct, frozen=True):
    theme: Literal["system", "light", "dark", "high-contrast"] = "system"
    text_size: Annotated[int, msgspec.Meta(ge=0, le=len(TEXT_SIZES) - 1)] = 1
    reduce_motion: bool = False
    geometry: bytes = b""
    side_share: Share | None = None
    drawer_share: Share | None = None
    tried: frozenset[str] = frozenset()  # the suggestions that the user has followed


def load(home: Path) -> Preferences:
    """Missing or damaged preferences are not worth a message: the defaults are good."""
    try:
        return msgspec.json.decode((home / "preferences.json").read_bytes(), type=Preferences)
    except (OSError, ValueError, RecursionError):
        return Preferences()


def save(home: Path, preferences: Preferences) -> None:
    with contextlib.suppress(OSError, InputError):
        home.mkdir(parents=True, exist_ok=True)
        with replacing(home / "preferences.json") as draft:
            draft.write_bytes(msgspec.json.encode(preferences))
