"""Reaching a Gitea or Forgejo site. Its API ignores the browser's login, and its pages do not."""

import re
from typing import Any
from urllib.parse import urljoin

import _software
from _refusals import need_login, not_found
from _typedefs import Element

import seedb

REPO = r"[\w.-]+/(?!\.+(?![\w.-]))[\w.-]+"
# By the site's address, whether the user is signed in there.
_signed_in: dict[str, bool] = {}


class Forge:
    def __init__(self, tab: seedb.Tab, base: str) -> None:
        self._tab, self.base, self.signed_in = tab, base, _signed_in[base]

    async def api(self, path: str, **params: Any) -> seedb.Response | None:
        """The API's answer to a guest. None if it withholds what the user may see on the site's pages."""
        response = await self._tab.request(f"{self.base}/api/v1/{path}", params=params)
        if response.status not in (401, 403, 404):
            return response.check()
        if self.signed_in:
            return None
        if response.status == 404:
            raise self._missing(path.removeprefix("repos/"))
        raise need_login(f"{self.base}/user/login", "this site shows it only to signed-in users")

    async def web(self, path: str, **params: Any) -> seedb.Response:
        """What the site's own pages would be given."""
        response = await self._tab.request(f"{self.base}/{path}", params=params)
        if response.url.startswith(f"{self.base}/user/login"):
            raise need_login(f"{self.base}/user/login")
        if response.status == 404:
            raise self._missing(path)
        return response.check()

    async def html(self, path: str, **params: Any) -> Element:
        response = await self.web(path, **params)
        return seedb.parse_html(response.text, response.url)

    def repo(self, item: str) -> str:
        """`owner/name`, from itself or from an address in the repository."""
        found = re.match(rf"({REPO})(?:[/?#]|$)", self.path(item))
        if not found or found[1].startswith(("./", "../")):
            raise seedb.Error(
                "BAD_VALUE", f"{item[:200]!r} is not a repository", "give owner/name, or its address"
            )
        return found[1].removesuffix(".git")

    def issue(self, item: str) -> tuple[str, str]:
        """The repository and number of an issue or pull request."""
        if not (found := re.match(rf"{REPO}(?:#|/issues/|/pulls/)(\d+)\b", self.path(item))):
            raise seedb.Error(
                "BAD_VALUE", f"{item[:200]!r} is not an issue", "give owner/name#number, or its address"
            )
        return self.repo(item), found[1]

    def path(self, item: str) -> str:
        """An address without the site's part, or a name as it is."""
        folder = re.sub(r"^https?://[^/]+", "", self.base)
        return re.sub(rf"(?i)^https?://[^/]+{re.escape(folder)}/", "", item.strip())

    def _missing(self, path: str) -> seedb.Error:
        if self.signed_in:
            return not_found(f"the site shows you no {path}")
        hint = f"check the name; if it is private, sign in: seedb login {self.base}/user/login"
        return seedb.Error("NOT_FOUND", f"the site shows guests no {path}", hint)


async def forge(site: str | None, item: str = "") -> Forge:
    """The site that is meant. Every page of it states its folder, and offers a user to sign out."""
    tab = await _software.tab_on(site, item)
    base = next((known for known in _signed_in if f"{tab.url}/".startswith(f"{known}/")), None)
    if not base:
        response = await tab.request(tab.url)
        if not (folder := re.search(r"""\bappSubUrl: ['"]([^'"]*)['"]""", response.text)):
            raise _software.runs_other_software(response, "Gitea or Forgejo")
        base = urljoin(response.url, "/" + folder[1].replace("\\", "").strip("/")).rstrip("/")
        _signed_in[base] = bool(re.search(r"""(href|data-url)=["'][^"']*/user/logout""", response.text))
    return Forge(tab, base)


def total(response: seedb.Response) -> int | None:
    return seedb.parse_count(response.headers.get("x-total-count"))
