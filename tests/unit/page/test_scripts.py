"""Python names in-page functions by string, which neither mypy nor tsc can check."""

import ast
import functools
import re
from pathlib import Path

import seedb_daemon

DAEMON = Path(seedb_daemon.__file__).parent
[SCRIPTS] = DAEMON.glob("*/js")


def exported():
    lists = re.findall(r"export \{(.*?)\}", (SCRIPTS / "index.js").read_text("utf-8"), re.DOTALL)
    return set(re.findall(r"\w+", " ".join(lists)))


@functools.cache
def nodes():
    # A driver's own `call` goes to the extension, and an export's writes Python.
    paths = [
        path
        for path in DAEMON.rglob("*.py")
        if not {"extension", "export"} & set(path.relative_to(DAEMON).parts)
    ]
    return [node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))]


def called():
    """Each string that is passed as a `function` parameter, or follows `seedb.` in a script."""
    everything = nodes()
    positions = {}
    for node in everything:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            parameters = [ast.unparse(arg) for arg in node.args.args if arg.arg != "self"]
            if "function: str" in parameters:
                positions[node.name] = parameters.index("function: str")
    names = set()
    for node in everything:
        if isinstance(node, ast.Call):
            position = positions.get(ast.unparse(node.func).rpartition(".")[2], len(node.args))
            for argument in node.args[position : position + 1]:
                # A CDP method has a dot in its name.
                names.update(re.findall(r"^'(\w+)'$", ast.unparse(argument)))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            names.update(re.findall(r"\bseedb\.([a-z]+[A-Z]\w*)", node.value))
    return names


def test_every_function_that_python_calls_is_exported():
    assert called() - exported() == set()


def test_every_export_is_named_in_python():
    strings = {node.value for node in nodes() if isinstance(node, ast.Constant)}
    assert exported() - called() - strings == set()
