from pathlib import Path

from typer import _completion_shared as scripts

from seedb.cli.completion import VARIABLE
from seedb.cmdline.parser import Invocation
from seedb.common.errors import Code, Error
from seedb.protocol.agents import CompletionInstall, CompletionShow
from seedb.protocol.base import Channel, Done

_SHELLS = ("bash", "zsh", "fish", "powershell", "pwsh")


async def install(request: CompletionInstall, invocation: Invocation, channel: Channel) -> Done:
    shell, path = scripts.install(request.shell or _shell(invocation), "seedb", VARIABLE)
    return Done(message=f"{shell} completion is in {path}, and works in a new terminal")


async def show(request: CompletionShow, invocation: Invocation, channel: Channel) -> Done:
    shell = request.shell or _shell(invocation)
    return Done(message=scripts.get_completion_script(prog_name="seedb", complete_var=VARIABLE, shell=shell))


def _shell(invocation: Invocation) -> str:
    name = Path(invocation.caller.env.get("SHELL", "")).stem
    if name not in _SHELLS:
        raise Error(Code.USAGE, "$SHELL names no shell that seedb knows", "add bash, zsh, fish or powershell")
    return name
