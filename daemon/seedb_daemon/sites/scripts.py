"""`run`: a script in a worker, with a large result written to a file."""

import importlib.util
import textwrap
import time
from pathlib import Path

import msgspec

from seedb.common import files, limits
from seedb.common.errors import Code, Error
from seedb.protocol import sites
from seedb.protocol.base import Output
from seedb.protocol.worker import ScriptJob
from seedb_daemon.core.call import Call, handles
from seedb_daemon.sites.workers import Workers


@handles(sites.Run)
async def run(request: sites.Run, call: Call) -> sites.Ran:
    source, filename, args = await _script(request, call)
    job = ScriptJob(
        caller=call.caller, timeout=call.timeout or 0, source=source, filename=filename, args=args
    )

    async def printed(text: str) -> None:
        await call.emit(Output(text))

    async with call.daemon.service(Workers).run(job, call) as worker:
        finished = await worker.result(printed)
    value, text = finished.value or (None, None)
    if text is None:
        text = (
            value if isinstance(value, str) else "" if value is None else msgspec.json.encode(value).decode()
        )
    if not request.max or len(text) <= request.max:
        return sites.Ran(value=value, text=text, status=finished.status)
    is_text = isinstance(value, str)
    name = time.strftime("run-%Y%m%d-%H%M%S") + (".txt" if is_text else ".json")
    path = files.numbered(call.caller.places.state / "results" / name)
    files.write_whole(path, text.encode() if is_text else msgspec.json.encode(value))
    summary = f"{_shape(value)}, {len(text):,} characters"
    start = text[: min(request.max, 300)]
    return sites.Ran(
        value={"path": str(path), "summary": summary}, text=f"{path}\n{summary}; it starts: {start}…"
    )


def _shape(value: object) -> str:
    if isinstance(value, list):
        return f"a list of {len(value):,}" + (f", the first {_shape(value[0])}" if value else "")
    if isinstance(value, dict):
        return "an object with " + ", ".join(list(value)[:20]) + "…" * (len(value) > 20)
    return "text" if isinstance(value, str) else "a plain value"


async def _script(request: sites.Run, call: Call) -> tuple[str, str, list[str]]:
    """The code, the name that its errors give, and its arguments."""
    name, *args = [request.file, *request.words] if request.file else request.words or [""]
    if not name:
        raise Error(Code.USAGE, "run needs code or a file", "write seedb run 'CODE', or seedb run -f FILE")
    if name == "-":
        data = b""
        while len(data) <= limits.MODULE_BYTES and (piece := await call.read()):
            data += piece
        filename = "<stdin>"
    elif request.file:
        filename = str(call.caller.path(name))
        if not Path(filename).is_file():
            raise Error(Code.BAD_VALUE, f"there is no file {filename}", "check the path")
        with open(filename, "rb") as file:
            data = file.read(limits.MODULE_BYTES + 1)
    else:
        return textwrap.dedent(name), "<code>", args
    if len(data) > limits.MODULE_BYTES:
        raise Error(
            Code.TOO_LARGE,
            f"{filename} is over {limits.MODULE_BYTES:,} bytes",
            "keep its data in another file",
        )
    try:
        return importlib.util.decode_source(data), filename, args
    except (SyntaxError, UnicodeError) as fault:
        raise Error(Code.BAD_VALUE, f"{filename} is not UTF-8 text", "save it as UTF-8") from fault
