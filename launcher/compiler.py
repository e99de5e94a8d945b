"""Compiles the launcher."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

FOLDER = Path(__file__).parent


def build(compiler: Sequence[str], program: Path, *extra: str, home: str = "installed.c") -> None:
    """A program named *.exe is for Windows. `home` is the source that says where Python is."""
    windows = program.suffix == ".exe"
    sources = [FOLDER / name for name in ("relay.c", "windows.c" if windows else "posix.c", home)]
    libraries = ["-municode", "-lbcrypt", "-ladvapi32", "-luser32"] if windows else ["-pthread"]
    flags = ["-std=gnu11", "-O2", "-Wall", "-Wextra"]
    subprocess.run([*compiler, *flags, "-o", program, *sources, *extra, *libraries], check=True)
