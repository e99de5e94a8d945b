"""Holds each tab's frames to the policy: a denied one is hidden, and input to one is judged first."""

from seedb_daemon.core.call import Call
from seedb_daemon.core.daemon import Service
from seedb_daemon.guard.gate import Gate
from seedb_daemon.guard.rules import PolicyFile
from seedb_daemon.tabs.frames import Frame
from seedb_daemon.tabs.tab import Tab


class FramePolicy(Service):
    async def start(self) -> None:
        self.daemon.tabs.on("added", self._equip)
        for tab in self.daemon.tabs.all.values():
            self._equip(tab)

    def _equip(self, tab: Tab) -> None:
        tab.rule_for = self.daemon.service(PolicyFile).level_of
        tab.frame_filters.append(_is_shown)
        tab.guards.append(_guard_input)


def _is_shown(frame: Frame) -> bool:
    inner = frame.parent and not frame.url.startswith("data:")
    return not inner or frame.tab.rule_for(frame.unreachable or frame.url) != "deny"


async def _guard_input(call: Call, frame: Frame, description: str) -> None:
    await Gate.of(call).admit_input(frame, description)
