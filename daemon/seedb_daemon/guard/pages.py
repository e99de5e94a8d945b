"""What the policy needs to know about a tab: whose pages it shows, and whether they have changed."""

import asyncio
import hashlib

import msgspec

from seedb_daemon.browsers.cdp import DocumentGone
from seedb_daemon.guard.rules import sites_of
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.tab import Tab


def address_of(tab: Tab) -> str:
    main = _frames(tab)[:1]
    return main[0].unreachable or main[0].url if main else tab.target.url


def load_of(tab: Tab) -> str:
    return "".join(frame.loader for frame in _frames(tab)[:1]) + address_of(tab)


def sites_of_tab(tab: Tab) -> list[str]:
    """The site of its page. A blank popup counts as the page that opened it, which can write into it."""
    return sites_of(address_of(tab)) or (sites_of_tab(tab.opener) if tab.opener else [])


def sites_around(frame: Frame) -> list[str]:
    """The sites of the frame and of every frame above it."""
    if not frame.parent:
        return sites_of_tab(frame.tab)
    return _sites_of_inner(frame) + sites_around(frame.parent)


def sites_within(tab: Tab) -> list[str]:
    return sites_of_tab(tab) + [site for frame in _frames(tab)[1:] for site in _sites_of_inner(frame)]


async def state_of(tab: Tab, sites: list[str]) -> str:
    """A digest of the top document and these sites' frames: each load, its text and its fields."""
    frames = [
        frame for frame in _frames(tab) if not frame.parent or set(sites_around(frame)[:1]) <= set(sites)
    ]
    try:
        contents = await asyncio.gather(*(frame.call("approvalContent") for frame in frames))
    except DocumentGone:
        return ""
    loads = [(frame.loader, frame.url) for frame in frames]
    return hashlib.sha256(msgspec.json.encode([loads, contents])).hexdigest()


async def receivers(tab: Tab, x: float | None, y: float | None) -> list[str]:
    """What input that names no target would reach: the element at the point, else the one with the focus."""
    frames = [frame for frame in _frames(tab) if not frame.hidden()][: None if x is None else 1]
    found = await asyncio.gather(*(frame.call("describeInputTarget", x, y) for frame in frames))
    return [told for told in found if told]


def _sites_of_inner(frame: Frame) -> list[str]:
    return [] if frame.url.startswith("data:") else sites_of(frame.unreachable or frame.url)


def _frames(tab: Tab) -> list[Frame]:
    """The tab's frames, the top one first. There are none while it is not attached."""
    frames = tab.part(Frames).by_id.values() if tab.sessions else ()
    return sorted(frames, key=lambda frame: frame.parent_id is not None)
