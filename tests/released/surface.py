"""Prints the public names of this checkout, in the form of names.txt. Run it at each release."""

import inspect

import msgspec.inspect

import seedb
from seedb.common.places import bundled
from seedb.common.settings import Settings
from seedb.mcp.tools import Tools
from seedb.protocol.agents import Mcp
from seedb.protocol.caller import Options
from seedb.protocol.catalog import commands
from seedb.protocol.parameters import parameters
from seedb_daemon.sites.signatures import outline


def surface():
    """Each public thing, with the names of its parts: flags, keys or parameters."""
    found = {"options": _flags(Options), "settings": Settings.__struct_fields__}
    for name, kind in commands().items():
        found[f"command {name}"] = _flags(kind)
        found[f"keys {name}"] = [key for one in kind.result_types() for key in _keys(one)]
        # Step files and the digests of `--once` hold these.
        found[f"fields {name}"] = kind.__struct_fields__
    things = {name: getattr(seedb, name) for name in seedb.__all__}
    for kind in (seedb.Tab, seedb.Response):
        things |= {f"{kind.__name__}.{name}": getattr(kind, name) for name in dir(kind) if name[0] != "_"}
    for name, thing in things.items():
        found[f"sdk {name}"] = inspect.signature(thing).parameters if inspect.isfunction(thing) else []
    found["codes"] = [f"{code}={seedb.Error(code, '').exit_status}" for code in seedb.Code]
    for mode in ("default", "all_tools", "read_only"):
        for tool in Tools(Mcp(**{mode: True} if mode != "default" else {}), False).listing():
            found[f"mcp {mode} {tool['name']}"] = tool["inputSchema"].get("properties", {})
    for path in sorted(bundled("lib").glob("[!_]*.py")):
        for function in outline(path.read_bytes()).functions:
            found[f"site {path.stem} {function.name}"] = [one.name for one in function.parameters]
    return {name: list(dict.fromkeys(parts)) for name, parts in found.items()}


def _flags(kind):
    return [flag for parameter in parameters(kind) for flag in parameter.flags]


def _keys(kind):
    return _keys_within(msgspec.inspect.type_info(kind), "")


def _keys_within(info, path):
    if isinstance(info, msgspec.inspect.StructType):
        for field in info.fields:
            yield path + field.encode_name
            yield from _keys_within(field.type, f"{path}{field.encode_name}.")
    for inner in [*getattr(info, "types", ()), *filter(None, [getattr(info, "item_type", None)])]:
        yield from _keys_within(inner, path)


if __name__ == "__main__":
    for name, parts in surface().items():
        print(f"{name}:", *parts)
