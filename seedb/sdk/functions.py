"""Running a site module's functions."""

import inspect
import sys
import traceback
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Generator, Iterator
from contextlib import aclosing
from pathlib import Path
from typing import Any

from seedb.common.errors import Code, Error
from seedb.common.streams import iterate
from seedb.protocol.modules import Function
from seedb.protocol.sites import LibFind
from seedb.sdk import browser, context
from seedb.sdk.lists import default_limit_note
from seedb.sdk.loader import load, user_files


def as_error(fault: BaseException) -> Error:
    """A seedb error as it is; anything else as SCRIPT_ERROR, with its place in the user's code."""
    while isinstance(fault, BaseExceptionGroup):
        fault = fault.exceptions[0]
    if isinstance(fault, Error):
        return fault
    frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(fault.__traceback__)]
    cause = str(fault)
    if isinstance(fault, SyntaxError):
        frames, cause = [*frames, (fault.filename or "", fault.lineno)], fault.msg
    place = next((f"{file}:{line}: " for file, line in reversed(frames) if file in user_files), "")
    message = f"{place}{type(fault).__name__}" + (f": {cause[:2000]}" if cause else "")
    return Error(Code.SCRIPT_ERROR, message, "mend the code there, and run it again")


async def invoke(code: Callable[..., Any], function: Function, given: dict[str, Any]) -> Any:
    """Call a function with arguments by name, as the daemon bound them. Gives what it returns."""
    positional: list[Any] = []
    named = {}
    for parameter in function.parameters:
        if parameter.name not in given:
            if not parameter.option and not parameter.spread:
                positional.append(inspect.signature(code).parameters[parameter.name].default)
            continue
        value = given[parameter.name]
        if parameter.type == "path" and value is not None:
            value = [Path(one) for one in value] if parameter.many else Path(value)
        if parameter.option:
            named[parameter.name] = value
        else:
            positional += value if parameter.spread else [value]
    if function.reads_pages:
        positional[0] = await browser.tab(positional[0])
    result = code(*positional, **named)
    return await result if inspect.isawaitable(result) else result


def records_of(result: Any) -> AsyncGenerator[Any, None]:
    """What a function yielded or returned, as a stream."""
    if isinstance(result, AsyncGenerator):
        return result
    if isinstance(result, AsyncIterable | Iterator | list | tuple):
        return iterate(result)
    return iterate([] if result is None else [result])


class _FunctionCall:
    """One call of a site's function: await it for the whole result, or iterate it for the records."""

    def __init__(self, site: str, name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> None:
        self._site, self._name, self._arguments, self._options = site, name, arguments, options
        self._default_limit: int | None = None

    def __await__(self) -> Generator[Any, None, Any]:
        return self._whole().__await__()

    async def _whole(self) -> Any:
        code, inner = await self._find()
        async with context.within(inner):
            result = await self._start(code)
            if isinstance(result, AsyncIterable | Iterator):
                result = [record async for record in records_of(result)]
            if isinstance(result, list):
                self._note_default_limit(len(result))
            return result

    async def __aiter__(self) -> AsyncGenerator[Any, None]:
        code, inner = await self._find()

        async def records() -> AsyncGenerator[Any, None]:
            count = 0
            async with aclosing(records_of(await self._start(code))) as found:
                async for record in found:
                    yield record
                    count += 1
            self._note_default_limit(count)

        try:
            async with aclosing(records()) as source:
                while True:
                    # Between records the consumer runs, and its requests are not this site's.
                    token = context.CURRENT.set(inner)
                    try:
                        record = await anext(source)
                    except StopAsyncIteration:
                        return
                    finally:
                        context.CURRENT.reset(token)
                    yield record
        finally:
            await inner.end()

    async def _start(self, code: Callable[..., Any]) -> Any:
        result = code(*self._arguments, **self._options)
        return await result if inspect.isawaitable(result) else result

    def _note_default_limit(self, count: int) -> None:
        if note := default_limit_note(count, self._default_limit, f"`limit` of {self._site} {self._name}"):
            print(note, file=sys.stderr)

    async def _find(self) -> tuple[Callable[..., Any], context.Context]:
        outer = context.current()
        module = await outer.call(LibFind(site=self._site))
        function = module.function(self._name)
        positional = [parameter.name for parameter in function.parameters if not parameter.option]
        if "limit" not in (*self._options, *positional[: len(self._arguments)]):
            self._default_limit = function.default_limit
        writes = outer.writes or function.writes
        inner = outer.child(caller=outer.as_caller(), site=module.site, pace=module.pace, writes=writes)
        return getattr(load(module), function.name), inner


class _Site:
    def __init__(self, site: str) -> None:
        self._site = site

    def __getattr__(self, name: str) -> Callable[..., _FunctionCall]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *arguments, **options: _FunctionCall(self._site, name, arguments, options)

    def __await__(self) -> Generator[Any, None, "_Site"]:
        """Let `await seedb.lib(site)` work too, since every other entry point is awaited."""
        yield from ()
        return self


def lib(site: str) -> _Site:
    """A site's functions, run in this process: `await lib(site).search("x")`, or `async for` over it."""
    return _Site(site)
