"""Checks a profile's settings as people type them, and gives each in one spelling."""

import difflib
import re
import zoneinfo
from collections.abc import Callable

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.caller import Caller
from seedb.protocol.profiles import Profile, ProfileChange
from seedb_daemon.browsers.proxy import Proxy

_OWN_FLAGS = ("--user-data-dir", "--remote-debugging-pipe", "--headless")


def changed(profile: Profile, request: ProfileChange, caller: Caller) -> Profile:
    """The profile with the request's values. An empty one removes its setting."""
    checks: dict[str, Callable[[str], str]] = {
        "proxy": _proxy,
        "locale": _locale,
        "timezone": _timezone,
        "user_agent": _user_agent,
        "viewport": lambda text: "{}x{}".format(*viewport(text)),
        "geolocation": lambda text: "{},{}".format(*geolocation(text)),
    }
    given = {name: text.strip() for name in checks if (text := getattr(request, name)) is not None}
    values: dict[str, object] = {name: checks[name](text) if text else None for name, text in given.items()}
    if "proxy" in values:
        values["proxy_password"] = None
    if request.extensions:
        values["extensions"] = [_extension(folder, caller) for folder in request.extensions if folder]
    if request.args:
        values["args"] = [_flag(flag) for flag in request.args if flag]
    return msgspec.structs.replace(profile, **values)


def viewport(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"(\d{1,5})\s*[x×,*]\s*(\d{1,5})", text, re.I)
    if not size or not all(1 <= int(side) <= limits.VIEWPORT_PIXELS for side in size.groups()):
        raise _bad("a viewport", text, f"write it like 1280x720, each from 1 to {limits.VIEWPORT_PIXELS}")
    return int(size[1]), int(size[2])


def geolocation(text: str) -> tuple[float, float]:
    place = re.fullmatch(r"([-+]?\d+(?:\.\d+)?)\s*[,; ]\s*([-+]?\d+(?:\.\d+)?)", text)
    if not place or abs(float(place[1])) > 90 or abs(float(place[2])) > 180:
        raise _bad("a position", text, "write latitude and longitude in degrees, like 52.52,13.405")
    return float(place[1]), float(place[2])


def _proxy(text: str) -> str:
    Proxy.parse(text)
    return text


def _locale(text: str) -> str:
    tag = re.fullmatch(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?(?:\.utf-?8)?", text.lower())
    if not tag:
        raise _bad("a locale", text, "write it like de, en-GB or zh-Hant-TW")
    return "-".join(filter(None, [tag[1], (tag[2] or "").title(), (tag[3] or "").upper()]))


def _timezone(text: str) -> str:
    zones = {zone.lower(): zone for zone in zoneinfo.available_timezones()}
    wanted = text.lower().replace(" ", "_")
    if wanted not in zones:
        close = [key for key in zones if key.endswith(f"/{wanted}")] or difflib.get_close_matches(
            wanted, zones
        )
        raise _bad("a time zone", text, f"write it like {zones[close[0]] if close else 'Europe/Berlin'}")
    return zones[wanted]


def _user_agent(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise _bad("a user agent", text, "use one line of ASCII")
    return text


def _extension(name: str, caller: Caller) -> str:
    folder = caller.path(name)
    if not (folder / "manifest.json").is_file():
        raise _bad("an unpacked extension", str(folder), "name the folder that holds its manifest.json")
    return str(folder)


def _flag(flag: str) -> str:
    if not flag.startswith("--") or not flag.isprintable():
        raise _bad("a flag", flag, "write it like --arg=--mute-audio")
    if flag.partition("=")[0] in _OWN_FLAGS:
        raise Error(Code.BAD_VALUE, f"seedb sets {flag.partition('=')[0]} itself", "leave it out")
    return flag


def _bad(what: str, text: str, hint: str) -> Error:
    return Error(Code.BAD_VALUE, f"{text[:200]!r} is not {what}", hint)
