"""The programs that can be the `seedb` command."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.site.cli import SEEDB

PYTHON_LAUNCHER = str(Path(sys.executable).with_name("seedb-python"))


def is_native(program):
    """A script names its interpreter. On Windows it is a small program with that script at its end."""
    return b"seedb launcher 1" in Path(shutil.which(program)).read_bytes()


def sanitized(folder):
    """The native launcher, built so that a fault of memory or arithmetic ends it with a report."""
    if sys.platform == "win32" or not shutil.which("cc"):
        pytest.skip("needs a C compiler with sanitizers")
    from launcher.compiler import build

    flags = ["-g", "-Werror", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    build(["cc"], folder / "seedb", *flags)
    (folder / "seedb-python").symlink_to(PYTHON_LAUNCHER)
    return str(folder / "seedb")


def installed():
    if not is_native(SEEDB):
        pytest.skip("seedb was installed without a C compiler")
    return SEEDB
