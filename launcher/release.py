"""Builds for other machines. zig compiles for every system, and ties the result to none of our libraries."""

import os
import platform
import shlex
import subprocess
import sys
from pathlib import Path

_ARCH = {"amd64": "x86_64", "arm64": "aarch64"}.get(platform.machine().lower(), platform.machine())
# zig's target, and the wheel's tag. On Linux the launcher is static, so it suits every C library.
_TARGETS = {
    "linux": (f"{_ARCH}-linux-musl", f"manylinux_2_17_{_ARCH}"),
    "darwin": (f"{_ARCH}-macos.11.0", f"macosx_11_0_{platform.machine()}"),
    "win32": (f"{_ARCH}-windows-gnu", "win_amd64" if _ARCH == "x86_64" else "win_arm64"),
}


def zig(system: str) -> list[str]:
    """The compiler for a value of `sys.platform`."""
    return [sys.executable, "-m", "ziglang", "cc", "-target", _TARGETS[system][0]]


def build_wheel(system: str, folder: Path) -> Path:
    """A wheel whose launcher is for `system`, which need not be the one that this runs on."""
    env = {**os.environ, "CC": shlex.join(zig(system)), "SEEDB_WHEEL_PLATFORM": _TARGETS[system][1]}
    command = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(command, env=env, cwd=Path(__file__).parent.parent, check=True)
    return next(folder.glob(f"seedb-*-{_TARGETS[system][1]}.whl"))
