"""Decides whether a caller runs the same code as this daemon."""

import functools
import hashlib
from pathlib import Path

from seedb import __version__
from seedb.common.build import BUILD, identity


def is_same_code(build: str) -> bool:
    """`build` is the caller's `BUILD`. Two installations of the same code share a daemon."""
    if build == BUILD:
        return True
    if identity() != BUILD or build.partition(" ")[0] != __version__:
        return False
    # A caller that names only its version has no files to compare.
    return " " not in build or _digest(build) == _digest(BUILD)


@functools.lru_cache(maxsize=16)
def _digest(build: str) -> bytes:
    package = Path(build.split(" ", 2)[-1])
    # A wheel has all the code in these two packages, and a checkout has it in the folders beside them.
    folders = [package.with_name(name) for name in ("seedb", "seedb_daemon")]
    if not folders[1].is_dir():
        folders += [package.with_name(name) for name in ("daemon", "extension", "lib", "skill")]
    files = (file for folder in folders for file in folder.rglob("*") if file.suffix in (".py", ".js"))
    return hashlib.sha256(b"".join(sorted(file.read_bytes() for file in files))).digest()
