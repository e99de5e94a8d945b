"""A browser's cookies."""

import contextlib
from collections.abc import AsyncIterator, Iterable

from seedb.common.errors import Code, Error
from seedb.protocol.cookies import Cookie
from seedb_daemon.browsers.cdp import CdpError, Json, Session
from seedb_daemon.browsers.devtools import DevtoolsBrowser
from seedb_daemon.cookies.formats import common_fields
from seedb_daemon.core.call import Call

Key = tuple[str, str, str, str | None]


def key_of(cookie: Cookie) -> Key:
    return cookie.domain, cookie.path, cookie.name, cookie.partition


class Jar:
    def __init__(self, session: Session) -> None:
        self._session = session

    async def read(self) -> dict[Key, Cookie]:
        found = [_from_chrome(one) for one in (await self._session.send("Storage.getCookies"))["cookies"]]
        found.sort(key=lambda cookie: (cookie.domain.lstrip("."), cookie.name, cookie.path))
        return {key_of(cookie): cookie for cookie in found}

    async def write(self, cookies: list[Cookie]) -> list[Cookie]:
        """Set cookies, and return those that Chrome silently dropped."""
        await self._send([_to_chrome(cookie) for cookie in cookies])
        kept = {_kept_as(cookie) for cookie in (await self.read()).values()}
        return [cookie for cookie in cookies if _kept_as(cookie) not in kept]

    async def remove(self, cookies: Iterable[Cookie]) -> None:
        # A partition's key has a second part, which a `Cookie` leaves out.
        await self._send(
            [
                _to_chrome(cookie, embedded) | {"expires": 1}
                for cookie in cookies
                for embedded in (True, False)
            ]
        )

    async def _send(self, cookies: list[Json]) -> None:
        try:
            await self._session.send("Storage.setCookies", cookies=cookies)
        except CdpError as fault:
            message = f"Chrome set none of the cookies: {fault.reason}"
            raise Error(Code.BAD_VALUE, message, "check their names, domains and paths") from fault


@contextlib.asynccontextmanager
async def opened(call: Call) -> AsyncIterator[Jar]:
    browser = await call.browser()
    if isinstance(browser, DevtoolsBrowser):
        yield Jar(browser.root)
    else:
        # An extension can speak CDP only through a tab.
        async with call.daemon.tabs.temporary(browser) as tab:
            yield Jar((await call.use(tab)).session)


def _kept_as(cookie: Cookie) -> tuple[str, str, str]:
    """A cookie's identity once stored. Chrome escapes the path, and drops the dot of `.localhost`."""
    return cookie.domain.lstrip("."), cookie.name, cookie.value


def _from_chrome(found: Json) -> Cookie:
    return Cookie(
        **{name: found[name] for name in ("name", "value", "domain", "path", "secure")},
        expires=None if found["session"] else int(found["expires"]),
        http_only=found["httpOnly"],
        same_site=found.get("sameSite"),
        partition=found.get("partitionKey", {}).get("topLevelSite"),
    )


def _to_chrome(cookie: Cookie, embedded: bool = True) -> Json:
    partition = cookie.partition and {"topLevelSite": cookie.partition, "hasCrossSiteAncestor": embedded}
    rest = {"expires": cookie.expires, "sameSite": cookie.same_site, "partitionKey": partition}
    return common_fields(cookie) | {name: value for name, value in rest.items() if value}
