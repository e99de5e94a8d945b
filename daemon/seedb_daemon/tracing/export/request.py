"""A recorded request as a call of `tab.request`, with an expression for each value that changes."""

import re
from typing import Any
from urllib.parse import urlsplit

from seedb.web.json_path import Path
from seedb.web.redact import STAND_IN
from seedb_daemon.tracing.digest import explain
from seedb_daemon.tracing.export.module import ModuleBuilder
from seedb_daemon.tracing.export.python import Expression, call, dig, joined, literal
from seedb_daemon.tracing.fields import RequestFields, as_number, endpoint, label, name_of
from seedb_daemon.tracing.origins import Origin, is_opaque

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
_EARLIER_REQUESTS = 3


class NeedsPage(Exception):
    """Only the page can make the request, for this reason."""


class RequestWriter:
    """Writes calls of `tab.request`, and gathers the lines that they need before them."""

    def __init__(self, builder: ModuleBuilder) -> None:
        self._builder = builder
        self._traced = builder.traced
        # The page to load for its tokens and its session.
        self.page = self._traced.run[0].entry.page
        # Lines that fill `tokens` from that page; that run once; and that run before each request.
        self.tokens: list[str] = []
        self.counters: list[str] = []
        self.cookies: list[str] = []
        self.reads_storage = False
        self._read: dict[str, Expression] = {}
        self._made_values: dict[Path, Expression] = {}
        self._earlier = 0

    def request_to(self, address: str, like: RequestFields, origins: dict[Path, Origin]) -> Expression:
        """A GET of an address that the site gave, with the headers of a recorded request."""
        own = {slot: origin for slot, origin in origins.items() if slot[0] == "header"}
        headers = self._filled(like, own, {})["header"]
        return call("tab.request", Expression(address), **({"headers": headers} if headers else {}))

    def request(
        self, sent: RequestFields, origins: dict[Path, Origin], holes: dict[Path, Any] | None = None
    ) -> Expression:
        """A recorded request. `holes` has expressions for some of its values, such as the page's number."""
        tree = self._filled(sent, origins, holes or {})
        same_site = sent.origin == "{}://{}".format(*urlsplit(self.page))
        address: str = self._builder.path(tree["path"], "" if same_site else sent.origin)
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
                    code = Expression(f"json.dumps({code}, ensure_ascii=False)[1:-1]")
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

    def _value(self, slot: Path, origin: Origin, sent: RequestFields) -> Expression | None:
        """The expression for a value; None if the recorded one will do."""
        builder, secret = self._builder, bool(STAND_IN.search(origin.value))
        words = name_of(slot) or origin.name
        chosen = origin.kind == "response" and any(isinstance(step, int) for step in origin.path)
        if origin.kind == "computed" or (origin.kind == "typed" and secret):
            raise NeedsPage(f"{label(slot)} is {origin.text}")
        if origin.kind in ("typed", "clicked", "address") or (chosen and not secret):
            value = sent.values[slot] if type(sent.values[slot]) is int else origin.value
            return builder.argument(words, value, origin)
        if origin.kind in ("clock", "random", "counter"):
            self._made_values[slot] = self._made_values.get(slot) or self._made(slot, origin, words)
            return self._made_values[slot]
        if origin.kind == "constant" or (origin.kind == "response" and not is_opaque(origin.value)):
            return None
        if origin.value not in self._read:
            code = self._reading(slot, origin, sent)
            name = builder.name(re.sub("^x-", "", words))
            # A cookie can change with each response.
            if origin.kind == "cookie" and not self._earlier:
                self.cookies.append(f"{name} = {code}")
            else:
                name = Expression(f'tokens["{name}"]')
                self.tokens.append(f"{name} = {code}")
            self._read[origin.value] = name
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
            self.counters.append(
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
        if origin.kind == "cookie":
            builder.imports.add("from urllib.parse import unquote")
            return f'unquote(await tab.cookie({literal(origin.name)}) or "")'
        if origin.kind == "storage":
            self.reads_storage = True
            stored = "await " + call("tab.eval", f"(key) => {origin.name}.getItem(key)", args=origin.path[:1])
            if not origin.parsed:
                return f'{stored} or ""'
            builder.imports.add("import json")
            return dig(f'json.loads({stored} or "null")', origin.path[1:], "")
        assert entry
        builder.token_sources[entry.number] = entry
        if origin.kind in ("tag", "html") and entry.kind in ("document", "rendered") and not entry.sender:
            if "html = await tab.html()" not in self.tokens:
                self.page = entry.url if entry.method == "GET" else self.page
                self.tokens.append("html = await tab.html()")
            if origin.kind == "tag":
                tags = f"seedb.parse_html(html).cssselect({literal(origin.name)})"
                return f"{builder.first(tags, origin.name)}.get({literal(origin.path[0])})"
            pattern = re.escape(origin.name) + _TOKEN
            if re.findall(pattern, entry.text)[:1] == [origin.value]:
                builder.imports.add("import re")
                return builder.first(f"re.findall({literal(pattern)}, html)", origin.name)
        if origin.kind == "response" and entry.method != "GET" and builder.trace.on_load(entry):
            # Asking a second time could use up the page's token, so the page's own answer is read.
            self.page = entry.page
            answer = call("tab.wait_response", builder.pattern(entry))
            return dig(f"(await {answer}).check().json()", origin.path)
        self._earlier += 1
        repeatable = entry.method == "GET" and endpoint(entry) != endpoint(sent.entry)
        if not origin.kind.startswith("response") or not repeatable or self._earlier > _EARLIER_REQUESTS:
            raise NeedsPage(f"{label(slot)} is from {origin.text}")
        earlier = RequestFields(entry)
        request = self.request(earlier, explain([earlier], builder.digest.origins))
        if origin.kind == "response":
            return dig(f"(await {request}).check().json()", origin.path)
        return f"(await {request}).check().headers[{literal(origin.name)}]"
