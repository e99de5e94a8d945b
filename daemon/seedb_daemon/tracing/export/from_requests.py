"""A function that sends the requests itself, which needs the source of every value in them."""

import re
from typing import Any
from urllib.parse import quote, urlsplit

from seedb.web.json_path import Path
from seedb.web.redact import STAND_IN
from seedb_daemon.tracing.digest import explain
from seedb_daemon.tracing.export import pagination
from seedb_daemon.tracing.export.module import ModuleBuilder
from seedb_daemon.tracing.export.python import Expression, Optional, call, dig, indented, joined, literal
from seedb_daemon.tracing.fields import RequestFields, as_number, endpoint, label, name_of
from seedb_daemon.tracing.origins import Origin, Origins, is_opaque
from seedb_daemon.tracing.pagination import Paging

_TOKEN = r"([\w.~+/=%:|-]+)"
_MULTIPART = """def _multipart(fields):
    parts = (
        f'--seedb-form\\r\\nContent-Disposition: form-data; name="{name}"\\r\\n\\r\\n{value}\\r\\n'
        for name, values in fields.items()
        for value in (values if isinstance(values, list) else [values])
        if value is not None
    )
    return "".join(parts) + "--seedb-form--\\r\\n\""""
_QUERY = """def _query(fields, charset):
    given = {name: value for name, value in fields.items() if value is not None}
    return urlencode(given, doseq=True, encoding=charset, errors="xmlcharrefreplace")"""
# What a site sends for "from the beginning".
_NO_CURSOR = ("", "0", 0, "*", "-1", -1, "start", "first", "initial", "null")
_EARLIER_REQUESTS = 3


class NeedsPage(Exception):
    """Only the page can make the request, for this reason."""


