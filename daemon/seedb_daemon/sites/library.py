"""Finds site modules: the project's once trusted, then the user's, then the built-in ones."""

import difflib
import functools
import hashlib
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import msgspec

from seedb.common import files, limits
from seedb.common.errors import Code, Error
from seedb.common.places import bundled
from seedb.protocol.caller import Caller
from seedb.protocol.modules import Evidence, Module
from seedb_daemon.sites import recordings
from seedb_daemon.sites.arguments import example_line
from seedb_daemon.sites.signatures import Outline, outline

Source = Literal["project", "user", "built-in"]
PROJECT_FOLDER = Path(".seedb", "lib")


class _Trusted(files.Stored):
    # The SHA-256 of each file, by path.
    files: dict[str, str] = {}


def host_of(site: str) -> str:
    try:
        return urlsplit(site if "://" in site else f"//{site}").hostname or ""
    except ValueError:
        return ""


class Library:
    """The modules that one caller sees."""

    def __init__(self, caller: Caller) -> None:
        places = caller.places
        self._trust_file = places.state / "trusted.json"
        self.folders: dict[Source, Path] = {"user": places.config / "lib", "built-in": bundled("lib")}
        above = (folder / PROJECT_FOLDER for folder in (Path(caller.cwd), *Path(caller.cwd).parents))
        if project := next((one for one in above if one != self.folders["user"] and one.is_dir()), None):
            self.folders = {"project": project, **self.folders}

    def modules(self) -> list[Module]:
        paths = {
            path.stem.lower(): (source, path)
            for source, folder in reversed(self.folders.items())
            for path in folder.glob("[!_.]*.py")
        }
        return [self._module(*paths[site]) for site in sorted(paths)]

    def find(self, site: str) -> Module | None:
        """The module of this host, or of the nearest domain above it."""
        labels = host_of(site).split(".")
        for start in range(max(1, len(labels) - 1)):
            for source, folder in self.folders.items():
                path = folder / f"{'.'.join(labels[start:])}.py"
                if path.name[0] not in "_." and len(path.name) < 255 and path.is_file():
                    return self._module(source, path)
        return None

    def named(self, site: str) -> Module:
        if module := self.find(site):
            return module
        host, known = host_of(site), [module.site for module in self.modules()]
        close = [name for name in known if host in name.split(".")] or difflib.get_close_matches(
            host, known, 1, 0.75
        )
        hint = f"did you mean {close[0]}? " if close else ""
        hint += f"`seedb lib list` shows the sites; `seedb lib new {host or 'SITE'}` starts one"
        raise Error(Code.USAGE, f"there is no module for {site!r}", hint)

    def runnable(self, module: Module) -> Module:
        """The module with its helpers: those beside it, then those later in the lookup order."""
        if not module.trusted:
            message = f"{module.path} is code from this project, and it or a helper is new or has changed"
            raise Error(Code.DENIED, message, "read it, then run: seedb lib trust")
        if module.problem:
            raise Error(Code.SCRIPT_ERROR, f"{module.path}: {module.problem}", "mend the module")
        folders = list(self.folders.values())[list(self.folders).index(module.source) :]
        helpers = {path.stem: str(path) for folder in reversed(folders) for path in folder.glob("_*.py")}
        return msgspec.structs.replace(module, helpers=helpers)

    def trust(self, paths: list[Path]) -> None:
        trusted = self._trusted()
        trusted.files |= {str(path): _digest(path) for path in paths}
        files.save(self._trust_file, trusted)

    def _trusted(self) -> _Trusted:
        return files.load(self._trust_file, _Trusted) or _Trusted()

    def _module(self, source: Source, path: Path) -> Module:
        module = Module(site=path.stem, source=source, path=str(path))
        try:
            status = path.stat()
            if status.st_size > limits.MODULE_BYTES:
                return msgspec.structs.replace(module, problem=f"it is over {limits.MODULE_BYTES:,} bytes")
            found = _outline(path, (status.st_mtime_ns, status.st_ctime_ns, status.st_size))
            if source == "project":
                known = self._trusted().files
                module.trusted = all(
                    known.get(str(one)) == _digest(one) for one in (path, *path.parent.glob("_*.py"))
                )
        except OSError as fault:
            return msgspec.structs.replace(module, problem=fault.strerror)
        kept = recordings.evidence(module)
        module.notes, module.pace, module.problem = found.notes, found.pace, found.problem
        for function in found.functions:
            level: Evidence = (
                kept.get(function.name, "none") if function.evidence == "none" else function.evidence
            )
            module.functions.append(msgspec.structs.replace(function, evidence=level))
        return module


@functools.lru_cache(1024)
def _outline(path: Path, version: tuple[int, ...]) -> Outline:
    found = outline(path.read_bytes())
    for function in found.functions:
        for example in function.examples:
            example.words = example_line(function, example.call)
    return found


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
