"""A Postgres server on loopback: the machine's own build, or else conda-forge's."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from tests.apps.installs import conda, run
from tests.apps.servers import free_port
from tests.site.desktop import eventually

PASSWORD = "hush-postgres"


def _programs():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else conda("postgresql")


@contextlib.contextmanager
def postgres():
    """Gives the address of an empty database."""
    programs, port = _programs(), free_port()
    with tempfile.TemporaryDirectory() as folder:
        # Postgres refuses to run as root.
        how = {"cwd": folder, "user": "nobody" if os.geteuid() == 0 else None}
        if how["user"]:
            shutil.chown(folder, how["user"])
        Path(folder, "password").write_text(PASSWORD)
        run(
            programs / "initdb",
            "-D",
            "data",
            "-U",
            "seedb",
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            **how,
        )
        command = [programs / "postgres", "-D", "data", "-p", str(port), "-h", "127.0.0.1", "-k", ""]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, **how) as server:
            try:
                ready = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]
                eventually(lambda: subprocess.run(ready).returncode == 0)
                yield f"postgresql://seedb:{PASSWORD}@127.0.0.1:{port}/postgres"
            finally:
                server.send_signal(signal.SIGINT)
