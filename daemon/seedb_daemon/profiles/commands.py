"""The `profile` commands."""

import asyncio
import contextlib
import shutil
from collections.abc import AsyncIterator
from pathlib import Path

import msgspec

from seedb.common.drafts import draft_in
from seedb.common.errors import Code, Error
from seedb.common.vault import Vault
from seedb.protocol.base import Done
from seedb.protocol.profiles import (
    Profile,
    ProfileClear,
    ProfileCreate,
    ProfileDelete,
    ProfileInfo,
    ProfileList,
    ProfileRemoval,
    ProfileShow,
    ProfileUpdate,
    profile_folder,
    profile_folders,
)
from seedb_daemon.browsers.launched import LaunchedBrowser
from seedb_daemon.browsers.profile_lock import wait_for_profile
from seedb_daemon.browsers.profile_store import migrate_profiles, save_profile
from seedb_daemon.browsers.proxy import Proxy
from seedb_daemon.browsers.registry import DEFAULT_PROFILE
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.daemon import Service
from seedb_daemon.core.prompt import confirm
from seedb_daemon.profiles.values import changed


class ProfileMigration(Service):
    async def start(self) -> None:
        await asyncio.to_thread(migrate_profiles, self.daemon.places)


@handles(ProfileList)
async def list_profiles(request: ProfileList, call: Call) -> AsyncIterator[ProfileInfo]:
    for folder in profile_folders(call.daemon.places):
        yield _describe(folder, call)


@handles(ProfileShow)
async def show(request: ProfileShow, call: Call) -> ProfileInfo:
    return _describe(_existing(request.name, call), call)


@handles(ProfileCreate)
async def create(request: ProfileCreate, call: Call) -> ProfileInfo:
    folder = profile_folder(call.daemon.places, request.name)
    profile = await asyncio.to_thread(changed, Profile(), request, call.caller)
    if folder.exists():
        hint = f"change it with `seedb profile update {request.name}`, or choose another name"
        raise Error(Code.PROFILE, f"the profile {request.name} exists already", hint)
    if request.name in (*call.daemon.browsers.connected, *call.daemon.browsers.paired.names):
        raise Error(Code.PROFILE, f"{request.name} is the name of a connected browser", "choose another")
    await asyncio.to_thread(save_profile, call.daemon.places, folder, profile)
    return _describe(folder, call)


@handles(ProfileUpdate)
async def update(request: ProfileUpdate, call: Call) -> ProfileInfo:
    folder = _existing(request.name, call)
    profile = await asyncio.to_thread(changed, Profile.load(folder), request, call.caller)
    await asyncio.to_thread(save_profile, call.daemon.places, folder, profile)
    if _runs(request.name, call):
        call.note(f"it still runs with its old settings: seedb browser restart {request.name}")
    return _describe(folder, call)


@handles(ProfileClear)
async def clear(request: ProfileClear, call: Call) -> Done:
    folder = _existing(request.name, call)
    await _remove(folder / "chrome", f"Wipe the logins and browsing data of {request.name}?", request, call)
    return Done(message=f"cleared {request.name}")


@handles(ProfileDelete)
async def delete(request: ProfileDelete, call: Call) -> Done:
    folder = _existing(request.name, call)
    password = None
    # A profile whose settings are damaged can still be deleted.
    with contextlib.suppress(Error):
        password = Profile.load(folder).proxy_password
    await _remove(folder, f"Delete {request.name} with its logins and settings?", request, call)
    if password:
        await asyncio.to_thread(Vault(call.daemon.places).remove, password)
    call.daemon.tabs.give_up_browser(call.agent, request.name)
    return Done(message=f"deleted {request.name}")


async def _remove(doomed: Path, question: str, request: ProfileRemoval, call: Call) -> None:
    folder = profile_folder(call.daemon.places, request.name)
    _refuse_running(request.name, call)
    call.if_late = unconfirmed = Error(
        Code.USAGE,
        f"nothing was removed, since {request.command} needs a yes",
        f"if the user wants it: seedb {request.command} {request.name} --yes",
    )
    if not request.yes and not await confirm(call, question):
        raise unconfirmed
    call.if_late = None
    await wait_for_profile(request.name, folder / "chrome")
    _refuse_running(request.name, call)
    if doomed.exists():
        # Moved first, so that a launch never finds half a profile.
        with draft_in(folder.parent) as aside:
            doomed.rename(aside)
            await asyncio.to_thread(aside.unlink if aside.is_symlink() else lambda: shutil.rmtree(aside))


def _refuse_running(name: str, call: Call) -> None:
    if _runs(name, call):
        raise Error(Code.PROFILE, f"the profile {name} is running", f"first: seedb browser close {name}")


def _runs(name: str, call: Call) -> bool:
    browsers = call.daemon.browsers
    return isinstance(browsers.connected.get(name), LaunchedBrowser) or browsers.is_launching(name)


def _existing(name: str, call: Call) -> Path:
    folder = profile_folder(call.daemon.places, name)
    if name != DEFAULT_PROFILE and not folder.is_dir():
        hint = f"see `seedb profile list`, or make it: seedb profile create {name}"
        raise Error(Code.PROFILE, f"there is no profile {name!r}", hint)
    return folder


def _describe(folder: Path, call: Call) -> ProfileInfo:
    profile = Profile.load(folder)
    settings = msgspec.structs.asdict(profile)
    settings["proxy"] = profile.proxy and str(Proxy.parse(profile.proxy))
    del settings["format"], settings["proxy_password"]
    return ProfileInfo(name=folder.name, running=_runs(folder.name, call), path=str(folder), **settings)
