"""A small shop with a login, a note form and a paged JSON API. Any name logs in with `PASSWORD`."""

import secrets
from html import escape

from tests.site.server import Reply, Site, redirect

PASSWORD = "open sesame"
PAGE_SIZE = 10
_THINGS = ["Desk lamp", "Kettle", "Notebook", "Umbrella", "Teapot", "Doormat", "Wall clock", "Bread knife"]
_COLOURS = ["green", "blue", "black", "white", "red"]

_LOGIN = """<label>Name <input name=name required></label>
<label>Password <input name=password type=password required></label><button>Log in</button></form>"""

_ACCOUNT = """<p>Orders leave the harbour warehouse every weekday at noon, and arrive within three days.
Leave a note below if the courier should know anything about your door.</p>
<label>Note <input id=note></label> <button id=save>Save note</button><p role=status id=said></p>
<script>
save.onclick = async () => {
  const reply = await fetch("/api/notes", {method: "POST", body: JSON.stringify({text: note.value})});
  said.textContent = `Saved: ${(await reply.json()).text}`;
};
</script>"""


def _page(title, body):
    return f"<!doctype html><title>{title}</title><main><h1>{title}</h1>{body}</main>"


class Shop(Site):
    def __init__(self, port=0):
        super().__init__(port)
        self.sessions = {}
        self.notes = []
        things = [f"{thing}, {colour}" for colour in _COLOURS for thing in _THINGS]
        self.products = [{"id": n, "name": name, "price": 4 + n * 1.5} for n, name in enumerate(things, 1)]
        self.routes.update(
            {
                "/": _page("Harbour Shop", "<a href=/login>Log in</a> <a href=/account>Your account</a>"),
                "/login": self._login,
                "/account": self._account,
                "/api/me": self._api(lambda asked: {"name": self.user(asked)}),
                "/api/notes": self._api(self._save_note),
                "/api/products": self._api(self._list),
            }
        )
        for product in self.products:
            self.routes[f"/api/products/{product['id']}"] = self._api(self._detail)
            self.routes[f"/products/{product['id']}"] = _page(product["name"], f"<p>€{product['price']:.2f}")

    def user(self, asked):
        return self.sessions.get(asked.cookies.get("session"))

    def _api(self, route):
        return lambda asked: route(asked) if self.user(asked) else Reply({"error": "log in first"}, 401)

    def _login(self, asked):
        if asked.method == "POST" and asked.form["password"] == PASSWORD:
            session = secrets.token_hex(16)
            self.sessions[session] = asked.form["name"]
            # No expiry date: the kind of cookie that a browser forgets when it closes.
            return redirect("/account", **{"Set-Cookie": f"session={session}; HttpOnly; Path=/"})
        wrong = "<p role=alert>Wrong password.</p>" if asked.method == "POST" else ""
        return _page("Log in", f"{wrong}<form method=post>{_LOGIN}")

    def _account(self, asked):
        user = self.user(asked)
        return _page(f"Account of {escape(user)}", _ACCOUNT) if user else redirect("/login")

    def _save_note(self, asked):
        self.notes.append(asked.json["text"])
        return asked.json

    def _list(self, asked):
        page = int(asked.query.get("page", 1))
        items = self.products[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
        return {"items": items, "next": page + 1 if page * PAGE_SIZE < len(self.products) else None}

    def _detail(self, asked):
        product = self.products[int(asked.path.rpartition("/")[2]) - 1]
        return {**product, "stock": product["id"] * 7 % 11}


if __name__ == "__main__":
    with Shop(8000) as shop:
        print(f"The shop is at {shop.url('/', 'localhost')}")
        shop.stopping.wait()
