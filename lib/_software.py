"""What the modules for software that many sites run share: which site is meant."""

import re

import seedb


def is_address(item: str) -> bool:
    return bool(re.match(r"(?i)https?://", item.strip()))


async def tab_on(site: str | None, item: str = "") -> seedb.Tab:
    """A tab whose `url` is on the site meant: that of `item` if it is an address, else `--site`."""
    place = (item if is_address(item) else site or "").strip()
    if not place:
        raise seedb.Error(
            "USAGE", "which site is meant?", "give --site URL, or an address in place of the name"
        )
    if re.match(r"(?i)(?!https?:)[a-z][\w+.-]*://|t\d+$", place):
        raise seedb.Error("BAD_VALUE", f"{place[:200]!r} is not a web address", "give --site https://HOST")
    return await seedb.tab(place)


def runs_other_software(response: seedb.Response, name: str) -> seedb.Error:
    """The error for a response that does not come from `name`. A refusal is raised as what it is."""
    if response.status not in (400, 404, 405):
        response.check()
    message = f"{response.url.partition('?')[0]} does not answer as a {name} site"
    return seedb.Error(
        "BAD_VALUE", message, "give --site the address that `seedb read` lists on one of its pages"
    )
