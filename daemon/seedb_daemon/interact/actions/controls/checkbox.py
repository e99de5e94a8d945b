"""Checkboxes, switches, radio buttons and the ticks of a tree: click if need be, then read the state back."""

import re

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls.field import Field
from seedb_daemon.interact.actions.controls.options import matching, one_option
from seedb_daemon.interact.actions.hit_test import HitTest


async def set_checked(field: Field, wanted: bool, act: Act) -> bool:
    """False if there was nothing to do."""
    act.verified(field.element)
    state = await field.element.call("readChecked")
    if state is None:
        message = f"{field} does not say whether it is checked"
        raise Error(Code.BAD_VALUE, message, f"click it, and look: seedb click {field.element.ref}")
    if state != wanted:
        if field.radio and not wanted:
            raise Error(Code.BAD_VALUE, f"{field} cannot be unchecked", "check another of its group")
        await _click(field, act)
        if state == "mixed":
            await act.rest()
            if await field.ask(act, "readChecked") == (not wanted):
                await _click(field, act)

    async def confirm() -> None:
        if not (now := await act.again(field.element)):
            field.unverified(act, "then left the page, so its state was not read back")
        elif await now.call("readChecked") != wanted:
            how = "was clicked, but is still" if state != wanted else "has become"
            message = f"{field} {how} {'unchecked' if wanted else 'checked'}"
            raise Error(Code.BAD_VALUE, message, "the page refused it; see why: seedb snapshot --diff")

    act.checks.append(confirm)
    return bool(state != wanted)


async def _click(field: Field, act: Act) -> None:
    if tick := await field.element.call("tickOf"):
        await act.ready(field.element.sibling(tick), HitTest(act).click)
    else:
        field.element = await act.ready(field.element, HitTest(act).click)


async def choose_radio(group: Field, wanted: list[str], act: Act) -> list[str]:
    if len(wanted) > 1:
        raise Error(Code.BAD_VALUE, f"{group} takes one option", "name just one")
    radio = await radio_for(group, wanted[0])
    await set_checked(await Field.of(group.element.sibling(radio["element"])), True, act)
    return [radio["label"]]


async def radio_for(group: Field, label: str) -> Json:
    """The group's button with this label. 4 also means "4 stars", or the fourth of some that are alike."""
    radios: list[Json] = await group.element.call("radiosOf")
    if label.isdecimal() and not matching(radios, label):
        are_alike = len(radios) > 2 and len({(one["label"], one["value"]) for one in radios}) == 1
        for place, one in enumerate(radios, 1):
            counted = re.fullmatch(r"\D*(\d+)(?: (?:out )?of \d+)?\D*", one["label"])
            if are_alike:
                one["value"] = str(place)
            elif counted and int(counted[1]) in (place, place - 1):
                one["value"] = counted[1]
    radio = radios[one_option(group.element, radios, label)]
    return {**radio, "label": radio["label"] or label}
