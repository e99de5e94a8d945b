"""`browser install`. It runs in the caller's process, so the caller's proxy variables hold."""

import platform
import stat
import subprocess
import sys
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import Annotated

import httpx
import msgspec

from seedb.cmdline.parser import Invocation
from seedb.common import files, limits
from seedb.common.errors import Code, Error
from seedb.protocol.base import Channel, Progress
from seedb.protocol.browsers import BrowserInstall, ChromeBuild, InstalledChrome
from seedb.web import tls

_HOME = "https://googlechromelabs.github.io/chrome-for-testing"
_LIST = "last-known-good-versions-with-downloads.json"
_PROGRAMS = {
    "linux": "chrome",
    "darwin": "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
    "win32": "chrome.exe",
}
_PLATFORMS = {
    ("linux", "x86_64"): "linux64",
    ("linux", "aarch64"): "linux-arm64",
    ("darwin", "x86_64"): "mac-x64",
    ("darwin", "arm64"): "mac-arm64",
    ("win32", "AMD64"): "win64",
    ("win32", "ARM64"): "win64",
    ("win32", "x86"): "win32",
}
_AGAIN = "try again, or install Chrome or Chromium yourself"


class _Archive(msgspec.Struct):
    platform: str
    url: str


class _Release(msgspec.Struct):
    # It names a folder.
    version: Annotated[str, msgspec.Meta(pattern=r"^\d+(\.\d+)*\Z")]
    downloads: dict[str, list[_Archive]]


class _Releases(msgspec.Struct):
    channels: dict[str, _Release]


def this_platform() -> str:
    return _PLATFORMS.get((sys.platform, platform.machine()), f"{sys.platform}-{platform.machine()}")


async def install(request: BrowserInstall, invocation: Invocation, channel: Channel) -> ChromeBuild:
    record = InstalledChrome.file(invocation.caller.places)
    seconds = invocation.caller.settings.timeout
    patience = (request.default_timeout if seconds is None else seconds) or None
    try:
        async with httpx.AsyncClient(follow_redirects=True, timeout=patience, verify=tls.context()) as web:
            version, url = await _look_up(web, request)
            folder = files.private_folder(record.parent) / version
            program = Path(f"chrome-{this_platform()}", _PROGRAMS[sys.platform])
            if not (folder / program).exists():
                with tempfile.TemporaryDirectory(dir=record.parent, prefix=".draft-") as draft:
                    archive, unpacked = Path(draft, "chrome.zip"), Path(draft, "chrome")
                    await _download(web, url, archive, channel)
                    _unpack(archive, unpacked)
                    if not (unpacked / program).is_file():
                        raise Error(Code.CHANGED, f"the download holds no {program}", _AGAIN)
                    if folder.exists():
                        folder.rename(Path(draft, "damaged"))
                    unpacked.rename(folder)
            if sys.platform == "win32" and (setup := (folder / program).with_name("setup.exe")).exists():
                # Gives Chrome's sandbox the rights that it needs in that folder.
                subprocess.run([setup, f"--configure-browser-in-directory={setup.parent}"], check=False)
    except (httpx.HTTPError, httpx.InvalidURL) as fault:
        cause = str(fault).partition("\n")[0] or type(fault).__name__
        raise Error(Code.NETWORK, f"cannot download Chrome for Testing: {cause}", _AGAIN) from fault
    except (zipfile.BadZipFile, zlib.error, msgspec.DecodeError) as fault:
        raise Error(Code.CHANGED, f"the download is not what was expected: {fault}", _AGAIN) from fault
    files.save(record, InstalledChrome(path=str(folder / program)))
    if invocation.caller.settings.chrome:
        channel.note("the setting `chrome` (SEEDB_CHROME) names another browser, which is still the one used")
    return ChromeBuild(channel=request.channel, version=version, path=str(folder / program))


async def _look_up(web: httpx.AsyncClient, request: BrowserInstall) -> tuple[str, str]:
    """The channel's version, and the address of its build for this machine."""
    home = (request.mirror or _HOME).removesuffix(_LIST).rstrip("/")
    reply = (await web.get(f"{home}/{_LIST}")).raise_for_status()
    release = msgspec.json.decode(reply.content, type=_Releases).channels.get(request.channel.title())
    for download in release.downloads.get("chrome", []) if release else []:
        if release and download.platform == this_platform():
            return release.version, download.url
    message = f"there is no {request.channel} Chrome for Testing for {this_platform()}"
    raise Error(Code.UNSUPPORTED, message, "install Chromium with the system's package manager")


async def _download(web: httpx.AsyncClient, url: str, archive: Path, channel: Channel) -> None:
    async with web.stream("GET", url) as reply:
        size = int(reply.raise_for_status().headers.get("Content-Length", 0))
        with archive.open("wb") as file:
            async for piece in reply.aiter_bytes(limits.MIB):
                _check_size(max(size, file.tell()))
                file.write(piece)
                await channel.emit(Progress(file.tell() // limits.MIB, size // limits.MIB or None, "MiB"))


def _unpack(archive: Path, folder: Path) -> None:
    """With the modes and links that `zipfile` leaves out, and that a macOS application needs."""
    with zipfile.ZipFile(archive) as opened:
        _check_size(sum(entry.file_size for entry in opened.infolist()))
        paths = {entry: Path(opened.extract(entry, folder)) for entry in opened.infolist()}
    # Links are made last, so that nothing is written through one.
    for entry, path in paths.items():
        mode = entry.external_attr >> 16
        if stat.S_ISLNK(mode):
            target = path.read_text("utf-8")
            path.unlink()
            path.symlink_to(target)
        elif mode & stat.S_IXUSR:
            path.chmod(0o755)


def _check_size(size: int) -> None:
    if size > limits.BROWSER_BYTES:
        raise Error(Code.TOO_LARGE, f"the browser is over {limits.BROWSER_BYTES // limits.MIB} MiB", _AGAIN)
