"""One agent of the soak run: it pays at a desk of its own in every way there is, and believes each answer."""

import json
import random
import shlex
from collections import Counter

from tests.soak.ledger import DONE, REFUSED, UNKNOWN

# The request is synchronous, so the server has a payment by the time the page has handled its event.
DESK = """<!doctype html><title>Desk of {agent}</title>
<p>This is the desk of {agent}, where each payment is sent to the server at once.
<form onsubmit="event.preventDefault(); pay(token.value)">
<input id=token aria-label=Token><button>Pay</button></form><output></output>
<script>function pay(token) {{
  const asking = new XMLHttpRequest();
  asking.open('POST', '/pay?desk={agent}&token=' + token, false);
  asking.send();
  document.querySelector('output').textContent = 'Paid ' + token;
}}</script>"""

MODULE = """
    async def pay(token: str):
        '''@writes'''
        tab = await seedb.tab(URL)
        await tab.fetch("/pay", method="POST", params={"desk": token.partition("-")[0], "token": token})
        return {"paid": token}
"""

# What a kill may cause. Any other code is a fault in seedb.
_EXPECTED = {"DAEMON", "NO_TAB", "BROWSER_GONE", "NO_BROWSER", "SCRIPT_ERROR"}
# So may these, whose codes have other causes too.
_EXPECTED_TEXTS = ("the process that extracts text ended", "broke off loading", "there is no page to show")


class Failed(Exception):
    pass


class Agent:
    def __init__(self, name, cli, site, module, ledger, seed):
        self.name, self.site, self.module, self.ledger = name, site, module, ledger
        self.cli = cli.having(SEEDB_AGENT=name)
        self.chance = random.Random(f"{seed} {name}")
        self.url = site.url(f"/desk?agent={name}", f"{name}.test")
        self.tabs = []
        self.commands = 0
        self.errors = Counter()

    def work(self, stopping):
        steps = [self.click, self.click, self.submit, self.script, self.batch, self.once, self.call]
        steps += [self.run, self.look, self.read, self.move]
        step = self.move
        while not stopping.is_set():
            try:
                step()
                step = self.chance.choice(steps)
            except Failed:
                step = self.chance.choice([self.move, self.move, self.reload, self.click])

    def finish(self):
        """With the kills over, everything must simply work."""
        try:
            for step in (self.move, self.click, self.call, self.read):
                step()
        except Failed as failed:
            self.complain(f"cannot go on after the last kill: {failed}")

    def move(self):
        self.ask("tab", "close", "--mine")
        opened = json.loads(self.ask("open", self.url))
        self.tabs.append(opened["tab"])
        if opened["title"] != f"Desk of {self.name}":
            self.complain(f"opened {opened}")

    def reload(self):
        self.ask("reload")

    def look(self):
        if f"desk of {self.name}" not in (seen := self.ask("snapshot")):
            self.complain(f"saw another page: {seen}")

    def read(self):
        if f"desk of {self.name}" not in (seen := self.ask("read", self.url)):
            self.complain(f"read another page: {seen}")

    def click(self):
        self.ask("fill", "#token", token := self.ledger.token(self.name))
        self.pay(token, "click", "button")

    def submit(self):
        self.pay(token := self.ledger.token(self.name), "fill", "#token", token, "--submit")

    def script(self):
        self.pay(token := self.ledger.token(self.name), "eval", f"pay('{token}')")

    def batch(self):
        token = self.ledger.token(self.name)
        self.pay(token, "batch", stdin=f"fill '#token' {token}\npress Enter")

    def once(self):
        """An agent that repeats what failed, as `--once` lets it."""
        token = self.ledger.token(self.name)
        words = ["fill", "#token", token, "--submit", "--once", token]
        try:
            self.pay(token, *words)
        finally:
            if not self.cli(*words, exits=None).status:
                self.ledger.report(token, DONE, "repeated with --once")
            elif self.ledger.reports[token][0] == REFUSED:
                self.ledger.report(token, UNKNOWN, "repeated with --once")
            self.commands += 1

    def call(self):
        self.pay(token := self.ledger.token(self.name), "call", self.module, "pay", token)

    def run(self):
        token = self.ledger.token(self.name)
        url = self.site.url(f"/pay?desk={self.name}&token={token}")
        self.pay(token, "run", f"await seedb.fetch({url!r}, method='POST')")

    def pay(self, token, *words, **how):
        try:
            self.ledger.report(token, DONE, f"{shlex.join(words)} → {self.ask(*words, **how)}")
        except Failed as failed:
            outcome = UNKNOWN if "outcome is unknown" in str(failed) else REFUSED
            self.ledger.report(token, outcome, f"{shlex.join(words)} → {failed}")
            raise

    def ask(self, *words, **how):
        self.commands += 1
        said = self.cli("-o", "json", *words, exits=None, **how)
        if not said.status:
            return said
        self.errors[said.code] += 1
        if said.code not in _EXPECTED and not any(text in said.err for text in _EXPECTED_TEXTS):
            self.complain(f"{shlex.join(words)} → {said.err}")
        raise Failed(said.err.strip())

    def complain(self, text):
        self.ledger.complaints.append(f"{self.name}: {text}")
