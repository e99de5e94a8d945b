"""Refuses a screenshot or PDF that would show what text output hides, since pixels cannot be masked."""

import asyncio
import contextlib
from collections.abc import Iterator

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import DocumentGone, Json, Session
from seedb_daemon.core.call import Call
from seedb_daemon.guard.gate import Gate
from seedb_daemon.guard.rules import REST, sites_of
from seedb_daemon.guard.vault import VaultAccess
from seedb_daemon.tabs.model.view import look
from seedb_daemon.tabs.tab import Tab

# A smaller file is a counting pixel, which many pages load from the large sites.
_PIXEL_BYTES = 100


async def check_picture(tab: Tab, call: Call, *, with_title: bool = False) -> None:
    """With `with_title`, the file also holds the page's title and address."""
    await _refuse_denied_images(tab, Gate.of(call))
    if mask := call.daemon.service(VaultAccess).mask:
        view = await look(tab)
        shown = [line.text for line in view.lines] + [view.title, view.url] * with_title
        in_fields = await asyncio.gather(*(world.call("showsFilledSecret") for world in view.worlds.values()))
        if any(in_fields) or mask.apply(shown) != shown:
            message = "the page shows a secret of the vault, which a picture or PDF would hold"
            raise Error(Code.DENIED, message, "take its text, in which that is masked: seedb snapshot")


async def objection_to_picture(tab: Tab, call: Call) -> str | None:
    """Why the tab may not be pictured now, if it may not. For a stream, which asks again and again."""
    while True:
        try:
            await check_picture(tab, call)
        except DocumentGone:
            continue
        except Error as error:
            if error.code is not Code.DENIED:
                raise
            # The stream goes on, so this is no refusal for the audit.
            call.progress.refused = False
            return error.message
        return None


async def _refuse_denied_images(tab: Tab, gate: Gate) -> None:
    """`*` does not count, since most pages take their images from other hosts."""
    if any(rule.rule == "deny" and site != REST for site, rule in gate.policy.rules.items()):
        found = await asyncio.gather(*map(_images_of, tab.sessions))
        sites = {site for urls in found for url in urls if url.startswith("http") for site in sites_of(url)}
        gate.refuse_denied(site for site in sites if gate.policy.rule_for(site).site != REST)


async def _images_of(session: Session) -> list[str]:
    # A worker has no page, and a frame may have gone.
    with contextlib.suppress(Error):
        return list(_images_in((await session.send("Page.getResourceTree"))["frameTree"]))
    return []


def _images_in(tree: Json) -> Iterator[str]:
    for resource in tree["resources"]:
        is_pixel = 0 < resource.get("contentSize", 0) < _PIXEL_BYTES
        if resource["type"] in ("Image", "Media") and not (resource.get("failed") or is_pixel):
            yield resource["url"]
    for child in tree.get("childFrames", []):
        yield from _images_in(child)
