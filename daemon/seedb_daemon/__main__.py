"""Runs the daemon. It prints one line: why it cannot start, or nothing once it listens.

With `--for-open`, the first command will be an `open` with the settings of this environment.
"""

import gc
import os
import sys


def ready() -> None:
    # Closing stdout would not do: on Windows, the python.exe of a venv keeps a copy of it open.
    print(flush=True)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())


def main() -> int:
    # Importing makes little garbage, so looking for it only delays the start. `serve` turns this on again.
    gc.disable()
    import asyncio
    import logging

    from seedb.common.errors import Error
    from seedb.common.places import Places
    from seedb_daemon.server.lifetime import serve

    try:
        asyncio.run(serve(Places.of(dict(os.environ), os.getcwd()), ready, for_open="--for-open" in sys.argv))
    except (Error, OSError) as fault:
        logging.exception("the daemon failed")
        print(fault.message if isinstance(fault, Error) else fault)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
