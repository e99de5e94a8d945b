"""What a site module offers, read from its source without running it."""

import ast
import re
from typing import Any

import msgspec

from seedb.protocol.modules import Example, Function, Parameter

RESERVED = frozenset(
    "agent browser columns concurrency debug field har help keep output save-har tab timeout".split()  # noqa: SIM905
)
_SIMPLE = {"str": "str", "int": "int", "float": "float", "bool": "bool", "Path": "path", "dict": "dict"}
_LISTS = ("list", "List", "Sequence", "Iterable")
_TAG = re.compile(r"@(\w+)\s*(.*)")
_Definition = ast.FunctionDef | ast.AsyncFunctionDef


class Outline(msgspec.Struct):
    notes: str = ""
    pace: float = 0
    functions: list[Function] = []
    problem: str | None = None


def outline(source: bytes) -> Outline:
    try:
        found = _outline(ast.parse(source))
        # Fail here on a value that JSON cannot hold, or it would break the list of all sites.
        msgspec.json.encode(found)
        return found
    except SyntaxError as error:
        return Outline(problem=f"line {error.lineno}: {error.msg}")
    except (ValueError, RecursionError, MemoryError) as error:
        return Outline(problem=str(error) or "it is nested too deep")


def _outline(tree: ast.Module) -> Outline:
    names: dict[str, ast.expr] = {}
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                names[name] = value
    pace = _constant(names["PACE"], names) if "PACE" in names else 0
    if not isinstance(pace, int | float) or not 0 <= pace <= 3600:
        return Outline(
            problem=f"line {names['PACE'].lineno}: PACE must be a plain number of seconds, up to 3600"
        )
    public = {node.name: node for node in tree.body if isinstance(node, _Definition) and node.name[0] != "_"}
    return Outline(ast.get_docstring(tree) or "", pace, [_function(node, names) for node in public.values()])


def _function(node: _Definition, names: dict[str, ast.expr]) -> Function:
    function = Function(name=node.name, parameters=_parameters(node.args, names))
    prose = []
    for line in (ast.get_docstring(node) or "").splitlines():
        tag = _TAG.fullmatch(line.strip())
        match tag and (tag[1], *tag[2].partition(" ")[::2]):
            case ("example", _, _) if tag:
                function.examples.append(Example(tag[2]))
            case ("login", "optional" | "required" as need, why):
                function.login, function.login_note = need, why
            case ("login", word, why):
                function.login, function.login_note = "required", f"{word} {why}".strip()
            case ("writes", _, _):
                function.writes = True
            case ("test", "skip", why):
                function.skip = why or "marked @test skip"
            case ("evidence", "sample" | "recorded" | "live" as level, _):
                function.evidence = level
            case _:
                prose.append(line)
    function.help = "\n".join(prose).strip()
    if node.name == "read" and [p.name for p in function.parameters[:1]] == ["tab"]:
        function.reads_pages = True
        function.parameters[0] = Parameter(name="url", required=True)
    if taken := [p for p in function.parameters if p.option and p.flag[2:] in RESERVED]:
        function.problem = (
            f"line {node.lineno}: {taken[0].flag} is an option of `seedb call` itself; rename it"
        )
    return function


def _parameters(arguments: ast.arguments, names: dict[str, ast.expr]) -> list[Parameter]:
    def one(argument: ast.arg, default: ast.expr | None, *, option: bool = False) -> Parameter:
        parameter = Parameter(name=argument.arg, option=option, required=default is None)
        parameter.default = default and _constant(default, names)
        if argument.annotation:
            _apply(parameter, argument.annotation, names, set())
        else:
            parameter.type = _SIMPLE.get(type(parameter.default).__name__, "str")
            parameter.many = isinstance(parameter.default, list | tuple)
        return parameter

    positional = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    found = [one(*pair) for pair in zip(positional, defaults, strict=True)]
    if arguments.vararg:
        found.append(
            msgspec.structs.replace(one(arguments.vararg, None), many=True, spread=True, required=False)
        )
    return found + [
        one(*pair, option=True) for pair in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    ]


def _apply(parameter: Parameter, annotation: ast.expr, names: dict[str, ast.expr], seen: set[str]) -> None:
    """Set a parameter's type from its annotation. Of a union, `str` wins, since it takes any word."""
    match annotation:
        case ast.Name(name) if name in names:
            if name not in seen:
                seen.add(name)
                _apply(parameter, names[name], names, seen)
        case ast.Name(name) | ast.Attribute(_, name):
            parameter.many |= name in _LISTS
            parameter.type = _SIMPLE.get(name, "str")
        case ast.BinOp(left, ast.BitOr(), right):
            _apply_union(parameter, [left, right], names, seen)
        case ast.Subscript(ast.Name(name) | ast.Attribute(_, name), inner):
            members = inner.elts if isinstance(inner, ast.Tuple) else [inner]
            if name == "Literal":
                parameter.choices += [c for member in members if (c := _constant(member, names)) is not None]
            elif name in ("Optional", "Union"):
                _apply_union(parameter, members, names, seen)
            elif name == "Annotated" or name in _LISTS:
                parameter.many |= name in _LISTS
                _apply(parameter, members[0], names, seen)
            else:
                parameter.type = _SIMPLE.get(name, "str")
        case ast.Constant(str(quoted)):
            try:
                _apply(parameter, ast.parse(quoted, mode="eval").body, names, seen)
            except SyntaxError:
                return


def _apply_union(
    parameter: Parameter, members: list[ast.expr], names: dict[str, ast.expr], seen: set[str]
) -> None:
    for member in members:
        _apply(parameter, member, names, seen)
    if any(isinstance(member, ast.Name) and member.id == "str" for member in members):
        parameter.type, parameter.choices = "str", []


def _constant(node: ast.expr, names: dict[str, ast.expr]) -> Any:
    """The value of a literal, or of a module's name for one, if JSON can hold it."""
    try:
        value = ast.literal_eval(names.get(node.id, node) if isinstance(node, ast.Name) else node)
        return msgspec.json.decode(msgspec.json.encode(value))
    except (ValueError, TypeError, OverflowError, msgspec.DecodeError):
        return None
