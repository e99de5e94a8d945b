import itertools

import pytest

from tests.site.cli import SHARED, scratch_seedb
from tests.site.server import Site
from tests.site.shop import Shop

_agents = itertools.count(1)


@pytest.fixture
def site():
    with Site() as running:
        yield running


@pytest.fixture
def shop():
    with Shop() as running:
        yield running


@pytest.fixture
def shared():
    """The folder of outside data beside the checkout. Without it the test is skipped."""
    if not SHARED.is_dir():
        pytest.skip("there is no ../shared")
    return SHARED


@pytest.fixture(scope="session")
def running_seedb():
    """One daemon and browser for all the tests that need no home of their own."""
    with scratch_seedb() as cli:
        cli("daemon", "start")
        yield cli


@pytest.fixture
def cli(running_seedb, tmp_path):
    """A new agent of the shared daemon, working in `tmp_path`. Its tabs are closed afterwards."""
    agent = running_seedb.having(cwd=tmp_path, SEEDB_AGENT=f"agent{next(_agents)}")
    yield agent
    agent("tab", "close", "--mine")


@pytest.fixture
def own_cli():
    """A home and daemon for this test alone, for one that stops, kills or configures them."""
    with scratch_seedb() as cli:
        yield cli


@pytest.fixture
def show(cli, site):
    """Open some HTML in a new tab. The page has `log`, and `hit(event, what)` logs trusted events."""
    helpers = "<script>var log = [], hit = (e, what) => log.push(e.isTrusted ? what : 'synthetic')</script>"
    return lambda html: cli.json("open", site.page(helpers + html))["tab"]
