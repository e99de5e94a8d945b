"""Downloads in a browser whose DevTools connection seedb holds."""

import asyncio
import contextlib
from pathlib import Path

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.files import numbered, private_folder
from seedb_daemon.browsers.cdp import CdpError, Json, Session


class Downloads:
    """Tracks downloads. Chrome saves each under its id, and a finished one is renamed without overwriting."""

    def __init__(self, root: Session, folder: Path) -> None:
        self._root = root
        self._folder = folder
        self._names: dict[str, str] = {}
        self._outcomes: dict[str, asyncio.Future[Path | Error]] = {}
        root.on("Browser.downloadWillBegin", self._began)
        root.on("Browser.downloadProgress", self._progressed)
        root.on("closed", self._abandon)

    async def start(self) -> None:
        folder = str(private_folder(self._folder))
        # Electron and some hosted browsers have no such command.
        with contextlib.suppress(CdpError):
            await self._root.send(
                "Browser.setDownloadBehavior",
                behavior="allowAndName",
                downloadPath=folder,
                eventsEnabled=True,
            )

    async def finished(self, guid: str) -> Path:
        outcome = await asyncio.shield(self._outcome(guid))
        if isinstance(outcome, Error):
            raise outcome
        return outcome

    def _outcome(self, guid: str) -> asyncio.Future[Path | Error]:
        if guid not in self._outcomes:
            self._outcomes[guid] = asyncio.get_running_loop().create_future()
            if len(self._outcomes) > limits.LOGGED_ENTRIES:
                del self._outcomes[next(iter(self._outcomes))]
        return self._outcomes[guid]

    def _began(self, event: Json) -> None:
        self._names[event["guid"]] = Path(event["suggestedFilename"]).name or "download"

    def _progressed(self, event: Json) -> None:
        guid = event["guid"]
        if event["state"] == "inProgress" or guid not in self._names:
            return
        name = self._names.pop(guid)
        outcome: Path | Error = Error(Code.NETWORK, f"the download of {name} failed", "try it again")
        if event["state"] == "completed":
            try:
                outcome = (self._folder / guid).rename(numbered(self._folder / name))
            except OSError as fault:
                message = f"{name} was downloaded, but not to this machine's {self._folder}: {fault.strerror}"
                outcome = Error(Code.UNSUPPORTED, message, "fetch its address: seedb download URL")
        self._outcome(guid).set_result(outcome)

    def _abandon(self) -> None:
        for outcome in self._outcomes.values():
            if not outcome.done() and self._root.fault:
                outcome.set_result(self._root.fault)
