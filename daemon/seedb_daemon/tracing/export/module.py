"""The site module as it is being written, and the parts that both ways of getting records share."""

from typing import Any
from urllib.parse import parse_qsl, urlsplit

from seedb.web.json_path import at
from seedb.web.redact import STAND_IN
from seedb.web.traffic import Entry
from seedb_daemon.sites.signatures import RESERVED
from seedb_daemon.tracing import markup
from seedb_daemon.tracing.digest import TracedList
from seedb_daemon.tracing.events import Trace
from seedb_daemon.tracing.export.python import Expression, bracketed, call, dig, docstring, indented, literal
from seedb_daemon.tracing.fields import as_text, endpoint
from seedb_daemon.tracing.report import location_text, paging_text
from seedb_daemon.tracing.sources import EACH
from seedb_daemon.tracing.steps import identifier

_OWN_NAMES = (
    "seedb tab items limit page cursor number offset data found response html more records count text "
    "json re time uuid random itertools quote unquote parse_qs urlsplit str int len next repr "
    "rows address urljoin urlencode lxml list dict iter zip map"
)
_FIRST = """def _first(found, what):
    if not found:
        raise seedb.changed(f"the page has no {what}")
    return found[0]"""
_ROW = """def _record(row):
    links = row.xpath("descendant-or-self::a[@href]/@href")
    return seedb.record({})"""
_XML_ROW = """def _record(row):
    record = dict(row.attrib)
    for field in row.iterchildren("*"):
        record[lxml.etree.QName(field).localname] = "".join(field.itertext()).strip()
    return record"""


