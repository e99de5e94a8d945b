"""Where the daemon listens. The launcher imports this, so it imports only what Python starts with."""

import os
import sys

# Unix socket paths end at 104 bytes on macOS and 108 on Linux.
_LONGEST_SOCKET_PATH = 100


def named_home(env: dict[str, str], cwd: str) -> str | None:
    """The absolute path of SEEDB_HOME, if that is set."""
    home = env.get("SEEDB_HOME")
    return os.path.normpath(os.path.join(cwd, os.path.expanduser(home))) if home else None


def address(env: dict[str, str], cwd: str) -> str:
    """The path of the daemon's socket, or the name of its pipe."""
    if not (folder := named_home(env, cwd)):
        state = env.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
        folder = os.path.join(state, "seedb")
    if sys.platform == "win32":
        return rf"\\.\pipe\seedb-{_digest(folder.lower())}"
    path = os.path.join(folder, "daemon.sock")
    if len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH:
        return path
    return f"/tmp/seedb-{os.getuid()}/{_digest(folder)}.sock"


def is_ours(path: str) -> bool:
    """Whether this user owns the socket. Calls carry the caller's environment, so no other may get one.

    On Windows, `windows_pipe.open_pipe` checks this.
    """
    return sys.platform == "win32" or os.stat(path).st_uid == os.getuid()


def _digest(folder: str) -> str:
    import hashlib

    return hashlib.sha256(os.fsencode(folder)).hexdigest()[:20]
