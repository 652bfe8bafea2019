"""Taking values out of a lesson's TOML, with errors that name the key."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec

from engine.errors import InputError
from gui.board.lessons.measures import suggestion


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put a place in front of an InputError: "stage 2, `answer`, `move`: …"."""
    try:
        yield
    except InputError as error:
        joint = ", " if isinstance(error, _Placed) else ": "
        what = error.what.removeprefix(f"In {place.strip('`')}: ")
        raise _Placed(f"{place}{joint}{what}", error.remedy) from error


class _Placed(InputError):
    pass


class Entries:
    """One TOML table, which may hold only the `known` keys."""

    def __init__(self, table: Mapping[str, Any], known: Sequence[str]) -> None:
        self.table = table
        for key in table:
            if key not in known:
                raise InputError(f"There is no key called `{key[:60]}`.", suggestion(key, known))

    def __contains__(self, key: str) -> bool:
        return key in self.table

    def get(self, key: str, kind: Any, wanted: str, default: Any = None) -> Any:
        """`wanted` says in words what `kind` is."""
        if key not in self.table:
            return default
        with within(f"`{key}`"):
            try:
                return msgspec.convert(self.table[key], kind)
            except (ValueError, OverflowError) as error:
                raise InputError("This is not what the key holds.", f"Write {wanted}.") from error

    def require(self, key: str, because: str) -> None:
        if self.table.get(key) in (None, "", []):
            raise InputError(f"`{key}` is missing or empty.", because)
