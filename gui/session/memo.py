"""Skipping work whose inputs have not changed."""


class Memo:
    """Skips work whose inputs are those of last time."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[object, ...]] = {}

    def changed(self, name: str, *inputs: object) -> bool:
        """Inputs are compared with ==; tables, fits and predictors compare by identity."""
        if self._last.get(name) == inputs:
            return False
        self._last[name] = inputs
        return True

    def forget(self) -> None:
        self._last.clear()
