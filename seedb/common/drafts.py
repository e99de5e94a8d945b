"""Files are written under a hidden name and then renamed, so that nobody ever finds half of one."""

import contextlib
import functools
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

_PREFIX = ".seedb-draft-"
_NAME = re.compile(rf"{re.escape(_PREFIX)}(\d{{1,9}})-[\da-f]{{8}}")


@contextlib.contextmanager
def draft_in(folder: Path, shown_as: Path | None = None) -> Iterator[Path]:
    """A free path in the folder, for a file or a folder. What is still there afterwards is removed.

    An `OSError` names `shown_as` or the folder, since the user knows nothing of the draft.
    """
    _remove_abandoned(folder)
    draft = folder / f"{_PREFIX}{os.getpid()}-{os.urandom(4).hex()}"
    try:
        yield draft
    except OSError as fault:
        if fault.strerror and _PREFIX in str(fault.filename or _PREFIX):
            fault.filename = str(shown_as or folder)
        raise
    finally:
        _remove(draft)


@functools.lru_cache(maxsize=1000)
def _remove_abandoned(folder: Path) -> None:
    """Remove the drafts of processes that were killed. Once for each folder, which may be large."""
    with contextlib.suppress(OSError):
        for name in os.listdir(folder):
            if (found := _NAME.fullmatch(name)) and not _is_running(int(found[1])):
                _remove(folder / name)


def _is_running(pid: int) -> bool:
    import psutil

    try:
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    except psutil.Error as fault:
        return not isinstance(fault, psutil.NoSuchProcess)


def _remove(draft: Path) -> None:
    with contextlib.suppress(OSError):
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
