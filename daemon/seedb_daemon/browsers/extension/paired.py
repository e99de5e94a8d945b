"""The browsers that are paired with this home: their names, and waiting for them to connect."""

import asyncio
import itertools
import logging
import re
import shutil
from collections.abc import Callable
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from seedb.common import files
from seedb.common.errors import Code, Error
from seedb.common.places import Places
from seedb_daemon.browsers.browser import Browser, Target
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.browsers.extension import folder
from seedb_daemon.browsers.extension.driver import ExtensionBrowser

if TYPE_CHECKING:
    from seedb_daemon.browsers.extension.port import Port
    from seedb_daemon.browsers.registry import Browsers

_WAIT_SECONDS = 5
# An extension tries twice a second, so by then every browser that is open has found a new daemon.
_GATHER_SECONDS = 3
_BRANDS = ("Edge", "Brave", "Vivaldi", "Opera")


class _Hello(Struct):
    instance: str
    run: str
    name: str = ""
    brands: list[str] = []
    build: str = ""


class _Known(files.Stored):
    # The name of each browser profile that has connected, by the id that its extension made up.
    names: dict[str, str] = {}


class Paired:
    def __init__(self, places: Places, browsers: "Browsers") -> None:
        self.folder = places.state / "extension"
        self._browsers = browsers
        self._file = places.state / "extensions.json"
        self._known = _Known()
        self._port: Port | None = None
        self._pairing = asyncio.Lock()
        self._present: dict[str, ExtensionBrowser] = {}
        self._outdated: set[str] = set()
        self._arrival = asyncio.Event()
        self._expected_until = 0.0

    @property
    def installed(self) -> bool:
        return self._port is not None

    @property
    def was_installed(self) -> bool:
        """Unlike `installed`, this is known before `start`."""
        return self._file.exists()

    @property
    def names(self) -> list[str]:
        return list(self._known.names.values())

    @property
    def connected(self) -> list[ExtensionBrowser]:
        return [one for one in self._present.values() if self._browsers.connected.get(one.name) is one]

    async def start(self) -> None:
        if self.was_installed:
            await self.install()

    async def install(self) -> None:
        from seedb_daemon.browsers.extension.port import Port

        async with self._pairing:
            folder.renew(self.folder)
            if self._port:
                self._port.publish()
                return
            self._known = files.load_or_set_aside(self._file, _Known) or _Known()
            port = Port(self.folder / "pairing.json", self._greet)
            await port.open()
            self._port = port
            files.save(self._file, self._known)
            self._expect(_GATHER_SECONDS)

    async def uninstall(self) -> None:
        async with self._pairing:
            await self.close()
            self._known = _Known()
            self._file.unlink(missing_ok=True)
            shutil.rmtree(self.folder, ignore_errors=True)

    async def close(self) -> None:
        if self._port:
            await self._port.close()
            self._port = None

    async def gather(self) -> None:
        """Just after the daemon starts, wait briefly for the known browsers to connect."""
        left = self._expected_until - asyncio.get_running_loop().time()
        await self._until(lambda: len(self.connected) >= len(self.names), left)

    async def choose(self, name: str | None) -> Browser:
        """The paired browser of this name, or the only one that is open."""
        # Follow the browser by its id, since it may reconnect under another name.
        instance = next((id for id, one in self._known.names.items() if one == name), "")

        def candidates() -> list[ExtensionBrowser]:
            wanted = self._known.names.get(instance, name)
            return [one for one in self.connected if wanted in (None, one.name)]

        if not name and len(self.names) > 1:
            await self.gather()
        await self._until(candidates, _WAIT_SECONDS)
        if len(found := candidates()) > 1:
            message = f"several browsers are connected: {', '.join(sorted(one.name for one in found))}"
            raise Error(Code.NO_BROWSER, message, "choose one: seedb browser use NAME")
        if not found:
            raise self.away(name)
        return found[0]

    def away(self, name: str | None) -> Error:
        otherwise = "for a browser without the user's logins: seedb browser launch --headless"
        if self._outdated:
            hint = (
                "in chrome://extensions turn on Developer mode, then switch seedb on and press its reload "
                f"button; it must be loaded from {self.folder}"
            )
            return Error(Code.NO_BROWSER, "the extension is out of date and could not update itself", hint)
        if not self.names:
            hint = f"have the user follow the steps of `seedb extension install`; {otherwise}"
            return Error(Code.NO_BROWSER, "the extension is installed, but no browser has loaded it", hint)
        if others := ", ".join(one.name for one in self.connected):
            otherwise = f"or choose one that is ({others}): seedb browser use NAME"
        message = f"the user's browser {name or ' or '.join(self.names)} is not connected"
        return Error(Code.NO_BROWSER, message, f"ask them to open it, with the extension on; {otherwise}")

    async def _until(self, holds: Callable[[], object], seconds: float) -> None:
        try:
            async with asyncio.timeout(max(seconds, 0)):
                while not holds():
                    self._arrival.clear()
                    await self._arrival.wait()
        except TimeoutError:
            pass

    def _expect(self, seconds: float) -> None:
        self._expected_until = asyncio.get_running_loop().time() + seconds

    async def _greet(self, root: Session) -> None:
        hello = msgspec.convert(await root.send("hello"), _Hello)
        if hello.build != folder.build():
            # Ask for a reload only once. If it comes back unchanged, it was loaded from another folder.
            if hello.instance in self._outdated:
                root.send("show", outdated=True)
            else:
                self._outdated.add(hello.instance)
                self._expect(_WAIT_SECONDS)
                root.send("reload")
            return
        self._outdated.discard(hello.instance)
        # A copied profile folder gives two browsers one id.
        twin = self._present.get(hello.instance)
        instance = hello.run if twin and twin.run != hello.run else hello.instance
        if twin and instance == hello.instance:
            await twin.close()
        browser = self._present[instance] = ExtensionBrowser(self._name(instance, hello), root, hello.run)
        browser.on("gone", lambda _: self._left(instance))
        root.on("listed", lambda event: self._arrived(browser, event))
        root.send("welcome", name=browser.name)

    def _name(self, instance: str, hello: _Hello) -> str:
        """The name that it asks for, or its brand's, with a number if that is taken."""
        names = self._known.names
        former = names.get(instance)
        brand = next((one for one in _BRANDS if one in " ".join(hello.brands)), "chrome").lower()
        given = hello.name if re.fullmatch(r"\w[\w.-]{0,63}", hello.name) else former
        # A disconnected browser keeps its name, unless the user gives that name to another.
        taken = {name for id, name in names.items() if id != instance and (id in self._present or not given)}
        numbered = (f"{given or brand}-{number}" for number in itertools.count(2))
        free = (one for one in itertools.chain([given or brand], numbered) if one not in taken)
        name = next(one for one in free if one == former or self._browsers.is_free(one))
        self._known.names = {**{id: one for id, one in names.items() if one != name}, instance: name}
        files.save(self._file, self._known)
        if former and former != name:
            self._browsers.emit("renamed", former, name)
        return name

    def _arrived(self, browser: ExtensionBrowser, event: Json) -> None:
        logging.info("the extension of %s connected", browser.name)
        self._browsers.add(browser)
        browser.emit("listed", msgspec.convert(event["targets"], list[Target]))
        self._arrival.set()

    def _left(self, instance: str) -> None:
        logging.info("the extension of %s disconnected", self._present.pop(instance).name)
        self._expect(_GATHER_SECONDS)
