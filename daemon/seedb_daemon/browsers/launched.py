"""A Chrome that seedb starts, with a profile of its own that keeps its logins."""

import asyncio
import contextlib
import json
import logging
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.files import private_folder, set_aside, write_whole
from seedb.common.places import Places
from seedb.protocol.browsers import BrowserInfo
from seedb.protocol.caller import Caller
from seedb.protocol.profiles import Profile, profile_folder
from seedb_daemon.browsers import pipe
from seedb_daemon.browsers.cdp import CdpError, Connection, Json
from seedb_daemon.browsers.devtools import DevtoolsBrowser
from seedb_daemon.browsers.executable import find_chrome
from seedb_daemon.browsers.profile_lock import wait_for_profile
from seedb_daemon.browsers.profile_store import proxy_of
from seedb_daemon.browsers.proxy import Proxy
from seedb_daemon.util.tasks import spawn

_EXIT_SECONDS = 10
_START_SECONDS = 60
_FLAGS = [
    "--no-first-run",
    "--no-default-browser-check",
    "--no-startup-window",
    "--hide-crash-restore-bubble",
    # Without it the pipe sets navigator.webdriver, and sites refuse to let a person sign in.
    "--disable-blink-features=AutomationControlled",
    # Keeps cookies that have no expiry date. The old tabs are removed before each start.
    "--restore-last-session",
    # Cookies must decrypt the same way with and without a desktop's keyring.
    "--password-store=basic",
    "--window-size=1280,900",
    # Input reaches a page before its first paint.
    "--allow-pre-commit-input",
    # The address bar's popups cost a second of CPU at launch, and RenderDocument slows each navigation.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,RenderDocument",
    # V8 starts with a small heap, and collects it again and again while a large page is read or left.
    # Its last compiler would also start on every new page's walk, and finish too late to help.
    "--js-flags=--initial-old-space-size=128 --invocation-count-for-turbofan=20000",
    # Lets a page offer tools.
    "--enable-features=WebMCP",
]


class LaunchedBrowser(DevtoolsBrowser):
    kind = "launched"
    drops_early_input = False
    # Chrome deletes session cookies as its last tab closes. On Linux a preference stops that, but Chrome on
    # macOS and Windows resets a preference that it did not sign. There, an unlisted tab stays open.
    holds_blank_tab = sys.platform != "linux"

    def __init__(
        self,
        name: str,
        connection: Connection,
        places: Places,
        process: subprocess.Popen[bytes],
        headless: bool,
        profile: Profile,
        proxy: Proxy | None,
    ) -> None:
        super().__init__(name, connection, places.state / "downloads")
        self.headless = headless
        self.has_window = not headless
        self.profile = profile
        self.last_used = time.monotonic()
        self.close_after = 0.0
        self._blank_tab: str | None = None
        self._proxy = proxy
        self._process = process
        self._ending: asyncio.Task[None] | None = None
        self.root.on("closed", self._end)

    @classmethod
    async def launch(cls, name: str, places: Places, caller: Caller, headless: bool) -> "LaunchedBrowser":
        folder = profile_folder(places, name)
        data = folder / "chrome"
        if len(os.fsencode(data.resolve())) > limits.PROFILE_PATH_BYTES:
            # SQLite cannot open a longer one, and Chrome would forget every login without a word.
            message = f"the path of the profile {name} is over {limits.PROFILE_PATH_BYTES} bytes"
            raise Error(Code.PROFILE, f"{message}, where Chrome keeps no logins", "use a shorter SEEDB_HOME")
        profile = Profile.load(folder)
        proxy = await asyncio.to_thread(proxy_of, places, name, profile) if profile.proxy else None
        command = [find_chrome(caller), f"--user-data-dir={data}", *_flags(caller, headless, profile)]
        await wait_for_profile(name, private_folder(data))
        command += _keychain_flags(data) if sys.platform == "darwin" else []
        shutil.rmtree(data / "Default" / "Sessions", ignore_errors=True)
        if not cls.holds_blank_tab:
            _keep_session_cookies(data / "Default" / "Preferences")
        gone = Error(Code.BROWSER_GONE, f"the browser {name} has ended", "start again with `seedb open URL`")
        with (folder / "chrome.log").open("wb") as log:
            env = caller.env | _variables(profile)
            process, connection = await pipe.start(command, env, log, lambda one: one.close(gone))
        browser = cls(name, connection, places, process, headless, profile, proxy)
        browser.close_after = caller.settings.close_after if headless else 0
        try:
            async with asyncio.timeout(_START_SECONDS):
                await browser.start()
        except (Error, TimeoutError) as fault:
            await browser.close()
            if isinstance(fault, Error) and fault.code == Code.PROFILE:
                raise
            said = (folder / "chrome.log").read_text(errors="replace").strip().splitlines()[-3:]
            message = "\n".join([f"{command[0]} did not start", *(line[:300] for line in said)])
            hint = "check SEEDB_CHROME and SEEDB_CHROME_ARGS"
            if "remote debugging is disallowed" in message:
                hint = "the policy RemoteDebuggingAllowed forbids it; use: seedb browser install"
            raise Error(Code.NO_BROWSER, message, hint) from fault
        logging.info("launched %s: pid %d", name, process.pid)
        return browser

    async def start(self) -> None:
        if self.holds_blank_tab:
            self._blank_tab = (await self.root.send("Target.createTarget", url="about:blank"))["targetId"]
        await super().start()
        if self._proxy:
            await self._proxy.serve_password(self.root)
        if self.profile.geolocation:
            await self.root.send(
                "Browser.setPermission", permission={"name": "geolocation"}, setting="granted"
            )
        # Branded Chrome ignores --load-extension.
        for folder in self.profile.extensions:
            try:
                await self.root.send("Extensions.loadUnpacked", path=folder)
            except CdpError as fault:
                hint = f"mend it, or leave it out: seedb profile update {self.name} --extension ''"
                raise Error(
                    Code.PROFILE, f"cannot load the extension {folder}: {fault.reason}", hint
                ) from fault

    def info(self) -> BrowserInfo:
        return BrowserInfo(name=self.name, kind=self.kind, pid=self._process.pid, headless=self.headless)

    def shows_only(self, key: str) -> bool:
        # A window on a desktop can be covered or minimised.
        return self.headless and self.keys == {key} and not self._blank_tab

    def _is_tab(self, info: Json) -> bool:
        return super()._is_tab(info) and info["targetId"] != self._blank_tab

    @property
    def is_closing(self) -> bool:
        return bool(self._ending)

    async def close(self) -> None:
        # Close by CDP, since a signal would lose the cookies of the last half minute.
        self.root.send("Browser.close")
        await asyncio.shield(self._end())

    def _end(self) -> asyncio.Task[None]:
        self._ending = self._ending or spawn(self._reap())
        return self._ending

    async def _reap(self) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            await asyncio.to_thread(self._process.wait, _EXIT_SECONDS)
        if sys.platform == "win32":
            self._process.kill()
        else:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        await asyncio.to_thread(self._process.wait)


