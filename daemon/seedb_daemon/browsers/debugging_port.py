"""Finds the user's running Chrome by the DevToolsActivePort file in its data folder."""

import asyncio
import contextlib
import sys
from pathlib import Path

from seedb.common.errors import Code, Error

_FOLDERS = {
    "linux": (
        *("google-chrome", "google-chrome-beta", "google-chrome-unstable", "chromium"),
        *("microsoft-edge", "BraveSoftware/Brave-Browser", "vivaldi"),
    ),
    "darwin": (
        *("Google/Chrome", "Google/Chrome Beta", "Google/Chrome Canary", "Chromium"),
        *("Microsoft Edge", "BraveSoftware/Brave-Browser", "Vivaldi"),
    ),
    "win32": (
        *("Google/Chrome", "Google/Chrome Beta", "Google/Chrome SxS", "Chromium"),
        *("Microsoft/Edge", "BraveSoftware/Brave-Browser", "Vivaldi"),
    ),
}


def data_folders(platform: str, env: dict[str, str]) -> list[Path]:
    home = Path(env.get("HOME") or Path.home())
    if platform == "darwin":
        return [home / "Library/Application Support" / name for name in _FOLDERS[platform]]
    if platform == "win32":
        return [Path(env.get("LOCALAPPDATA", ""), name, "User Data") for name in _FOLDERS[platform]]
    config = Path(env.get("CHROME_CONFIG_HOME") or env.get("XDG_CONFIG_HOME") or home / ".config")
    snap = home / "snap/chromium/common/chromium"
    return [*(config / name for name in _FOLDERS["linux"]), snap]


async def find_debugging_port(env: dict[str, str]) -> str:
    """The port of the first browser that listens. A browser that crashed leaves its file behind."""
    for folder in data_folders(sys.platform, env):
        with contextlib.suppress(OSError, ValueError, IndexError, OverflowError):
            port = (folder / "DevToolsActivePort").read_text("ascii").split()[0]
            _, writer = await asyncio.open_connection("127.0.0.1", int(port))
            writer.close()
            return port
    hint = 'ask the user to open chrome://inspect/#remote-debugging (Chrome 144 or newer), and tick "Allow"'
    raise Error(Code.NO_BROWSER, "found no running Chrome that allows remote debugging", hint)
