"""Starts the daemon's process. The launcher imports this, so it imports neither asyncio nor Typer."""

import os
import subprocess
import sys

from seedb.common.files import private_folder
from seedb.common.places import Places


def spawn(env: dict[str, str], places: Places, *flags: str) -> str:
    """Start the daemon and wait until it listens. Returns why it cannot, if it said so."""
    command = [sys.executable, "-P", "-m", "seedb_daemon", *flags]
    if env.get("SEEDB_HOME"):
        env = {**env, "SEEDB_HOME": str(places.config)}
    with places.crash_log.open("ab") as log:
        if sys.platform == "win32":
            from seedb.client.windows_spawn import spawn_detached

            output = spawn_detached(command, env, str(places.state), log)
        else:
            daemon = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=places.state,
                env=env,
                start_new_session=True,
            )
            # The daemon outlives this process. Mark it as ended, or Popen would warn.
            daemon.returncode = 0
            assert daemon.stdout
            output = daemon.stdout
    with output:
        return output.readline().decode(errors="replace").strip()


if sys.platform != "win32":

    def spawn_for_open(env: dict[str, str], cwd: str) -> None:
        """The short way to a daemon. After any trouble the CLI takes the long one, which explains it."""
        import fcntl

        places = Places.of(env, cwd)
        with (private_folder(places.state) / "start.lock").open("ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # Another caller may just have started one.
            if not os.path.exists(places.address):
                spawn(env, places, "--for-open")
