"""Writing a file so that it is either wholly new or wholly as it was."""

import errno
import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.errors import InputError

_DRAFTS = ".fitboard-" + "[0-9a-f]" * 12 + "*"
_ABANDONED_SECONDS = 3600  # a younger draft may be another window's
_REMEDIES = {
    errno.ENOSPC: "Free some space, or choose another disk.",
    errno.EFBIG: "Choose another disk.",
}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary path, with the same suffix, that takes `path`'s place on success.

    Raises InputError if it cannot be written. On any exception the old file is kept.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".fitboard-{os.urandom(6).hex()}{path.suffix}")
    try:
        if target.exists():
            _check_replaceable(target)
        _remove_abandoned_drafts(target.parent)
        draft.touch(exist_ok=False)
        if target.exists():
            with suppress(OSError):  # a USB stick has no permissions to set
                shutil.copymode(target, draft)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, "Choose another name or folder.")
        if isinstance(error, PermissionError) and error.filename2:  # Windows refused the rename
            remedy = (
                "If it is open in another program, such as Excel, close it there and try again."
            )
        kept = " The file that was there is unchanged." if os.path.isfile(target) else ""  # noqa: PTH113
        cause = (error.strerror or str(error)).lower()
        raise InputError(f"Cannot write {path}: {cause}.{kept}", remedy) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _remove_abandoned_drafts(folder: Path) -> None:
    """A program that is killed while it writes cannot clear up after itself."""
    with suppress(OSError):
        for draft in folder.glob(_DRAFTS):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()


def _check_replaceable(target: Path) -> None:
    """Renaming would get round a file's write protection, or displace a device."""
    if not target.is_file():
        raise OSError("it is not an ordinary file")
    if not (os.access(target, os.W_OK) and target.stat().st_mode & stat.S_IWUSR):
        raise OSError("it is read-only")
