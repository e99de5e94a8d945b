"""What `./dev dist` has built."""

import contextlib
import os
import shlex
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from seedb import __version__
from tests.site.cli import scratch_seedb
from tests.site.demo import tour
from tests.site.desktop import eventually

ROOT = Path(__file__).parents[2]
PROGRAM = os.environ.get("SEEDB_ONE_FILE") or shutil.which("seedb", path=ROOT / "dist")
VERSION = f"seedb {__version__}\n"


@contextlib.contextmanager
def one_file(data, program=PROGRAM):
    """A `Cli` that unpacks into `data`."""
    assert program, "run ./dev dist"
    with scratch_seedb(XDG_DATA_HOME=str(data), LOCALAPPDATA=str(data)) as cli:
        yield replace(cli, program=str(program))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("我的 data")
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def test_first_starts_may_race_and_may_follow_one_that_was_killed(data):
    with one_file(data) as cli:
        with cli.start("--version") as killed:
            eventually(lambda: list(data.glob("seedb/runtime/*.draft/*")))
            killed.kill()
        assert {path.suffix for path in data.glob("seedb/runtime/*")} == {".draft", ".lock"}

        racers = [cli.start("--version") for _ in range(6)]

        assert [racer.communicate(timeout=600) for racer in racers] == [(VERSION, "")] * 6
        assert sorted(path.suffix for path in data.glob("seedb/runtime/*")) == ["", ".lock"]


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with one_file(tmp_path / "file") as cli:
        assert "a folder that you can write to" in cli.fails("DAEMON", "--version")


IMPORT_ALL = """
import importlib, sys
failed = []
for name in sorted(sys.stdlib_module_names - {"antigravity", "this"}):
    try:
        importlib.import_module(name)
    except ImportError:
        failed += [] if name.startswith("_") else [name]
import os, ssl, zoneinfo
os.environ.pop("SSL_CERT_FILE", None), os.environ.pop("SSL_CERT_DIR", None)
[failed, sys.path, zoneinfo.ZoneInfo("Asia/Shanghai").key, len(ssl.create_default_context().get_ca_certs())]
"""


def test_scripts_have_the_standard_library_and_nothing_of_another_python(data, tmp_path):
    other = {"PYTHONHOME": "/nowhere", "PYTHONPATH": str(tmp_path), "PYTHONUSERBASE": str(tmp_path)}
    for name in ("lib/python3.13/site-packages", "Python313/site-packages"):
        (tmp_path / name).mkdir(parents=True)
    with one_file(data) as cli:
        failed, path, zone, certificates = cli.having(**other).json("run", IMPORT_ALL, limit=600)

    assert zone == "Asia/Shanghai"
    # A script gets its caller's PYTHONPATH, and not the user's own packages.
    assert [folder for folder in path if str(tmp_path) in folder] == [str(tmp_path)]
    if sys.platform != "win32":
        # These are for Windows, but for the last two, which need the system's X11 library.
        assert set(failed) <= {"msvcrt", "nt", "winreg", "winsound", "tkinter", "turtle"}
    assert certificates > 10


def test_the_packages_with_native_code_load(data):
    names = "cryptography.fernet, dbos, lxml.etree, psycopg, pydantic_ai.models.openai, pypdfium2, yaml._yaml"
    with one_file(data) as cli:
        assert cli.json("run", f"import {names}; psycopg.pq.__impl__", limit=600) == "binary"


def test_a_warm_command_starts_no_python(data, tmp_path):
    with one_file(data) as cli:
        cli("daemon", "start", limit=600), cli("browser", "list")

        # Python would have to be unpacked there first.
        cli.having(XDG_DATA_HOME=str(tmp_path), LOCALAPPDATA=str(tmp_path))("browser", "list")

    assert list(tmp_path.iterdir()) == []


def root_script(root, shown):
    """A script that runs the program in `root`, which has only what is `shown`, each in its usual place."""
    lines = ["#!/bin/sh", "set -eu", '[ "${INSIDE-}" ] || INSIDE=1 exec unshare -rm "$0" "$@"']
    for place, source in shown.items():
        target = root / str(place).lstrip("/")
        (target if source.is_dir() else target.parent).mkdir(parents=True, exist_ok=True)
        if not source.is_dir():
            target.touch()
        lines.append(shlex.join(["mount", "--rbind", str(source), str(target)]))
    return "\n".join([*lines, f'exec unshare --root={shlex.quote(str(root))} /seedb "$@"', ""])


@pytest.mark.skipif(sys.platform != "linux", reason="needs a mount namespace")
def test_the_demo_runs_in_a_root_folder_with_no_python(data, running_seedb, shop, tmp_path):
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("this system allows no mount namespace")
    running_seedb("open")
    chrome = psutil.Process(running_seedb.records("browser", "list")[0]["pid"])
    mapped = [Path(one.path) for one in chrome.memory_maps()]
    libraries = next(path for path in mapped if path.name.startswith("libc.so")).parent
    wrapper, root = tmp_path / "in-root", tmp_path / "root"
    (root / "tmp").mkdir(parents=True)
    with one_file(data, wrapper) as cli:
        system = ["/dev", "/proc", "/etc/fonts", "/etc/passwd", "/usr/share/fonts", "/bin/sh", "/lib64"]
        places = [*map(Path, system), libraries, Path(chrome.exe()).parent, data, cli.home]
        shown = {place: place for place in places if place.exists()} | {"/seedb": Path(PROGRAM)}
        wrapper.write_text(root_script(root, shown))
        wrapper.chmod(0o755)
        (root / "lib").symlink_to("usr/lib")
        inside = cli.having(SEEDB_CHROME=chrome.exe(), HOME=str(cli.home), TMPDIR="/tmp")

        table = tour(inside, shop, say=lambda _: None)

        assert len(table.splitlines()) == 26 and "Kettle, green" in table
        pythons = "import glob; glob.glob('/bin/py*') + glob.glob('/usr/*/python*') + glob.glob('/usr/bin')"
        assert inside.json("run", pythons) == []


def test_the_wheel_has_the_native_launcher_or_without_a_compiler_the_python_one(tmp_path):
    def commands(wheel):
        with zipfile.ZipFile(wheel) as files:
            names = files.namelist()
            entries = files.read(next(name for name in names if name.endswith("/entry_points.txt"))).decode()
        native = [Path(name).stem for name in names if ".data/scripts/" in name]
        return native, sorted(line.split()[0] for line in entries.splitlines() if "=" in line)

    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={tmp_path}"]
    subprocess.run(build, cwd=ROOT, env={**os.environ, "CC": "no-such-compiler"}, check=True)

    assert commands(*tmp_path.glob("*-none-any.whl")) == ([], ["seedb", "seedb-python"])
    assert commands(*ROOT.glob("dist/*.whl")) == (["seedb"], ["seedb-python"])
