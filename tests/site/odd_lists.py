"""One list of five pages in the less tidy ways that sites have. `WAYS` gives each one's `Way`."""

import hashlib
import json
import re
import secrets
from collections import defaultdict
from dataclasses import dataclass
from html import escape
from urllib.parse import parse_qsl, quote

from tests.site.server import Reply, Site

SIZE = 6
GOODS = [
    {"id": 9000 - 13 * n, "name": f"{kind}第{n}款", "price": 100 + n * 7}
    for n, kind in enumerate(["机械键盘", "无线鼠标"] * 30, 1)
]
SEARCH = "键盘"
# As shops draw them: the name and the price touch.
_APP = """<!doctype html><title>商店</title><form id=form><input id=query name=q aria-label=搜索></form>
<div id=list></div><button id=next>下一页</button><script>
let n = 1, last = null, q = "";
const get = (path, params, headers) => fetch(`${path}?${new URLSearchParams(params)}`, {headers});
const post = (path, body, headers) => fetch(path, {method: "POST", body, headers});
const send = (path, data) => post(path, JSON.stringify(data), {"Content-Type": "application/json"});
const form_of = (fields) => Object.entries(fields).reduce((f, [k, v]) => (f.append(k, v), f), new FormData());
const cards = (goods) => goods.map((one) => `<div><b>${one.name}</b><i>${one.price}元</i></div>`).join("");
async function load() {
  const text = await (await (ASK)).text(), data = last = /^[{[]/.test(text) ? JSON.parse(text) : text;
  list.innerHTML = DRAW;
}
next.onclick = () => { n++; load(); };
form.onsubmit = (event) => { event.preventDefault(); q = query.value; n = 1; last = null; load(); };
START
</script>"""
_CARD = """<div class="col-md-4 {parity}"><h3 class=title><a href=/goods/{id}>{name}</a></h3>
<span class=price>{price}元</span><form method=post action=/cart><input type=hidden name=id value={id}>
<input type=number name=count value=1><button>加入购物车</button></form></div>"""


@dataclass
class Way:
    """`told` must stand in the report. With `driven`, only the page can make the requests."""

    told: str
    ask: str = ""
    draw: str = "cards(data.items)"
    start: str = "load()"
    driven: bool = False
    turn: str = "click #next"


