"""Starts the daemon's process."""

import subprocess
import sys

from seedb.common.places import Places


def spawn(env: dict[str, str], places: Places) -> str:
    """Start the daemon and wait until it listens. Returns why it cannot, if it said so."""
    command = [sys.executable, "-P", "-m", "seedb_daemon"]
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
