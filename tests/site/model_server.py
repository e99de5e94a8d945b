"""A scripted model on loopback, which speaks OpenAI's Chat Completions and Anthropic's Messages, streamed.

A script is a list of turns. A turn is text, a `Call`, a tuple of those, a `Reply` or a `Fault`, or a function
from the request (`Seen`) to one. Like the real services, it refuses a malformed history with a 400.
"""

import contextlib
import itertools
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-0f9e8d7c6b5a"
PROTOCOLS = ("openai", "anthropic")
TOKENS_IN, TOKENS_OUT = 100, 7


class Call:
    """A tool call. `raw` is sent in place of the arguments' JSON."""

    def __init__(self, tool, /, raw=None, **arguments):
        self.tool, self.arguments = tool, json.dumps(arguments) if raw is None else raw


@dataclass
class Reply:
    """`end` is `whole`, `length`, `closed` (the stream ends with no finish) or `cut` (the connection drops).

    An `Event` among the parts holds the stream there until it is set. Bytes are sent as they are.
    """

    parts: tuple
    end: str = "whole"


@dataclass
class Fault:
    status: int
    message: str
    # The error's `code` for OpenAI, and its `type` for Anthropic.
    code: str | None = None
    kind: str = "invalid_request_error"
    headers: dict = field(default_factory=dict)


@dataclass
class Seen:
    """A request, in the same terms for both protocols."""

    raw: str
    headers: dict
    system: str = ""
    tools: dict = field(default_factory=dict)
    prompts: list = field(default_factory=list)
    results: list = field(default_factory=list)
    pictures: int = 0

    def ref(self, pattern):
        """The ref on the latest line of a result that matches, as a model would read it."""
        lines = [line for result in self.results for line in result.splitlines() if re.search(pattern, line)]
        assert lines, f"no result has a line with {pattern!r}: {self.results}"
        return re.search(rf"(?=(?:{pattern})).*?\[ref=(e\d+)\]", lines[-1])[1]


class ModelServer:
    def __init__(self, protocol="openai"):
        self.protocol = protocol
        self.turns = []
        self.seen = []
        # What a script or a check of the history raised.
        self.faults = []
        self.ids = itertools.count(1)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}" + "/v1" * (protocol == "openai")
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def env(self):
        """The variables with which seedb uses it, and no other server."""
        variable = f"{self.protocol.upper()}_API_KEY"
        return {"SEEDB_MODEL": f"{self.protocol}:scripted", "SEEDB_BASE_URL": self.url, variable: KEY}

    @property
    def results(self):
        return self.seen[-1].results

    def says(self, *turns):
        self.turns += turns

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        assert not self.faults, self.faults


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        model = self.server.model
        raw = self.rfile.read(int(self.headers["Content-Length"])).decode()
        path, read, write = _PROTOCOLS[model.protocol]
        try:
            assert self.path.partition("?")[0] == path, self.path
            seen = Seen(raw, {name.lower(): value for name, value in self.headers.items()})
            body = json.loads(raw)
            assert body["stream"] is True
            read(body, seen)
            assert all(re.fullmatch(r"[\w-]{1,64}", name) for name in seen.tools)
            model.seen.append(seen)
            assert model.turns, "the script has ended"
            turn = model.turns.pop(0)
            turn = turn(seen) if callable(turn) else turn
        except Exception as fault:
            model.faults.append(fault)
            turn = Fault(400, repr(fault))
        with contextlib.suppress(ConnectionError):
            if isinstance(turn, Fault):
                return self._refuse(turn, model.protocol)
            reply = turn if isinstance(turn, Reply) else Reply(turn if isinstance(turn, tuple) else (turn,))
            self._stream(write(reply, model.ids), whole=reply.end != "cut")
        return None

    def _refuse(self, fault, protocol):
        error = {"type": fault.kind, "message": fault.message}
        body = (
            {"error": {**error, "code": fault.code}}
            if protocol == "openai"
            else {"type": "error", "error": error}
        )
        content = json.dumps(body).encode()
        self.send_response(fault.status)
        headers = {"Content-Type": "application/json", "Content-Length": len(content), "retry-after-ms": 1}
        for name, value in {**headers, **fault.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def _stream(self, events, whole):
        self.close_connection = True
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.send_header("Connection", "close")
        self.end_headers()
        for event in events:
            if isinstance(event, threading.Event):
                event.wait(120)
            else:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(event), event))
        self.wfile.write(b"0\r\n\r\n" if whole else b"")

    def log_message(self, *_):
        pass


