"""The short way to a daemon, on Unix. Chrome waits for this, so it imports only what Python starts with."""

import os
import sys

from seedb.common.socket_address import named_home

if sys.platform != "win32":

    def spawn_for_open(env: dict[str, str], cwd: str) -> None:
        """Wait until it listens. After any trouble the CLI takes the long way, which explains it."""
        reading, writing = os.pipe()
        if not os.fork():
            try:
                _become_daemon(
                    {**env, "SEEDB_HOME": home} if (home := named_home(env, cwd)) else env, writing
                )
            finally:
                os._exit(1)
        os.close(writing)
        os.read(reading, 1)
        os.close(reading)

    def _become_daemon(env: dict[str, str], output: int) -> None:
        os.setsid()
        os.chdir("/")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream, file in enumerate((nowhere, output, nowhere)):
            os.dup2(file, stream)
        # A caller may wait for the end of any pipe that it has passed on.
        os.closerange(3, max(map(int, os.listdir("/dev/fd"))) + 1)
        os.execve(sys.executable, [sys.executable, "-P", "-m", "seedb_daemon", "--for-open"], env)
