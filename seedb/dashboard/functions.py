"""A site function in the shape of a tool: its schema, and the words of `call` that its arguments mean."""

from typing import Any

from seedb.cmdline.formats import to_json
from seedb.common.errors import Code, Error
from seedb.protocol.modules import Function, Module, Parameter

_TYPES = {"int": "integer", "float": "number", "bool": "boolean", "dict": "object"}


def listing(module: Module) -> list[dict[str, Any]]:
    return [
        {
            "site": module.site,
            "name": function.name,
            "description": function.help,
            "examples": [example.call for example in function.examples],
            "inputSchema": {
                "properties": {one.name: _schema(one) for one in function.parameters},
                "required": [one.name for one in function.parameters if one.required],
            },
            "annotations": {"destructiveHint": function.writes},
        }
        for function in module.functions
    ]


def _schema(parameter: Parameter) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": _TYPES.get(parameter.type, "string")}
    schema |= {"enum": parameter.choices} if parameter.choices else {}
    if parameter.many:
        return {"type": "array", "items": schema}
    return schema | ({} if parameter.default is None else {"default": parameter.default})


def words(function: Function, arguments: dict[str, Any]) -> list[str]:
    """Each value is joined to its flag, so that none is taken for an option or for stdin."""
    known = {parameter.name: parameter for parameter in function.parameters}
    if unknown := sorted(arguments.keys() - known.keys()):
        hint = f"{function.name} takes {', '.join(known) or 'nothing'}"
        raise Error(Code.USAGE, f"there is no parameter {unknown[0][:100]!r} here", hint)
    flags: list[str] = []
    rest: list[str] = []
    skipped = False
    for name, parameter in known.items():
        if (value := arguments.get(name)) is None:
            skipped |= not parameter.option
            continue
        values = value if parameter.many and isinstance(value, list) else [value]
        texts = [one if isinstance(one, str) else to_json(one) for one in values]
        # A list's flag splits its value at commas.
        if not parameter.many or not any("," in text for text in texts):
            flags += [f"{parameter.flag}={text}" for text in texts]
        elif parameter.option or skipped or rest:
            raise Error(Code.BAD_VALUE, f"a value of {name} cannot hold a comma", "give each value by itself")
        else:
            rest = ["--", *texts]
    return flags + rest
