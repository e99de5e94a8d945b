"""Names this installation, so that a daemon never serves a caller whose code is another.

The launcher imports this on every command, so the name costs one `stat`. The daemon does the comparing.
"""

import os

import seedb


def installed_at(file: str) -> int:
    try:
        return os.stat(file).st_ctime_ns
    except OSError:
        return 0


def identity() -> str:
    """The version, the time of installation and the package's folder, as they are on disk now."""
    return f"{seedb.__version__} {installed_at(seedb.__file__)} {os.path.dirname(seedb.__file__)}"


# That of the code which this process has loaded.
BUILD = identity()
