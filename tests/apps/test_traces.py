"""Modules exported from traces of real applications, run as they came."""

import httpx
import pytest

from tests.apps import servers
from tests.apps.servers import PASSWORD

KILNS = [f"kiln-{number:03}" for number in range(90)]
LOOMS = [f"loom-{number:03}" for number in range(25)]


@pytest.fixture(scope="module")
def gitea(tmp_path_factory):
    with (
        servers.gitea(tmp_path_factory.mktemp("gitea")) as url,
        httpx.Client(base_url=url, auth=("tester", PASSWORD), trust_env=False, timeout=60) as api,
    ):
        token = api.post("/api/v1/users/tester/tokens", json={"name": "setup", "scopes": ["all"]}).json()
        api.auth = ("tester", token["sha1"])
        for name in KILNS + LOOMS:
            api.post(
                "/api/v1/user/repos", json={"name": name, "description": f"About {name}"}
            ).raise_for_status()
        yield url


def export(cli, name, url, *steps):
    """Trace the steps on a page, and keep the module as the site NAME."""
    cli("open", url)
    cli("trace", "start", name)
    for step in steps:
        cli(*step)
    print(cli("trace", "stop"), code := cli("trace", "export", name, "--as", "lib"))
    (cli.home / "lib").mkdir(exist_ok=True)
    (cli.home / "lib" / f"{name}.py").write_text(code)
    assert "passed" in cli("lib", "test", name)
    return code


def test_giteas_repository_search_is_exported_from_its_html(cli, gitea):
    search, turn = (
        ["fill", "input[name=q]", "kiln", "--submit"],
        ["click", "getByRole('link', { name: 'Next' })"],
    )
    export(cli, "explore.test", f"{gitea}/explore/repos", search, turn, turn)

    for words, names in ([], KILNS), (["loom"], LOOMS):
        found = cli.records("call", "explore.test", "items", *words)
        assert sorted(record["url"] for record in found) == [f"{gitea}/tester/{name}" for name in names]


@pytest.fixture
def signed_in(cli, gitea):
    if "/user/login" in cli.json("open", f"{gitea}/user/login")["url"]:
        cli("fill", "#user_name", "tester")
        cli("fill", "#password", PASSWORD, "--submit")


def test_three_short_commands_find_the_api_of_giteas_dashboard(cli, gitea, signed_in):
    said = [cli("open", gitea), cli("net", "log")]
    [line] = [line for line in said[1].splitlines() if "data[15]" in line]
    said.append(cli("net", "show", line.split()[0]))

    print(f"\nGitea, find the API: {(size := sum(len(one) + len(one.err) for one in said)):,} characters")
    assert "/repo/search" in said[2] and "full_name: string" in said[2] and size <= 3000


def test_giteas_dashboard_search_is_exported_from_its_api(cli, gitea, signed_in):
    search, turn = (
        ["fill", ".dashboard-repos input[type=search]", "kiln"],
        ["click", '.dashboard-repos [title="Next"]'],
    )
    code = export(cli, "dashboard.test", gitea, search, turn, turn)

    assert "/repo/search" in code
    for words, names in ([], KILNS), (["loom"], LOOMS):
        found = cli.records("call", "dashboard.test", "items", *words)
        assert sorted(record["repository"]["full_name"] for record in found) == [f"tester/{n}" for n in names]
