"""The phones and tablets that `emulate --device` knows."""

import re
from typing import NamedTuple

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import Json


class Device(NamedTuple):
    name: str
    # The screen, upright, in CSS pixels.
    width: int
    height: int
    density: float

    def identity(self, chrome: str) -> Json:
        """The parameters of `Emulation.setUserAgentOverride`, for this major version of Chrome."""
        if self.name.startswith(("iPhone", "iPad")):
            kind, system = ("iPad", "OS") if self.name.startswith("iPad") else ("iPhone", "iPhone OS")
            agent = f"Mozilla/5.0 ({kind}; CPU {system} 18_5 like Mac OS X) AppleWebKit/605.1.15"
            agent += " (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1"
            return {"userAgent": agent, "platform": kind}
        agent = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko)"
        hints = {"platform": "Android", "platformVersion": "15.0.0", "architecture": "", "model": self.name}
        return {
            "userAgent": f"{agent} Chrome/{chrome}.0.0.0 Mobile Safari/537.36",
            "platform": "Linux armv81",
            "userAgentMetadata": {**hints, "mobile": True},
        }


_SCREENS = {
    (375, 667, 2): ["iPhone SE"],
    (375, 812, 3): ["iPhone X"],
    (414, 896, 2): ["iPhone 11"],
    (390, 844, 3): ["iPhone 12", "iPhone 12 Pro", "iPhone 13", "iPhone 13 Pro", "iPhone 14"],
    (393, 852, 3): ["iPhone 14 Pro", "iPhone 15", "iPhone 15 Pro", "iPhone 16", "iPhone"],
    (430, 932, 3): ["iPhone 14 Pro Max", "iPhone 15 Pro Max"],
    (402, 874, 3): ["iPhone 16 Pro", "iPhone 17", "iPhone 17 Pro"],
    (440, 956, 3): ["iPhone 16 Pro Max", "iPhone 17 Pro Max"],
    (768, 1024, 2): ["iPad Mini"],
    (820, 1180, 2): ["iPad", "iPad Air"],
    (1024, 1366, 2): ["iPad Pro"],
    (393, 851, 2.75): ["Pixel 5"],
    (412, 915, 2.625): ["Pixel 6", "Pixel 7", "Pixel 8", "Pixel"],
    (412, 923, 2.625): ["Pixel 9"],
    (360, 780, 3): ["Galaxy S23", "Galaxy S24", "Galaxy S25"],
}
_DEVICES = [Device(name, *screen) for screen, names in _SCREENS.items() for name in names]


def device_named(name: str) -> Device:
    for device in _DEVICES:
        if _letters(device.name) == _letters(name):
            return device
    hint = f"give a size with --viewport, or one of: {', '.join(device.name for device in _DEVICES)}"
    raise Error(Code.BAD_VALUE, f"there is no device {name[:80]!r}", hint)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
