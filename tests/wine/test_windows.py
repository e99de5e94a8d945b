"""What only Windows has: the named pipe, job objects, and its paths and encodings."""

import asyncio
import sys
from pathlib import Path

import pytest

from seedb.common.socket_address import address
from tests.site.mcp import stdio

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="for Windows, or `./dev wine`")


def test_the_daemon_outlives_the_job_of_an_mcp_host(own_cli):
    async def use():
        async with stdio(own_cli) as client:
            assert not (await client.call_tool("lib_list", {})).is_error

    own_cli("daemon", "stop")
    asyncio.run(use())

    assert own_cli.json("daemon", "status")["running"]


def test_a_pipe_that_another_user_owns_gets_no_call(own_cli):
    from seedb.common import windows_pipe

    with pytest.MonkeyPatch.context() as patch, pytest.raises(windows_pipe.ForeignPipe):
        own_cli("daemon", "start")
        patch.setattr(windows_pipe, "own_sid", lambda: "S-1-5-21-1-2-3-4")
        windows_pipe.open_pipe(address(own_cli.env, str(own_cli.cwd)))


@pytest.mark.driver("launched")
def test_paths_and_utf_16_in_a_batch(cli, site):
    picture = cli.cwd / "new" / "b.png"
    picture.parent.mkdir()
    lines = f"open {site.page('<input id=note>')}\r\nfill '#note' 中文\r\nshot {picture}\r\n"

    cli("batch", stdin=lines.encode("utf-16"))

    assert cli.js("note.value") == "中文" and picture.is_file()


@pytest.mark.driver("launched")
def test_a_script_writes_utf_8_and_its_output_arrives_unchanged(cli):
    said = cli("run", "open('out.txt', 'w').write('中文'); 'é\\n中'")

    assert said == "é\n中\n" and Path(cli.cwd, "out.txt").read_bytes() == "中文".encode()
