"""Lists that an export can get wrong with no error: each is traced for pears, and then asked for plums.

`WAYS` gives each one's `Way`. The faults and oddities appear only for plums, which the trace never saw.
"""

import contextlib
import json
import secrets
import threading
from dataclasses import dataclass

from websockets.sync.server import serve

from tests.site.server import Reply, Site, redirect

SIZE = 5
PLACES = ["Alder", "Brook", "Cliff", "Dale", "Eden", "Fen", "Glen"]
CRATES = [
    {"id": 40 + n * 3, "lot": f"LOT{1000 + n * 7}", "farm": f"{PLACES[n % 7]} farm row {n}", "fruit": fruit}
    for n, fruit in enumerate(["pear", "plum", "plum"] * 14)
]
SEARCH = ["fill #q pear --submit"]
PAGED = [*SEARCH, "click #next", "click #next"]
_FORM = "<title>Crates</title><form id=form><input id=q name=q aria-label=Fruit></form>"
_APP = f"""{_FORM}<div id=list></div><button id=next>Next</button><script>
let n = 1, last;
const get = async (path, params, headers) => (await fetch(`${{path}}?${{new URLSearchParams(params)}}`, {{headers}})).json();
const draw = (rows) => list.innerHTML = rows.map((one) => `<p>${{one.lot}} from ${{one.farm}}`).join("");
const load = async () => {{ LOAD }};
next.onclick = () => {{ n++; load(); }};
form.onsubmit = (event) => {{ event.preventDefault(); n = 1; last = null; load(); }};
START</script>"""
_ITEMS = "draw((last = await get('/api/WAY', {q: q.value, page: n})).items)"
_SIGNED = "{q: q.value, page: n, sig: btoa(n + q.value)}"
_RENEWING = """const ask = () => fetch(`/api/WAY?q=${q.value}&page=${n}`, {headers: {Authorization: `Bearer ${TOKEN}`}});
let reply = await ask();
if (reply.status == 401) { TOKEN = (await (await fetch('/renew', {method: 'POST'})).json()).access_token; reply = await ask(); }
draw((await reply.json()).items)"""


@dataclass
class Way:
    """With `load`, the page is an app that runs that script. With `fails`, the call must end in that code."""

    load: str = ""
    start: str = ""
    steps: tuple = tuple(PAGED)
    fails: str = ""
    warns: bool = False


WAYS = {
    # Which list, and which arguments
    "browsed": Way(_ITEMS, "load().then(() => next.onclick())", SEARCH),
    "linked": Way(steps=["click text=pear", "click #next"]),
    "buttoned": Way(
        "draw((await get(`/api/buttoned/${window.fruit}`, {page: n})).items)",
        "list.outerHTML += ['pear', 'plum'].map((one) => `<button onclick='fruit = this.innerText; load()'>${one}</button>`).join('')",
        ["click \"getByRole('button', { name: 'pear' })\"", "click #next"],
    ),
    "remembered": Way(),
    # Records
    "spanned": Way(),
    "marked": Way(),
    "appended": Way(),
    "arrays": Way("draw((await get('/api/arrays', {q: q.value, page: n})).data.map(([lot, farm]) => ({lot, farm})))"),
    "csv": Way("draw((await (await fetch(`/api/csv?q=${q.value}`)).text()).split('\\n').map((one) => one.split(';')).map(([lot, farm]) => ({lot, farm})))", steps=SEARCH),
    "stubs": Way("draw(await Promise.all((await get('/api/stubs', {q: q.value, page: n})).results.map(async (one) => (await (await fetch(one.url)).json()).data)))"),
    # Ends
    "refused": Way(_ITEMS, fails="BLOCKED"),
    "broken": Way(fails="INCOMPLETE"),
    "sparse": Way(_ITEMS),
    "unpaged": Way("draw((await get('/api/unpaged', {q: q.value})).items)", steps=SEARCH, fails="INCOMPLETE"),
    "capped": Way("draw(await get('/api/capped', {q: q.value}))", steps=SEARCH, warns=True),
    "routed": Way("location.hash == '#/crates' && draw((await get('/api/routed', SIGNED)).items); next.disabled = n > 5".replace("SIGNED", _SIGNED)),
    "lengthy": Way(steps=SEARCH),
    "slow": Way(f"draw((last = await get('/api/slow', {_SIGNED})).items); next.innerText = `Next (${{last.left}} left)`; next.disabled = !last.left", steps=[*SEARCH, "click \"getByRole('button', { name: 'Next (9 left)' })\""]),
    "dropped": Way(f"draw((await get('/api/dropped', {_SIGNED})).items)", fails="NETWORK"),
    # Streams and tokens
    "events": Way("const rows = [], source = new EventSource(`/api/events?q=${q.value}`); source.onmessage = ({data}) => data == '[DONE]' ? source.close() : draw([...rows, rows[rows.length] = JSON.parse(data).crate])", steps=[*SEARCH, "wait --text LOT1273"]),
    "socket": Way(
        "rows = []; socket.send(q.value)",
        "let rows = []; const socket = new WebSocket('ws://127.0.0.1:PORT/live'); socket.onopen = load; socket.onmessage = ({data}) => draw(rows = [...rows, ...JSON.parse(data).batch ?? []])",
        [*SEARCH, "wait --text LOT1273"],
    ),
    "fetched": Way("draw((await (await fetch('/api/fetched', {method: 'POST', body: JSON.stringify({q: q.value})})).text()).trim().split('\\n\\n').map((one) => JSON.parse(one.slice(6))))", steps=SEARCH),
    "called": Way(
        "socket.send(JSON.stringify([q.value, n]))",
        "const socket = new WebSocket('ws://127.0.0.1:PORT/live'); socket.onmessage = ({data}) => { const [, reply] = JSON.parse(data.slice(2)); draw(reply.rows); next.disabled = !reply.more }",
    ),
    "renewed": Way(_RENEWING.replace("TOKEN", "window.token")),
    "stored": Way(_RENEWING.replace("TOKEN", "localStorage.token")),
}  # fmt: skip


