import itertools

import pytest

from tests.site.cli import SHARED, scratch_seedb
from tests.site.desktop import can_have_screen, virtual_screen
from tests.site.server import Site
from tests.site.shop import Shop
from tests.site.users_chrome import paired_seedb

_agents = itertools.count(1)


def pytest_addoption(parser):
    help = "run every test that uses `cli` through the extension too, and not just those marked `core`"
    parser.addoption("--both-drivers", action="store_true", help=help)


def pytest_generate_tests(metafunc):
    if "driver" in metafunc.fixturenames:
        marks = metafunc.definition.get_closest_marker
        both = marks("core") or metafunc.config.getoption("both_drivers")
        drivers = marks("driver").args if marks("driver") else ["launched", "extension"][: 2 if both else 1]
        metafunc.parametrize("driver", drivers)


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


@pytest.fixture(scope="session")
def running_pair():
    """The same for the extension: a `Cli`, and the headed `UsersChrome` that it is paired with."""
    with paired_seedb() as pair:
        yield pair


@pytest.fixture
def paired(request):
    """A test marked `desktop` gets its own, since the pointer and the focus stay where a test leaves them."""
    if not request.node.get_closest_marker("desktop"):
        yield request.getfixturevalue("running_pair")
        return
    if not can_have_screen():
        pytest.skip("needs Xvfb and xdotool")
    with paired_seedb() as pair:
        yield pair


@pytest.fixture
def chrome(paired):
    """The user's browser, for a test marked `driver("extension")`."""
    return paired[1]


@pytest.fixture
def screen():
    """A display for a headed browser: pass `screen.env` to `cli.having`, and act with `screen.xdotool`."""
    if not can_have_screen():
        pytest.skip("needs Xvfb and xdotool")
    with virtual_screen() as running:
        yield running


@pytest.fixture
def cli(driver, request, tmp_path):
    """A new agent of the shared daemon, working in `tmp_path`. Its tabs are closed afterwards."""
    get = request.getfixturevalue
    seedb = get("paired")[0] if driver == "extension" else get("running_seedb")
    agent = seedb.having(cwd=tmp_path, SEEDB_AGENT=f"agent{next(_agents)}")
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
