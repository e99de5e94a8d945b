"""seedb's scripts in one document, in an isolated world that the page can neither see nor change."""

import asyncio
import functools
import re
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.util import debug

# Each file is one JavaScript expression, which `./dev scripts` builds from the modules in js/.
_BUNDLES = Path(__file__).parent / "js" / "built"
# A world lasts through detaching, and so through a daemon restart. The next daemon must not inherit it.
WORLD_NAME = f"seedb {secrets.token_hex(4)}"
# Values travel as JSON text, because `chrome.debugger` drops an object's nulls and sorts its keys.
_CALL = """function (name, ...args) {
  return this[name](...args.map((arg) => (typeof arg === "string" ? JSON.parse(arg) : arg)));
}"""


_LOADER = 'globalThis[Symbol.for("load seedb")]'


class Handle(Struct):
    """An object in the page, as an argument."""

    object_id: str


class World:
    def __init__(self, session: Session, context_id: int, object_id: str, document: str) -> None:
        self.session = session
        self.context_id = context_id
        # Unlike a context's number, an object's id means nothing in the next document's process.
        self.object_id = object_id
        # A unique id of the document.
        self.document = document
        # The nodes that model/uncover.py has passed to the scripts, by kind.
        self.told: dict[str, set[int]] = {}
        # Fields that listen for `change` but not for blur or keys, so that leaving them only commits.
        self.awaiting_change: set[int] = set()
        self.frame_owners: dict[str, int] = {}
        # How many more nodes Chrome counts than the scripts do; None until they are first counted.
        self.unexplained_nodes: int | None = None
        self.own_document_object = ""
        # True once the page has painted, before which Chrome may drop input.
        self.takes_input = False

    @classmethod
    async def create(cls, session: Session, frame_id: str, announced: Json | None) -> "World":
        """`announced` is the world's context, if Chrome has told of it already."""
        if announced:
            context, where = announced["id"], {"uniqueContextId": announced["uniqueId"]}
        else:
            made = await session.send("Page.createIsolatedWorld", frameId=frame_id, worldName=WORLD_NAME)
            context, where = made["executionContextId"], {"contextId": made["executionContextId"]}
        # A document that is older than its session, or in a frame's own process, has no loader.
        for start in (f"{_LOADER}?.()", bundle()):
            asked = [
                session.send("Runtime.evaluate", expression=source, **where)
                for source in (start, "seedb.documentId")
            ]
            scripts, name = await asyncio.gather(*asked)
            if "objectId" in _result(scripts):
                break
        return cls(session, context, _result(scripts)["objectId"], _result(name)["value"])

    async def call(self, function: str, *args: Any) -> Any:
        return _result(await self.send(function, *args, returnByValue=True)).get("value")

    async def handle(self, function: str, *args: Any) -> Handle | None:
        """Like `call`, for a function that gives an element."""
        found = _result(await self.send(function, *args, objectGroup="seedb")).get("objectId")
        return Handle(found) if found else None

    def send(self, function: str, *args: Any, **how: Any) -> asyncio.Future[Json]:
        return self.session.send(
            "Runtime.callFunctionOn",
            functionDeclaration=_CALL,
            objectId=self.object_id,
            arguments=_arguments(function, args),
            awaitPromise=True,
            **how,
        )

    async def node(self, backend_id: int) -> Handle:
        found = await self.session.send(
            "DOM.resolveNode",
            backendNodeId=backend_id,
            executionContextId=self.context_id,
            objectGroup="seedb",
        )
        return Handle(found["object"]["objectId"])


async def call_by_loader(
    session: Session, context: Json, function: str, args: Sequence[Any]
) -> list[Any] | None:
    """A call that needs no `World`. Its value is in a list; None says that the document has no loader."""
    reply = await session.send(
        "Runtime.callFunctionOn",
        functionDeclaration=f"async (...args) => {_LOADER} && [await ({_CALL}).apply({_LOADER}(), args)]",
        uniqueContextId=context["uniqueId"],
        arguments=_arguments(function, args),
        awaitPromise=True,
        returnByValue=True,
    )
    return _result(reply).get("value")


def preload(session: Session) -> asyncio.Future[Json]:
    """Leave the scripts with Chrome, unrun. It then compiles them once, and not for each document."""
    source = f"{_LOADER} = () => {bundle()}"
    return session.send("Page.addScriptToEvaluateOnNewDocument", source=source, worldName=WORLD_NAME)


def _arguments(function: str, args: Sequence[Any]) -> list[Json]:
    if sink := debug.sink.get():
        sink.log("in page", function)
    return [{"value": function}, *map(_argument, args)]


def _argument(value: Any) -> Json:
    if isinstance(value, Handle):
        return {"objectId": value.object_id}
    return {"value": msgspec.json.encode(value).decode()}


def _result(reply: Json) -> Json:
    """The result of a call. An error from `commandError` carries its code, message and hint in its text."""
    if "exceptionDetails" not in reply:
        return dict(reply["result"])
    details = reply["exceptionDetails"]
    text = details.get("exception", {}).get("description") or details["text"]
    if refusal := re.match(r"Error: ([A-Z_]+)\x1f(.*)\x1f(.*)\x1f", text, re.DOTALL):
        raise Error(*refusal.groups())
    if text.startswith("RangeError: Maximum call stack"):
        raise Error(Code.TOO_LARGE, "the page is nested too deeply", "take a part with `seedb eval`")
    raise Error(Code.INTERNAL, f"seedb's script failed in the page: {text[:400]}", "please report it")


@functools.cache
def bundle() -> str:
    """An expression whose value has all that js/index.js exports. It runs the modules once per world."""
    exports = (_BUNDLES / "index.js").read_text("utf-8").strip()
    # An element with the id "seedb" would be a global of that name already, so a symbol marks the real one.
    return f'globalThis.seedb = globalThis[Symbol.for("seedb")] ??= {exports}'


@functools.cache
def own_world_function(name: str) -> str:
    """An expression for the default export of a file in js/own/. These run in the page's own world."""
    return (_BUNDLES / f"{name}.js").read_text("utf-8")
