"""What the Chat screen shows of a conversation, in entries that a page can fetch as they change."""

import asyncio
from typing import Any

from seedb.chat.front import ChatEvent, Notice, Prompted, ReplyEnded, StepEnded, StepStarted, Words
from seedb.common.quoting import cut

_SHOWN_CHARACTERS = 4000


class Transcript:
    def __init__(self) -> None:
        self.entries: list[dict[str, Any]] = []
        self.version = 1
        self._changed = asyncio.Event()
        # The reply or step that is under way.
        self._open: dict[str, Any] | None = None

    def show(self, event: ChatEvent) -> None:
        match event:
            case Prompted():
                self.add("prompt", text=event.text)
            case Words():
                self._open = self._open or self.add("words", text="")
                self._update(text=self._open["text"] + event.text)
            case ReplyEnded():
                self._open = None
                self.touch()
            case StepStarted():
                arguments = cut(event.arguments, _SHOWN_CHARACTERS)
                self._open = self.add("step", tool=event.tool, arguments=arguments)
            case StepEnded():
                self._update(outcome=event.outcome, text=cut(event.text, _SHOWN_CHARACTERS))
                self._open = None
            case Notice():
                self.add("notice", text=event.text)

    def add(self, kind: str, **fields: Any) -> dict[str, Any]:
        self.entries.append({"kind": kind, "index": len(self.entries), "version": self.touch(), **fields})
        return self.entries[-1]

    def clear(self) -> None:
        self.entries, self._open = [], None
        self.touch()

    def touch(self) -> int:
        """Wake the pages, and give the new version."""
        self.version += 1
        self._changed.set()
        self._changed = asyncio.Event()
        return self.version

    def since(self, version: int) -> list[dict[str, Any]]:
        return [entry for entry in self.entries if entry["version"] > version]

    async def changed_after(self, version: int) -> None:
        if self.version == version:
            await self._changed.wait()

    def _update(self, **fields: Any) -> None:
        if self._open:
            self._open.update(fields, version=self.touch())