WAYS = {
    "envelope": Way(
        "body `page.current` counts from 1",
        "send('/api/envelope', {filter: {keyword: q}, page: {current: n, size: 6}})",
        "cards(data.data.result.list.map((one) => one.goods))",
    ),
    "form": Way(
        "body `pageIndex` counts from 0",
        "post('/api/form', new URLSearchParams({action: 'goods', kw: q, pageIndex: n - 1}))",
    ),
    "multipart": Way("body `page` counts from 1", "post('/api/multipart', form_of({q, page: n}))"),
    "keyed": Way("at `entities.goods.*`", "get('/api/keyed', {q, page: n})", "cards(Object.values(data.entities.goods))"),
    "grouped": Way("at `days.*.goods`", "get('/api/grouped', {q, page: n})", "cards(data.days.flatMap((day) => day.goods))"),
    "twice": Way("at `d.items`", "send('/api/twice', {q, page: n})", "cards(JSON.parse(data.d).items)"),
    "wrapped": Way("HTML at `data.html`", "get('/api/wrapped', {q, page: n})", "data.data.html"),
    "fragment": Way("the HTML, as rows", "get('/api/fragment', {q, page: n})", "data"),
    "xml": Way(
        "the XML, as rows",
        "get('/api/xml', {q, page: n})",
        "[...new DOMParser().parseFromString(data, 'text/xml').querySelectorAll('Name')].map((e) => `<p>${e.textContent}`)",
    ),
    "counted": Way("`x-wp-totalpages` pages", "get('/api/counted', {q, page: n})", "cards(data)"),
    "refusing": Way("counts from 1", "get('/api/refusing', {q, page: n})", "cards(data)"),
    "renumbered": Way("counts from 1", "get('/api/renumbered', {q, page: n})"),
    "followed": Way("the site's link to the next page", "last ? fetch(last['@odata.nextLink']) : get('/api/followed', {q})"),
    "keyset": Way(
        "`items.-1.price`",
        "send('/api/keyset', {q, search_after: last && [last.items.at(-1).price, last.items.at(-1).id]})",
    ),
    "crowded": Way(
        "query `page` counts from 1",
        "get('/api/crowded', {q: '', page: 1, hot: 1}).then((r) => r.text()).then(() => get('/api/crowded', {q, page: n}))",
    ),
    "granted": Way(
        "header `authorization`: `access_token` in the response",
        "get('/api/guarded', {q, page: n}, {Authorization: `Bearer ${grant}`, 'X-Request-Id': Math.random().toString(16).slice(2)})",
        start="send('/oauth/token', {grant_type: 'guest'}).then((r) => r.json()).then((d) => { grant = d.access_token; load(); })",
    ),
    "persisted": Way(
        "localStorage `persist:root.auth.token`",
        "get('/api/guarded', {q, page: n}, {Authorization: `Bearer ${JSON.parse(JSON.parse(localStorage['persist:root']).auth).token}`})",
        start="localStorage['persist:root'] = JSON.stringify({auth: JSON.stringify({token: TOKEN})}); load()",
    ),
    "packed": Way(
        "body `requests.0.params.page` counts from 0",
        "send('/api/packed', {requests: [{params: `${new URLSearchParams({query: q, page: n - 1})}`}]})",
        "cards(data.results[0].hits)",
    ),
    "stamped": Way(
        "(a signature)",
        "fetch('/api/stamped/count').then((r) => r.text()).then(() => get('/api/stamped', {q, page: n, w: `${n * 7919}-${[...q].length}-a${n * n}f9c0de`}))",
        driven=True,
    ),
    "pathed": Way("path segment 3 counts from 1", "get(`/api/pathed/${n}`, {q})"),
    "suffixed": Way("counts from 1", "get(`/api/suffixed/goods-${n}.json`, {q})"),
    "lastid": Way("query `max_id` is `items.-1.id`", "get('/api/lastid', last ? {q, max_id: last.items.at(-1).id} : {q})"),
    "lessone": Way(
        "by a value that the page computes",
        "get('/api/lessone', last ? {q, max_id: last.items.at(-1).id - 1} : {q})",
        driven=True,
    ),
    "ranged": Way("`start` starts at 0 and grows by 6", "get('/api/ranged', {q, start: n * 6 - 6, end: n * 6})"),
    "columns": Way("at `rows`", "get('/api/columns', {q, page: n})", "cards(data.rows.map(([id, name, price]) => ({name, price})))"),
    "jsonp": Way(
        "the JSONP, at `items`",
        """new Promise((done) => { const name = `jQuery${Math.random().toString().slice(2)}_${Date.now()}`;
          window[name] = (data) => done(Response.json(data));
          document.head.appendChild(document.createElement('script')).src = `/api/jsonp?callback=${name}&q=${q}&page=${n}`; })""",
    ),
    "inlined": Way(
        "counts from 1",
        "send('/api/inlined', {query: `{ goods(q: ${JSON.stringify(q)}, page: ${n}) { id name price } }`})",
        "cards(data.data.goods)",
    ),
    "built": Way(
        "path segment 3: ",
        "get(`/_next/data/${JSON.parse(document.querySelector('#__NEXT_DATA__').text).buildId}/goods.json`, {q, page: n})",
        start='load()</script><script id=__NEXT_DATA__ type=application/json>{"buildId": "BUILD"}',
    ),
    "sibling": Way("http://api.odd.test", "fetch(`//api.odd.test:${location.port}/api/sibling?q=${q}&page=${n}`, {credentials: 'include'})"),
    "batched": Way(
        "at `1.data.goods`",
        "send('/api/batched', [{operationName: 'Me', variables: {}}, {operationName: 'Goods', variables: {q, page: n}, extensions: {sha256Hash: 'ab12'.repeat(16)}}])",
        "cards(data[1].data.goods)",
    ),
    "headed": Way(
        "the header `x-next-cursor`",
        "get('/api/headed', {q}, n > 1 ? {'X-Cursor': window.mark} : {}).then((r) => (window.mark = r.headers.get('x-next-cursor'), r))",
    ),
    "rolling": Way(
        "new each time",
        "get('/api/rolling', {q, page: n}, {'X-Ticket': last?.ticket ?? 'none'})",
        driven=True,
    ),
    "worded": Way("counts from 1", "fetch(`/api/worded/${q || 'all'}/${n}`)"),
    "suggested": Way(
        "query `page` counts from 1",
        "get('/api/hints', {q}).then(() => get('/api/suggested', {q, page: n}))",
    ),
    "hydrated": Way(
        "by a value that the page computes",
        "get('/api/hydrated', {q, page: n}).then((r) => r.json()).then((d) => get('/api/byids', {ids: d.ids}))",
        driven=True,
    ),
    "sessioned": Way(
        "query `page` counts from 1",
        "get('/api/sessioned', n > 1 ? {search_id: last.search_id, page: n} : {q})",
        driven=True,
    ),
    "reddit": Way(
        "query `after` is `data.after`",
        "get('/api/reddit', last ? {q, after: last.data.after, count: n * 6 - 6} : {q})",
        "cards(data.data.children.map((one) => one.data))",
    ),
    "lines": Way("the JSON lines", "get('/api/lines', {q, page: n}).then(async (r) => Response.json({items: (await r.text()).trim().split('\\n').map((one) => JSON.parse(one))}))"),
    "posted": Way("body `page` counts from 1", turn="click text=下一页"),
    "stateful": Way("is the form field `__VIEWSTATE`", turn="click text=下一页"),
    "mixed": Way("query `page` counts from 1", turn="click text=更多"),
    "forum": Way("the site's link to the next page", turn="click text=More"),
    "blog": Way("the site's link to the next page", turn="click text=下一页"),
    "numbered": Way("the site's link to the next page", turn="click \"getByRole('link', {{ name: '{number}', exact: true }})\""),
    "legacy": Way("counts from 1", turn="click text=下一页"),
    "inertia": Way("the embedded state `data-page`, at `props.goods`", turn="click text=下一页"),
    "parsed": Way("the embedded state `__STATE__`, at `goods`", turn="click text=下一页"),
}  # fmt: skip


