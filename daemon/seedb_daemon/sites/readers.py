"""A site module's part in `read`: its own reader, and the list of its functions."""

import re
import shlex
from collections.abc import AsyncIterator
from typing import Any

import msgspec
from msgspec import Struct

from seedb.common.errors import Code, Error
from seedb.protocol.base import Collector, Jsonl, Note
from seedb.protocol.modules import Function, Module
from seedb.protocol.worker import CallJob, Item
from seedb_daemon.core.call import Call
from seedb_daemon.extract.document import Document
from seedb_daemon.sites.library import Library
from seedb_daemon.sites.runner import Calls, Entry
from seedb_daemon.sites.workers import Workers

# These end the `read`. After any other error, the general reader tries the page.
_FINAL = (Code.NEED_LOGIN, Code.DENIED, Code.NEEDS_APPROVAL, Code.PAUSED)


class _Later(Struct):
    id: str
    title: str = ""


class _ReaderResult(Struct):
    content: str
    title: str | None = None
    author: str | None = None
    published: str | None = None
    type: str = "article"
    sections: list[_Later | str] = []


class SiteReader:
    """A site module's reader for the page at `url`. If there is a `tab`, the page is open in it."""

    def __init__(self, call: Call, url: str, tab: str | None = None) -> None:
        self._call, self._url, self._tab = call, url, tab
        self._library = Library(call.caller)
        module = self._library.find(url) if url.startswith("http") else None
        # A host may be named `gitea` and run something else.
        self._module = None if module and module.for_software else module

    def functions(self, document: Document) -> list[str]:
        """The command lines of the site's module, or else of the module for the software that it runs."""
        module, where = self._module, []
        if not module and document.software:
            name, address = document.software
            module, where = self._library.find(name), ["--site", shlex.quote(address)]
        if not module or not module.trusted or module.for_software != bool(where):
            return []
        return [
            " ".join(["seedb call", module.site, one.name, *_required(one), *where])
            for one in module.functions
            if not one.reads_pages and not one.problem
        ]

    async def document(self, section: str | None) -> Document | None:
        """What the module's reader gives, or None to leave the page to the general one."""
        module = self._module
        function = module and next((one for one in module.functions if one.reads_pages), None)
        if not module or not function:
            return None
        if not module.trusted:
            self._call.note(f"{module.path} was not used: read it, then run `seedb lib trust`")
            return None
        try:
            page = await self._ask(module, function, {})
        except Error as error:
            if error.code in _FINAL:
                raise
            self._call.note(f"the reader of {module.site} failed, so this is the page itself: {error}")
            return None
        if not page:
            return None
        later = {one: one for one in page.sections if isinstance(one, str)}
        later |= {one.id: one.title or one.id for one in page.sections if isinstance(one, _Later)}
        document = Document(
            url=self._url,
            type=page.type,
            content=page.content,
            title=page.title or "",
            author=page.author or "",
            published=page.published or "",
            via=module.site,
            on_demand=later,
        )
        names = {name.lower(): id for id, title in later.items() for name in (title, id)}
        wanted = names.get((section or "").lower())
        if not wanted and not later and section and not re.fullmatch(r"s?\d+", section):
            # Try an unlisted section too. A reader that has no sections returns the same text again.
            wanted = section
        if wanted and any(parameter.name == "section" for parameter in function.parameters):
            part = await self._ask(module, function, {"section": wanted})
            if part and (later or part.content != page.content):
                document.content, document.on_demand, document.section = part.content, {}, section
        return document

    async def _ask(self, module: Module, function: Function, options: dict[str, Any]) -> _ReaderResult | None:
        call, heard = self._call, Collector()
        job = CallJob(
            caller=call.caller,
            timeout=call.timeout or 0,
            module=self._library.runnable(module),
            function=function,
        )

        async def one_call() -> AsyncIterator[list[Entry]]:
            yield [(None, Item({"url": self._tab or self._url, **options}, {}))]

        try:
            with call.off_the_clock():
                await Calls(job, call.daemon.service(Workers), heard).run(one_call())
        finally:
            for note in (item for item in heard.items if isinstance(item, Note)):
                call.note(note.text)
        lines = next((item.lines for item in heard.items if isinstance(item, Jsonl)), None)
        try:
            return msgspec.json.decode(lines.partition("\n")[0], type=_ReaderResult) if lines else None
        except msgspec.ValidationError as fault:
            message = f"{module.path}: read gave no page: {fault}"
            raise Error(Code.SCRIPT_ERROR, message, "return None, or a dict with `content`") from None


def _required(function: Function) -> list[str]:
    return [one.label for one in function.parameters if one.required and one.label != "--site"]
