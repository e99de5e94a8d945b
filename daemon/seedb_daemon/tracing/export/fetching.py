"""A function that sends the requests itself, which needs the source of every value in them."""

import re
from typing import Any
from urllib.parse import quote, urlsplit

from seedb_daemon.network.secrets import STAND_IN
from seedb_daemon.network.shapes import Path
from seedb_daemon.tracing.digest import explain
from seedb_daemon.tracing.export.draft import Draft
from seedb_daemon.tracing.export.python import Optional, Source, call, dig, indented, joined, literal
from seedb_daemon.tracing.fields import Sent, as_number, endpoint, label, name_of
from seedb_daemon.tracing.origins import Origin, Origins, is_opaque
from seedb_daemon.tracing.paging import NEXT_LINK, Cursor, Paging

_TOKEN = r"([\w.~+/=%:|-]+)"
_VARIABLES = {"page": "number", "offset": "offset", "cursor": "cursor"}
# What a site sends for "from the beginning".
_NO_CURSOR = ("", "0", 0, "*", "-1", -1)
_EARLIER_REQUESTS = 3


class NeedsPage(Exception):
    """Only the page can make the request, for this reason."""


class Fetching:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._finding = draft.finding
        self._page = self._finding.run[0].entry.page
        self._loads_page = False
        # Lines that run once, and those that run before each request.
        self._once: list[str] = []
        self._each: list[str] = []
        self._read: dict[str, Source] = {}
        self._earlier = 0

    def body(self) -> list[str]:
        finding, draft = self._finding, self._draft
        paging, first = finding.paging, finding.run[0].sent
        if paging and paging.kind == "computed":
            raise NeedsPage("it computes how to ask for the next page")
        holes: dict[Path, Any] = {}
        if paging:
            absent = paging.kind == "cursor" and paging.slot not in first.values and paging.slot[0] == "json"
            holes[paging.slot] = (Optional if absent else Source)(_VARIABLES[paging.kind])
        request = self._request("tab.request", finding.run[-1].sent, finding.origins, holes)
        step = [*self._each, f"response = await {request}"]
        if paging and paging.kind != "cursor" and not paging.end:
            past = f"{_VARIABLES[paging.kind]} > {paging.start}"
            step += [f"if response.status == 404 and {past}:", "    return [], None"]
        step += draft.reading(lenient=bool(paging and not paging.end))
        loads = self._loads_page or (
            "cookie" in first.entry.request_headers and first.entry.kind != "document"
        )
        body = [*(draft.goto(self._page) if loads else [draft.tab(self._page)]), *self._once]
        if paging:
            start = paging.start if paging.kind != "cursor" else first.values.get(paging.slot)
            given = {"start": start} if paging.kind != "cursor" or start in _NO_CURSOR else {}
            body += [
                "",
                f"async def page({_VARIABLES[paging.kind]}):",
                *indented(step + self._next(paging)),
                "",
            ]
            body.append(
                "return " + call("seedb.paged", Source("page"), Source("limit"), **given, **draft.identity())
            )
        else:
            body += [
                *step,
                "return " + call("seedb.take", Source("found"), Source("limit"), **draft.identity()),
            ]
        if STAND_IN.search("\n".join(body)):
            raise NeedsPage("the request holds a secret whose source is not known")
        return body

    def _next(self, paging: Paging) -> list[str]:
        name, end = _VARIABLES[paging.kind], paging.end
        lines = self._cursor(paging.cursor) if paging.cursor else []
        following = {"page": "number + 1", "offset": f"offset + {paging.step}", "cursor": "cursor or None"}[
            paging.kind
        ]
        if not end:
            return [*lines, f"return found, {following}"]
        size = max(len(page.items or []) for page in self._finding.run)
        pages = "number" if paging.start else "number + 1"
        if end.kind == "pages":
            read = "number" if "last" in str(end.path[-1]).lower() else pages
            more = f"{read} < {dig('data', end.path)}"
        elif end.kind == "total":
            read = f"({pages}) * {size}".replace("(number)", "number")
            read = read if name == "number" else f"offset + {paging.step - paging.start}"
            more = f"{read} < {dig('data', end.path)}"
        else:
            more = "not " * (end.kind == "done") + dig("data", end.path, None)
        following = f"({following})" if paging.cursor else following
        return [*lines, f"more = {more}", f"return found, {following} if more else None"]

    def _cursor(self, cursor: Cursor) -> list[str]:
        if cursor.where == "body":
            found: str = dig("data", cursor.path, None)
        elif cursor.where == "link":
            links = call("data.xpath", "//a[normalize-space() = $text]/@href", text=cursor.path[0])
            found = f"next(iter({links}), None)"
        elif cursor.path == ("link",):
            self._draft.imports.add("import re")
            found = f'next(iter(re.findall({literal(NEXT_LINK)}, response.headers.get("link", ""))), None)'
        else:
            found = call("response.headers.get", cursor.path[0])
        if not cursor.parameter:
            return [f"cursor = {found}"]
        self._draft.imports.add("from urllib.parse import parse_qs, urlsplit")
        inside = f'parse_qs(urlsplit(cursor or "").query).get({literal(cursor.parameter)}, [None])[0]'
        return [f"cursor = {found}", f"cursor = {inside}"]

    def _request(
        self, function: str, sent: Sent, origins: dict[Path, Origin], holes: dict[Path, Any]
    ) -> Source:
        if "multipart" in sent.entry.request_headers.get("content-type", ""):
            raise NeedsPage("the request is a multipart form")
        for slot, origin in origins.items():
            if slot in sent.values and (code := self._value(slot, origin, sent)):
                if origin.before.endswith('"'):
                    self._draft.imports.add("import json")
                    code = Source(f"json.dumps({code})[1:-1]")
                holes[slot] = joined(origin.before, code, origin.after)

        def filled(value: Any, slot: Path) -> Any:
            if isinstance(value, dict):
                value = {key: filled(inner, (*slot, key)) for key, inner in value.items()}
            elif isinstance(value, list):
                value = [filled(inner, (*slot, index)) for index, inner in enumerate(value)]
            if slot in sent.encoded:
                self._draft.imports.add("import json")
                return call("json.dumps", value, separators=Source('(",", ":")'))
            return holes.get(slot, value)

        tree = filled(sent.tree, ())
        options = {
            "params": tree["query"],
            "headers": tree["header"],
            "data": tree.get("form") or tree.get("raw"),
        }
        named = {name: value for name, value in options.items() if value}
        named |= {"json": tree["json"]} if "json" in tree else {}
        if sent.entry.method != ("POST" if named.keys() & {"json", "data"} else "GET"):
            named["method"] = sent.entry.method
        return call(function, self._address(sent, tree["path"]), **named)

    def _address(self, sent: Sent, segments: list[str]) -> str:
        origin = "" if sent.origin == "{}://{}".format(*urlsplit(self._page)) else sent.origin
        parts = [origin]
        for segment in segments[1:]:
            parts[-1] += "/"
            if isinstance(segment, Source):
                self._draft.imports.add("from urllib.parse import quote")
                parts += [Source(f"quote(str({segment}))"), ""]
            else:
                parts[-1] += quote(segment, safe=":@,;=+$!*~()")
        return joined(*parts)

    def _value(self, slot: Path, origin: Origin, sent: Sent) -> Source | None:
        """The expression for a value; None if the recorded one will do."""
        draft, secret = self._draft, bool(STAND_IN.search(origin.value))
        words = name_of(slot) or origin.name
        chosen = origin.kind == "response" and any(isinstance(step, int) for step in origin.path)
        if origin.kind == "computed" or (origin.kind == "typed" and secret):
            raise NeedsPage(f"{label(slot)} is {origin.text}")
        if origin.kind in ("typed", "address") or (chosen and not secret):
            return draft.parameter(
                words, sent.values[slot] if type(sent.values[slot]) is int else origin.value
            )
        if origin.kind in ("clock", "random", "counter"):
            return self._made(slot, origin, words)
        if origin.kind == "constant" or (origin.kind == "response" and not is_opaque(origin.value)):
            return None
        if origin.value not in self._read:
            code = self._reading(slot, origin, sent)
            name = self._read[origin.value] = draft.name(re.sub("^x-", "", words))
            # A cookie can change with each response.
            each = origin.kind == "cookie" and sent is self._finding.run[-1].sent
            (self._each if each else self._once).append(f"{name} = {code}")
        return self._read[origin.value]

    def _made(self, slot: Path, origin: Origin, words: str) -> Source:
        module = "time" if origin.kind == "clock" else "itertools" if origin.step else origin.name or "random"
        self._draft.imports.add(f"import {module}")
        run, paging = self._finding.run, self._finding.paging
        if module == "itertools":
            start = int(origin.value)
            if paging and paging.kind != "cursor":
                since = next(page.sent for page in run if slot in page.sent.values)
                pages_before = ((as_number(since.values.get(paging.slot)) or 0) - paging.start) // paging.step
                start -= max(0, pages_before) * origin.step
            self._once.append(
                f"{(name := self._draft.name(words))} = itertools.count({start}, {origin.step})"
            )
            code = f"next({name})"
        elif module == "time":
            code = "int(time.time())" if origin.step == 1 else "int(time.time() * 1000)"
        else:
            code = "uuid.uuid4()" if module == "uuid" else "random.random()"
        as_text = isinstance(run[-1].sent.values.get(slot, ""), str) and slot[0] != "query"
        return Source(f"str({code})" if as_text or origin.before or module == "uuid" else code)

    def _reading(self, slot: Path, origin: Origin, sent: Sent) -> str:
        draft, entry = self._draft, origin.entry
        self._loads_page = True
        if origin.kind == "cookie":
            draft.imports.add("from urllib.parse import unquote")
            return f'unquote(await tab.cookie({literal(origin.name)}) or "")'
        if origin.kind == "storage":
            stored = "await " + call("tab.eval", f"(key) => {origin.name}.getItem(key)", args=origin.path[:1])
            if len(origin.path) == 1:
                return f'{stored} or ""'
            draft.imports.add("import json")
            return dig(f'json.loads({stored} or "null")', origin.path[1:], "")
        assert entry
        if origin.kind in ("tag", "html") and entry.kind in ("document", "rendered") and not entry.sender:
            if "html = await tab.html()" not in self._once:
                self._page = entry.url if entry.method == "GET" else self._page
                self._once.append("html = await tab.html()")
            if origin.kind == "tag":
                tags = f"seedb.parse_html(html).cssselect({literal(origin.name)})"
                return f"{draft.first(tags, origin.name)}.get({literal(origin.path[0])})"
            pattern = re.escape(origin.name) + _TOKEN
            if re.findall(pattern, entry.text)[:1] == [origin.value]:
                draft.imports.add("import re")
                return draft.first(f"re.findall({literal(pattern)}, html)", origin.name)
        self._earlier += 1
        repeatable = entry.method == "GET" and endpoint(entry) != endpoint(sent.entry)
        if not origin.kind.startswith("response") or not repeatable or self._earlier > _EARLIER_REQUESTS:
            raise NeedsPage(f"{label(slot)} is from {origin.text}")
        earlier = Sent(entry)
        request = self._request("tab.request", earlier, explain([earlier], Origins(draft.trace)), {})
        if origin.kind == "response":
            return dig(f"(await {request}).check().json()", origin.path)
        return f"(await {request}).check().headers[{literal(origin.name)}]"