def crates(fruit):
    return [one for one in CRATES if fruit in ("", one["fruit"])]


def _page(asked, fruit=None):
    """The crates of the page that was asked for, and how many follow it."""
    found, end = crates(fruit or asked.query.get("q", "")), int(asked.query.get("page", 1)) * SIZE
    return found[end - SIZE : end], max(0, len(found) - end)


def _next(asked, left, label="Next"):
    address = f"?q={asked.query.get('q', '')}&page={int(asked.query.get('page', 1)) + 1}"
    return f"<a id=next href='{address}'>{label}</a>" * bool(left)


def _rows(found):
    return "".join("<tr><td>{lot}<td>{farm}".format(**one) for one in found)


def _table(found):
    return f"<table><thead><tr><th>lot<th>farm<tbody>{_rows(found)}</table>"


def _is_trouble(asked):
    return asked.query.get("q") == "plum" and asked.query.get("page") == "4"


class TrickyLists(Site):
    """The page of a way is at `/WAY`."""

    def __init__(self):
        super().__init__()
        self._sockets = serve(self._socket, "127.0.0.1", 0)
        threading.Thread(target=self._sockets.serve_forever, daemon=True).start()
        self._uses, self._search = {}, ""
        self.routes |= {"/": "<title>Home</title>", "/renew": self._renew}
        for name, way in WAYS.items():
            app = _APP.replace("LOAD", way.load).replace("START", way.start).replace("WAY", name)
            self.routes[f"/{name}"] = app.replace("PORT", str(self._sockets.socket.getsockname()[1]))
            self.routes[f"/api/{name}" if way.load else f"/{name}"] = getattr(self, f"_{name}", None)
        for fruit in ("pear", "plum"):
            self.routes[f"/store/{fruit}/"] = self._store
            self.routes[f"/api/buttoned/{fruit}"] = lambda asked: {"items": _page(asked, asked.path[-4:])[0]}
        self.routes |= {f"/crates/{one['id']}": {"code": 0, "data": one} for one in CRATES}

    def stop(self):
        self._sockets.shutdown()
        super().stop()

    def _browsed(self, asked):
        return {"items": _page(asked)[0]}

    _routed = _browsed

    def _linked(self, asked):
        return "<ul><li><a href=/store/pear/>pear</a><li><a href=/store/plum/>plum</a></ul>"

    def _store(self, asked):
        found, left = _page(asked, asked.path.split("/")[2])
        return _table(found) + _next(asked, left, f"Show {left} more")

    def _remembered(self, asked):
        """The search is kept in the session, and stands in no address."""
        if asked.method == "POST":
            self._search = asked.form["q"]
            return redirect("/remembered?page=1")
        found, left = _page(asked, self._search)
        return _FORM.replace("<form", "<form method=post") + (_table(found) + _next(asked, left)) * bool(
            asked.query
        )

    def _spanned(self, asked):
        """Plums have a column more, whose one cell spans each page, and a divider between rows."""
        found, left = _page(asked)
        if asked.query.get("q") != "plum":
            return _FORM + _table(found) + _next(asked, left)
        head = "<tr><th rowspan=2>shed<th rowspan=2>lot ▼<th><tr><th>farm"
        body = _rows(found).replace("<tr>", f"<tr><td rowspan={len(found)}>cold", 1)
        return f"{_FORM}<table><thead>{head}<tbody><tr><td colspan=3>Ripe{body}</table>{_next(asked, left)}"

    def _marked(self, asked):
        """Plums have other classes and share a link. There is a button for the next page even after the last."""
        found, _ = _page(asked)
        item = "<li class='{fruit} {lot}'><a href=/farms/{link}>{lot}</a> <i>{farm}</i>"
        rows = "".join(item.format(**one, link=one["id"] if one["fruit"] == "pear" else 1) for one in found)
        turn = (
            _next(asked, 1)
            .replace("<a", "<button")
            .replace("href='", "onclick='location=this.value' value='")
        )
        return f"{_FORM}<ol id=crates>{rows or '<li>Nothing to show.'}</ol>{turn}"

    def _appended(self, asked):
        """As with htmx: the later pages are bare rows, and the last row of each loads the next."""
        found, left = _page(asked)
        address = f"/appended?q={asked.query.get('q', '')}&page={int(asked.query.get('page', 1)) + 1}"
        load = "fetch(this.getAttribute('hx-get')).then((r) => r.text()).then((t) => this.closest('tr').outerHTML = t)"
        more = (
            f'<tr><td colspan=2><button id=next hx-get="{address}" onclick="{load}">Load more</button>'
            * bool(left)
        )
        return (
            _rows(found) + more
            if "page" in asked.query
            else _FORM + _table(found).replace("</table>", f"{more}</table>")
        )

    def _arrays(self, asked):
        names = ["lot", "farm", *["fruit"] * (asked.query["q"] == "plum")]
        rows = [[one[name] for name in names] for one in _page(asked)[0]]
        return {"schema": {"fields": [{"name": name} for name in names]}, "data": rows}

    def _csv(self, asked):
        lines = ["lot;farm", *("{lot};{farm}".format(**one) for one in crates(asked.query["q"]))]
        return Reply("\r\n".join(lines), headers={"Content-Type": "text/csv"})

    def _stubs(self, asked):
        stubs = [{"url": f"/crates/{one['id']}"} for one in _page(asked)[0]]
        return {"results": stubs, "count": len(crates(asked.query["q"]))}

    def _refused(self, asked):
        return (
            {"code": 429, "msg": "Too many requests", "items": []}
            if _is_trouble(asked)
            else self._browsed(asked)
        )

    def _broken(self, asked):
        found, left = _page(asked)
        return "<h1>One moment</h1>" if _is_trouble(asked) else _FORM + _table(found) + _next(asked, left)

    def _sparse(self, asked):
        """Page 4 of plums is empty, and its list is left out."""
        number = int(asked.query["page"])
        asked.query["page"] = number - (asked.query["q"] == "plum" and number > 4)
        found, left = _page(asked)
        return (
            {"hasMore": True}
            if (asked.query["q"], number) == ("plum", 4)
            else {"items": found, "hasMore": bool(left)}
        )

    def _unpaged(self, asked):
        found = crates(asked.query["q"])
        return {"items": found[:20]} | ({"nextPageToken": "CkQ"} if found[20:] else {})

    def _capped(self, asked):
        return crates(asked.query["q"])[:20]

    def _lengthy(self, asked):
        """Pears fit one page. Plums have numbered links, and a » to the last page."""
        found, number = crates(asked.query.get("q", "none")), int(asked.query.get("p", 1))
        size = 20 if asked.query.get("q") == "pear" else SIZE
        pages = range(1, -(-len(found) // size) + 1)
        links = [*((n, n) for n in pages if abs(n - number) == 1), *((n, "»") for n in pages[number:][-1:])]
        pager = "".join(f"<a href='?p={n}&q={asked.query['q']}'>{label}</a> " for n, label in links)
        return _FORM + _table(found[(number - 1) * size : number * size]) + pager

    def _slow(self, asked):
        self.stopping.wait(1.5 * _is_trouble(asked))
        found, left = _page(asked)
        return {"items": found, "left": left, "has_more": bool(left)}

    def _dropped(self, asked):
        if _is_trouble(asked):
            raise ConnectionError
        return self._browsed(asked)

    def _events(self, asked):
        events = [*(json.dumps({"crate": one}) for one in crates(asked.query["q"])), "[DONE]"]
        return Reply(
            "".join(f"data: {one}\n\n" for one in events), headers={"Content-Type": "text/event-stream"}
        )

    def _fetched(self, asked):
        """Nothing but the end of the response marks the end of these events."""
        events = "".join(f"data: {json.dumps(one)}\n\n" for one in crates(asked.json["q"]))
        return Reply(events, headers={"Content-Type": "text/event-stream"})

    def _socket(self, connection):
        with contextlib.suppress(Exception):
            for fruit in connection:
                if fruit.startswith("["):
                    fruit, number = json.loads(fruit)
                    rest = crates(fruit)[(number - 1) * SIZE :]
                    connection.send(
                        "42" + json.dumps(["page", {"rows": rest[:SIZE], "more": bool(rest[SIZE:])}])
                    )
                    continue
                found = crates(fruit) if fruit else CRATES[:4]
                for start in range(0, len(found), SIZE):
                    connection.send(json.dumps({"type": "rows", "batch": found[start : start + SIZE]}))
                    connection.send(json.dumps({"type": "progress", "sent": start}))
                connection.send(json.dumps({"type": "done"}))

    def _renew(self, asked):
        self._uses[token := secrets.token_hex(12)] = 4
        return {"access_token": token}

    def _renewed(self, asked):
        token = asked.headers["Authorization"].removeprefix("Bearer ")
        self._uses[token] = self._uses.get(token, 0) - 1
        return Reply({"error": "expired"}, 401) if self._uses[token] < 0 else self._browsed(asked)

    _stored = _renewed
