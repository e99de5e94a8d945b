"""Makes the folder that the one-file program unpacks: conda-forge's Python, with seedb installed in it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

VERSION = "3.13"
_ROOT = Path(__file__).parent.parent
# Libraries such as OpenSSL remember this as their home, so it is a place that only root can make.
_PREFIX = "/opt/seedb"
_UNUSED = shutil.ignore_patterns("__pycache__", "config-3*", "site-packages", "*.pdb", "*.orig")
# The bytecode of these would be a fifth of the file, so they are compiled on first use. The skill has scripts
# for `seedb run`, which Python alone cannot compile.
_UNCOMPILED = ["dbos", "genai_prices", "idlelib", "openai", "pydantic_ai", "pygments", "sqlalchemy", "skill"]

# Added to ssl.py.
_SYSTEM_CERTIFICATES = """

# seedb: this OpenSSL was built for another place, so it is told where systems keep their certificates.
def _set_default_verify_paths(self):
    _SSLContext.set_default_verify_paths(self)
    if "SSL_CERT_FILE" not in os.environ and "SSL_CERT_DIR" not in os.environ:
        names = "ssl/certs/ca-certificates.crt pki/tls/certs/ca-bundle.crt ssl/ca-bundle.pem ssl/cert.pem"
        for name in names.split():
            if os.path.exists(f"/etc/{name}"):
                return self.load_verify_locations(f"/etc/{name}")

SSLContext.set_default_verify_paths = _set_default_verify_paths
"""


def build(folder: Path, wheel: Path, cache: Path) -> None:
    """Fill `folder`, for the system that this runs on."""
    conda = cache / f"python{VERSION}"
    if not conda.exists():
        relocated = [] if sys.platform == "win32" else ["--relocate-prefix", _PREFIX]
        _run("micromamba", "create", "-qy", "-p", conda, *relocated, "-c", "conda-forge", f"python={VERSION}")
    lay_out = lay_out_windows if sys.platform == "win32" else _lay_out_unix
    python, packages = lay_out(conda, folder)
    install: list[str | Path] = [
        "install",
        "--quiet",
        "--no-compile",
        "--constraint",
        _ROOT / "constraints.txt",
    ]
    # Not every system has the time zones.
    _run(sys.executable, "-m", "pip", "--python", python, *install, "--target", packages, wheel, "tzdata")
    shutil.rmtree(packages / "bin", ignore_errors=True)
    # It names this machine's folders.
    for origin in packages.glob("*.dist-info/direct_url.json"):
        origin.unlink()
    if sys.platform == "linux":
        binaries = [python, *folder.glob("lib/*.so*"), *folder.glob("lib/*/lib-dynload/*.so")]
        # A package with libraries of its own has had its files patched, which `strip` can break.
        for package in packages.iterdir():
            if package.suffix != ".libs" and not package.with_suffix(".libs").exists():
                binaries += package.rglob("*.so")
        _run("strip", "--strip-unneeded", *binaries)
    # Unpacking changes the files' times, by which Python would otherwise judge its bytecode.
    compiling: list[str | Path] = ["-q", "-f", "-j0", "--invalidation-mode=unchecked-hash", "-s", folder]
    _run(python, "-m", "compileall", *compiling, "-x", rf"[/\\]({'|'.join(_UNCOMPILED)})[/\\]", folder)
    (packages / "sitecustomize.py").write_text("import sys\n\nsys.dont_write_bytecode = False\n")


def _lay_out_unix(conda: Path, folder: Path) -> tuple[Path, Path]:
    """Copy Python, and return its program and its folder for packages."""
    library = f"lib/python{VERSION}"
    _copy_library(conda / library, folder / library)
    for scripts in conda.glob("lib/t[ck]*[0-9]/"):
        shutil.copytree(scripts, folder / "lib" / scripts.name)
    python, packages = folder / "bin/python", folder / library / "site-packages"
    python.parent.mkdir()
    shutil.copy(conda / f"bin/python{VERSION}", python)
    shared = [*conda.glob("lib/*.so*"), *conda.glob("lib/*.dylib")]
    _copy_needed(shared, [python, *(folder / library / "lib-dynload").iterdir()], folder / "lib")
    _isolate(python, folder / library, folder / library / "lib-dynload", packages)
    with (folder / library / "ssl.py").open("a") as module:
        module.write(_SYSTEM_CERTIFICATES)
    return python, packages


def lay_out_windows(conda: Path, folder: Path) -> tuple[Path, Path]:
    _copy_library(conda / "Lib", folder / "Lib")
    shutil.copytree(conda / "DLLs", folder / "DLLs", ignore=_UNUSED)
    for scripts in conda.glob("Library/lib/t[ck]*[0-9]/"):
        shutil.copytree(scripts, folder / "Lib" / scripts.name)
    python, packages = folder / "bin/python.exe", folder / "Lib/site-packages"
    python.parent.mkdir()
    for file in [conda / "python.exe", *conda.glob("*.dll")]:
        # Windows has its own C runtime.
        if not file.name.startswith(("api-ms-", "ucrtbase")):
            shutil.copy(file, python.parent)
    users = [*folder.glob("bin/python*.dll"), *folder.glob("DLLs/*.pyd")]
    shared = [file for file in conda.glob("Library/bin/*.dll") if not (conda / file.name).exists()]
    _copy_needed(shared, users, python.parent)
    _isolate(python, folder / "Lib", folder / "DLLs", packages)
    return python, packages


def _copy_library(source: Path, target: Path) -> None:
    shutil.copytree(source, target, ignore=_UNUSED)
    shutil.rmtree(target / "test", ignore_errors=True)


def _copy_needed(libraries: list[Path], users: list[Path], target: Path) -> None:
    """Copy the libraries that `users` name, and those that these name. Every format keeps names as text."""
    left = {library for library in libraries if not library.name.startswith("libpython")}
    while users:
        content = users.pop().read_bytes()
        named = {library for library in left if library.name.encode() + b"\0" in content}
        left -= named
        users += [Path(shutil.copy(library, target)) for library in named]


def _isolate(python: Path, *folders: Path) -> None:
    """Have Python ignore PYTHONPATH, the user's own packages and the like, which are for another Python."""
    (python.parent.parent / "pyvenv.cfg").write_text("include-system-site-packages = false\n")
    lines = [os.path.relpath(folder, python.parent) for folder in folders]
    python.with_suffix("._pth").write_text("\n".join([*lines, "import site", ""]))


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True)
