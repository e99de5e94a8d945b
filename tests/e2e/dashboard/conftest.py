import contextlib
import itertools

import pytest

from tests.site.cli import scratch_seedb
from tests.site.dashboard import Person, dashboard
from tests.site.policy import RULES
from tests.site.users_chrome import paired_seedb

_numbers = itertools.count(1)


@pytest.fixture(scope="module")
def homes():
    """Gives a driver's watched seedb, its user's Chrome if it has one, and its dashboard's address."""
    made = {}
    with contextlib.ExitStack() as stack:

        def home(driver):
            if driver not in made:
                paired = driver == "extension"
                cli, chrome = (
                    stack.enter_context(paired_seedb())
                    if paired
                    else (stack.enter_context(scratch_seedb()), None)
                )
                (cli.home / "policy.toml").write_text(RULES)
                made[driver] = cli, chrome, stack.enter_context(dashboard(cli))
            return made[driver]

        yield home


@pytest.fixture
def address(homes, driver):
    return homes(driver)[2]


@pytest.fixture
def agent(homes, driver, tmp_path):
    """A new agent of the watched seedb. Its name is `agent.name`."""
    name = f"worker{next(_numbers)}"
    agent = homes(driver)[0].having(cwd=tmp_path, SEEDB_AGENT=name)
    agent.name = name
    yield agent
    agent("tab", "close", "--mine", exits=None)


@pytest.fixture
def persons_browser(running_seedb, tmp_path):
    browser = running_seedb.having(cwd=tmp_path, SEEDB_AGENT=f"person{next(_numbers)}")
    yield browser
    # A script's error, or anything that the content security policy blocked.
    errors = browser("console", "--errors", exits=None)
    browser("tab", "close", "--mine")
    assert "Uncaught" not in errors and "violat" not in errors, errors


@pytest.fixture
def person(agent, address, persons_browser):
    return Person(persons_browser, agent, address)
