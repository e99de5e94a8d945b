"""`upload`: gives files or a folder to a field, a chooser or a drop zone."""

import asyncio
import fnmatch
import itertools
import mimetypes
import os
from pathlib import Path

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.actions import Upload
from seedb_daemon.browsers.cdp import CdpError, Json
from seedb_daemon.interact.actions.act import Act, action
from seedb_daemon.interact.actions.drag import Carrier
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.model.element import Element
from seedb_daemon.tabs.world import Handle, World

_CHOOSER_SECONDS = 1.5
_COPY = 1
_FOLDER_MS = 10_000


def existing_files(names: list[str], act: Act) -> list[Path]:
    """The paths of these files and folders, once each is known to be readable."""
    if "files" in act.call.caller.asks:
        raise Error(Code.DENIED, "a local file needs the user's approval", "give it with `seedb upload`")
    paths = [act.call.caller.path(name) for name in names]
    for path in paths:
        if not (path.is_file() or path.is_dir()) or not os.access(path, os.R_OK):
            cause = "cannot be read" if path.exists() else "does not exist"
            raise Error(Code.BAD_VALUE, f"{path} {cause}", "name a file; relative paths start where you are")
        if path.is_dir():
            _check_folder(path)
    return paths


def _check_folder(folder: Path) -> None:
    entries = list(itertools.islice(folder.rglob("*"), limits.UPLOAD_ENTRIES + 1))
    if len(entries) > limits.UPLOAD_ENTRIES:
        message = f"{folder} holds over {limits.UPLOAD_ENTRIES} files and folders"
        raise Error(Code.TOO_LARGE, message, "upload it in parts")
    if not any(entry.is_file() for entry in entries):
        raise Error(Code.BAD_VALUE, f"{folder} holds no files", "name another folder")


@action(Upload)
async def upload(request: Upload, act: Act) -> str:
    paths = existing_files(request.files, act)

    async def route_of(element: Element) -> tuple[Element, Json]:
        return element, await element.call("uploadTarget")

    element, route = await act.ready(request.target, route_of)
    has_folder = any(path.is_dir() for path in paths)
    if route["input"]:
        misfits = route["isZone"] and has_folder != route["takesFolder"]
        if not (misfits and await _by_dropping(element, paths, act)):
            await give_files(element.sibling(route["input"]), paths, act)
    else:
        clicks = route["clicks"] and not has_folder
        ways = [_through_chooser, _by_dropping] if clicks else [_by_dropping, _through_chooser]
        if route["refuses"] or not (await ways[0](element, paths, act) or await ways[1](element, paths, act)):
            tried = "" if route["refuses"] else ": a click on it opened no chooser, and it takes no drop"
            hint = "name the file field itself, which may be hidden: input[type=file]"
            raise Error(Code.NOT_EDITABLE, f"{element} takes no files{tried}", hint)
    return f"gave {', '.join(path.name + '/' * path.is_dir() for path in paths)} to {element}"


async def give_files(field: Element, paths: list[Path], act: Act) -> None:
    facts = await field.call("fileInputInfo")
    if facts["disabled"]:
        raise Error(Code.DISABLED, f"{field} is disabled", "do what the page needs first")
    _check_count(paths, facts["multiple"], field)
    await act.begin(field)
    await _set_files(field.world, await field.handle(), paths, act)
    act.verified(field)


def _check_count(paths: list[Path], multiple: bool, element: Element) -> None:
    if len(paths) > 1 and not multiple:
        raise Error(Code.BAD_VALUE, f"{element} takes one file at a time", "upload them one by one")


def _is_accepted(name: str, accept: str) -> bool:
    """Whether a chooser would offer this file for that `accept` attribute. An unknown type might be."""
    wanted = [word.strip().lower() for word in accept.split(",") if "/" in word or word.strip()[:1] == "."]
    kind = mimetypes.guess_type(name)[0]
    return not wanted or any(
        name.lower().endswith(one) if one[0] == "." else not kind or fnmatch.fnmatch(kind, one)
        for one in wanted
    )


