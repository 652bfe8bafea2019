"""A list of classes that can be looked up by key, and added to from anywhere."""

from typing import ClassVar, Protocol, TypeVar

from engine.errors import InputError


class Keyed(Protocol):
    key: ClassVar[str]


_Entry = TypeVar("_Entry", bound=Keyed)


class Registry(dict[str, type[_Entry]]):
    def __init__(self, noun: str) -> None:
        super().__init__()
        self.noun = noun

    def register(self, entry: type[_Entry]) -> type[_Entry]:
        """Use it as a class decorator."""
        self[entry.key] = entry
        return entry

    def __missing__(self, key: str) -> type[_Entry]:
        raise InputError(
            f"There is no {self.noun} called {key!r}.", f"Choose from {', '.join(self)}."
        )
