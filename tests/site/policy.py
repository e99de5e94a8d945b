"""A home with a policy, and a page that tells of any input that reaches it."""

import contextlib
import re

from tests.site.cli import scratch_seedb
from tests.site.terminal import on_terminal

RULES = '[sites]\n"bank.test" = "deny"\n"mail.test" = "read"\n"shop.test" = "ask"\n'

FORM = """<title>Form</title><h1 id=total>Total 5</h1>
<label>Amount <input id=amount></label> <label>Note <input id=note></label>
<label><input id=gift type=checkbox> Gift</label> <select id=size><option>S<option>L</select>
<input id=file type=file> <button id=pay>Pay</button> <a id=link href=/file download>File</a>
<table><tr><th>Item<th>Price<tr><td>Lamp<td>5<tr><td>Kettle<td>7</table>
<script>
const tell = (what) => {
  const request = new XMLHttpRequest();
  request.open("POST", "/did", false);
  request.send(`${location.hostname} ${what}`);
};
for (const type of ["click", "keydown", "keyup", "input", "mousedown", "mouseup", "wheel", "focusin"])
  addEventListener(type, (event) => tell(`${type} ${event.target.id}`));
</script>"""


def did(site, what=""):
    """What the pages have reported."""
    return [told for one in site.asked if one.path == "/did" and what in (told := one.body.decode())]


def asks(cli, *words, **how):
    """Run a command that must need an approval, and give the approval's id."""
    return re.search(r"approval (a\w+)", cli.fails("NEEDS_APPROVAL", *words, **how))[1]


def approve(cli, id):
    """Say yes on a terminal, and give what it showed."""
    status, shown = on_terminal(cli, "approvals", "approve", id, typed="y\n")
    assert status == 0, shown
    return shown


@contextlib.contextmanager
def seedb_with_policy():
    with scratch_seedb() as cli:
        (cli.home / "policy.toml").write_text(RULES)
        yield cli
