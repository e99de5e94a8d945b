"""Loads site modules, each with the helpers of its own folder."""

import builtins
import importlib.machinery
import importlib.util
import sys
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from seedb.protocol.modules import Module

# The files whose lines an error names: modules, their helpers and scripts.
user_files: set[str] = set()
_loaded: dict[str, ModuleType] = {}


class _SourceLoader(importlib.machinery.SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """The code from source. A .pyc can miss an edit, and is not what the user trusted."""
        user_files.add(self.path)
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


def load(module: Module) -> ModuleType:
    return _load(module.path, module.helpers)


def _load(path: str, helpers: dict[str, str]) -> ModuleType:
    """Run a file once. Its `import _name` gives `helpers["_name"]`, whatever others know by that name."""
    if path in _loaded:
        return _loaded[path]

    def import_name(name: str, *rest: Any, **options: Any) -> ModuleType:
        if name not in helpers:
            return builtins.__import__(name, *rest, **options)
        folder = Path(helpers[name]).parent
        # A helper from a later folder needs its own neighbours, not the files that hide them from this one.
        beside = {} if folder == Path(path).parent else {one.stem: str(one) for one in folder.glob("_*.py")}
        return _load(helpers[name], helpers | beside)

    name = "seedb_site_" + Path(path).stem.replace(".", "_")
    while name in sys.modules:
        name += "_"
    loader = _SourceLoader(name, path)
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec
    code = _loaded[path] = sys.modules[name] = importlib.util.module_from_spec(spec)
    vars(code)["__builtins__"] = {**vars(builtins), "__import__": import_name}
    try:
        loader.exec_module(code)
    except BaseException:
        del _loaded[path], sys.modules[name]
        raise
    return code
