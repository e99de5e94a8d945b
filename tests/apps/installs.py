"""Installs packages by name under .cache/apps. Each list has its own folder, and is installed once."""

import hashlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

CACHE = Path(__file__).parents[2] / ".cache" / "apps"


def run(*command, **how):
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL, **how)


def installed(kind, packages, install):
    """The folder that `install(folder)` has filled. Safe for runs that share the cache or are interrupted."""
    digest = hashlib.sha256(" ".join(sorted(packages)).encode()).hexdigest()[:8]
    folder = CACHE.resolve() / f"{kind}-{re.search('[a-z0-9]+', packages[0])[0]}-{digest}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (folder / ".installed").exists():
            shutil.rmtree(folder, ignore_errors=True)
            install(folder)
            (folder / ".installed").touch()
    return folder


def pip(*packages):
    """The `bin` folder of a virtual environment with these packages."""

    def install(folder):
        run(sys.executable, "-m", "venv", folder)
        run(folder / "bin/pip", "install", *packages)

    return installed("pip", packages, install) / "bin"


def npm(*packages):
    """A `node_modules` folder with these packages."""

    def install(folder):
        (folder / "node_modules").mkdir(parents=True)
        (folder / "package.json").write_text("{}")
        flags = ["--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund"]
        run("npm", "install", *flags, *packages, cwd=folder)

    return installed("npm", packages, install) / "node_modules"


def conda(*packages):
    """The `bin` folder of an environment with these packages from conda-forge."""

    def install(folder):
        assert shutil.which("micromamba"), f"this job needs {packages[0]} or micromamba on PATH"
        run("micromamba", "create", "-y", "-p", folder, "-c", "conda-forge", *packages)

    return installed("conda", packages, install) / "bin"


def debian(*packages):
    """A folder with the files of these Debian packages, which are unpacked and not installed."""

    def install(folder):
        assert shutil.which("apt-get"), f"this job needs Debian's {packages[0]}"
        folder.mkdir()
        run("apt-get", "download", *packages, cwd=folder)
        for archive in folder.glob("*.deb"):
            run("dpkg", "--extract", archive, folder)
            archive.unlink()

    return installed("deb", packages, install)
