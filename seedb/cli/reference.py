"""Prints docs/commands.md from the request types."""

from seedb.cmdline.help import explanation, usage
from seedb.common.errors import CODES_BY_EXIT
from seedb.protocol.caller import Options
from seedb.protocol.catalog import by_topic
from seedb.protocol.parameters import CommandParameter, description, parameters


def reference() -> str:
    parts = ["# Commands", "Generated from the request types by `./dev docs`.", "## On every command"]
    parts.append(_table(parameters(Options)))
    for topic, kinds in by_topic().items():
        parts.append(f"## {topic}")
        for kind in kinds:
            also = "".join(f" Also `seedb {alias}`." for alias in kind.aliases)
            parts += [f"### `{usage(kind)}`", description(kind) + also, _table(parameters(kind))]
    rows = [f"| {status} | `{'`, `'.join(codes.split())}` |" for status, codes in CODES_BY_EXIT.items()]
    parts += ["## Exit status", "\n".join(["| Exit | Error codes |", "|---|---|", *rows])]
    return "\n\n".join(filter(None, parts)) + "\n"


def _table(declared: list[CommandParameter]) -> str:
    cells = [(f"`{one.usage}`", explanation(one)) for one in declared]
    rows = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in cells]
    return "\n".join(["| Parameter | Meaning |", "|---|---|", *rows]) if rows else ""


if __name__ == "__main__":
    print(reference(), end="")
