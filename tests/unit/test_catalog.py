import importlib
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import msgspec
import pytest

from seedb.cli.reference import reference
from seedb.cmdline.help import help_text
from seedb.cmdline.parser import parse_request
from seedb.protocol.caller import Options
from seedb.protocol.catalog import by_topic, commands, methods
from seedb.protocol.parameters import parameters, summary
from seedb_daemon.core import call
from seedb_daemon.server import wiring

KINDS = [kind for kinds in by_topic().values() for kind in kinds]


def test_the_reference_is_current():
    page = Path(__file__).parents[2] / "docs" / "commands.md"

    assert page.read_text("utf-8") == reference(), "run ./dev docs"


def test_no_name_is_declared_twice():
    assert len(commands()) == sum(1 + len(kind.aliases) for kind in KINDS)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.command)
def test_every_command_explains_itself(kind):
    asked, _ = parse_request([*kind.command.split(), "--help"], "/")
    text = help_text(asked.topic)

    assert summary(kind)
    assert summary(kind) in " ".join(text.split())
    for parameter in parameters(kind):
        assert parameter.description
        assert parameter.usage in text


@pytest.mark.parametrize("kind", methods().values(), ids=lambda kind: kind.command)
def test_every_request_and_result_can_be_decoded(kind):
    """msgspec checks a type only at its first use, and refuses `Annotated[int | None, Meta(ge=0)]`."""
    assert msgspec.json.Decoder(kind).type is kind
    assert all(map(msgspec.json.Decoder, kind.result_types()))


def test_every_command_has_a_handler():
    wiring.connect(SimpleNamespace())

    def is_handled(kind):
        if not kind.local:
            wiring.load_handler(kind)
            return call.has_handler(kind)
        group, _, name = kind.command.partition(" ")
        return hasattr(importlib.import_module(f"seedb.cli.local.{group}"), name or "run")

    assert [kind.command for kind in methods().values() if not is_handled(kind)] == []


LOADED_LATE = """
import sys, types
from seedb.cmdline.parser import parse_request
from seedb_daemon.core.daemon import Service
from seedb_daemon.server import peer, wiring
from seedb_daemon.tabs.tab import Part

wiring.connect(types.SimpleNamespace())
parse_request(["snapshot", "-i", "--budget", "0", "-o", "json", "e1"], "/")
heavy = {"dbos", "httpx", "lxml", "psutil", "pydantic", "rich", "typer", "websockets", "yaml"}
print(sorted(heavy & set(sys.modules)))
early = {*Part.kinds, *Service.kinds}
wiring.load_handler(object)
late = [kind for kind in [*Part.kinds, *Service.kinds] if kind not in early]
print([kind.__name__ for kind in late if getattr(kind, "start", None) is not Service.start], bool(late))
"""


def test_the_daemon_starts_without_heavy_libraries_and_with_all_that_must_be_there_first():
    assert subprocess.check_output([sys.executable, "-c", LOADED_LATE], text=True) == "[]\n[] True\n"


def test_no_command_hides_a_common_option():
    common = {flag for option in parameters(Options) for flag in option.flags} | {"-h", "--help"}

    assert [kind for kind in KINDS for one in parameters(kind) if common & set(one.flags)] == []