def _pieces(text):
    size = max(5, len(text) // 50)
    return [text[start : start + size] for start in range(0, len(text), size)]


def _texts(content, seen):
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    seen.pictures += sum(block["type"] in ("image", "image_url") for block in blocks)
    return "".join(block["text"] for block in blocks if block["type"] == "text")


def _read_openai(body, seen):
    seen.tools = {tool["function"]["name"]: tool["function"]["parameters"] for tool in body["tools"]}
    owed = []
    for message in body["messages"]:
        if message["role"] == "tool":
            owed.remove(message["tool_call_id"])
            seen.results.append(_texts(message["content"], seen))
            continue
        assert not owed, f"tool calls with no result: {owed}"
        if message["role"] == "system":
            seen.system += message["content"]
        elif message["role"] == "user":
            seen.prompts.append(_texts(message["content"], seen))
        for call in message.get("tool_calls", []):
            assert isinstance(json.loads(call["function"]["arguments"]), dict)
            assert re.fullmatch(r"[\w-]{1,64}", call["function"]["name"], re.ASCII)
            owed.append(call["id"])
    assert not owed and body["messages"][-1]["role"] != "assistant"


def _write_openai(reply, ids):
    def chunk(**fields):
        whole = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
        return f"data: {json.dumps({**whole, **fields})}\n\n".encode()

    def delta(finish=None, **fields):
        return chunk(choices=[{"index": 0, "delta": fields, "finish_reason": finish}])

    yield delta(role="assistant", content="")
    calls = 0
    for part in reply.parts:
        if isinstance(part, str):
            yield from (delta(content=piece) for piece in _pieces(part))
        elif isinstance(part, Call):
            function = {"name": part.tool, "arguments": ""}
            start = {"index": calls, "id": f"call_{next(ids)}", "type": "function", "function": function}
            yield delta(tool_calls=[start])
            for piece in _pieces(part.arguments):
                yield delta(tool_calls=[{"index": calls, "function": {"arguments": piece}}])
            calls += 1
        else:
            yield part
    if reply.end in ("whole", "length"):
        yield delta("length" if reply.end == "length" else "tool_calls" if calls else "stop")
        counts = {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT}
        yield chunk(choices=[], usage={**counts, "total_tokens": TOKENS_IN + TOKENS_OUT})
        yield b"data: [DONE]\n\n"


def _read_anthropic(body, seen):
    assert body["max_tokens"] > 0 and seen.headers["anthropic-version"]
    seen.system = _texts(body["system"], seen)
    seen.tools = {tool["name"]: tool["input_schema"] for tool in body["tools"]}
    owed = []
    for message in body["messages"]:
        assert message["content"] and (message["role"] == "user" or not owed)
        for block in message["content"]:
            if block["type"] == "tool_use":
                assert isinstance(block["input"], dict) and re.fullmatch(
                    r"[\w-]{1,64}", block["name"], re.ASCII
                )
                owed.append(block["id"])
            elif block["type"] == "tool_result":
                owed.remove(block["tool_use_id"])
                seen.results.append(_texts(block["content"], seen))
            elif message["role"] == "user":
                assert not owed, "tool results must come first"
                seen.prompts.append(_texts([block], seen))
    assert not owed and body["messages"][-1]["role"] == "user"


def _write_anthropic(reply, ids):
    def event(kind, **fields):
        return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode()

    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    usage = {"input_tokens": TOKENS_IN, "output_tokens": 1}
    yield event(
        "message_start", message={**message, "stop_reason": None, "stop_sequence": None, "usage": usage}
    )
    yield event("ping")
    indexes = itertools.count()
    for part in reply.parts:
        if isinstance(part, str):
            block = {"type": "text", "text": ""}
            deltas = [{"type": "text_delta", "text": piece} for piece in _pieces(part)]
        elif isinstance(part, Call):
            block = {"type": "tool_use", "id": f"toolu_{next(ids)}", "name": part.tool, "input": {}}
            deltas = [
                {"type": "input_json_delta", "partial_json": piece} for piece in _pieces(part.arguments)
            ]
        else:
            yield part
            continue
        index = next(indexes)
        yield event("content_block_start", index=index, content_block=block)
        yield from (event("content_block_delta", index=index, delta=delta) for delta in deltas)
        yield event("content_block_stop", index=index)
    if reply.end in ("whole", "length"):
        calls = any(isinstance(part, Call) for part in reply.parts)
        reason = "max_tokens" if reply.end == "length" else "tool_use" if calls else "end_turn"
        ending = {"stop_reason": reason, "stop_sequence": None}
        yield event("message_delta", delta=ending, usage={"output_tokens": TOKENS_OUT})
        yield event("message_stop")


_PROTOCOLS = {
    "openai": ("/v1/chat/completions", _read_openai, _write_openai),
    "anthropic": ("/v1/messages", _read_anthropic, _write_anthropic),
}
