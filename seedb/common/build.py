"""Names this installation, so that a daemon never serves a caller whose code is another.

The launcher imports this on every command, so the name costs one `stat`. The daemon does the comparing.
"""

import os

import seedb


def identity() -> str:
    """The version, the time of installation and the package's folder, as they are on disk now."""
    try:
        installed = os.stat(seedb.__file__).st_ctime_ns
    except OSError:
        installed = 0
    return f"{seedb.__version__} {installed} {os.path.dirname(seedb.__file__)}"


# That of the code which this process has loaded.
BUILD = identity()
