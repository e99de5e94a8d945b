"""The folders of one seedb home."""

import os
import sys
from pathlib import Path

from msgspec import Struct

from seedb.common.socket_address import address, named_home


class Places(Struct, frozen=True):
    config: Path
    state: Path
    address: str

    @classmethod
    def of(cls, env: dict[str, str], cwd: str) -> "Places":
        if home := named_home(env, cwd):
            folder = Path(home)
            return cls(folder, folder / "state", address(env, cwd))
        import platformdirs

        folders = platformdirs.PlatformDirs("seedb", appauthor=False)
        return cls(folders.user_config_path, folders.user_state_path, address(env, cwd))

    @property
    def log(self) -> Path:
        return self.state / "daemon.log"

    @property
    def crash_log(self) -> Path:
        """The daemon's stderr. Windows cannot rotate a log that is also open as that."""
        return self.state / "daemon.stderr.log" if sys.platform == "win32" else self.log


def absolute(name: str, cwd: str) -> Path:
    """A path as someone in the directory `cwd` means it."""
    return Path(os.path.normpath(Path(cwd, os.path.expanduser(name))))


def bundled(name: str) -> Path:
    """The `extension`, `lib` or `skill` folder: data in a wheel, the top level in a checkout."""
    package = Path(__file__).parent.parent
    return package / "_data" / name if (package / "_data").is_dir() else package.parent / name
