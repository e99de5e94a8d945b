"""Finds a Chromium browser on this machine."""

import shutil
import sys
from pathlib import Path

from seedb.common import files
from seedb.common.errors import Code, Error
from seedb.protocol.browsers import InstalledChrome
from seedb.protocol.caller import Caller

_ON_PATH = (
    *("google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome"),
    *("microsoft-edge", "microsoft-edge-stable", "msedge", "brave-browser", "brave"),
    *("vivaldi", "vivaldi-stable"),
)
_LINUX = (
    "/opt/google/chrome/chrome",
    "/usr/bin/chromium",
    "/snap/bin/chromium",
    "/opt/microsoft/msedge/msedge",
    "/opt/brave.com/brave/brave",
    "/opt/vivaldi/vivaldi",
)
_MACOS = ("Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser", "Vivaldi")
_WINDOWS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "BraveSoftware/Brave-Browser/Application/brave.exe",
    "Vivaldi/Application/vivaldi.exe",
)


def find_chrome(caller: Caller) -> str:
    path = caller.env.get("PATH")
    if named := caller.settings.chrome:
        if found := shutil.which(str(caller.path(named))) or shutil.which(named, path=path):
            return found
        hint = "set SEEDB_CHROME, or `chrome` in config.toml, to the browser's executable"
        raise Error(Code.NO_BROWSER, f"the browser {named!r} is not a program here", hint)
    installed = files.load(InstalledChrome.file(caller.places), InstalledChrome, Code.NO_BROWSER)
    for candidate in (
        *([installed.path] if installed else []),
        *_ON_PATH,
        *usual_places(sys.platform, caller.env),
    ):
        if found := shutil.which(candidate, path=path):
            return found
    hint = "run `seedb browser install`, or set SEEDB_CHROME to a browser's executable"
    raise Error(Code.NO_BROWSER, "found no Chrome, Chromium, Edge, Brave or Vivaldi", hint)


def usual_places(platform: str, env: dict[str, str]) -> list[str]:
    if platform == "darwin":
        folders = [Path("/Applications"), Path.home() / "Applications"]
        return [str(folder / f"{app}.app/Contents/MacOS/{app}") for app in _MACOS for folder in folders]
    if platform == "win32":
        roots = [env[name] for name in ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)") if name in env]
        return [str(Path(root, program)) for program in _WINDOWS for root in roots]
    return list(_LINUX)
