"""The Markdown files of `crawl --out`."""

import hashlib
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from seedb.common import files
from seedb.protocol.read import Reading

_DEEPEST = 12


class OutputFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # In lower case, as Windows and macOS compare them.
        self._taken: set[str] = set()

    def path_for(self, url: str) -> Path:
        """`host/folder/page.md`. A query, or a name that is taken, adds a digest of the address."""
        parts = urlsplit(url)
        *folders, name = (files.safe_name(unquote(part) or "index") for part in parts.path[1:].split("/"))
        # No folder may have the name of a file.
        folders = [re.sub(r"\.md$", "_md", one, flags=re.I) for one in folders[:_DEEPEST]]
        folder = self._folder.joinpath(files.safe_name(parts.netloc.rpartition("@")[2]), *folders)
        stem = re.sub(r"\.(html?|php|md)$", "", name, flags=re.I)
        if parts.query or str(folder / stem).lower() in self._taken:
            stem += "-" + hashlib.sha256(url.encode()).hexdigest()[:8]
        self._taken.add(str(folder / stem).lower())
        return folder / f"{stem}.md"


def write_page(path: Path, page: Reading) -> None:
    files.write_whole(path, f"{page.render()}\n".encode(errors="replace"), private=False)
