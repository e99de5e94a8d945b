"""The installed copy of the extension, which the browser loads, and the pairing file in it."""

import base64
import functools
import hashlib
import json
from pathlib import Path

from seedb import __version__
from seedb.common import files
from seedb.common.places import bundled

_MANIFEST = "manifest.json"
_SHIPPED = (".js", ".html", ".css", ".png")


class Pairing(files.Stored):
    port: int
    secret: str


@functools.cache
def _sources() -> dict[str, bytes]:
    paths = sorted(bundled("extension").iterdir())
    return {
        path.name: path.read_bytes() for path in paths if path.suffix in _SHIPPED or path.name == _MANIFEST
    }


def build() -> str:
    """A hash of the extension's files, to tell whether the loaded copy is current."""
    return hashlib.sha256(b"".join(_sources().values())).hexdigest()[:12]


def origin() -> str:
    """The extension's origin. Its id is the start of the hash of the manifest's key, in letters a to p."""
    key = base64.b64decode(json.loads(_sources()[_MANIFEST])["key"])
    letters = (chr(ord("a") + int(digit, 16)) for digit in hashlib.sha256(key).hexdigest()[:32])
    return f"chrome-extension://{''.join(letters)}"


def renew(folder: Path) -> None:
    """Bring the copy up to date. The manifest comes last, so it never names files that are not there yet."""
    sources = dict(_sources())
    manifest = json.loads(sources.pop(_MANIFEST))
    manifest.update(version=".".join(filter(str.isdigit, __version__.split("."))), version_name=build())
    for name, content in {**sources, _MANIFEST: json.dumps(manifest, indent=2).encode()}.items():
        if not (folder / name).is_file() or (folder / name).read_bytes() != content:
            files.write_whole(folder / name, content)
