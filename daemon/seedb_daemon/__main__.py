"""Runs the daemon. It prints one line: why it cannot start, or nothing once it listens.

With `--for-open`, the first command will be an `open` with the settings of this environment.
"""

import contextlib
import gc
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from seedb.common.places import Places


def ready() -> None:
    # Closing stdout would not do: on Windows, the python.exe of a venv keeps a copy of it open.
    print(flush=True)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())


if sys.platform != "win32":

    def _move_in(places: "Places", starting: contextlib.ExitStack) -> bool:
        """Do what the launcher's short way leaves out. False if another caller has started a daemon."""
        import fcntl

        from seedb.common.files import private_folder

        os.chdir(private_folder(places.state))
        with places.crash_log.open("ab") as log:
            os.dup2(log.fileno(), sys.stderr.fileno())
        try:
            fcntl.flock(starting.enter_context(open("start.lock", "ab")), fcntl.LOCK_EX | fcntl.LOCK_NB)  # noqa: SIM115
        except BlockingIOError:
            return False
        return not os.path.exists(places.address)


def main() -> int:
    # Importing makes little garbage, so looking for it only delays the start. `serve` turns this on again.
    gc.disable()
    from seedb.common.places import Places

    places, for_open = Places.of(dict(os.environ), os.getcwd()), "--for-open" in sys.argv
    starting = contextlib.ExitStack()
    starting.callback(ready)
    if sys.platform != "win32" and for_open and not _move_in(places, starting):
        return 0
    import asyncio
    import logging

    from seedb.common.errors import Error
    from seedb_daemon.server.lifetime import serve

    try:
        asyncio.run(serve(places, starting.close, for_open=for_open))
    except (Error, OSError) as fault:
        logging.exception("the daemon failed")
        print(fault.message if isinstance(fault, Error) else fault)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
