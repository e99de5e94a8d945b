"""Runs real applications on loopback. Each keeps its state in the folder that it is given."""

import contextlib
import os
import shutil
import socket
import sqlite3
import subprocess
import time
from pathlib import Path

import httpx

from tests.apps import widget_pages
from tests.apps.installs import conda, pip, run

HERE = Path(__file__).parent
PASSWORD = "open sesame"
ADMIN_PACKAGES = ["django==5.2.20", "jupyterlab==4.7.0"]
DATA_PACKAGES = [
    "streamlit==1.69.0",
    "gradio==6.34.0",
    "nicegui==4.2.0",
    "dash==4.5.2",
    "plotly==7.3.0",
    "pandas==3.1.2",
    "datasette==0.65.7",
    "wagtail==8.1.1",
    "django==5.2.20",
]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def serving(command, port, folder, **variables):
    """Run a server until the block ends, and give its address once it answers."""
    url = f"http://127.0.0.1:{port}"
    env = {**os.environ, "HOME": str(folder), **variables}
    # NiceGUI ignores the port that it is given when it sees this variable.
    env.pop("PYTEST_CURRENT_TEST", None)
    with (folder / "server.log").open("wb") as log:
        server = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log, cwd=folder, env=env)
    try:
        # These servers give no sign of being ready but answering.
        while not _answers(url):
            assert server.poll() is None, (folder / "server.log").read_text()
            time.sleep(0.2)
        yield url
    finally:
        server.terminate()
        server.wait()


def _answers(url):
    with contextlib.suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False, timeout=60)
    return None


def django(folder):
    port = free_port()
    return serving(
        [pip(*ADMIN_PACKAGES) / "python", HERE / "django_site/library.py", folder, port], port, folder
    )


def jupyter(folder):
    port = free_port()
    options = [
        f"--port={port}",
        "--ip=127.0.0.1",
        "--no-browser",
        "--allow-root",
        "--IdentityProvider.token=sesame",
    ]
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    return serving([pip(*ADMIN_PACKAGES) / "jupyter-lab", *options, *offline], port, folder)


def gitea(folder, root_url=None):
    program = shutil.which("gitea") or conda("gitea") / "gitea"
    port = free_port()
    root_url = root_url or f"http://127.0.0.1:{port}"
    (folder / "app.ini").write_text(
        "I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true\n"
        f"[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {port}\nROOT_URL = {root_url}/\n"
        "OFFLINE_MODE = true\nDISABLE_SSH = true\n"
        f"[database]\nDB_TYPE = sqlite3\nPATH = {folder}/gitea.db\n"
        "[security]\nINSTALL_LOCK = true\n[cron.update_checker]\nENABLED = false\n"
    )
    command = [program, "--work-path", folder, "--config", folder / "app.ini"]
    env = {**os.environ, "HOME": str(folder)}
    run(*command, "migrate", env=env)
    user = ["--username", "tester", "--password", PASSWORD, "--email", "tester@example.com"]
    run(*command, "admin", "user", "create", *user, "--must-change-password=false", env=env)
    return serving([*command, "web"], port, folder)


def _dashboard(name, folder, **variables):
    """Run a script of dashboards/. Each writes what it was given to saved.json."""
    port = free_port()
    command = [pip(*DATA_PACKAGES) / "python", HERE / f"dashboards/{name}_app.py", port]
    return serving(command, port, folder, **variables)


def gradio(folder):
    return _dashboard("gradio", folder, GRADIO_ANALYTICS_ENABLED="False", GRADIO_TEMP_DIR=str(folder / "tmp"))


def nicegui(folder):
    return _dashboard("nicegui", folder)


def dash(folder):
    return _dashboard("dash", folder)


def streamlit(folder):
    port = free_port()
    options = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    options += ["--browser.gatherUsageStats=false", "--server.fileWatcherType=none"]
    command = [pip(*DATA_PACKAGES) / "streamlit", "run", HERE / "dashboards/streamlit_app.py", *options]
    return serving(command, port, folder)


def datasette(folder):
    """The table is at /depot/stock, and the query form at /depot."""
    cities = ["Oslo", "Lima", "Pune"]
    rows = [(n, cities[n % 3], n * 7 % 53, None if n % 2 else "007") for n in range(1, 351)]
    with contextlib.closing(sqlite3.connect(folder / "depot.db")) as database, database:
        database.execute("create table stock (id integer primary key, city text, qty integer, note text)")
        database.executemany("insert into stock values (?, ?, ?, ?)", rows)
    port = free_port()
    return serving([pip(*DATA_PACKAGES) / "datasette", "depot.db", "--port", port], port, folder)


def wagtail(folder):
    """Wagtail's starter site with a Post page type, in db.sqlite3. The user is `admin`."""
    programs = pip(*DATA_PACKAGES)
    run(programs / "wagtail", "start", "journal", folder)
    shutil.copy(HERE / "wagtail_site/models.py", folder / "home")
    (folder / "home/templates/home/post.html").write_text("{{ page.title }}")
    with (folder / "journal/settings/dev.py").open("a") as settings:
        settings.write("WAGTAIL_ENABLE_UPDATE_CHECK = False\nWAGTAIL_GRAVATAR_PROVIDER_URL = None\n")
    manage = [programs / "python", folder / "manage.py"]
    run(*manage, "makemigrations")
    run(*manage, "migrate")
    user = ["--noinput", "--username=admin", "--email=admin@example.com"]
    run(*manage, "createsuperuser", *user, env={**os.environ, "DJANGO_SUPERUSER_PASSWORD": PASSWORD})
    port = free_port()
    return serving([*manage, "runserver", f"127.0.0.1:{port}", "--noreload"], port, folder)


def antd_form(folder):
    """A `Site` that keeps what was booked in `bookings`."""
    site = widget_pages.serve("antd_form", folder)
    site.bookings = []
    site.routes["/bookings"] = lambda asked: site.bookings.append(asked.json) or {}
    return site
