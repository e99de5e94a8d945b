"""Decides whether a caller runs the same code as this daemon."""

import functools
import hashlib
import os
from pathlib import Path

from seedb import __version__
from seedb.common.build import BUILD, identity, installed_at

# The build that each native launcher hands over to.
_launchers: dict[tuple[str, int, str], str] = {}


def is_same_code(build: str) -> bool:
    """`build` is the caller's `BUILD`. Two installations of the same code share a daemon."""
    if build == BUILD:
        return True
    if identity() != BUILD or build.partition(" ")[0] != __version__:
        return False
    # A caller that names only its version has no files to compare.
    return " " not in build or _digest(build) == _digest(BUILD)


def behind(launcher: str, env: dict[str, str], named: str) -> str | None:
    """The build that a native launcher stands for, or None if Python has to say so first.

    The launcher knows only its own file. When it hands over, Python has `named` the build, and that holds
    until either is installed again.
    """
    key = (launcher, installed_at(launcher), env.get("PYTHONPATH", ""))
    if named:
        _launchers[key] = named
        return named
    if build := _launchers.get(key):
        _, installed, package = build.split(" ", 2)
        if int(installed) == installed_at(os.path.join(package, "__init__.py")):
            return build
    return None


@functools.lru_cache(maxsize=16)
def _digest(build: str) -> bytes:
    package = Path(build.split(" ", 2)[-1])
    # A wheel has all the code in these two packages, and a checkout has it in the folders beside them.
    folders = [package.with_name(name) for name in ("seedb", "seedb_daemon")]
    if not folders[1].is_dir():
        folders += [package.with_name(name) for name in ("daemon", "extension", "lib", "skill")]
    files = (file for folder in folders for file in folder.rglob("*") if file.suffix in (".py", ".js"))
    return hashlib.sha256(b"".join(sorted(file.read_bytes() for file in files))).digest()
