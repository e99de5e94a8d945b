"""Time pickers that have a list of hours beside a list of minutes."""

from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls import dates
from seedb_daemon.interact.actions.controls.field import Field
from seedb_daemon.interact.actions.controls.parts import click_part
from seedb_daemon.tabs.model.element import Element


async def pick_time(field: Field, time: str, act: Act) -> Element | None:
    """Click in each list of the open popup, and give the last option. None if the lists lack that time."""
    picked = None
    for column, label in enumerate(dates.time_labels(time, await field.ask(act, "timeColumns") or [])):
        # Each choice may draw the lists anew.
        await act.look()
        if not (option := await field.ask(act, "timeOption", column, label)):
            break
        picked = field.element.sibling(option)
        await click_part(picked, act)
    return picked
