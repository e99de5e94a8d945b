"""Help text: short, since a model pays for it."""

from seedb.cmdline.parser import unknown_command
from seedb.protocol.caller import Options
from seedb.protocol.catalog import Command, by_topic, commands
from seedb.protocol.parameters import CommandParameter, description, parameters, summary

_INTRO = """\
seedb: use the web through your own logged-in Chrome.

  seedb read URL                   a page as Markdown
  seedb open URL --snap            a tab, and its controls with refs
  seedb fill e1=text e2=true       act on them by ref
  seedb call SITE FUNCTION ARG     a site's data as JSONL"""


def help_text(topic: list[str]) -> str:
    name = " ".join(topic)
    if not name:
        return _overview()
    kind = commands().get(name)
    members = dict.fromkeys(one for one in commands().values() if one.command.startswith(name + " "))
    listed = _rows([(usage(member, options=True), summary(member)) for member in members])
    if members and not (kind and kind.command == name):
        return listed
    if not kind:
        raise unknown_command(name)
    parts = [f"seedb {usage(kind)}", description(kind), _explain(parameters(kind)), listed]
    return "\n\n".join(filter(None, parts))


def usage(kind: Command, options: bool = False) -> str:
    words = [one.usage for one in parameters(kind) if one.positional]
    if options:
        words += [f"[{one.flags[-1]}]" for one in parameters(kind) if not one.positional]
    return " ".join([kind.command, *words])


def explanation(parameter: CommandParameter) -> str:
    shown = parameter.default not in (None, "", []) and parameter.default is not False
    return parameter.description + (f" Default: {parameter.default}." if shown else "")


def _overview() -> str:
    parts = [_INTRO]
    for topic, kinds in by_topic().items():
        groups: dict[str, list[str]] = {}
        for kind in kinds:
            first, _, rest = kind.command.partition(" ")
            groups.setdefault(first, []).append(rest)
        names = [_group(first, rest) for first, rest in groups.items()]
        parts.append(f"{topic}: {', '.join(names)}")
    parts.append("On every command:\n" + _explain(parameters(Options)))
    return "\n\n".join([*parts, "`seedb help COMMAND` explains one. `seedb skill show` is a guide."])


def _group(first: str, rests: list[str]) -> str:
    choices = "|".join(filter(None, rests))
    return f"{first} [{choices}]" if choices and "" in rests else f"{first} {choices}".strip()


def _explain(declared: list[CommandParameter]) -> str:
    return _rows([(one.usage, explanation(one)) for one in declared])


def _rows(rows: list[tuple[str, str]]) -> str:
    width = min(28, max((len(left) for left, _ in rows), default=0))
    return "\n".join(f"  {left:{width}}  {right}" for left, right in rows)
