"""Puts the native launcher into the wheel as `seedb`. Where it cannot be compiled, that name is Python's.

`CC` names the compiler. To build for another system, also set `SEEDB_WHEEL_PLATFORM` to its wheel tag.
"""

import os
import runpy
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LauncherHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # hatchling loads this file by its path, so its neighbours cannot be imported.
        build = runpy.run_path(str(Path(self.root, "launcher/compiler.py")))["build"]
        chosen = os.environ.get("SEEDB_WHEEL_PLATFORM")
        platform = chosen or sysconfig.get_platform().replace("-", "_").replace(".", "_")
        self._scratch = tempfile.TemporaryDirectory()
        program = Path(self._scratch.name, "seedb.exe" if platform.startswith("win") else "seedb")
        try:
            build(_compiler(), program, "-s")
        except (OSError, subprocess.CalledProcessError) as fault:
            if chosen:
                raise
            self.app.display_warning(f"seedb: using the slower Python launcher, as cc failed: {fault}")
            self.metadata.core.scripts["seedb"] = self.metadata.core.scripts["seedb-python"]
            return
        build_data["shared_scripts"][str(program)] = program.name
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


def _compiler() -> list[str]:
    if named := os.environ.get("CC"):
        return [named] if shutil.which(named) else shlex.split(named)
    return [shutil.which("cc") or shutil.which("gcc") or "clang"]
