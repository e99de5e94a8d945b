"""Saved conversations: `chats/NAME.json` in the state folder."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from seedb.common import files
from seedb.common.errors import Code, Error
from seedb.common.places import Places
from seedb.protocol.chat import ChatInfo, Mode

_NAME = re.compile(r"\w([\w.-]{0,58}\w)?")


class SavedChat(files.Stored, kw_only=True):
    updated: str
    model: str
    prompt: str
    mode: Mode
    # Whose tabs it worked in, and the one browser that it is bound to.
    agent: str
    browser: str | None
    # In pydantic-ai's JSON form, which keeps what a provider wants back, such as signed reasoning.
    messages: msgspec.Raw


class ChatFile:
    def __init__(self, places: Places, name: str) -> None:
        if not _NAME.fullmatch(name):
            hint = "use up to 60 letters, digits, dots, dashes and underscores"
            raise Error(Code.BAD_VALUE, f"{name[:80]!r} cannot name a conversation", hint)
        self.name = name
        self.path = _folder(places) / f"{name}.json"

    @classmethod
    def all(cls, places: Places) -> list["ChatFile"]:
        names = sorted(path.stem for path in _folder(places).glob("*.json"))
        return [cls(places, name) for name in names if _NAME.fullmatch(name)]

    def load(self) -> SavedChat:
        if saved := files.load(self.path, SavedChat, Code.BAD_VALUE):
            return saved
        raise self._missing()

    def info(self) -> ChatInfo:
        saved = self.load()
        return ChatInfo(name=self.name, updated=saved.updated, model=saved.model, prompt=saved.prompt)

    def check_free(self) -> None:
        if self.path.exists():
            hint = f"go on with it by --resume {self.name}, or delete it: seedb chat rm {self.name}"
            raise Error(Code.BAD_VALUE, f"there is a conversation {self.name!r} already", hint)

    def remove(self) -> None:
        if not self.path.exists():
            raise self._missing()
        with self.held():
            self.path.unlink()

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Keep other processes from it, since each would write over the other's turns."""
        lock = FileLock(files.private_folder(self.path.parent / "locks") / self.name, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise Error(Code.BAD_VALUE, f"the conversation {self.name!r} is open", "end it first") from None
        try:
            yield
        finally:
            lock.release()

    def _missing(self) -> Error:
        return Error(Code.BAD_VALUE, f"there is no conversation {self.name!r}", "see: seedb chat list")


def _folder(places: Places) -> Path:
    return places.state / "chats"
