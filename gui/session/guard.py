"""Keeps an error in a method that Qt calls from taking the whole process down.

Before Python 3.12, an exception raised from C (a division by zero, an overflow) is only built
when it is first caught, and PySide crashes on one that leaves an override unbuilt.
"""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)
CALLED_BY_QT = re.compile(r"[a-z]+([A-Z][a-z]*)+|event|paint|data|flags")


def guarded(kind: Class) -> Class:
    """For every class that overrides a method of Qt's; a test checks that none is missed."""
    for name, method in list(vars(kind).items()):
        if CALLED_BY_QT.fullmatch(name) and callable(method):
            setattr(kind, name, _catching(method))
    return kind


def _catching(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def override(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except Exception:
            raise  # built, now that it has been caught

    return override
