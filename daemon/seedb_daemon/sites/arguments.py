"""A function's command line: words to arguments, and back."""

import ast
import difflib
import json
import math
import shlex
from typing import Any

from seedb.common.errors import Code, Error
from seedb.protocol.modules import Function, Parameter

_SWITCH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_WANTED = {"int": "a whole number", "float": "a number", "bool": "true or false", "dict": "a JSON object"}


def bind(site: str, function: Function, words: list[str]) -> tuple[dict[str, Any], Parameter | None]:
    """Arguments by name, and the parameter that takes stdin if the first argument is `-`."""

    def refuse(message: str) -> Error:
        return Error(Code.USAGE, message, f"seedb call {site} {function.usage}")

    options = {parameter.flag: parameter for parameter in function.parameters}
    given: dict[str, Any] = {}
    values: list[str] = []
    piped = False
    rest = iter(words)
    for word in rest:
        if word == "--":
            values += rest
        elif not word.startswith("--") or " " in word.partition("=")[0]:
            piped |= word == "-" and not values
            values.append(word)
        else:
            name, equals, value = word.partition("=")
            name = name.replace("_", "-")
            negated = name not in options and options.get(name.replace("--no-", "--", 1))
            if negated and negated.type == "bool" and not equals:
                given[negated.name] = False
                continue
            if name not in options:
                close = difflib.get_close_matches(name, options, 1)
                raise refuse(
                    f"{function.name} has no option {name}" + (f"; did you mean {close[0]}?" if close else "")
                )
            parameter = options[name]
            found = value if equals else "true" if parameter.type == "bool" else next(rest, None)
            if found is None:
                raise refuse(f"{name} needs a value")
            if parameter.many:
                given.setdefault(parameter.name, []).extend(convert(parameter, found.split(",")))
            else:
                given[parameter.name] = convert(parameter, found)

    positional = [p for p in function.parameters if not p.option and p.name not in given]
    source = None
    if piped:
        if not positional:
            raise refuse(f"{function.name} takes no argument, so it cannot read them from stdin")
        source, values = positional.pop(0), values[1:]
    for parameter in positional:
        if values:
            count = len(values) if parameter.many else 1
            given[parameter.name] = convert(parameter, values[:count] if parameter.many else values[0])
            values = values[count:]
    if values:
        raise refuse(f"{function.name} does not take {values[0]!r}; quote an argument that has spaces")
    for parameter in function.parameters:
        if parameter.required and parameter.name not in given and parameter is not source:
            raise refuse(f"{function.name} needs {parameter.label}")
    return given, source


def convert(parameter: Parameter, value: Any) -> Any:
    """A word, or a field of a piped record, as the parameter's type."""
    if parameter.many:
        return [_convert_one(parameter, one) for one in (value if isinstance(value, list) else [value])]
    return _convert_one(parameter, value)


def _convert_one(parameter: Parameter, value: Any) -> Any:
    if parameter.type == "dict" and isinstance(value, dict):
        return value
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if parameter.choices:
        for fold in (str, str.lower):
            for choice in parameter.choices:
                if fold(str(choice)) == fold(text):
                    return choice
        wanted = "one of " + ", ".join(map(str, parameter.choices))
    else:
        wanted = _WANTED.get(parameter.type, "text")
        try:
            match parameter.type:
                case "str" | "path" if not isinstance(value, dict | list):
                    return text
                case "int":
                    return int(text)
                case "float" if math.isfinite(float(text)):
                    return float(text)
                case "bool":
                    return _SWITCH[text.lower()]
                case "dict" if isinstance(parsed := json.loads(text), dict):
                    return parsed
        except (ValueError, KeyError):
            pass
    raise Error(Code.BAD_VALUE, f"{parameter.label} cannot be {text[:200]!r}", f"give {wanted}")


def bind_example(function: Function, example: str) -> dict[str, Any]:
    """The arguments, by name, of an `@example` such as `search("sqlite", limit=5)`."""
    try:
        call = ast.parse(example, mode="eval").body
        if not isinstance(call, ast.Call) or ast.unparse(call.func) != function.name:
            raise ValueError(f"it is not a call of {function.name}")
        values = [ast.literal_eval(value) for value in call.args]
        given = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
        for parameter in function.parameters:
            if values and not parameter.option:
                given[parameter.name], values = (values, []) if parameter.spread else (values[0], values[1:])
        if values or given.keys() - {parameter.name for parameter in function.parameters}:
            raise ValueError("its arguments do not fit the signature")
        if missing := [p.name for p in function.parameters if p.required and p.name not in given]:
            raise ValueError(f"it lacks {missing[0]}")
    except (SyntaxError, ValueError) as error:
        hint = f'write it with plain values, as in: @example {function.name}("text", limit=5)'
        raise Error(Code.SCRIPT_ERROR, f"@example {example}: {error}", hint) from None
    return given


def example_line(function: Function, example: str) -> str:
    """An example as it is typed after `seedb call SITE`."""
    try:
        given = bind_example(function, example)
    except Error:
        return example
    words = [function.name]
    for parameter in function.parameters:
        value = given.get(parameter.name)
        texts = [
            v if isinstance(v, str) else json.dumps(v)
            for v in (value if isinstance(value, list) else [value])
        ]
        if value is None:
            continue
        if not parameter.option:
            words += texts
        elif isinstance(value, bool):
            words.append(parameter.flag if value else f"--no-{parameter.flag[2:]}")
        else:
            words += [parameter.flag, ",".join(texts)]
    return shlex.join(words)