class RequestFunction:
    def __init__(self, builder: ModuleBuilder) -> None:
        self._builder = builder
        self._traced = builder.traced
        self._page = self._traced.run[0].entry.page
        self._loads_page = False
        # Lines that run once, and those that run before each request.
        self._once: list[str] = []
        self._each: list[str] = []
        self._read: dict[str, Expression] = {}
        self._made_values: dict[Path, Expression] = {}
        self._earlier = 0

    def body(self) -> list[str]:
        traced, builder = self._traced, self._builder
        paging, first = traced.paging, traced.run[0].sent
        if paging and paging.kind == "computed":
            raise NeedsPage("it computes how to ask for the next page")
        asking = self._asking(paging)
        step = [*self._each, *asking, *(pagination.past_the_end(paging) if paging else [])]
        step += builder.reading(lenient=bool(paging and not paging.end))
        loads = self._loads_page or (
            "cookie" in first.entry.request_headers and first.entry.kind not in ("document", "rendered")
        )
        body = [*(builder.goto(self._page) if loads else [builder.tab(self._page)]), *self._once]
        if paging:
            start = first.values.get(paging.slot) if paging.cursor else paging.start
            given = (
                {"start": start} if len(asking) == 1 and (not paging.cursor or start in _NO_CURSOR) else {}
            )
            body += [
                "",
                f"async def page({pagination.VARIABLES[paging.kind]}):",
                *indented(step + pagination.following(builder, paging)),
                "",
            ]
            body.append(
                "return "
                + call("seedb.paged", Expression("page"), Expression("limit"), **given, **builder.identity())
            )
        else:
            body += [
                *step,
                "return "
                + call("seedb.take", Expression("found"), Expression("limit"), **builder.identity()),
            ]
        if STAND_IN.search("\n".join(body)):
            raise NeedsPage("the request holds a secret whose source is not known")
        return body

    def _asking(self, paging: Paging | None) -> list[str]:
        """Lines that get `response`. The first page has a request of its own if it has other fields."""
        run, origins = self._traced.run, self._traced.origins
        first, last = run[0].sent, run[-1].sent
        if not paging:
            return [f"response = await {self._request(last, origins, {})}"]
        name = pagination.VARIABLES[paging.kind]
        differ = (first.values.keys() ^ last.values.keys()) - {paging.slot}
        if paging.kind == "address":
            own = {slot: origin for slot, origin in origins.items() if slot[0] == "header"}
            headers = self._filled(last, own, {})["header"]
            later = call("tab.request", Expression(name), **({"headers": headers} if headers else {}))
            if paging.cursor and paging.cursor.where == "number":
                self._builder.imports.add("import itertools")
                self._once.append(f"number = itertools.count({paging.start})")
        elif paging.also:
            slots = enumerate((paging.slot, *paging.also))
            later = self._request(last, origins, {slot: Expression(f"{name}[{n}]") for n, slot in slots})
        else:
            absent = (
                paging.cursor and paging.slot[0] in ("json", "header") and paging.slot not in first.values
            )
            later = self._request(last, origins, {paging.slot: (Optional if absent else Expression)(name)})
            posts = paging.cursor and paging.cursor.where == "field"
            if not (posts or (paging.cursor and differ and paging.slot not in first.values)):
                return [f"response = await {later}"]
        if run[0].turned:
            if paging.also or first.entry.method == "POST":
                raise NeedsPage("the request for its first page was not seen")
            self._builder.notes.append("It starts at the first page that the visit loaded by this request.")
        opening = self._request(first, explain([first], Origins(self._builder.trace), origins) | origins, {})
        return [
            f"if {name} is None:",
            *indented([f"response = await {opening}"]),
            "else:",
            *indented([f"response = await {later}"]),
        ]

    def _request(
        self, sent: RequestFields, origins: dict[Path, Origin], holes: dict[Path, Any]
    ) -> Expression:
        tree = self._filled(sent, origins, holes)
        address = self._address(sent, tree["path"])
        query, data, headers = tree["query"], tree.get("form") or tree.get("raw"), tree["header"]
        if sent.multipart:
            self._builder.helpers[_MULTIPART] = None
            data = call("_multipart", data or {})
            headers["content-type"] = "multipart/form-data; boundary=seedb-form"
        elif sent.charset != "utf-8":
            if query:
                address, query = joined(address, "?", self._query_string(query, sent.charset)), None
            if "form" in tree:
                data = self._query_string(data, sent.charset)
                headers["content-type"] = "application/x-www-form-urlencoded"
        named = {
            name: one for name, one in {"params": query, "headers": headers, "data": data}.items() if one
        }
        named |= {"json": tree["json"]} if "json" in tree else {}
        if sent.entry.method != ("POST" if named.keys() & {"json", "data"} else "GET"):
            named["method"] = sent.entry.method
        return call("tab.request", address, **named)

    def _query_string(self, fields: Any, charset: str = "utf-8") -> Expression:
        self._builder.helpers[_QUERY] = None
        self._builder.imports.add("from urllib.parse import urlencode")
        return call("_query", fields, charset)

    def _filled(self, sent: RequestFields, origins: dict[Path, Origin], holes: dict[Path, Any]) -> Any:
        """The request's tree, with an expression for each value that is not constant."""
        for slot, origin in origins.items():
            if slot in sent.values and (code := self._value(slot, origin, sent)):
                if origin.before.endswith('"'):
                    self._builder.imports.add("import json")
                    code = Expression(f"json.dumps({code})[1:-1]")
                holes[slot] = joined(origin.before, code, origin.after)

        def filled(value: Any, slot: Path) -> Any:
            if isinstance(value, dict):
                value = {key: filled(inner, (*slot, key)) for key, inner in value.items()}
            elif isinstance(value, list):
                value = [filled(inner, (*slot, index)) for index, inner in enumerate(value)]
            match sent.encoded.get(slot):
                case "json":
                    self._builder.imports.add("import json")
                    return call("json.dumps", value, separators=Expression('(",", ":")'))
                case "query":
                    return self._query_string(value)
                case "pieces":
                    before, number, after = value.values()
                    return joined(before, call("str", number), after)
            return holes.get(slot, value)

        return filled(sent.tree, ())

    def _address(self, sent: RequestFields, segments: list[str]) -> str:
        origin = "" if sent.origin == "{}://{}".format(*urlsplit(self._page)) else sent.origin
        parts = [origin]
        for segment in segments[1:]:
            parts[-1] += "/"
            if isinstance(segment, Expression):
                self._builder.imports.add("from urllib.parse import quote")
                parts += [Expression(f"quote(str({segment}))"), ""]
            else:
                parts[-1] += quote(segment, safe=":@,;=+$!*~()")
        return joined(*parts)

    def _value(self, slot: Path, origin: Origin, sent: RequestFields) -> Expression | None:
        """The expression for a value; None if the recorded one will do."""
        builder, secret = self._builder, bool(STAND_IN.search(origin.value))
        words = name_of(slot) or origin.name
        chosen = origin.kind == "response" and any(isinstance(step, int) for step in origin.path)
        if origin.kind == "computed" or (origin.kind == "typed" and secret):
            raise NeedsPage(f"{label(slot)} is {origin.text}")
        if origin.kind in ("typed", "address") or (chosen and not secret):
            value = sent.values[slot] if type(sent.values[slot]) is int else origin.value
            return builder.parameter(
                words, value, "" if origin.kind == "typed" else origin.name or label(slot)
            )
        if origin.kind in ("clock", "random", "counter"):
            self._made_values[slot] = self._made_values.get(slot) or self._made(slot, origin, words)
            return self._made_values[slot]
        if origin.kind == "constant" or (origin.kind == "response" and not is_opaque(origin.value)):
            return None
        if origin.value not in self._read:
            code = self._reading(slot, origin, sent)
            name = self._read[origin.value] = builder.name(re.sub("^x-", "", words))
            # A cookie can change with each response.
            each = origin.kind == "cookie" and any(sent is page.sent for page in self._traced.run)
            (self._each if each else self._once).append(f"{name} = {code}")
        return self._read[origin.value]

    def _made(self, slot: Path, origin: Origin, words: str) -> Expression:
        module = (
            "time"
            if origin.kind == "clock"
            else "itertools"
            if origin.step
            else "uuid"
            if origin.name
            else "random"
        )
        self._builder.imports.add(f"import {module}")
        run, paging = self._traced.run, self._traced.paging
        if module == "itertools":
            start = int(origin.value)
            if paging and not paging.cursor:
                since = next(page.sent for page in run if slot in page.sent.values)
                pages_before = ((as_number(since.values.get(paging.slot)) or 0) - paging.start) // paging.step
                start -= max(0, pages_before) * origin.step
            self._once.append(
                f"{(name := self._builder.name(words))} = itertools.count({start}, {origin.step})"
            )
            code = f"next({name})"
        elif module == "time":
            code = "int(time.time())" if origin.step == 1 else "int(time.time() * 1000)"
        else:
            code = "uuid.uuid4()" + ".hex" * (origin.name == "hex") if module == "uuid" else "random.random()"
        as_text = isinstance(run[-1].sent.values.get(slot, ""), str) and slot[0] != "query"
        return Expression(f"str({code})" if as_text or origin.before or module == "uuid" else code)

    def _reading(self, slot: Path, origin: Origin, sent: RequestFields) -> str:
        builder, entry = self._builder, origin.entry
        self._loads_page = True
        if origin.kind == "cookie":
            builder.imports.add("from urllib.parse import unquote")
            return f'unquote(await tab.cookie({literal(origin.name)}) or "")'
        if origin.kind == "storage":
            stored = "await " + call("tab.eval", f"(key) => {origin.name}.getItem(key)", args=origin.path[:1])
            if not origin.parsed:
                return f'{stored} or ""'
            builder.imports.add("import json")
            return dig(f'json.loads({stored} or "null")', origin.path[1:], "")
        assert entry
        if origin.kind in ("tag", "html") and entry.kind in ("document", "rendered") and not entry.sender:
            if "html = await tab.html()" not in self._once:
                self._page = entry.url if entry.method == "GET" else self._page
                self._once.append("html = await tab.html()")
            if origin.kind == "tag":
                tags = f"seedb.parse_html(html).cssselect({literal(origin.name)})"
                return f"{builder.first(tags, origin.name)}.get({literal(origin.path[0])})"
            pattern = re.escape(origin.name) + _TOKEN
            if re.findall(pattern, entry.text)[:1] == [origin.value]:
                builder.imports.add("import re")
                return builder.first(f"re.findall({literal(pattern)}, html)", origin.name)
        if origin.kind == "response" and entry.method != "GET" and builder.trace.on_load(entry):
            # Asking a second time could use up the page's token, so the page's own answer is read.
            self._page = entry.page
            answer = call("tab.wait_response", builder.pattern(entry))
            return dig(f"(await {answer}).check().json()", origin.path)
        self._earlier += 1
        repeatable = entry.method == "GET" and endpoint(entry) != endpoint(sent.entry)
        if not origin.kind.startswith("response") or not repeatable or self._earlier > _EARLIER_REQUESTS:
            raise NeedsPage(f"{label(slot)} is from {origin.text}")
        earlier = RequestFields(entry)
        request = self._request(earlier, explain([earlier], Origins(builder.trace)), {})
        if origin.kind == "response":
            return dig(f"(await {request}).check().json()", origin.path)
        return f"(await {request}).check().headers[{literal(origin.name)}]"
