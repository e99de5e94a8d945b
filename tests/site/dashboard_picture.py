"""Takes the README's picture: the real dashboard, while three agents work on made-up local sites."""

import contextlib
import sys
from pathlib import Path

from tests.site.cli import scratch_seedb
from tests.site.dashboard import Person, dashboard, label, role
from tests.site.server import Site

_STYLE = """<style>
body { margin: 0; font: 22px/1.5 Arial, sans-serif; color: #223; background: #fff }
header { padding: 22px 60px; background: var(--tint); color: #fff; font-size: 28px; font-weight: 700 }
main { padding: 10px 60px } label { display: block; margin: 18px 0 } p { max-width: 900px }
input, button { padding: 12px 28px; font: inherit; border: 1px solid #99a; border-radius: 8px }
input { display: block; width: 520px }
button { background: var(--tint); color: #fff }
table { width: 100%; margin-bottom: 28px; border-collapse: collapse }
td, th { padding: 12px 0; border-bottom: 1px solid #dde; text-align: left }
.row { display: flex; gap: 28px; align-items: end } .row div { flex: 1 }
i { display: block; border-radius: 10px; background: var(--tint) }
</style>"""


def _table(*rows):
    cells = ["".join(f"<t{'hd'[bool(n)]}>{cell}" for cell in row.split("|")) for n, row in enumerate(rows)]
    return f"<table><tr>{'<tr>'.join(cells)}</table>"


def _bars(*bars):
    parts = (
        f"<div><i style='height: {height}px; opacity: {shade}'></i>{text}</div>"
        for text, height, shade in bars
    )
    return f"<div class=row>{''.join(parts)}</div>"


_SHOP, _OFFICE, _WIKI = ("Harbour Shop", "#0f6f8f"), ("Back office", "#5a43b5"), ("Field notes", "#b4532a")
_MONTHS = zip(["Jan", "Feb", "Mar", "Apr", "May", "Jun"], [150, 190, 170, 260, 300, 360], strict=True)
_PAGES = {
    "shop.test/lamps": (
        _SHOP,
        "Desk lamps",
        _bars(*((f"Lamp {n}, €{n * 9}", 320, n / 5) for n in range(1, 5))),
    ),
    "shop.test/cart": (
        _SHOP,
        "Your cart",
        _table("Item|Amount|Price", "Desk lamp, green|2|€36", "Kettle|1|€24", "Total||€60")
        + "<button>Place order</button>",
    ),
    "office.test/sales": (
        _OFFICE,
        "Sales by month",
        _bars(*((month, height, 0.8) for month, height in _MONTHS)),
    ),
    "office.test/invoices": (
        _OFFICE,
        "Invoices",
        _table("Number|Customer|Total|State", *(f"10{n}|Customer {n}|€{n * 37}|paid" for n in range(41, 48))),
    ),
    "office.test/new": (
        _OFFICE,
        "New invoice",
        "<label>Customer <input></label><label>Amount <input></label><label>Reference <input></label>"
        "<button>Save draft</button>",
    ),
    "notes.test/tides": (
        _WIKI,
        "Tides of the north coast",
        "<p>The harbour sees two high tides a day, about twelve and a half hours apart. Spring tides follow "
        "the full and the new moon by two days, and can lift the water a metre above its usual mark.</p>" * 3,
    ),
}


@contextlib.contextmanager
def scene():
    """Gives a person who has watched the agents work, and the site."""
    with Site() as site, scratch_seedb() as cli, scratch_seedb() as browser, dashboard(cli) as address:
        (cli.home / "policy.toml").write_text('[sites]\n"shop.test" = "ask"\n')
        person = Person(browser, cli, address).open("live")
        agents = {"shop.test": "buyer", "office.test": "invoices", "notes.test": "research"}
        buyer, invoices, research = (cli.having(SEEDB_AGENT=name) for name in agents.values())
        for place, ((name, tint), title, body) in _PAGES.items():
            host, _, path = place.partition("/")
            site.routes[f"/{path}"] = (
                f"<!doctype html><title>{title}</title>{_STYLE}<body style='--tint: {tint}'>"
                f"<header>{name}</header><main><h1>{title}</h1>{body}</main>"
            )
            cli.having(SEEDB_AGENT=agents[host])("open", site.url(f"/{path}", host))
        invoices("fill", label("Customer"), "Ada Lovelace")
        invoices("fill", label("Amount"), "1,240.00")
        buyer.fails("NEEDS_APPROVAL", "click", role("button", "Place order"))
        research("snapshot")
        yield person, site


if __name__ == "__main__":
    with scene() as (person, _):
        person.look((1360, 860), "light")
        person.until(
            "document.querySelectorAll('.tile img').length == 6 && !document.querySelector('.tile .info')"
        )
        print(person.browser("shot", Path(sys.argv[1]).resolve()), end="")
