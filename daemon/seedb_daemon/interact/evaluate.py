"""`eval`: the caller's JavaScript, run once, in the page's own world."""

import re
import secrets
from typing import Any

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol import rpc
from seedb.protocol.snapshot import Eval, Value
from seedb_daemon.browsers.cdp import DocumentGone, Json, Session
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.locate import locate
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.model.element import Element
from seedb_daemon.tabs.runaway import stopped_if_cancelled
from seedb_daemon.tabs.tab import unknown_outcome
from seedb_daemon.tabs.world import own_world_function


@handles(Eval)
async def eval_command(request: Eval, call: Call) -> Value:
    tab = await call.tab()
    element = await locate(call, request.target) if request.target else None
    frame = element.frame if element else tab.part(Frames).main
    for guard in tab.guards:
        await guard(call, frame, element.sketch if element else "")
    call.if_late = Error(
        Code.TIMEOUT, "the script did not finish in time, and may still be running", "raise --timeout"
    )
    try:
        return Value(value=await evaluate(frame, request.js, element, request.args))
    except DocumentGone as fault:
        message = "the page navigated before the script gave its value"
        raise Error(Code.JS_ERROR, message, "it may have run: check with `seedb state`") from fault
    except Error as fault:
        if not await tab.is_lost():
            raise
        raise unknown_outcome(fault, "while the script ran") from fault


async def evaluate(
    frame: Frame,
    code: str,
    element: Element | None = None,
    args: list[Any] | None = None,
    truth: bool = False,
) -> Any:
    """The code's value as plain data or, with `truth`, whether JavaScript counts it as true."""
    context = await frame.own_context()
    session, group = frame.session, secrets.token_hex(8)
    common = {"uniqueContextId": context, "objectGroup": group, "userGesture": True, "awaitPromise": True}
    given = [{"value": _packed(args or [])}]
    given += [{"objectId": await element.own_object(group)}] if element else []
    try:
        source = await _runnable(code, bool(element), session)
        # REPL mode allows `await` at the top level.
        with stopped_if_cancelled(session):
            reply = await session.send("Runtime.evaluate", expression=source, replMode=True, **common)
        value = _value(reply)
        if "objectId" not in value:
            if isinstance(text := value.get("value"), str) and len(text) > limits.EVAL_BYTES and not truth:
                raise _too_large()
            odd = value.get("unserializableValue", "").removesuffix("n")
            return (odd or value.get("value")) if not (truth and odd in ("NaN", "-0", "0")) else False
        arguments = [{"objectId": value["objectId"]}, {"value": truth}, {"value": limits.EVAL_BYTES}, *given]
        with stopped_if_cancelled(session):
            reply = await session.send(
                "Runtime.callFunctionOn",
                functionDeclaration=own_world_function("evaluate"),
                arguments=arguments,
                **common,
            )
        return rpc.decode(_value(reply)["value"].encode(), object)
    except msgspec.DecodeError as fault:
        message = f"the script's value cannot be read: {fault}"
        raise Error(Code.JS_ERROR, message, "make the script give a string or a number") from fault
    finally:
        session.send("Runtime.releaseObjectGroup", objectGroup=group)


def _packed(value: Any) -> Any:
    """JSON data as nested lists alone, since `chrome.debugger` drops nulls and sorts an object's keys."""
    if isinstance(value, dict | list):
        kind, pairs = ("object", value.items()) if isinstance(value, dict) else ("list", enumerate(value))
        return [kind, *(part for key, item in pairs for part in (key, _packed(item)))]
    return [] if value is None else value


async def _runnable(code: str, with_element: bool, session: Session) -> str:
    """The code in a form that gives its value. Forms are only compiled here, so nothing runs twice."""

    async def compiles(source: str) -> bool:
        reply = await session.send(
            "Runtime.compileScript", expression=source, sourceURL="", persistScript=False
        )
        return "exceptionDetails" not in reply

    expression = "(\n" + code.strip().rstrip(";") + "\n)"
    if await compiles(f"async () => {expression}"):
        if not with_element:
            return expression
        code = f"const value = {expression}; return value instanceof Function ? value(...arguments) : value;"
    elif not with_element and await compiles(re.sub(r"\bawait\b", "", code)):
        # The block keeps `const x` from colliding with the page's, or with an earlier call's.
        return f"{{\n{code}\n}}"
    return f"(async function (el) {{\n{code}\n}})"


def _value(reply: Json) -> Json:
    if "exceptionDetails" not in reply:
        return dict(reply["result"])
    thrown = reply["exceptionDetails"].get("exception", {})
    text = str(thrown.get("value", thrown.get("description", reply["exceptionDetails"]["text"])))
    if text.startswith("seedb: too large"):
        raise _too_large()
    raise Error(Code.JS_ERROR, text.partition("\n    at ")[0][:2000], "mend the script, and run it again")


def _too_large() -> Error:
    size = limits.EVAL_BYTES // limits.MIB
    return Error(Code.TOO_LARGE, f"the script's value is over {size} MiB", "return a part of it")
