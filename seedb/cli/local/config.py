import re

import msgspec

from seedb.cmdline.parser import Invocation
from seedb.common.settings import resolve
from seedb.protocol.base import Channel
from seedb.protocol.daemon import ConfigShow, Setting
from seedb.web.redact import MASK

_PASSWORD = re.compile(r"(://[^:/@]*:).*(?=@)|(password=)[^&]*")


async def show(request: ConfigShow, invocation: Invocation, channel: Channel) -> None:
    caller = invocation.caller
    settings, sources = resolve(invocation.options.as_settings(), caller.env, caller.cwd)
    for name, value in msgspec.structs.asdict(settings).items():
        value = _PASSWORD.sub(rf"\1\2{MASK}", value) if name in ("jobs", "base_url") and value else value
        await channel.emit(Setting(name=name, value=value, source=sources.get(name, "default")))
    places = caller.places
    source = "SEEDB_HOME" if caller.env.get("SEEDB_HOME") else "default"
    for name, place in {"config_folder": places.config, "state_folder": places.state}.items():
        await channel.emit(Setting(name=name, value=str(place), source=source))
