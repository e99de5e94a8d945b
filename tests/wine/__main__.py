"""Runs tests with CPython for Windows under Wine, from a venv as pipx makes one. Chrome runs outside Wine."""

import contextlib
import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from launcher.release import build_wheel
from seedb.protocol.caller import Caller
from seedb_daemon.browsers.executable import find_chrome
from tests.site.desktop import eventually
from tests.site.server import OFFLINE_FLAGS

ROOT = Path(__file__).resolve().parents[2]
CACHE = (ROOT / ".cache" / "wine").resolve()
BASE, PREFIX = CACHE / "python", CACHE / "prefix"
VENV = PREFIX / "drive_c" / "venv"
# What needs neither a launched Chrome, the extension nor Unix signals.
TESTS = [
    "tests/wine/test_windows.py",
    "tests/e2e/test_launchers.py",
    "tests/e2e/test_main_job.py",
    "tests/e2e/page/test_reports.py",
    "tests/e2e/test_site_scripts.py",
    "tests/unit",
]
# pip judges markers by the system that it runs on, so these have to be named.
WINDOWS_ONLY = ["colorama", "pywin32", "pywin32-ctypes", "tzdata"]
ENV = {
    **{name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PIP_", "SSL_"))},
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree=;mshtml=",
    "WINEPATH": f"Z:{BASE};Z:{BASE}/Library/bin".replace("/", "\\"),
    "LANG": "C.UTF-8",
}


def run(*command):
    subprocess.run(list(map(str, command)), check=True, cwd=ROOT)


def wine(*command, check=True, cwd=CACHE, **variables):
    """Its output goes through a pipe, since Python under Wine cannot start with a file as its stdout."""
    how = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", *map(str, command)], env=ENV | variables, cwd=cwd, **how) as process:
        process.stdin.close()
        relay = subprocess.Popen(["cat"], stdin=process.stdout)
        status = process.wait()
    # Wine's own services keep the pipe open.
    with contextlib.suppress(subprocess.TimeoutExpired):
        relay.wait(1)
    relay.kill()
    if check and status:
        sys.exit(status)
    return status


def install_python():
    if not (BASE / "python.exe").exists():
        run(
            "micromamba", "create", "-qy", "-p", BASE, "--platform=win-64", "-c", "conda-forge", "python=3.12"
        )
    # Two gaps in Wine 8: WMI aborts, and wheels built with Rust want a DLL that only forwards one function.
    (BASE / "DLLs/_wmi.pyd").unlink(missing_ok=True)
    exports = CACHE / "bcryptprimitives.def"
    exports.write_text("LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    run("ld", "-m", "i386pep", "--shared", "-e", "0", "-o", BASE / "bcryptprimitives.dll", exports)


def install_dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = [*project["dependencies"], *WINDOWS_ONLY, "pip", "pypdf", "pytest", "pytest-timeout"]
    digest = hashlib.sha256(f"{wanted}{(ROOT / 'constraints.txt').read_text()}".encode()).hexdigest()
    if (VENV / digest).exists():
        return
    shutil.rmtree(VENV, ignore_errors=True)
    wine("winecfg", "-v", "win10")
    wine(BASE / "python.exe", "-m", "venv", "--without-pip", r"C:\venv")
    target = ["--platform=win_amd64", "--python-version=3.12", "--only-binary=:all:", "--no-compile"]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--constraint=constraints.txt"]
    run(*pip, *target, "--upgrade", "--target", VENV / "Lib/site-packages", *wanted)
    (VENV / digest).touch()


def install_seedb():
    """By the Windows pip, which writes seedb-python.exe."""
    with tempfile.TemporaryDirectory() as folder:
        build_wheel("win32", Path(folder))
        flags = ["--quiet", "--no-deps", "--no-index", "--no-compile", "--force-reinstall", "--isolated"]
        wine(VENV / "Scripts/python.exe", "-m", "pip", "install", *flags, *Path(folder).glob("*.whl"))


@contextlib.contextmanager
def chrome_port():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        flags = ["--headless", "--remote-debugging-port=0", f"--user-data-dir={folder}", *OFFLINE_FLAGS]
        command = [find_chrome(Caller.here()), *flags, *["--no-sandbox"] * (os.geteuid() == 0), "about:blank"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as chrome:
            try:
                file = Path(folder, "DevToolsActivePort")
                yield eventually(lambda: file.exists() and file.read_text().split())[0]
            finally:
                os.killpg(chrome.pid, signal.SIGKILL)


def main():
    CACHE.mkdir(parents=True, exist_ok=True)
    try:
        install_python()
        install_dependencies()
        install_seedb()
        with tempfile.TemporaryDirectory() as folder, chrome_port() as port:
            # A copy with no source beside it, so that the tests import the installed seedb.
            for name in ("tests", "docs", "skill"):
                shutil.copytree(ROOT / name, Path(folder, name), ignore=shutil.ignore_patterns("__pycache__"))
            for name in ("pyproject.toml", "README.md"):
                shutil.copy(ROOT / name, folder)
            pytest = [VENV / "Scripts/python.exe", "-P", "-m", "pytest", "-q", "--tb=short", "--timeout=900"]
            chosen = ["-k", "not extension", *(sys.argv[1:] or TESTS)]
            return wine(*pytest, *chosen, check=False, cwd=folder, TEST_CHROME_PORT=port)
    finally:
        subprocess.run(["wineserver", "--kill"], env=ENV)


sys.exit(main())