async def _set_files(world: World, field: Handle, paths: list[Path], act: Act) -> None:
    """Chrome heeds none of the field's attributes here, so they are checked first."""
    rules = await world.call("fileRules", field)
    folders = [path for path in paths if path.is_dir()]
    if rules["takesFolder"] and (len(paths), len(folders)) != (1, 1):
        raise Error(Code.BAD_VALUE, "that field takes one folder", "name the folder that holds the files")
    if folders and not rules["takesFolder"]:
        hint = f"name its files: {folders[0]}/*"
        raise Error(Code.BAD_VALUE, f"{folders[0]} is a folder, and that field takes files", hint)
    accept = "" if folders else rules["accept"]
    if unwanted := [path.name for path in paths if not _is_accepted(path.name, accept)]:
        act.notes.append(f"the field asks for {accept:.100}, so the site may refuse {', '.join(unwanted)}")
    if not act.tab.browser.shares_disk:
        await act.ask(world.call("setFiles", field, await asyncio.to_thread(_contents, paths)))
        return
    if folders and not act.tab.browser.has_window:
        # Chrome reads a folder only for the tab in front, and here nobody sees which that is.
        await act.tab.browser.activate(act.tab.target.key)
    listed = world.send("waitForFolder", field, _FOLDER_MS, returnByValue=True) if folders else None
    try:
        files = [str(path.resolve() if path.is_dir() else path) for path in paths]
        await act.send([world.session.send("DOM.setFileInputFiles", files=files, objectId=field.object_id)])
    except CdpError as fault:
        if "Not allowed" not in fault.reason:
            raise
        hint = 'in chrome://extensions, open seedb\'s Details and turn on "Allow access to file URLs"'
        raise Error(Code.UNSUPPORTED, "Chrome does not let the extension read files", hint) from fault
    held = reply["result"].get("value") if listed and (reply := await act.ask(listed)) else None
    if held is False:
        act.notes.append("unverified: Chrome is still reading the folder")
    elif held is not None and held != folders[0].resolve().name:
        message = "Chrome gave the page no folder: it reads one only for the tab in front"
        raise Error(Code.UNSUPPORTED, message, f"first: seedb tab activate {act.tab.id}")


def _contents(paths: list[Path]) -> list[Json]:
    """The files themselves, for a browser that cannot read this machine's disk."""
    if any(path.is_dir() for path in paths):
        raise Error(Code.UNSUPPORTED, "a remote browser cannot be given a folder", "name its files")
    if sum(path.stat().st_size for path in paths) > limits.REMOTE_UPLOAD_BYTES:
        message = f"an upload to a remote browser is at most {limits.REMOTE_UPLOAD_BYTES >> 20} MiB"
        raise Error(Code.TOO_LARGE, message, "use a browser on this machine")
    return [
        {"name": path.name, "type": mimetypes.guess_type(path)[0] or "", "base64": path.read_bytes()}
        for path in paths
    ]


async def _through_chooser(element: Element, paths: list[Path], act: Act) -> bool:
    await act.ready(element, HitTest(act).click)
    await act.tab.until(lambda: act.happened.chooser, _CHOOSER_SECONDS)
    if not act.happened.chooser:
        return False
    chooser, act.happened.chooser = act.happened.chooser, None
    if "backendNodeId" not in chooser:
        raise Error(
            Code.UNSUPPORTED, f"{element} opens a picker that only a person can use", "try a drop zone"
        )
    _check_count(paths, chooser["mode"] == "selectMultiple", element)
    world = await act.tab.part(Frames).by_id.get(chooser["frameId"], element.frame).world()
    await _set_files(world, await world.node(chooser["backendNodeId"]), paths, act)
    act.expects_change = False
    return True


async def _by_dropping(element: Element, paths: list[Path], act: Act) -> bool:
    if not act.tab.browser.shares_disk:
        return False
    point = await act.ready(element, HitTest(act).reach)
    await act.begin(element)
    act.mouse.at = point
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": _COPY}
    return await Carrier(act, data).drop(element.frame)
