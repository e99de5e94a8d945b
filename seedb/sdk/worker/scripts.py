"""The job that `seedb run` gives: Python with top-level `await` and `return`."""

import ast
import asyncio
import inspect
import sys
from collections.abc import AsyncIterable, Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import msgspec

import seedb
from seedb.protocol.base import Result
from seedb.protocol.worker import Finished, ScriptJob
from seedb.sdk import context
from seedb.sdk.functions import records_of
from seedb.sdk.loader import user_files
from seedb.sdk.worker.link import Link, Timer

_RETURN = "__seedb_return__"


class _Returned(BaseException):
    """A top-level `return`. The script stays a module, so its names are globals as in any other."""


class _Returns(ast.NodeTransformer):
    def visit_Return(self, node: ast.Return) -> ast.AST:
        signal = ast.Call(ast.Name(_RETURN, ast.Load()), [node.value or ast.Constant(None)], [])
        return ast.copy_location(ast.Raise(signal), node)

    def visit_FunctionDef(self, node: ast.AST) -> ast.AST:
        return node

    visit_AsyncFunctionDef = visit_ClassDef = visit_FunctionDef


def compile_script(source: str, filename: str) -> CodeType:
    tree = ast.parse(source, filename)
    if tree.body and isinstance(last := tree.body[-1], ast.Expr):
        tree.body[-1] = ast.copy_location(ast.Return(last.value), last)
    tree = ast.fix_missing_locations(_Returns().visit(tree))
    code: CodeType = compile(tree, filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return code


def run_script(job: ScriptJob, link: Link) -> Finished:
    user_files.add(job.filename)
    code = compile_script(job.source, job.filename)
    script = sys.modules["__main__"] = ModuleType("__main__")
    vars(script).update({"seedb": seedb, "__file__": job.filename, _RETURN: _Returned})
    context.args[:] = job.args
    sys.argv = [job.filename, *job.args]
    sys.path.insert(0, str(Path(job.filename).parent.absolute()))
    link.relay_stdout()
    context.CURRENT.set(context.Context(caller=job.caller))

    async def finish(value: Any) -> Any:
        timer = Timer(link, job.timeout)
        clock = context.current().clock = timer.start()
        try:
            try:
                value = await value if inspect.isawaitable(value) else value
            except _Returned as returned:
                value = await returned.args[0] if inspect.isawaitable(returned.args[0]) else returned.args[0]
            if isinstance(value, AsyncIterable | Iterator):
                return [record async for record in records_of(value)]
            return value
        except asyncio.CancelledError as fault:
            raise timer.error(clock) or fault from None

    try:
        # A script with no top-level `await` runs here, outside any loop, so it may start its own.
        try:
            value = eval(code, vars(script))
        except _Returned as returned:
            value = returned.args[0]
        value = asyncio.run(finish(value))
    except SystemExit as leaving:
        if isinstance(leaving.code, int | None):
            return Finished(status=leaving.code or 0)
        raise
    text = value.render() if isinstance(value, Result) else None
    return Finished(
        [msgspec.to_builtins(value.plain() if isinstance(value, Result) else value, enc_hook=str), text]
    )
