"""Runs real commands against the local shop, and prints each with its output."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

from tests.site.cli import scratch_seedb
from tests.site.shop import PASSWORD, Shop

NOTE = "-5 第一 🙂"
NEXT_STEPS = """
That was a scratch profile, now deleted. To use seedb yourself:

  pipx install .                  # or: pip install . in a virtual environment
  seedb read https://example.com  # any page as Markdown, in a headless Chrome
  seedb extension install         # let it use your own logged-in Chrome instead
  seedb lib new example.com       # write a function for a site of your own"""


def tour(cli, shop, say=print):
    """Log in, read, save a note, and pipe one function into another. Gives the piped table."""
    cli = cli.having(SHOP_URL=shop.url(""))
    (cli.home / "lib").mkdir(exist_ok=True)
    shutil.copy(Path(__file__).with_name("shop_module.py"), cli.home / "lib" / "shop.test.py")

    def run(*words):
        say(f"\n$ seedb {shlex.join(words)}")
        said = cli(*words)
        say(said.rstrip())
        return said

    def ref(said, start):
        return re.search(rf"{start}.*?\[ref=(e\d+)\]", said)[1]

    form = run("open", shop.url("/login"), "--snap")
    run("fill", f"{ref(form, 'Name')}=Guest", f"{ref(form, 'Password')}={PASSWORD}", "--submit")
    run("read", shop.url("/account"))
    account = run("snapshot")
    run("fill", ref(account, 'textbox "Note'), NOTE)
    run("click", ref(account, 'button "Save'))

    first = ["call", "shop.test", "products", "--limit", "25"]
    second = ["call", "shop.test", "stock", "-", "-o", "table"]
    say(f"\n$ seedb {shlex.join(first)} | seedb {shlex.join(second)}")
    with (
        cli.start(*first, stderr=None) as listing,
        cli.start(*second, stdin=listing.stdout, stderr=None) as piped,
    ):
        table = piped.stdout.read()
    for process in (listing, piped):
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
    say(table.rstrip())
    return table


if __name__ == "__main__":
    with Shop() as running, scratch_seedb() as seedb:
        print(f"A small shop with a login and a paged JSON API is running at {running.url()}")
        tour(seedb, running)
    print(NEXT_STEPS)
