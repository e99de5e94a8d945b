"""Serves the pages in widgets/, each of which shows a real widget library.

To add one, write widgets/NAME.html with the line `<!-- npm: PACKAGE@VERSION … -->`. It can load files from
`node_modules/`. A NAME.js or NAME.jsx beside it is bundled, and served as `bundle.js` and `bundle.css`.
"""

import mimetypes
import os
import re
from pathlib import Path

from tests.apps import installs
from tests.site.server import Reply, Site

PAGES = Path(__file__).parent / "widgets"
ESBUILD = Path(__file__).parents[2] / "node_modules/.bin/esbuild"


class FileRoutes(dict):
    """Routes that fall back on the files in a folder."""

    def __init__(self, routes, folder):
        super().__init__(routes)
        self.folder = folder

    def get(self, path, default):
        file = self.folder / path.lstrip("/")
        if path in self or ".." in file.parts or not file.is_file():
            return super().get(path, default)
        kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
        return Reply(file.read_bytes(), headers={"Content-Type": kind})


def serve(name, folder):
    """A `Site` with widgets/NAME.html at `/`. It also serves the files in `folder`."""
    html = (PAGES / f"{name}.html").read_text()
    modules = installs.npm(*re.search(r"<!-- npm: (.*?)-->", html, re.DOTALL)[1].split())
    (folder / "node_modules").symlink_to(modules)
    for source in PAGES.glob(f"{name}.js*"):
        flags = ["--bundle", "--minify", "--jsx=automatic", "--log-level=error"]
        flags += [f"--loader:.{kind}=dataurl" for kind in ("svg", "png", "gif", "ttf", "woff", "woff2")]
        env = {**os.environ, "NODE_PATH": str(modules)}
        installs.run(ESBUILD, source, *flags, f"--outfile={folder / 'bundle.js'}", env=env)
    site = Site()
    site.routes = FileRoutes({**site.routes, "/": f"<!doctype html>{html}"}, folder)
    return site


def write_fees(path):
    """Write the document of widgets/pdfjs.html: thirty sections, with a form field on the first page."""
    script = PAGES / "pdfjs_fees.py"
    installs.run(installs.pip("reportlab") / "python", script, path)
