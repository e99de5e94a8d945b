"""Commands about profiles, and the settings that each keeps."""

import re
from pathlib import Path
from typing import Annotated

from seedb.common import files
from seedb.common.drafts import draft_in
from seedb.common.errors import Code, Error
from seedb.common.places import Places
from seedb.protocol.base import Done, Records, Request, Result, arg, opt

Name = Annotated[str, arg("The profile.")]
Yes = Annotated[bool, opt("Do not ask first.", "-y")]


class Profile(files.Stored, kw_only=True):
    """A profile's `profile.json`."""

    # In format 1, `proxy` held its password too.
    format: int = 2
    proxy: str | None = None
    # The vault's handle for the proxy's password.
    proxy_password: str | None = None
    locale: str | None = None
    timezone: str | None = None
    user_agent: str | None = None
    viewport: str | None = None
    geolocation: str | None = None
    extensions: list[str] = []
    args: list[str] = []

    @classmethod
    def load(cls, folder: Path) -> "Profile":
        return files.load(folder / "profile.json", cls, Code.PROFILE) or cls()

    def save(self, folder: Path) -> None:
        if folder.exists():
            files.save(folder / "profile.json", self)
            return
        # A folder without this file is a profile without a proxy, so the two appear together.
        with draft_in(files.private_folder(folder.parent), folder) as draft:
            files.save(draft / "profile.json", self)
            draft.rename(folder)


def profile_folder(places: Places, name: str) -> Path:
    # Windows drops a dot at the end, which would make two names one folder.
    if not re.fullmatch(r"\w[\w.-]{0,62}(?<!\.)", name):
        hint = "use up to 63 letters, digits, dots, dashes and underscores"
        raise Error(Code.USAGE, f"{name!r} cannot be a profile's name", hint)
    return places.state / "profiles" / name


def profile_folders(places: Places) -> list[Path]:
    return sorted(folder for folder in (places.state / "profiles").glob("[!.]*") if folder.is_dir())


class ProfileInfo(Result):
    name: str
    running: bool
    # With its password masked.
    proxy: str | None
    locale: str | None
    timezone: str | None
    user_agent: str | None
    viewport: str | None
    geolocation: str | None
    extensions: list[str]
    args: list[str]
    path: str

    def render(self) -> str:
        facts = {key: value for key, value in self.plain().items() if key not in ("name", "running")}
        lines = [f"{key}: {' '.join(v) if isinstance(v, list) else v}" for key, v in facts.items() if v]
        return "\n  ".join([self.name + " (running)" * self.running, *lines])


class ProfileList(Records[ProfileInfo]):
    """List the profiles: separate logins, each in a Chrome of its own."""

    command = "profile list"


class ProfileChange(Request[ProfileInfo], kw_only=True):
    writes = True
    name: Name
    proxy: Annotated[str | None, opt("Such as http://user:password@host:3128.", metavar="URL")] = None
    locale: Annotated[str | None, opt("Such as de-DE.")] = None
    timezone: Annotated[str | None, opt("Such as Europe/Berlin.", metavar="ZONE")] = None
    user_agent: Annotated[str | None, opt("The User-Agent header.", metavar="TEXT")] = None
    viewport: Annotated[str | None, opt("The page's size in CSS pixels.", metavar="WIDTHxHEIGHT")] = None
    geolocation: Annotated[str | None, opt("The position that pages get.", metavar="LAT,LON")] = None
    extensions: Annotated[list[str], opt("An unpacked extension.", "--extension", metavar="DIR")] = []
    args: Annotated[list[str], opt("A flag for Chrome.", "--arg", metavar="FLAG")] = []


class ProfileCreate(ProfileChange):
    """Make a profile. Use it with `--browser NAME`."""

    command = "profile create"


class ProfileShow(Request[ProfileInfo]):
    """Show a profile's settings."""

    command = "profile show"
    name: Name = "default"


class ProfileUpdate(ProfileChange):
    """Change a profile's settings, from its next launch on.

    An empty value removes a setting. `--extension` and `--arg` replace the whole list.
    """

    command = "profile update"


class ProfileRemoval(Request[Done]):
    writes = True
    name: Name
    yes: Yes = False


class ProfileClear(ProfileRemoval):
    """Wipe a profile's logins and browsing data, and keep its settings."""

    command = "profile clear"


class ProfileDelete(ProfileRemoval):
    """Delete a profile with its logins and settings."""

    command = "profile delete"


class Login(Request[Done]):
    """Show a site to the user, to log in or answer a challenge, and wait until they close it.

    A headless profile reopens with a window, which closes its tabs, and is headless again afterwards.
    With no display, the user takes the page over in `seedb dashboard`, and hands it back.
    """

    command = "login"
    default_timeout = 600
    url: Annotated[str, arg("The site or its address.", "SITE_OR_URL")]
