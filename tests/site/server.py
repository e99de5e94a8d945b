"""A loopback web server for tests: routes are functions, and any HTML can be put up as a page."""

import contextlib
import itertools
import json
import threading
from dataclasses import dataclass, field
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

# With these flags Chrome can reach nothing but loopback, where every *.test host leads.
OFFLINE_FLAGS = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]


@dataclass
class Asked:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes
    raw_query: str = ""

    @property
    def cookies(self):
        return {name: crumb.value for name, crumb in SimpleCookie(self.headers.get("Cookie", "")).items()}

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode(), keep_blank_values=True))

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    """Text is sent as HTML, bytes as they are, and anything else as JSON."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(to, **headers):
    return Reply("", 303, {"Location": to, **headers})


class Site:
    """`routes[path]` is a reply, or a function from `Asked` to one. `asked` keeps every request."""

    def __init__(self, port=0):
        self.asked = []
        self.stopping = threading.Event()
        self.routes = {
            "/favicon.ico": Reply("", 204),
            "/hang": lambda asked: self.stopping.wait(120) and "",
            "/slow": lambda asked: self.stopping.wait(int(asked.query["ms"]) / 1000) or "slow",
        }
        self._numbers = itertools.count(1)
        self._server = _Server(("127.0.0.1", port), _Handler)
        self._server.site = self
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path="/", host="127.0.0.1"):
        """Another host, such as `localhost` or `shop.test`, makes it another site to Chrome."""
        return f"http://{host}:{self.port}{path}"

    def page(self, html, host="127.0.0.1"):
        """Put up a page, and give its address."""
        path = f"/page/{next(self._numbers)}"
        self.routes[path] = f"<!doctype html>{html}"
        return self.url(path, host)

    def stop(self):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        site, address = self.server.site, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(address.query))
        asked = Asked(self.command, address.path, query, self.headers, body, address.query)
        site.asked.append(asked)
        reply = site.routes.get(asked.path, Reply("<title>Not found</title>Not found", 404))
        reply = reply(asked) if callable(reply) else reply
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        if isinstance(reply.body, bytes):
            kind, content = "application/octet-stream", reply.body
        elif isinstance(reply.body, str):
            kind, content = "text/html; charset=utf-8", reply.body.encode()
        else:
            kind, content = "application/json", json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Type": kind, "Content-Length": len(content), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = answer

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass
