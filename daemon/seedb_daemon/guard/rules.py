"""policy.toml: reading it, and finding the rule for a host."""

import contextlib
import os
import re
import tomllib
from collections.abc import Iterable, Iterator
from typing import Any, get_args

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.files import decode_text
from seedb.protocol.policy import Level, Rule, policy_file
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.util.hosts import canonical, host_of

# From the most lenient to the strictest.
LEVELS: tuple[Level, ...] = get_args(Level)
REST = "*"
# History, downloads and settings show and change every site, so the strictest rule holds for them.
BROWSER_PAGES = "the browser's own pages"
_BROWSER_PAGE = re.compile(
    r"(view-source:)*((chrome(-untrusted|-search)?|devtools|edge|brave|vivaldi|opera):|about:(?!blank|srcdoc))",
    re.I,
)
_SITE = re.compile(r"(?:https?://)?(?:\*\.)?(\[[^\]]+\]|[^:/?#@\s*]+)(?::\d+)?/?", re.I)
_HOST = re.compile(r"[\w-]+(\.[\w-]+)*|\[[\da-f:]+\]")


class Policy:
    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self.rules = {rule.site: rule for rule in rules}
        self.rules[REST] = self.rules.pop(REST, Rule(site=REST, rule="allow"))
        self.restricted = [site for site, rule in self.rules.items() if rule.rule != "allow"]

    def rule_for(self, host: str) -> Rule:
        """The rule of the host itself, else of the nearest domain above it, else of `*`."""
        if host == BROWSER_PAGES:
            return Rule(site=host, rule=self.strictest(self.restricted).rule)
        while host and host not in self.rules:
            host = host.partition(".")[2]
        return self.rules[host or REST]

    def strictest(self, hosts: Iterable[str]) -> Rule:
        rules = map(self.rule_for, hosts)
        return max(rules, key=lambda rule: LEVELS.index(rule.rule), default=Rule(site=REST, rule="allow"))

    def level_of(self, url: str) -> Level:
        return self.strictest(sites_of(url)).rule if self.restricted else "allow"

    def reached_by_cookie(self, domain: str) -> list[str]:
        """The sites that get a cookie of this domain: one for .example.com also goes to bank.example.com."""
        host = canonical(domain)
        return [host, *(site for site in self.restricted if domain[0] == "." and site.endswith(f".{host}"))]


def sites_of(url: str) -> list[str]:
    """An address's site: none for a blank page, which is its parent's, and `*` for a file."""
    if _BROWSER_PAGE.match(url):
        return [BROWSER_PAGES]
    return [] if not url or url.startswith("about:") else [host_of(url) or REST]


def site_named(text: str) -> str | None:
    """The host of a rule's key, which people also write as an address or with a wildcard."""
    if text.strip() == REST:
        return REST
    found = _SITE.fullmatch(text.strip())
    return canonical(found[1]) if found and _HOST.fullmatch(canonical(found[1])) else None


def parse(data: bytes) -> Policy:
    """The policy in a file's bytes. A fault is a `ValueError` that starts with the line's number."""
    try:
        text = decode_text(data)
        tables = tomllib.loads(text)
    except UnicodeDecodeError as fault:
        raise _fault(data.count(b"\n", 0, fault.start) + 1, "it is not UTF-8 text") from fault
    except (tomllib.TOMLDecodeError, RecursionError) as fault:
        cause, _, place = str(fault).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        raise _fault(int(line[1]) if line else data.rstrip().count(b"\n") + 1, cause) from fault
    lines = _lines_of_keys(text)
    if tables.pop("format", 1) != 1:
        raise _fault(_line_of("format", lines, text), "it is for a newer seedb; this one reads format 1")
    rules: dict[str, Rule] = {}
    for name, table in tables.items():
        if name.lower() != "sites" or not isinstance(table, dict):
            raise _fault(_line_of(name, lines, text), f"{name!r} is unknown here; rules go under [sites]")
        for key, value in _flattened(table):
            rule = _rule(key, value, _line_of(key, lines, text))
            first = rules.setdefault(rule.site, rule)
            if first.rule != rule.rule:
                raise _fault(rule.line, f"line {first.line} has another rule for {rule.site}, on every port")
    return Policy(rules.values())


class PolicyFile(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self.path = policy_file(daemon.places)
        self._version: object = None
        self._read: Policy | str = Policy()

    def current(self) -> Policy:
        """The rules as the file has them now. One that cannot be read refuses everything."""
        try:
            found = os.stat(self.path) if os.path.lexists(self.path) else None
            version = found and (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
            if version != self._version:
                self._read, self._version = self._load() if found else Policy(), version
                for tab in self.daemon.tabs.all.values() if isinstance(self._read, Policy) else ():
                    tab.emit("rules changed")
        except OSError as fault:
            self._read, self._version = f"cannot be read: {fault.strerror}", object()
        if isinstance(self._read, str):
            hint = "every command is refused until the user mends that file"
            raise Error(Code.DENIED, f"{self.path} {self._read}", hint)
        return self._read

    def level_of(self, url: str) -> Level:
        try:
            return self.current().level_of(url)
        except Error:
            return "deny"

    def level_of_sites(self, sites: Iterable[str]) -> Level:
        try:
            return self.current().strictest(sites).rule
        except Error:
            return "deny"

    def _load(self) -> Policy | str:
        with open(self.path, "rb") as file:
            data = file.read(limits.POLICY_BYTES + 1)
        try:
            return (
                parse(data) if len(data) <= limits.POLICY_BYTES else f"is over {limits.POLICY_BYTES:,} bytes"
            )
        except ValueError as fault:
            return str(fault)


def _rule(key: str, value: Any, line: int) -> Rule:
    site, level = site_named(key), str(value).strip().lower()
    if not site:
        raise _fault(line, f'{key!r} is not a host; write it like "bank.example", with no path')
    if level not in LEVELS:
        raise _fault(line, f'{key} cannot be {value!r}; write "deny", "read", "ask" or "allow"')
    return Rule(site=site, rule=level, line=line)


def _flattened(table: dict[str, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    """Each dotted key with its value, since TOML reads a host without quotes as nested tables."""
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _flattened(value, f"{above}{key}.")
        else:
            yield above + key, value


def _lines_of_keys(text: str) -> dict[str, int]:
    """The line number of each key. `tomllib` keeps none, so each line is parsed again by itself."""
    lines: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        with contextlib.suppress(tomllib.TOMLDecodeError):
            for key, _ in _flattened(tomllib.loads(line + "\n")):
                lines.setdefault(key.removeprefix("sites."), number)
    return lines


def _line_of(key: str, lines: dict[str, int], text: str) -> int:
    return lines.get(key) or text.count("\n", 0, max(text.find(key), 0)) + 1


def _fault(line: int | None, cause: str) -> ValueError:
    return ValueError(f"line {line}: {cause}")