def has_display(caller: Caller) -> bool:
    return sys.platform != "linux" or any(map(caller.env.get, ["DISPLAY", "WAYLAND_DISPLAY"]))


def _flags(caller: Caller, headless: bool, profile: Profile) -> list[str]:
    flags = [*_FLAGS, "--headless"] if headless else list(_FLAGS)
    if not headless and not has_display(caller):
        hint = "use `seedb browser launch --headless`, or set DISPLAY"
        raise Error(Code.NO_BROWSER, "there is no display for a browser window", hint)
    if sys.platform == "win32":
        # Started by an administrator, Chrome would start itself again and lose the pipe.
        flags.append("--do-not-de-elevate")
    elif os.geteuid() == 0:
        flags.append("--no-sandbox")
    try:
        flags += _split_flags(caller.settings.chrome_args)
    except ValueError as fault:
        raise Error(Code.USAGE, f"bad SEEDB_CHROME_ARGS: {fault}", "quote it as in a shell") from fault
    if profile.proxy:
        # Any of these would win over the profile's proxy.
        flags = [flag for flag in flags if not flag.startswith(("--no-proxy-server", "--proxy-"))]
        flags += Proxy.parse(profile.proxy).flags
    if profile.locale:
        languages = dict.fromkeys([profile.locale, profile.locale.partition("-")[0]])
        flags += [f"--lang={profile.locale}", f"--accept-lang={','.join(languages)}"]
    if profile.user_agent:
        flags.append(f"--user-agent={profile.user_agent}")
    if profile.extensions:
        flags.append("--enable-unsafe-extension-debugging")
    return _with_features_joined(flags + profile.args)


def _split_flags(text: str) -> list[str]:
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""
    return list(words)


def _with_features_joined(flags: list[str]) -> list[str]:
    """Merge repeated feature flags, since Chrome reads only the last of each."""
    name = "--disable-features="
    features = ",".join(flag.removeprefix(name) for flag in flags if flag.startswith(name))
    return [name + features, *(flag for flag in flags if not flag.startswith(name))]


def _keychain_flags(data: Path) -> list[str]:
    """Keep Chrome from asking for the macOS keychain, unless the profile's cookies need it."""
    mark = data / "seedb-mock-keychain"
    if not (data / "Local State").exists():
        mark.touch()
    return ["--use-mock-keychain"] if mark.exists() else []


def _keep_session_cookies(file: Path) -> None:
    """Set Chrome to restore sessions. Otherwise it deletes session cookies as its last tab closes."""
    try:
        preferences = json.loads(file.read_bytes())
    except FileNotFoundError:
        preferences = {}
    except ValueError:
        set_aside(file)
        preferences = {}
    if preferences.setdefault("session", {}).get("restore_on_startup") != 1:
        preferences["session"]["restore_on_startup"] = 1
        write_whole(file, json.dumps(preferences).encode())


def _variables(profile: Profile) -> dict[str, str]:
    """The profile's settings as variables. Unlike CDP, they also reach a popup's first script."""
    wanted = {"TZ": profile.timezone, "LANGUAGE": profile.locale and profile.locale.replace("-", "_")}
    return {name: value for name, value in wanted.items() if value}
