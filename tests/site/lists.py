"""One list of five pages, served in each of the ways that sites do it. `WAYS` names them."""

import base64
import json
import secrets
from html import escape

from tests.site.server import Reply, Site

SIZE = 10
THINGS = [
    {"id": 7 * n + 100, "name": f"{kind} model {n}", "price": n + 0.5}
    for n, kind in enumerate(["Lamp", "Kettle"] * 25, 1)
]
_PAGE = """<!doctype html><title>Things</title>HEAD<nav><a href=/>Home</a> <a href=/a>About</a>
<a href=/b>Basket</a></nav><form id=form><label>Search <input id=query></label></form><ul id=list></ul>
<button id=next>Next page</button><script>
let n = 1, last = null, q = "";
const get = (path, params, headers) => fetch(`${path}?${new URLSearchParams(params)}`, {headers});
const sign = (text) => [...`salt${text}`].reduce((h, c) => (h * 31 + c.charCodeAt(0)) % 4294967291, 7);
async function load() {
  const reply = await (ASK), data = last = await reply.json();
  last.link = reply.headers.get("link");
  if (!SCROLLS) list.replaceChildren();
  for (const thing of ITEMS) list.appendChild(document.createElement("li")).textContent = thing.name;
  next.disabled = n * 10 >= (q ? 25 : 50);
  navigator.sendBeacon("/collect", "seen");
}
next.onclick = () => { n++; load(); };
form.onsubmit = (event) => { event.preventDefault(); q = query.value; n = 1; last = null; load(); };
if (SCROLLS) onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 5 && next.click();
fetch("/api/config").then((reply) => reply.json()).then((config) => { window.config = config; load(); });
</script>"""
_QUERY = "query Things($q: String, $after: String) { things(q: $q, first: 10, after: $after) { edges } }"
_SIGNED = "(t => get('/api/signed', {q, page: n, t, sig: sign(`${q}${n}${t}`)}))(Date.now())"
_BEARER = "{Authorization: `Bearer ${JSON.parse(localStorage.me).key}`}"
# How the page asks, and where it finds the items.
_APIS = {
    "number": ("get('/api/number', {q, page: n, size: 10, _: Date.now()})", "data.items"),
    "offset": ("get('/api/offset', {q, draw: n, offset: (n - 1) * 10, limit: 10})", "data.data.rows"),
    "cursor": ("get('/api/cursor', last ? {q, after: last.paging.next} : {q})", "data.results"),
    "graphql": (
        f"""fetch('/graphql', {{method: 'POST', headers: {{'Content-Type': 'application/json',
          'X-CSRF-Token': document.querySelector('meta[name=csrf-token]').content}}, body: JSON.stringify({{
          query: '{_QUERY}', variables: {{q, after: last?.data.things.pageInfo.endCursor}}}})}})""",
        "data.data.things.edges.map((edge) => edge.node)",
    ),
    "signed": (_SIGNED, "data.items"),
    "scrolled": (_SIGNED, "data.items"),
    "sealed": ("get('/api/sealed', {box: btoa(JSON.stringify([q, n]))})", "data.items"),
    "link": ("last ? fetch(last.link.match(/<(.*)>/)[1]) : get('/api/link', {q})", "data"),
    "cookie": ("get('/api/kept', {q, p: n}, {'X-XSRF': document.cookie.match(/xsrf=(\\w+)/)[1]})", "data"),
    "storage": (f"get('/api/kept', {{q, p: n}}, {_BEARER})", "data"),
    "config": ("get('/api/kept', {q, p: n}, {'X-Api-Key': config.client.key})", "data"),
    "inline": ("get('/api/kept', {q, p: n}, {'X-Auth': settings.nonce})", "data"),
}
WAYS = [*_APIS, "html", "state"]


def _signature(text):
    total = 7
    for character in f"salt{text}":
        total = (total * 31 + ord(character)) % 4294967291
    return str(total)


def _cursor(offset):
    return base64.b64encode(f"position:{offset}".encode()).decode()


def _offset(cursor):
    return int(base64.b64decode(cursor).split(b":")[1]) if cursor else 0


def _part(query, offset):
    """A page of the things that match, their number, and the cursor after it."""
    found = [thing for thing in THINGS if (query or "").lower() in thing["name"].lower()]
    more = offset + SIZE < len(found)
    return found[offset : offset + SIZE], len(found), _cursor(offset + SIZE) if more else None


