"""The settings of a profile that Chrome takes tab by tab."""

from collections.abc import Awaitable
from typing import Any

from seedb_daemon.browsers.cdp import Session
from seedb_daemon.browsers.launched import LaunchedBrowser
from seedb_daemon.profiles.values import geolocation, viewport
from seedb_daemon.tabs.tab import Part


class Emulation(Part):
    def prepare(self, session: Session) -> list[Awaitable[Any]]:
        if not isinstance(self.tab.browser, LaunchedBrowser):
            return []
        profile = self.tab.browser.profile
        # Not awaited: Chrome refuses these where another tab has set them for the same process.
        if profile.locale:
            session.send("Emulation.setLocaleOverride", locale=profile.locale)
        if profile.timezone:
            session.send("Emulation.setTimezoneOverride", timezoneId=profile.timezone)
        ready: list[Awaitable[Any]] = []
        if profile.viewport and session.kind == "page":
            width, height = viewport(profile.viewport)
            size = {"width": width, "height": height, "deviceScaleFactor": 0, "mobile": False}
            ready.append(session.send("Emulation.setDeviceMetricsOverride", **size))
        if profile.geolocation and session.kind == "page":
            north, east = geolocation(profile.geolocation)
            place = {"latitude": north, "longitude": east, "accuracy": 10}
            ready.append(session.send("Emulation.setGeolocationOverride", **place))
        return ready
