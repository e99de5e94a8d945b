from pathlib import Path

from seedb.cmdline.parser import Invocation
from seedb.common.files import numbered, write_whole
from seedb.common.places import bundled
from seedb.protocol.agents import SkillInstall, SkillInstalled, SkillShow
from seedb.protocol.base import Channel, Done

_SKILL = bundled("skill") / "seedb"


async def install(request: SkillInstall, invocation: Invocation, channel: Channel) -> SkillInstalled:
    caller = invocation.caller
    # Claude Code reads the first. Codex, Cursor, Copilot, Gemini CLI and OpenCode read the second.
    usual = [f"{caller.env.get('CLAUDE_CONFIG_DIR') or '~/.claude'}/skills", "~/.agents/skills"]
    folders = [caller.path(name) / "seedb" for name in ([request.folder] if request.folder else usual)]
    for folder in folders:
        for source in [*_SKILL.glob("*.md"), *_SKILL.glob("examples/*.py")]:
            _copy(source, folder / source.relative_to(_SKILL), channel)
    return SkillInstalled(paths=[str(folder) for folder in folders])


async def show(request: SkillShow, invocation: Invocation, channel: Channel) -> Done:
    channel.note(f"its examples are in {_SKILL}")
    return Done(message=(_SKILL / "SKILL.md").read_text("utf-8"))


def _copy(source: Path, target: Path, channel: Channel) -> None:
    content = source.read_bytes()
    if target.exists() and target.read_bytes() != content:
        # The user may have edited it.
        kept = numbered(target.with_name(f"{target.name}.old"))
        write_whole(kept, target.read_bytes(), private=False)
        channel.note(f"the former one is now {kept}")
    write_whole(target, content, private=False)