class Lists(Site):
    """Each load of the page at `/WAY` makes the one token that is valid from then on."""

    def __init__(self):
        super().__init__()
        self.tokens = [secrets.token_hex(12)]
        self.routes |= {f"/{way}": self._page for way in _APIS}
        self.routes |= {"/html": self._html, "/state": self._state, "/graphql": self._graphql_or_page}
        self.routes["/collect"] = Reply("", 204)
        self.routes["/api/config"] = self._config
        for name in ["number", "offset", "cursor", "signed", "sealed", "link", "kept"]:
            self.routes[f"/api/{name}"] = getattr(self, f"_{name}")
        self.routes["/"] = "<title>Home</title>"

    def _page(self, asked):
        self.tokens.append(token := secrets.token_hex(12))
        way = asked.path[1:]
        built = " + ".join(map(json.dumps, token))
        head = {
            "graphql": f"<meta name=csrf-token content={token}>",
            "inline": f'<script>const settings = {{nonce: "{token}"}}</script>',
            "storage": f"<script>localStorage.me = JSON.stringify({{key: {built}}})</script>",
            "scrolled": "<style>li { height: 200px } #next { display: none }</style>",
        }.get(way, "")
        html = _PAGE.replace("ASK", _APIS[way][0]).replace("ITEMS", _APIS[way][1])
        html = html.replace("SCROLLS", json.dumps(way == "scrolled")).replace("HEAD", head)
        return Reply(html, headers={"Set-Cookie": f"xsrf={token}; Path=/"} if way == "cookie" else {})

    def _config(self, asked):
        return {"client": {"key": self.tokens[-1] if "/config" in asked.headers["Referer"] else ""}}

    def _numbered(self, asked, name="page"):
        return _part(asked.query.get("q"), (int(asked.query.get(name, 1)) - 1) * SIZE)

    def _number(self, asked):
        items, total, _ = self._numbered(asked)
        return {"items": items, "total_pages": -(-total // SIZE)}

    def _offset(self, asked):
        items, total, _ = _part(asked.query.get("q"), int(asked.query["offset"]))
        return {"data": {"rows": items, "total": total}}

    def _cursor(self, asked):
        items, _, after = _part(asked.query.get("q"), _offset(asked.query.get("after")))
        return {"results": items, "paging": {"next": after}}

    def _graphql_or_page(self, asked):
        if asked.method == "GET":
            return self._page(asked)
        if asked.headers["X-CSRF-Token"] != self.tokens[-1]:
            return Reply({"error": "bad token"}, 403)
        offset = _offset(asked.json["variables"].get("after"))
        items, _, after = _part(asked.json["variables"]["q"], offset)
        edges = [{"cursor": _cursor(offset + n), "node": item} for n, item in enumerate(items, 1)]
        info = {"endCursor": edges[-1]["cursor"], "hasNextPage": bool(after)}
        return {"data": {"things": {"edges": edges, "pageInfo": info}}}

    def _signed(self, asked):
        query = asked.query
        if query["sig"] != _signature(query.get("q", "") + query["page"] + query["t"]):
            return Reply({"error": "bad signature"}, 403)
        items, _, after = self._numbered(asked)
        return {"items": items, "has_more": bool(after)}

    def _sealed(self, asked):
        query, number = json.loads(base64.b64decode(asked.query["box"]))
        return {"items": _part(query, (number - 1) * SIZE)[0]}

    def _link(self, asked):
        items, _, after = _part(asked.query.get("q"), _offset(asked.query.get("since")))
        link = f'</api/link?q={asked.query.get("q", "")}&since={after}>; rel="next"'
        return Reply(items, headers={"Link": link} if after else {})

    def _kept(self, asked):
        if not any(
            value.endswith(self.tokens[-1]) for name, value in asked.headers.items() if name != "Cookie"
        ):
            return Reply({"error": "bad token"}, 403)
        return self._numbered(asked, "p")[0] or Reply({"error": "no such page"}, 404)

    def _server_page(self, asked, body):
        query, number = escape(asked.query.get("q", "")), int(asked.query.get("page", 1))
        form = "<form><label>Search <input id=query name=q></label></form>"
        return f"{form}{body}<a id=next href='?q={query}&page={number + 1}'>Next page</a>"

    def _html(self, asked):
        row = "<tr><td><a href=/things/{id}>{name}</a><td>{price}"
        rows = "".join(row.format(**thing) for thing in self._numbered(asked)[0])
        return self._server_page(asked, f"<table><thead><tr><th>name<th>price<tbody>{rows}</table>")

    def _state(self, asked):
        state = json.dumps({"props": {"things": self._numbered(asked)[0]}})
        draw = (
            "list.innerText = JSON.parse(__DATA__.text).props.things.map((thing) => thing.name).join('\\n')"
        )
        body = f"<p id=list></p><script id=__DATA__ type=application/json>{state}</script>"
        return self._server_page(asked, f"{body}<script>{draw}</script>")