class ModuleBuilder:
    def __init__(self, trace: Trace, traced: TracedList) -> None:
        self.trace = trace
        self.traced = traced
        self.imports: set[str] = set()
        self.helpers: dict[str, None] = {}
        self.notes: list[str] = []
        self.tags: list[str] = []
        # The names of the function's parameters, by their names in the address and their recorded values.
        # What was typed has no such name.
        self.parameters: dict[tuple[str, str | int], str] = {}
        self._taken = {*_OWN_NAMES.split(), *(name.replace("-", "_") for name in RESERVED)}

    def name(self, words: str) -> Expression:
        self._taken.add(name := identifier(words, self._taken))
        return Expression(name)

    def parameter(self, words: str, value: str | int, in_address: str = "") -> Expression:
        if (in_address, value) not in self.parameters:
            self.parameters[in_address, value] = self.name(words)
        return Expression(self.parameters[in_address, value])

    def _given(self, name: str, value: str) -> str:
        found = self.parameters.get((name, value)) or self.parameters.get(("", value))
        return Expression(found) if found else value

    def first(self, found: str, what: str) -> Expression:
        self.helpers[_FIRST] = None
        return call("_first", Expression(found), what)

    def pattern(self, entry: Entry) -> str:
        """What picks out the page's requests to this one's endpoint."""
        name = endpoint(entry)
        path = STAND_IN.sub("*", "/" + name.split(" ")[1].partition("/")[2])
        return path + "?" * all("?" in one.url for one in self.trace.requests if endpoint(one) == name)

    def goto(self, url: str) -> list[str]:
        """Lines that show the page, with the function's parameters in its query."""
        address = urlsplit(url)
        paging = self.traced.paging
        params = {
            name: self._given(name, value)
            for name, value in parse_qsl(address.query, keep_blank_values=True)
            if not STAND_IN.search(value) and not (paging and paging.slot[1:] == (name,))
        }
        place = address.path + (f"#{address.fragment}" if address.fragment and "masked-" not in url else "")
        return [self.tab(url), "await " + call("tab.goto", place, **({"params": params} if params else {}))]

    def tab(self, url: str) -> str:
        return "tab = await " + call("seedb.tab", "{}://{}".format(*urlsplit(url)))

    def reading(self, *, lenient: bool) -> list[str]:
        """Lines that turn `response` into `data`, and that into the records `found`."""
        place = self.traced.source.place
        text = Expression("response.check().text")
        if place.form == "xml":
            self.imports.add("import lxml.etree")
            self.helpers[_XML_ROW] = None
            data = "lxml.etree.fromstring(response.check().content.strip())"
            found = f"[_record(row) for row in data.iter({literal('{*}' + place.rows)})]"
            return [f"data = {data}", f"found = {found}"]
        if place.form == "lines":
            self.imports.add("import json")
            lines = [f"data = {text}.split({literal(chr(10))})"]
            return [*lines, "found = [json.loads(line) for line in data if line.strip()]"]
        data = {"json": "response.check().json()", "html": f"seedb.parse_html({text}, response.url)"}.get(
            place.form, call("seedb.embedded_json", text, place.marker)
        )
        if not place.rows:
            return [f"data = {data}", f"found = {self._records(lenient=lenient)}"]
        self.helpers[self._row_helper()] = None
        lines, page = [f"data = {data}"], "data"
        if place.form != "html":
            lines.append(f"rows = seedb.parse_html({dig('data', place.path, *[''] * lenient)}, response.url)")
            page = "rows"
        return [*lines, f"found = [_record(row) for row in {page}.cssselect({literal(place.rows)})]"]

    def _records(self, *, lenient: bool) -> str:
        place, run = self.traced.source.place, self.traced.run
        if place.single:
            return "[data]"
        path = place.path[: place.path.index(EACH)] if EACH in place.path else place.path
        empty: Any = {} if place.keyed else []
        found: str = dig("data", path, *[empty] * lenient)
        if isinstance(at(run[0].data, path), str):
            self.imports.add("import json")
            found = f"json.loads({dig('data', path, *[as_text(empty)] * lenient)})"
        if EACH in place.path:
            found = f"[item for group in {found} for item in {dig('group', place.path[len(path) + 1 :], [])}]"
        elif place.keyed:
            found = f"list(({found} or {{}}).values())"
        elif not path:
            found = "seedb.validate(data, list)"
        items = [item for page in run for item in page.items or []]
        if not all(isinstance(item, dict) for item in items):
            return f'[{{"value": item}} for item in {found}]'
        if all("node" in item and item.keys() <= {"node", "cursor", "__typename"} for item in items):
            return f'[edge["node"] for edge in {found}]'
        return found

    def identity(self) -> dict[str, Any]:
        """The `key` argument to give if the recorded ids repeat, since the SDK drops repeated ids."""
        seen: set[str] = set()
        for page in self.traced.run:
            records = [item for item in page.items or [] if isinstance(item, dict)]
            keys = [next((one[k] for k in ("id", "url") if one.get(k) is not None), None) for one in records]
            texts = [as_text(key) for key in keys if key is not None]
            # A few come again where the list moves on meanwhile; all do where each page counts from 1.
            repeats = len(set(texts)) < len(texts) or (texts and seen.issuperset(texts))
            if repeats or any(isinstance(key, dict | list) for key in keys):
                return {"key": Expression("repr")}
            seen.update(texts)
        return {}

    def _row_helper(self) -> str:
        place = self.traced.source.place
        html, css = at(self.traced.run[0].data, place.path), place.rows
        fields = ["text=seedb.html_text(row)", "links=links"]
        if (index := markup.own_link(html, css)) is not None:
            fields.insert(0, f"url=links[{index}] if len(links) > {index} else None")
        helper = _ROW.format(", ".join(fields))
        if names := markup.headings(html, css):
            cells = f'    cells = zip({literal(names)}, map(seedb.html_text, row.xpath("td|th")))\n'
            helper = helper.replace("text=seedb.html_text(row), ", "").replace(
                "    return ", cells + "    return "
            )
            return helper.replace("return seedb", "return dict(cells) | seedb")
        return helper

    def module(self, body: list[str]) -> str:
        traced, start = self.traced, self.trace.start
        entry = traced.run[0].entry
        address = urlsplit(entry.url)
        path = STAND_IN.sub("*", address.path)
        about = f"{entry.method} {path} has the records in {location_text(traced)}."
        about += f" It pages {paging_text(traced.paging)}." if traced.paging else " No paging was seen."
        site = urlsplit(entry.page).hostname or address.hostname
        lines = [
            docstring(f"{site}, from the trace {start.name}. Keep it as lib/{site}.py.", about, *self.notes),
            "",
        ]
        lines += [*sorted(self.imports, key=lambda line: (line[0] == "f", line)), ""] if self.imports else []
        lines += ["import seedb", "", "PACE = 0.2", "", ""]
        past = traced.count + len(traced.run[0].items or []) * bool(traced.paging)
        typed_first = sorted(self.parameters.items(), key=lambda one: bool(one[0][0]))
        parameters = [
            f"{name}: {type(value).__name__} = {literal(value)}" for (_, value), name in typed_first
        ]
        limit = f"limit: int = {max(100, 2 * traced.count)}"
        cookies = ["@login optional it was recorded with cookies"] * ("cookie" in entry.request_headers)
        summary = start.goal or f"The records of {path}."
        about = docstring(summary, tags=(f"@example items(limit={past})", *cookies, *self.tags))
        lines += [bracketed("async def items(", [*parameters, "*", limit], "):"), *indented([about, *body])]
        return "\n".join(lines) + "".join(f"\n\n\n{helper}" for helper in self.helpers) + "\n"
