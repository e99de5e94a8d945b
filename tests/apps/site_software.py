"""Runs MediaWiki, Gitea and WordPress with some content, for the modules that take `--site`.

Each believes that it is at the address in its module's examples. The browser is told the real port.
"""

import base64
import contextlib
import shutil
import subprocess
import time

import httpx

from tests.apps import servers
from tests.apps.installs import debian, run
from tests.apps.servers import HERE, PASSWORD, free_port, serving

HOSTS = {"mediawiki": "wiki.test", "gitea": "code.test", "wordpress": "blog.test"}
NEEDED = "php-cli php-sqlite3 php-mysql php-mbstring php-xml php-intl mariadb-server-core mariadb-client-core"
PIERS = 130


def _php_server(folder, root):
    port = free_port()
    return serving(["php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{port}", "-t", root], port, folder)


def _unpacked(folder, name, *more):
    assert shutil.which("php") and shutil.which("mariadb-install-db"), f"apt-get install {NEEDED}"
    return shutil.copytree(debian(name, *more) / "usr/share" / name, folder / name, symlinks=True)


def mediawiki(folder, visual_editor=False):
    """Harbour has three revisions, and the pages `Pier 1`… link to it and are in Category:Piers.

    With `visual_editor` it goes by its real address.
    """
    root = _unpacked(folder, "mediawiki", "mediawiki-classes")
    for link in ("LocalSettings.php", "config", "extensions", "images"):
        (root / link).unlink()
    options = [
        "--dbtype=sqlite",
        f"--dbpath={folder}",
        f"--server=http://{HOSTS['mediawiki']}",
        "--scriptpath=",
    ]
    run("php", root / "maintenance/install.php", *options, f"--pass={PASSWORD}", "Town wiki", "Tester")
    with (root / "LocalSettings.php").open("a") as settings:
        settings.write("$wgJobRunRate = 0;\n")
        settings.write(f"if (file_exists('{folder}/private')) $wgGroupPermissions['*']['read'] = false;\n")
        if visual_editor:
            (root / "extensions").symlink_to("extensions-core")
            settings.write("wfLoadExtension('VisualEditor');\n$wgServer = WebRequest::detectServer();\n")
    pages = "".join(
        f"<page><title>Pier {n}</title><revision><timestamp>2024-01-01T00:00:00Z</timestamp>"
        "<contributor><ip>192.0.2.1</ip></contributor>"
        f"<text>A pier of the [[Harbour]], with {n} berths. [[Category:Piers]]</text></revision></page>"
        for n in range(1, PIERS + 1)
    )
    dump = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">{pages}</mediawiki>'
    run("php", root / "maintenance/importDump.php", "--quiet", input=dump.encode())
    table = '{| class="wikitable"\n! Year !! Ships\n|-\n| 1900 || 12\n|}'
    edits = [
        ("Harbour", "Start", "'''Harbour''' is a town."),
        ("Harbour", "Add shops", "'''Harbour''' is a town with ten shops."),
        (
            "Harbour",
            "Add history",
            f"'''Harbour''' is a town with ten shops.\n== History ==\nSee [[Pier 1]].\n{table}",
        ),
        ("Port", "Redirect", "#REDIRECT [[Harbour]]"),
        ("Café & Bar/Menu?", "Odd title", "Tea is served."),
    ]
    for title, summary, text in edits:
        run("php", root / "maintenance/edit.php", "-u", "Tester", "-s", summary, title, input=text.encode())
    run("php", root / "maintenance/runJobs.php")
    return _php_server(folder, root)


@contextlib.contextmanager
def gitea(folder):
    """tester/harbour is public, and tester/harbour-plans private. They have the same content."""
    with (
        servers.gitea(folder, f"http://{HOSTS['gitea']}") as url,
        httpx.Client(base_url=f"{url}/api/v1", trust_env=False, timeout=60) as client,
    ):

        def send(path, method="POST", **body):
            return client.request(method, path, json=body).raise_for_status().json()

        # A password is hashed slowly on every request, and a token is not.
        asked = {"name": "setup", "scopes": ["all"]}
        token = client.post("/users/tester/tokens", json=asked, auth=("tester", PASSWORD)).json()["sha1"]
        client.headers["authorization"] = f"token {token}"
        for name in ("harbour", "harbour-plans"):
            about = {"description": "Plans for the harbour", "private": name != "harbour", "auto_init": True}
            repo = "/repos/" + send("/user/repos", name=name, **about)["full_name"]
            label = send(f"{repo}/labels", name="repair", color="#aa0000")["id"]
            for n in range(1, 56):
                send(
                    f"{repo}/issues", title=f"Pier {n} leaks", body=f"Water at **berth {n}**.", labels=[label]
                )
            send(f"{repo}/issues/2", "PATCH", state="closed")
            for text in ("I saw it too.", "Try `tar` & <rope>:\n\n- first\n- second", "Mended."):
                send(f"{repo}/issues/1/comments", body=text)
            for n in range(1, 4):
                content = base64.b64encode(f"{n} berths\n".encode()).decode()
                send(f"{repo}/contents/piers/{n}.txt", content=content, message=f"Add pier {n}\n\nIt is new.")
            send(f"{repo}/contents/crane.txt", content="", message="Add a crane", new_branch="crane")
            send(f"{repo}/pulls", title="Add a crane", head="crane", base="main")
        yield url


@contextlib.contextmanager
def _mariadb(folder):
    data = ["--no-defaults", f"--datadir={folder}/db", "--innodb-log-file-size=8M"]
    run("mariadb-install-db", *data, "--auth-root-authentication-method=normal", "--skip-test-db")
    (folder / "init.sql").write_text("CREATE DATABASE blog;\n")
    socket = folder / "db.sock"
    options = [f"--socket={socket}", "--skip-networking", "--user=root", f"--init-file={folder}/init.sql"]
    program = shutil.which("mariadbd") or "/usr/sbin/mariadbd"
    server = subprocess.Popen(
        [program, *data, *options, f"--log-error={folder}/db.log"], stderr=subprocess.DEVNULL
    )
    try:
        while not socket.exists():
            assert server.poll() is None, (folder / "db.log").read_text()
            time.sleep(0.2)
        yield socket
    finally:
        server.terminate()
        server.wait()


@contextlib.contextmanager
def wordpress(folder):
    """The content is in site_content/wordpress.php."""
    root = _unpacked(folder, "wordpress", "wordpress-theme-twentytwentythree")
    themes = debian("wordpress", "wordpress-theme-twentytwentythree").glob("**/themes/twentytwentythree")
    shutil.copytree(next(themes), root / "wp-content/themes/twentytwentythree", dirs_exist_ok=True)
    with _mariadb(folder) as socket:
        constants = {
            "DB_NAME": "blog",
            "DB_USER": "root",
            "DB_PASSWORD": "",
            "DB_HOST": f"localhost:{socket}",
        }
        constants |= {"DB_CHARSET": "utf8mb4", "WP_HTTP_BLOCK_EXTERNAL": "1", "DISABLE_WP_CRON": "1"}
        constants |= dict.fromkeys(("WP_HOME", "WP_SITEURL"), f"http://{HOSTS['wordpress']}")
        defined = "".join(f"define('{name}', '{value}');\n" for name, value in constants.items())
        (root / "wp-config.php").write_text(
            f"<?php\n{defined}$table_prefix = 'wp_';\nrequire_once ABSPATH . 'wp-settings.php';\n"
        )
        run("php", HERE / "site_content/wordpress.php", root, PASSWORD, PIERS)
        with _php_server(folder, root) as url:
            yield url
