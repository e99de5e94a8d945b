"""The body of a function that sends the requests itself, which needs the source of every value in them."""

from seedb.web.redact import STAND_IN
from seedb_daemon.tracing.details import Detail
from seedb_daemon.tracing.digest import RENEWS_TOKEN, explain
from seedb_daemon.tracing.export import pagination, records, visit
from seedb_daemon.tracing.export.module import ModuleBuilder
from seedb_daemon.tracing.export.python import Expression, Optional, call, dig, indented
from seedb_daemon.tracing.export.request import NeedsPage, RequestWriter
from seedb_daemon.tracing.fields import endpoint
from seedb_daemon.tracing.pagination import NEXT_LINK, Paging

# What a site sends for "from the beginning".
_NO_CURSOR = ("", "0", 0, "*", "-1", -1, "start", "first", "initial", "null")


def body(builder: ModuleBuilder) -> list[str]:
    return _RequestFunction(builder).body()


class _RequestFunction:
    def __init__(self, builder: ModuleBuilder) -> None:
        self._builder = builder
        self._traced = builder.traced
        self._writer = RequestWriter(builder)
        first = self._traced.run[0].entry
        self._has_session = "cookie" in first.request_headers and first.kind not in ("document", "rendered")
        # The page keeps its session alive by a request of its own, which only it knows how to send.
        self._page_renews = self._has_session and any(
            (one.status == 401 and endpoint(one) == self._traced.source.endpoint)
            or ("set-cookie" in one.response_headers and RENEWS_TOKEN.search(one.url))
            for one in builder.trace.requests
        )

    def body(self) -> list[str]:
        builder, traced, writer = self._builder, self._traced, self._writer
        if traced.stream:
            raise NeedsPage("the records come as messages of a stream")
        if traced.paging and traced.paging.kind == "computed":
            raise NeedsPage("it computes how to ask for the next page")
        if traced.source.place.single:
            request = writer.request(traced.request, traced.origins)
            ending = [*self._sending(request), f"return seedb.take([{records.single_record(traced)}], limit)"]
        else:
            # Where the visit saw one page, another search may still have a link to a second.
            ending = self._paged(traced.paging or Paging("address", (), NEXT_LINK))
        if typed := visit.unused_input(builder):
            raise NeedsPage(f"the text typed in step {typed.number} is not sent as it is")
        lines = [builder.tab(writer.page), *self._opening(), *writer.counters, *ending]
        if STAND_IN.search("\n".join(lines)):
            raise NeedsPage("the request holds a secret whose source is not known")
        return lines

    def _opening(self) -> list[str]:
        """The lines that load the page and read its tokens, as far as the requests need that."""
        builder, writer = self._builder, self._writer
        goto = builder.goto(writer.page)
        if not self._renews:
            return [goto] * (self._has_session or bool(writer.cookies))
        renewal = visit.renewal(builder) if writer.reads_storage or self._page_renews else []
        retry = [*renewal, *["await read_tokens()"] * bool(writer.tokens), "response = await send()"]
        retrying = [
            "async def with_tokens(send):",
            *indented(
                ["response = await send()", "if response.status in (401, 403, 419):  # A token ran out."]
            ),
            *indented([*indented(retry), "return response"]),
            "",
        ]
        if not writer.tokens:
            return [goto, "", *retrying[:-1]]
        builder.unconfirmed.append("reading fresh tokens from the page")
        reading = ["async def read_tokens():", *indented([goto, *writer.tokens]), ""]
        return ["tokens = {}", "", *reading, *retrying, "await read_tokens()"]

    @property
    def _renews(self) -> bool:
        return bool(self._writer.tokens) or self._page_renews

    def _sending(self, request: str) -> list[str]:
        sent = call("with_tokens", Expression(f"lambda: {request}")) if self._renews else request
        return [*self._writer.cookies, f"response = await {sent}"]

    def _paged(self, paging: Paging) -> list[str]:
        builder, traced = self._builder, self._traced
        name = pagination.VARIABLES[paging.kind]
        first, later = self._requests(paging)
        detail = self._detail(traced.detail) if traced.detail else []
        options = records.identity(traced)
        if first:
            asking = [f"if {name} is None:", *indented(self._sending(first))]
            asking += ["else:", *indented(self._sending(later))]
        else:
            asking = self._sending(later)
            start = traced.run[0].sent.values.get(paging.slot) if paging.cursor else paging.start
            options |= {"start": start} if not paging.cursor or start in _NO_CURSOR else {}
        found: str = call("seedb.paged", Expression("page"), Expression("limit"), **options)
        if detail:
            # Renewing a token loads the page again, which other requests under way would not survive.
            one_by_one = {"concurrency": 1} if self._renews else {}
            found = call("seedb.each", Expression("detail"), Expression(found), **one_by_one)
        page = [f"async def page({name}):", *indented([*asking, *pagination.page_lines(builder, paging)])]
        return ["", *page, "", *detail, f"return {found}"]

    def _requests(self, paging: Paging) -> tuple[str | None, str]:
        """The request for the first page if it has other fields than the rest, and that for the rest."""
        run, origins, writer = self._traced.run, self._traced.origins, self._writer
        first, last = run[0].sent, run[-1].sent
        name = pagination.VARIABLES[paging.kind]
        if paging.kind == "address":
            later = writer.request_to(name, last, origins)
            if paging.cursor and paging.cursor.where == "number":
                self._builder.imports.add("import itertools")
                writer.counters.append(f"number = itertools.count({paging.start})")
        elif paging.also:
            slots = enumerate((paging.slot, *paging.also))
            later = writer.request(last, origins, {slot: Expression(f"{name}[{n}]") for n, slot in slots})
        else:
            left_out = paging.cursor and paging.slot not in first.values
            hole = Optional(name) if left_out and paging.slot[0] in ("json", "header") else Expression(name)
            later = writer.request(last, origins, {paging.slot: hole})
            differ = (first.values.keys() ^ last.values.keys()) - {paging.slot}
            if not (paging.cursor and paging.cursor.where == "field") and not (left_out and differ):
                return None, later
        if run[0].turned and self._traced.paging:
            if paging.also or first.entry.method == "POST":
                raise NeedsPage("the request for its first page was not seen")
            visit.note_late_start(self._builder)
        own = explain([first], self._builder.digest.origins, origins)
        return writer.request(first, own | origins), later

    def _detail(self, detail: Detail) -> list[str]:
        """The function that gets one item's fields."""
        origins = explain([detail.sent], self._builder.digest.origins, [detail.slot])
        key = dig("item", detail.key) if detail.key else Expression('item["value"]')
        if detail.slot:
            request = self._writer.request(detail.sent, origins, {detail.slot: key})
        else:
            request = self._writer.request_to(key, detail.sent, origins)
        fields = dig("response.check().json(dict)", detail.path)
        lines = [*self._sending(request), f"return {'item | ' * bool(detail.key)}{fields}"]
        return ["async def detail(item):", *indented(lines), ""]
