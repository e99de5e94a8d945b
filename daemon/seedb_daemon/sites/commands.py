"""`call` and the `lib` commands."""

import asyncio
import itertools
import re
import string
from collections.abc import AsyncIterator
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from seedb.common import files
from seedb.common.errors import Code, Error
from seedb.protocol import sites
from seedb.protocol.base import Done, Output
from seedb.protocol.modules import Function, Module, Parameter
from seedb.protocol.worker import CallJob, Item
from seedb.web.urls import origin_of, web_address
from seedb_daemon.core.call import Call, handles
from seedb_daemon.guard.gate import Gate
from seedb_daemon.sites import arguments, inputs
from seedb_daemon.sites.examples import Examples
from seedb_daemon.sites.library import PROJECT_FOLDER, Library
from seedb_daemon.sites.runner import Calls, Entry
from seedb_daemon.sites.workers import Workers
from seedb_daemon.util.hosts import canonical

_HELP = ("--help", "-h")


@handles(sites.CallFunction)
async def call_function(request: sites.CallFunction, call: Call) -> None:
    library = Library(call.caller)
    module = library.named(request.site)
    if _asks_for_help(request):
        text = (
            module.render()
            if request.function in _HELP
            else module.function(request.function).describe(module.site)
        )
        await call.emit(Output(text + "\n"))
        return
    module = library.runnable(module)
    function = module.function(request.function)
    if own := _own_options(request, function):
        # As a new call, its approval covers stdin.
        args = [*(f"--{name}={value}" for name, value in own.items()), *request.args]
        await call.run(msgspec.structs.replace(request, args=args, **dict.fromkeys(own)))
        return
    given, piped = arguments.bind(module.site, function, request.args)
    if not piped and (request.field or request.keep or request.rows):
        raise Error(
            Code.USAGE, "--field, --keep and --rows are for piped input", "give - as the first argument"
        )
    await admit_call(request, module, function, call)
    job = CallJob(
        caller=call.caller,
        timeout=call.timeout or 0,
        module=module,
        function=function,
        concurrency=request.concurrency if piped else 1,
        har=request.har and str(call.caller.path(request.har)),
        save_har=request.save_har and str(call.caller.path(request.save_har)),
    )

    async def entries() -> AsyncIterator[list[Entry]]:
        if not piped:
            yield [(None, Item(given, {}))]
            return
        keep = inputs.field_names(request.keep)
        columns = inputs.WantedColumns(request.field, keep, whole=piped.type == "dict" and not request.field)
        async for batch in inputs.batches(call, columns, inputs.rows_file(request.rows, call.caller)):
            good: list[Entry] = []
            for one in batch:
                try:
                    value = arguments.convert(piped, piped_value(one, piped, request.field))
                    good.append((one, Item({**given, piped.name: value}, one.kept(keep))))
                except Error as error:
                    await call.emit(one.failure(error))
            yield good

    await Calls(job, call.daemon.service(Workers), call).run(entries())


def runs_function(request: sites.CallFunction, call: Call) -> bool:
    """False if the handler would only print help, or hand the function its own options in a new call."""
    if _asks_for_help(request):
        return False
    library = Library(call.caller)
    return not _own_options(request, library.runnable(library.named(request.site)).function(request.function))


def _asks_for_help(request: sites.CallFunction) -> bool:
    words = request.args[: request.args.index("--")] if "--" in request.args else request.args
    return request.function in _HELP or bool(set(words) & set(_HELP))


def _own_options(request: sites.CallFunction, function: Function) -> dict[str, str]:
    """The given options of `call` that are also the function's own, which come first."""
    flags = {parameter.flag for parameter in function.parameters}
    given = {"rows": request.rows, "job": request.job}
    return {name: value for name, value in given.items() if value is not None and f"--{name}" in flags}


async def admit_call(request: sites.CallFunction, module: Module, function: Function, call: Call) -> None:
    call.progress.details.append(f"{module.site} {function.name}")
    gate = Gate.of(call)
    if any(parameter.type == "path" for parameter in function.parameters):
        gate.kinds.add("files")
    # The name of a module for software is no host, so only its requests are judged.
    if not request.har and not module.for_software:
        # Each request of the function is judged too. One approval of a `@writes` function covers them all.
        sites = [canonical(module.site)]
        call.progress.url = f"https://{module.site}"
        gate.refuse_denied(sites)
        # The module's helpers are the files beside it whose names start with an underscore.
        code = itertools.chain([Path(module.path)], Path(module.path).parent.glob("_*.py"))
        await gate.permit(sites if function.writes else [], [function.help], code=code)
    elif call.caller.asks:
        await gate.permit([], [function.help])
    # What a trusted module does is not the code of a chat's model.
    call.caller = msgspec.structs.replace(call.caller, asks=())


def piped_value(one: inputs.Input, parameter: Parameter, field: str | None) -> object:
    whole = parameter.type == "dict" and not field and not one.error
    return one.item if whole else one.value(field)


@handles(sites.LibList)
async def list_modules(request: sites.LibList, call: Call) -> AsyncIterator[Module]:
    library = Library(call.caller)
    if request.site:
        yield library.named(request.site)
        return
    for module in await asyncio.to_thread(library.modules):
        yield msgspec.structs.replace(module, among_others=True)


@handles(sites.LibFind)
async def find(request: sites.LibFind, call: Call) -> Module:
    library = Library(call.caller)
    return library.runnable(library.named(request.site))


@handles(sites.LibNew)
async def new(request: sites.LibNew, call: Call) -> sites.Created:
    url = web_address(request.site)
    site = (urlsplit(url).hostname or "").removeprefix("www.")
    if not re.fullmatch(r"[^\W_][\w.-]*", site):
        raise Error(Code.BAD_VALUE, f"{site!r} cannot name a module", "give a domain such as example.com")
    library = Library(call.caller)
    in_project = library.folders.get("project") or Path(call.caller.cwd) / PROJECT_FOLDER
    path = (in_project if request.project else library.folders["user"]) / f"{site}.py"
    if path.exists():
        raise Error(Code.BAD_VALUE, f"{path} exists already", f"edit it, or see: seedb lib list {site}")
    if (older := library.find(site)) and older.site == site:
        call.note(f"the lookup order now decides between this and {older.path}")
    skeleton = string.Template(Path(__file__).with_name("skeleton.py.txt").read_text("utf-8"))
    files.write_whole(path, skeleton.substitute(site=site, origin=origin_of(url)).encode())
    if request.project:
        library.trust([path])
    return sites.Created(site=site, path=str(path))


@handles(sites.LibTrust)
async def trust(request: sites.LibTrust, call: Call) -> Done:
    library = Library(call.caller)
    if "project" not in library.folders:
        message = f"there is no {PROJECT_FOLDER} in {call.caller.cwd} or above it"
        raise Error(Code.USAGE, message, "start one: seedb lib new SITE --project")
    folder = library.folders["project"]
    paths = sorted(path for path in folder.glob("*.py") if path.is_file())
    library.trust(paths)
    return Done(message=f"trusted in {folder}: {', '.join(path.name for path in paths) or 'no files'}")


@handles(sites.LibTest)
async def test(request: sites.LibTest, call: Call) -> None:
    await Examples(request, call.caller, call.timeout or 0, call.daemon.service(Workers), call).run()