def _part(query, number):
    """A page of the goods that match, and the number of pages."""
    found = [one for one in GOODS if (query or "") in one["name"]]
    return found[(int(number) - 1) * SIZE : int(number) * SIZE], -(-len(found) // SIZE)


def _asked(fields):
    return _part(fields.get("q"), fields.get("page", 1))


def _cards(goods):
    return "".join(_CARD.format(parity=["odd", "even"][n % 2], **one) for n, one in enumerate(goods))


def _grid(goods):
    rows = (f"<div class=row>{_cards(goods[n : n + 4])}</div>" for n in range(0, len(goods), 4))
    return f"<main>{''.join(rows)}</main>"


def _search_form(action, more=""):
    return f"<title>商店</title><form action={action} {more}><input id=query name=q aria-label=搜索></form>"


class OddLists(Site):
    """The page of a way is at `/WAY`. Only the newest token is valid."""

    def __init__(self, port=0):
        super().__init__(port)
        self.tokens = [secrets.token_hex(12)]
        self.routes["/"] = "<title>Home</title>"
        for name, way in WAYS.items():
            self.routes[f"/{name}"] = self._app if way.ask else getattr(self, f"_{name}")
            if way.ask:
                self.routes[f"/api/{name}"] = getattr(self, f"_{name}", None)
        self.routes |= {"/api/guarded": self._guarded, "/oauth/token": self._grant}
        self.routes |= {
            "/api/hints": lambda asked: [one["name"] for one in _asked(asked.query)[0]],
            "/api/byids": self._byids,
        }
        self.routes["/api/mixed"] = self._crowded
        self.routes["/api/stamped/count"] = {"unread": 3}
        for number in range(2, 11):
            self.routes[f"/blog/page/{number}/"] = self._blog
            self.routes[f"/list_{number}.html"] = self._numbered
        for number in range(1, 12):
            for word in ("all", "键盘", "鼠标"):
                self.routes[f"/api/worded/{quote(word)}/{number}"] = {
                    "items": _part(word.replace("all", ""), number)[0]
                }
            self.routes[f"/api/pathed/{number}"] = self._pathed
            self.routes[f"/api/suffixed/goods-{number}.json"] = self._pathed

    def _app(self, asked):
        way = WAYS[asked.path[1:]]
        if "TOKEN" in way.start:
            self._grant(asked)
        start = way.start.replace("TOKEN", " + ".join(map(json.dumps, self.tokens[-1])))
        if "BUILD" in start:
            self.routes = {path: reply for path, reply in self.routes.items() if "/_next/" not in path}
            self.routes[f"/_next/data/{(build := secrets.token_urlsafe(8) + 'x1y2')}/goods.json"] = (
                self._crowded
            )
            start = start.replace("BUILD", build).replace("load()", "onload = load")
        return _APP.replace("ASK", way.ask).replace("DRAW", way.draw).replace("START", start)

    def _grant(self, asked):
        self.tokens.append(secrets.token_hex(12))
        return {"access_token": self.tokens[-1], "expires_in": 3600}

    def _guarded(self, asked):
        if asked.headers["Authorization"] != f"Bearer {self.tokens[-1]}":
            return Reply({"error": "bad token"}, 401)
        return {"items": _asked(asked.query)[0]}

    def _envelope(self, asked):
        query = asked.json["filter"]["keyword"]
        goods, pages = _part(query, asked.json["page"]["current"])
        marked = [{**one, "name": one["name"].replace(SEARCH, f"<em>{SEARCH}</em>")} for one in goods]
        result = {"list": [{"kind": "goods", "goods": one} for one in marked], "total": str(pages * SIZE)}
        return {
            "code": 0,
            "message": "成功",
            "data": {"result": result, "facets": [{"name": "品牌", "count": 3}]},
        }

    def _form(self, asked):
        return {"ok": True, "items": _part(asked.form["kw"], int(asked.form["pageIndex"]) + 1)[0] or None}

    def _multipart(self, asked):
        parts = asked.body.decode().split(f"--{asked.headers.get_boundary()}")[1:-1]
        return {"items": _asked({part.split('"')[1]: part.split("\r\n")[-2] for part in parts})[0]}

    def _keyed(self, asked):
        goods = _asked(asked.query)[0]
        return {
            "result": [one["id"] for one in goods],
            "entities": {"goods": {one["id"]: one for one in goods}},
        }

    def _grouped(self, asked):
        days = defaultdict(list)
        for one in _asked(asked.query)[0]:
            days[one["price"] // 35].append(one)
        return {"days": [{"day": day, "goods": goods} for day, goods in days.items()]}

    def _twice(self, asked):
        goods, pages = _asked(asked.json)
        return {"d": json.dumps({"items": goods, "pages": pages})}

    def _wrapped(self, asked):
        goods, pages = _asked(asked.query)
        return {"data": {"html": _cards(goods), "has_more": int(asked.query["page"]) < pages}}

    def _fragment(self, asked):
        return _cards(_asked(asked.query)[0])

    def _xml(self, asked):
        goods = "".join(
            "<Good id='{id}'><Name>{name}</Name><Price>{price}</Price></Good>".format(**one)
            for one in _asked(asked.query)[0]
        )
        return Reply(
            f"<?xml version='1.0' encoding='UTF-8'?><Goods>{goods}</Goods>",
            headers={"Content-Type": "text/xml"},
        )

    def _counted(self, asked):
        goods, pages = _asked(asked.query)
        return Reply(goods, headers={"X-WP-TotalPages": pages}) if goods else Reply("", 500)

    def _refusing(self, asked):
        return _asked(asked.query)[0] or Reply({"code": "invalid_page_number"}, 400)

    def _renumbered(self, asked):
        return {"items": [{**one, "id": n} for n, one in enumerate(_asked(asked.query)[0], 1)]}

    def _followed(self, asked):
        number = int(asked.query.get("day", 1))
        goods, pages = _part(asked.query.get("q"), number)
        seal = hashlib.sha1(str(number + 1).encode()).hexdigest()[:16]
        if number > 1 and asked.query["seal"] != hashlib.sha1(str(number).encode()).hexdigest()[:16]:
            return Reply("", 403)
        link = f"/api/followed?q={quote(asked.query.get('q', ''))}&day={number + 1}&seal={seal}"
        return {"items": goods} | ({"@odata.nextLink": link} if number < pages else {})

    def _keyset(self, asked):
        after = asked.json.get("search_after") or [0, 0]
        found = [one for one in GOODS if asked.json["q"] in one["name"] and one["price"] > after[0]]
        known = not after[0] or after in [[one["price"], one["id"]] for one in GOODS]
        return {"items": found[:SIZE]} if known else Reply("", 400)

    def _crowded(self, asked):
        return {"items": GOODS[1:8:2] if "hot" in asked.query else _asked(asked.query)[0]}

    def _packed(self, asked):
        params = dict(parse_qsl(asked.json["requests"][0]["params"]))
        goods, pages = _part(params.get("query"), int(params["page"]) + 1)
        return {"results": [{"hits": goods, "nbPages": pages}]}

    def _stamped(self, asked):
        goods, pages = _asked(asked.query)
        return {"items": goods, "pages": pages}

    def _pathed(self, asked):
        return {"items": _part(asked.query.get("q"), re.search(r"\d+", asked.path)[0])[0]}

    def _older(self, asked, slack):
        most = int(asked.query.get("max_id", 10_000)) + slack
        return {
            "items": [one for one in GOODS if asked.query.get("q", "") in one["name"] and one["id"] < most][
                :SIZE
            ]
        }

    def _lastid(self, asked):
        return self._older(asked, 0)

    def _lessone(self, asked):
        return self._older(asked, 1)

    def _ranged(self, asked):
        found = [one for one in GOODS if asked.query.get("q", "") in one["name"]]
        return {"items": found[int(asked.query["start"]) : int(asked.query["end"])]}

    def _columns(self, asked):
        return {
            "columns": ["id", "name", "price"],
            "rows": [list(one.values()) for one in _asked(asked.query)[0]],
        }

    def _jsonp(self, asked):
        code = f"/**/{asked.query['callback']}({json.dumps({'items': _asked(asked.query)[0]})});"
        return Reply(code, headers={"Content-Type": "text/javascript"})

    def _inlined(self, asked):
        query, number = re.search(r'q: (".*"), page: (\d+)', asked.json["query"]).groups()
        return {"data": {"goods": _part(json.loads(query), number)[0]}}

    def _sibling(self, asked):
        allowed = {
            "Access-Control-Allow-Origin": asked.headers["Origin"],
            "Access-Control-Allow-Credentials": "true",
        }
        return Reply(self._crowded(asked), headers=allowed)

    def _batched(self, asked):
        return [{"data": {"me": None}}, {"data": {"goods": _asked(asked.json[1]["variables"])[0]}}]

    def _headed(self, asked):
        number = int(asked.headers.get("X-Cursor", "at1")[2:])
        goods, pages = _part(asked.query.get("q"), number)
        return Reply({"items": goods}, headers={"X-Next-Cursor": f"at{number + 1}"} if number < pages else {})

    def _rolling(self, asked):
        if asked.query["page"] != "1" and asked.headers["X-Ticket"] != self.tokens[-1]:
            return Reply("", 403)
        goods, pages = _asked(asked.query)
        return {
            "items": goods,
            "ticket": self._grant(asked)["access_token"],
            "more": int(asked.query["page"]) < pages,
        }

    def _suggested(self, asked):
        return self._crowded(asked)

    def _hydrated(self, asked):
        return {"ids": [one["id"] for one in _asked(asked.query)[0]]}

    def _byids(self, asked):
        return {"items": [one for one in GOODS if str(one["id"]) in asked.query.get("ids", "")]}

    def _sessioned(self, asked):
        query = (
            bytes.fromhex(asked.query["search_id"][8:]).decode()
            if "page" in asked.query
            else asked.query.get("q", "")
        )
        return {
            "items": _part(query, asked.query.get("page", 1))[0],
            "search_id": f"5ea7c400{query.encode().hex()}",
        }

    def _reddit(self, asked):
        found = [one for one in GOODS if asked.query.get("q", "") in one["name"]][
            int(asked.query.get("count", 0)) :
        ]
        after = f"t3_{found[SIZE - 1]['id']:x}" if found[SIZE:] else None
        return {"data": {"after": after, "children": [{"kind": "t3", "data": one} for one in found[:SIZE]]}}

    def _lines(self, asked):
        return Reply(
            "".join(json.dumps(one) + "\n" for one in _asked(asked.query)[0]),
            headers={"Content-Type": "application/x-ndjson"},
        )

    def _posted(self, asked):
        fields = "<input type=hidden name=q value='{}'><input type=hidden name=page value={}>"
        more = fields.format(asked.form.get("q", ""), int(asked.form.get("page", 1)) + 1)
        return f"{_search_form('/posted', 'method=post')}{_grid(_asked(asked.form)[0])}<form method=post>{more}<button>下一页</button></form>"

    def _stateful(self, asked):
        """As ASP.NET does it: one form, whose hidden state holds the search and the page."""
        query, number = "", 1
        if asked.method == "POST":
            if asked.form["__EVENTVALIDATION"] != self.tokens[-1]:
                return Reply("", 500)
            query, number = json.loads(bytes.fromhex(asked.form["__VIEWSTATE"]))
            query, number = (query, number + 1) if "next" in asked.form else (asked.form["q"], 1)
        goods, pages = _part(query, number)
        state = {
            "__VIEWSTATE": json.dumps([query, number]).encode().hex(),
            "__EVENTVALIDATION": self._grant(asked)["access_token"],
        }
        fields = "".join(f"<input type=hidden name={name} value={value}>" for name, value in state.items())
        rows = "".join("<li><a href=/goods/{id}>{name}</a> {price}".format(**one) for one in goods)
        turn = "<button name=next value=1>下一页</button>" * (number < pages)
        return f"<form method=post>{fields}<input id=query name=q value='{query}'><button>搜索</button><ul>{rows}</ul>{turn}</form>"

    def _mixed(self, asked):
        """The first page is in the HTML, and the others come as JSON."""
        rows = "".join("<li>{name} <i>{price}</i>".format(**one) for one in _asked(asked.query)[0])
        more = """async function more() { const data = await (await fetch(`/api/mixed${location.search}&page=${++n}`)).json();
          list.innerHTML += data.items.map((one) => `<li>${one.name}`).join("") }"""
        return f"{_search_form('/mixed')}<ul id=list>{rows}</ul><button onclick=more()>更多</button><script>let n = 1; {more}</script>"

    def _forum(self, asked):
        """Each item is three rows of a table."""
        query, number = asked.query.get("q", ""), int(asked.query.get("p", 1))
        item = "<tr class='thing new' id={id}><td><a href=/goods/{id}>{name}</a><tr><td>{price} points by <a href=/u/{id}>seller{id}</a> an hour ago<tr class=gap>"
        rows = "".join(item.format(**one) for one in _part(query, number)[0])
        return f"{_search_form('/forum')}<table>{rows}<tr><td><a href='?q={quote(query)}&p={number + 1}'>More</a></table>"

    def _blog(self, asked):
        query, number = asked.query.get("q", ""), int(asked.path.split("/")[3] if "page" in asked.path else 1)
        goods, pages = _part(query, number)
        link = f"<a href='/blog/page/{number + 1}/?q={quote(query)}'>下一页</a>" * (number < pages)
        return _search_form("/blog") + _grid(goods) + link

    def _numbered(self, asked):
        query, number = asked.query.get("q", ""), int(asked.path[6:-5] if "_" in asked.path else 1)
        goods, pages = _part(query, number)
        rows = "".join("<tr><td><a href=/goods/{id}>{name}</a><td>{price}".format(**one) for one in goods)
        links = (
            f"<a href='/list_{n}.html?q={quote(query)}'>{n}</a> " for n in range(2, pages + 1) if n != number
        )
        return f"{_search_form('/numbered')}<table><tr><th>name<th>price{rows}</table>{''.join(links)}"

    def _legacy(self, asked):
        """In GBK, its query too."""
        fields = dict(parse_qsl(asked.raw_query, encoding="gbk"))
        link = f"?q={quote(fields.get('q', ''), encoding='gbk')}&page={int(fields.get('page', 1)) + 1}"
        items = "".join(
            "<li><a href=/goods/{id}>{name}</a> <span>{price}</span>".format(**one)
            for one in _asked(fields)[0]
        )
        html = f"<meta charset=gbk>{_search_form('/legacy')}<ul>{items}</ul><button onclick=\"location = '{link}'\">下一页</button>"
        return Reply(html.encode("gbk"), headers={"Content-Type": "text/html"})

    def _drawn(self, asked, state, goods):
        link = f"?q={quote(asked.query.get('q', ''))}&page={int(asked.query.get('page', 1)) + 1}"
        draw = f"list.innerText = {goods}.map((one) => one.name).join('\\n')"
        return f"{_search_form(asked.path)}<p id=list></p>{state}<script>{draw}</script><a href='{link}'>下一页</a>"

    def _inertia(self, asked):
        state = escape(json.dumps({"props": {"goods": _asked(asked.query)[0]}}))
        return self._drawn(
            asked, f'<div id=app data-page="{state}"></div>', "JSON.parse(app.dataset.page).props.goods"
        )

    def _parsed(self, asked):
        state = json.dumps(json.dumps({"goods": _asked(asked.query)[0]}))
        return self._drawn(
            asked, f"<script>window.__STATE__ = JSON.parse({state})</script>", "__STATE__.goods"
        )
