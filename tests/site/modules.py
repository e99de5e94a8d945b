"""Site modules written by tests."""

import itertools
import textwrap

_numbers = itertools.count(1)


def install(cli, source, name=None, **values):
    """Put a module in the user's lib, with `values` as its constants, and give its site."""
    name = name or f"site{next(_numbers)}.test"
    constants = "".join(f"; {key} = {value!r}" for key, value in values.items())
    (cli.home / "lib").mkdir(exist_ok=True)
    header = f"import asyncio, os, subprocess, sys, seedb{constants}"
    (cli.home / "lib" / f"{name}.py").write_text(
        header + "\n" + textwrap.dedent(source).lstrip("\n"), "utf-8"
    )
    return name


def log_in(cli, shop, host):
    cli("open", shop.url("/login", host))
    form = "new URLSearchParams({name: 'Ada', password: 'open sesame'})"
    assert cli.js(f"fetch('/login', {{method: 'POST', body: {form}}}).then(reply => reply.url)").endswith(
        "/account"
    )
