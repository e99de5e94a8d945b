"""Installs real applications under .cache/apps by package name, and runs each on loopback."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

from tests.site.server import Reply, Site

HERE = Path(__file__).parent
CACHE = HERE.parent.parent / ".cache" / "apps"
PASSWORD = "open sesame"
PYTHON_PACKAGES = ["django==5.2.20", "jupyterlab==4.7.0"]
NPM_PACKAGES = ["react@19", "react-dom@19", "antd@6", "quill@2", "esbuild"]


def _run(*command, **how):
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL, **how)


def _python_programs():
    if not (CACHE / "venv/bin/jupyter-lab").exists():
        _run(sys.executable, "-m", "venv", CACHE / "venv")
        _run(CACHE / "venv/bin/pip", "install", *PYTHON_PACKAGES)
    return CACHE / "venv/bin"


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def _serving(command, port, folder, **variables):
    url = f"http://127.0.0.1:{port}"
    env = {**os.environ, "HOME": str(folder), **variables}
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
        return httpx.get(url, trust_env=False)
    return None


def django(folder):
    port = _free_port()
    return _serving(
        [_python_programs() / "python", HERE / "django_site/library.py", folder, port], port, folder
    )


def jupyter(folder):
    port = _free_port()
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
    return _serving([_python_programs() / "jupyter-lab", *options, *offline], port, folder)


def gitea(folder):
    program = shutil.which("gitea") or CACHE / "gitea/bin/gitea"
    if not Path(program).exists():
        assert shutil.which("micromamba"), "this job needs gitea or micromamba on PATH"
        _run("micromamba", "create", "-y", "-p", CACHE / "gitea", "-c", "conda-forge", "gitea")
    port = _free_port()
    (folder / "app.ini").write_text(
        "I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true\n"
        f"[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {port}\nROOT_URL = http://127.0.0.1:{port}/\n"
        "OFFLINE_MODE = true\nDISABLE_SSH = true\n"
        f"[database]\nDB_TYPE = sqlite3\nPATH = {folder}/gitea.db\n"
        "[security]\nINSTALL_LOCK = true\n[cron.update_checker]\nENABLED = false\n"
    )
    command = [program, "--work-path", folder, "--config", folder / "app.ini"]
    env = {**os.environ, "HOME": str(folder)}
    _run(*command, "migrate", env=env)
    user = ["--username", "tester", "--password", PASSWORD, "--email", "tester@example.com"]
    _run(*command, "admin", "user", "create", *user, "--must-change-password=false", env=env)
    return _serving([*command, "web"], port, folder)


def antd_form():
    """A `Site` that keeps what was booked in `bookings`."""
    folder = CACHE / "npm"
    if not (folder / "node_modules/antd").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "package.json").write_text("{}")
        _run("npm", "install", *NPM_PACKAGES, cwd=folder)
    shutil.copy(HERE / "antd_form/form.jsx", folder)
    _run(
        "npx", "esbuild", "form.jsx", "--bundle", "--minify", "--jsx=automatic", "--outdir=built", cwd=folder
    )
    site = Site()
    site.bookings = []
    site.routes["/"] = (
        "<!doctype html><title>Shipment</title><link rel=stylesheet href=form.css>"
        "<div id=root></div><script src=form.js></script>"
    )
    site.routes["/bookings"] = lambda asked: site.bookings.append(asked.json) or {}
    for name, kind in {"form.js": "text/javascript", "form.css": "text/css"}.items():
        site.routes[f"/{name}"] = Reply(
            (folder / "built" / name).read_bytes(), headers={"Content-Type": kind}
        )
    return site
