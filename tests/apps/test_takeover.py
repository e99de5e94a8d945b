"""A person logs a headless profile in to real applications through the dashboard, and the agent goes on."""

import pytest

from tests.apps import servers
from tests.site.dashboard import Person, dashboard

# The login page, its field for the name, the user, and a page that needs the login with its title.
APPLICATIONS = {
    "django": ("/admin/login/", "#id_username", "admin", "/admin/auth/user/", "Select user to change"),
    "gitea": ("/user/login", "#user_name", "tester", "/user/settings", "Profile"),
}


@pytest.mark.parametrize("name", APPLICATIONS)
def test_a_login_by_takeover(name, own_cli, cli, tmp_path):
    login, field, user, inside, title = APPLICATIONS[name]
    with getattr(servers, name)(tmp_path) as url, dashboard(own_cli) as address:
        assert title not in own_cli.json("open", url + inside)["title"]
        tab = own_cli.json("open", url + login)["tab"]
        person = Person(cli, own_cli, address).open("live", tab)
        person.sees_element(".stage img")
        name_field, password_field = (person.place_of(css, own_cli) for css in [field, "[type=password]"])
        person.press("Take over")
        person.confirm_code()
        person.sees("you have control")

        cli("mouse", "click", *name_field)
        cli("press", *user)
        cli("mouse", "click", *password_field)
        person.paste(servers.PASSWORD)
        cli("press", "Enter")
        person.until("!document.querySelector('.address input').value.includes('login')")
        person.press("Hand back")

        own_cli("paused", "--wait")
        assert title in own_cli.json("open", url + inside)["title"]
