"""Downloads in a browser whose DevTools connection seedb holds."""

import asyncio
import contextlib
import re
import shutil
import time
from pathlib import Path

from msgspec import Struct

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.files import numbered, private_folder, safe_name
from seedb_daemon.browsers.cdp import CdpError, Json, Session
from seedb_daemon.browsers.remote_files import read_remote
from seedb_daemon.util.tasks import spawn

# Progress is reported twice a second, so more may have been written than is known.
_SPARE_BYTES = 64 * limits.MIB
_UNFINISHED = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.crdownload")
_ABANDONED_SECONDS = 3600


def check_download_size(size: int, name: str) -> None:
    if size > limits.DOWNLOAD_BYTES:
        message = f"the download of {name} is over {limits.DOWNLOAD_BYTES >> 30} GiB, so it was stopped"
        raise Error(Code.TOO_LARGE, message, "ask the user to download it themselves")


def no_space(name: str, folder: str) -> Error:
    message = f"the download of {name} failed: no space is left in {folder}"
    return Error(Code.BAD_VALUE, message, "free some space, then try it again")


class _Transfer(Struct):
    name: str
    size: int = 0


class Downloads:
    """Tracks downloads. Chrome saves each under its id, and a finished one is renamed without overwriting."""

    def __init__(self, root: Session, folder: Path) -> None:
        self._root = root
        self._folder = folder
        self._remote_folder: str | None = None
        self._running: dict[str, _Transfer] = {}
        self._outcomes: dict[str, asyncio.Future[Path | Error]] = {}
        root.on("Browser.downloadWillBegin", self._began)
        root.on("Browser.downloadProgress", self._progressed)
        root.on("closed", self._abandon)

    async def start(self, remote_folder: str | None = None) -> None:
        """`remote_folder` is where a browser saves that does not see this machine's disk."""
        folder = str(private_folder(self._folder))
        self._remote_folder = remote_folder
        spawn(asyncio.to_thread(self._remove_abandoned))
        # Electron and some hosted browsers have no such command.
        with contextlib.suppress(CdpError):
            await self._root.send(
                "Browser.setDownloadBehavior",
                behavior="allowAndName",
                downloadPath=remote_folder or folder,
                eventsEnabled=True,
            )

    async def finished(self, guid: str) -> Path:
        outcome = await asyncio.shield(self._outcome(guid))
        if isinstance(outcome, Error):
            raise outcome
        return outcome

    def discard(self, guid: str, why: Error, *, even_finished: bool = False) -> None:
        if self._outcome(guid).done():
            if even_finished and isinstance(file := self._outcomes.pop(guid).result(), Path):
                file.unlink(missing_ok=True)
            self._finish(guid, why)
            return
        self._finish(guid, why)
        self._cancel(guid)

    def _cancel(self, guid: str) -> None:
        stopping = self._root.send("Browser.cancelDownload", guid=guid)
        # A small file can be complete before Chrome hears of this.
        stopping.add_done_callback(lambda _: (self._folder / guid).unlink(missing_ok=True))

    def _outcome(self, guid: str) -> asyncio.Future[Path | Error]:
        if guid not in self._outcomes:
            self._outcomes[guid] = asyncio.get_running_loop().create_future()
            if len(self._outcomes) > limits.LOGGED_ENTRIES:
                del self._outcomes[next(iter(self._outcomes))]
        return self._outcomes[guid]

    def _began(self, event: Json) -> None:
        guid = event["guid"]
        if guid in self._outcomes and self._outcomes[guid].done():
            # It was discarded on the page's event, which can come before the browser's.
            self._cancel(guid)
        else:
            self._running[guid] = _Transfer(safe_name(event["suggestedFilename"]))

    def _progressed(self, event: Json) -> None:
        guid = event["guid"]
        if not (transfer := self._running.get(guid)):
            if event["state"] == "completed" and guid in self._outcomes:
                (self._folder / guid).unlink(missing_ok=True)
            return
        transfer.size = int(max(transfer.size, event["totalBytes"], event["receivedBytes"]))
        try:
            self._check_size(guid, transfer)
            if event["state"] == "inProgress":
                return
            if event["state"] != "completed":
                raise self._failure(transfer)
            self._completed(event, transfer)
        except Error as error:
            self.discard(guid, error)

    def _check_size(self, guid: str, transfer: _Transfer) -> None:
        check_download_size(transfer.size, transfer.name)

    def _completed(self, event: Json, transfer: _Transfer) -> None:
        if self._remote_folder:
            spawn(self._fetch(event["guid"], transfer))
        else:
            self._finish(event["guid"], self._named(event["guid"], transfer.name))

    async def _fetch(self, guid: str, transfer: _Transfer) -> None:
        """Copy a finished download from the browser's machine."""
        copy = self._folder / guid
        try:
            with copy.open("wb") as file:
                async for piece in read_remote(self._root, f"{self._remote_folder}/{guid}"):
                    file.write(piece)
            if copy.stat().st_size != transfer.size:
                raise self._failure(transfer)
            if not self._outcome(guid).done():
                self._finish(guid, self._named(guid, transfer.name))
        except (Error, OSError):
            self._finish(guid, self._failure(transfer))
        finally:
            copy.unlink(missing_ok=True)

    def _finish(self, guid: str, outcome: Path | Error) -> None:
        self._running.pop(guid, None)
        if not self._outcome(guid).done():
            self._outcome(guid).set_result(outcome)

    def _named(self, guid: str, name: str) -> Path:
        try:
            return (self._folder / guid).rename(numbered(self._folder / name))
        except OSError as fault:
            message = f"{name} was downloaded, but not to this machine's {self._folder}: {fault.strerror}"
            raise Error(Code.UNSUPPORTED, message, "fetch its address: seedb download URL") from fault

    def _failure(self, transfer: _Transfer) -> Error:
        """Chrome gives no cause and removes what it wrote, so the size is compared with the free space."""
        with contextlib.suppress(OSError):
            if shutil.disk_usage(self._folder).free < transfer.size + _SPARE_BYTES:
                return no_space(transfer.name, str(self._folder))
        return Error(Code.NETWORK, f"the download of {transfer.name} failed", "try it again")

    def _remove_abandoned(self) -> None:
        """Remove what a killed browser left. Other browsers share the folder, so recent files stay."""
        for file in self._folder.glob("*.crdownload"):
            with contextlib.suppress(OSError):
                if (
                    _UNFINISHED.fullmatch(file.name)
                    and file.stat().st_mtime < time.time() - _ABANDONED_SECONDS
                ):
                    file.unlink()

    def _abandon(self) -> None:
        for outcome in self._outcomes.values():
            if not outcome.done() and self._root.fault:
                outcome.set_result(self._root.fault)


class UsersDownloads(Downloads):
    """Downloads in the user's own browser. They go where the user has them go, and are only watched."""

    async def start(self, remote_folder: str | None = None) -> None:
        await self._root.send("Browser.setDownloadBehavior", behavior="default", eventsEnabled=True)

    def _check_size(self, guid: str, transfer: _Transfer) -> None:
        # Only a download that a command waits for is an agent's.
        if guid in self._outcomes:
            super()._check_size(guid, transfer)

    def _completed(self, event: Json, transfer: _Transfer) -> None:
        self._finish(event["guid"], Path(event["filePath"]))
