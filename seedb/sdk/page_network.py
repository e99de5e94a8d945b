"""A typed method for each command about a tab's cookies and traffic. docs/commands.md describes them."""

from collections.abc import Sequence
from typing import Any, TypedDict, Unpack

import msgspec

from seedb.protocol import cookies, network
from seedb.sdk.page_data import PageData


class CookieOptions(TypedDict, total=False):
    domain: str
    path: str
    expires: int
    http_only: bool
    secure: bool
    same_site: cookies.SameSite


class PageNetwork(PageData):
    async def cookies(self) -> list[cookies.Cookie]:
        """The cookies of the tab's site, HttpOnly ones too."""
        return await self._records(cookies.CookiesList())

    async def cookies_set(self, name: str, value: str, **attributes: Unpack[CookieOptions]) -> None:
        """Set a cookie for the tab's site."""
        await self.send(cookies.CookiesSet(name=name, value=value, **attributes))

    async def cookies_clear(self, name: str | None = None) -> None:
        """Remove the site's cookies, or those of one name."""
        await self.send(cookies.CookiesClear(name=name))

    async def net_log(
        self, filter: str | None = None, *, grep: str | None = None, all: bool = False, limit: int = 0
    ) -> list[network.LoggedRequest]:
        """The tab's requests."""
        return await self._records(network.NetLog(filter=filter, grep=grep, all=all, limit=limit))

    async def net_show(
        self,
        id: str,
        *,
        path: str | None = None,
        budget: int = 0,
        headers: bool = False,
        header: str | None = None,
        body: bool = False,
    ) -> Any:
        """One request of the log as a dict, with secrets masked; or only the body, or one named header."""
        request = network.NetShow(id=id, path=path, budget=budget, headers=headers, header=header, body=body)
        return (await self.send(request)).plain()

    async def net_wait(
        self, pattern: str, *, budget: int = 0, timeout: float | None = None
    ) -> network.RequestDetails:
        """Wait for a response, with secrets masked. `wait_response` gives it as it came."""
        return await self.send(network.NetWait(pattern=pattern, budget=budget), timeout)

    async def net_clear(self) -> None:
        """Empty the request log."""
        await self.send(network.NetClear())

    async def net_har(self, file: str) -> str:
        """Write the request log as a HAR file, and give its path."""
        return (await self.send(network.NetHar(file=file))).path

    async def net_route_add(
        self,
        pattern: str,
        *,
        abort: bool = False,
        status: int | None = None,
        body: str | None = None,
        header: Sequence[str] = (),
    ) -> network.RouteInfo:
        """Block, answer or change the matching requests from now on."""
        route = network.RouteAdd(pattern=pattern, abort=abort, status=status, body=body, header=list(header))
        return await self.send(route)

    async def net_route_list(self) -> list[network.RouteInfo]:
        """The tab's routes."""
        return await self._records(network.RouteList())

    async def net_route_rm(self, *ids: str, all: bool = False) -> None:
        """Remove routes."""
        await self.send(network.RouteRemove(ids=list(ids), all=all))

    async def inject_add(self, js: str) -> network.Injection:
        """Run a script in every frame: now, and in each new document."""
        return await self.send(network.InjectAdd(js=js))

    async def inject_list(self) -> list[network.Injection]:
        """The injected scripts."""
        return await self._records(network.InjectList())

    async def inject_rm(self, *ids: str, all: bool = False) -> None:
        """Stop injecting scripts."""
        await self.send(network.InjectRemove(ids=list(ids), all=all))

    async def cdp(
        self, method: str, params: dict[str, Any] | None = None, *, frame: str | None = None
    ) -> Any:
        """The result of one DevTools protocol command."""
        encoded = msgspec.json.encode(params or {}).decode()
        return (await self.send(network.Cdp(name=method, params=encoded, frame=frame))).value
