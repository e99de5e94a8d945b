"""Where a module's recordings are kept: recordings/<site>/<function>[.<n>|.<error>][.sample].har."""

import os
from pathlib import Path

from seedb.protocol.modules import Evidence, Module


def folder(module: Module) -> Path:
    return Path(module.path).parent / "recordings" / module.site


def path(module: Module, function: str, variant: int | str, *, sample: bool) -> Path:
    """The file for a function's nth example, or for its sample of an error."""
    parts = [function, "" if variant == 1 else str(variant).lower(), "sample" * sample, "har"]
    return folder(module) / ".".join(filter(None, parts))


def of_example(module: Module, function: str, number: int) -> Path | None:
    """A real recording, if there is one, before a sample."""
    paths = (path(module, function, number, sample=sample) for sample in (False, True))
    return next((one for one in paths if one.exists()), None)


def of_errors(module: Module, function: str) -> list[Path]:
    return sorted(folder(module).glob(f"{function}.[a-z]*.sample.har"))


def evidence(module: Module) -> dict[str, Evidence]:
    try:
        names = [name for name in os.listdir(folder(module)) if name.endswith(".har")]
    except OSError:
        return {}
    found: dict[str, Evidence] = {name.partition(".")[0]: "sample" for name in names}
    return found | {name.partition(".")[0]: "recorded" for name in names if not name.endswith(".sample.har")}
