"""Files that seedb keeps: private to their owner, written whole, and marked with a format version."""

import os
import tempfile
from pathlib import Path
from typing import TypeVar

import msgspec

from seedb.common.errors import Code, Error


class Stored(msgspec.Struct, kw_only=True):
    """The base of a JSON file's type. Raise the default of `format` when its meaning changes."""

    format: int = 1


S = TypeVar("S", bound=Stored)


class Damaged(Error):
    """A stored file cannot be understood."""


def private_folder(folder: Path) -> Path:
    """Make the folder, and any missing above it, for its owner alone."""
    if not folder.is_dir():
        private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that a crash or a full disk leaves the old one."""
    handle, draft = tempfile.mkstemp(dir=private_folder(path.parent), prefix=".draft-")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
        os.replace(draft, path)
    except BaseException:
        os.unlink(draft)
        raise


def save(path: Path, value: Stored) -> None:
    write_whole(path, msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def load(path: Path, kind: type[S], code: Code = Code.DAEMON) -> S | None:
    """The file's value, or None if there is no file. A damaged or newer file is left as it is."""
    try:
        return decode(path.read_text("utf-8-sig"), kind, path, code)
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as fault:
        raise Damaged(code, f"{path} is damaged: {fault}", "mend the file, or move it away") from fault


def decode(text: str | bytes, kind: type[S], path: Path, code: Code = Code.DAEMON) -> S:
    """A file's value, or one line's. Its format version is checked before its shape."""
    newest = next(field.default for field in msgspec.structs.fields(kind) if field.name == "format")
    check_format(path, msgspec.json.decode(text, type=Stored).format, newest, code)
    return msgspec.json.decode(text, type=kind)


def check_format(source: Path | str, version: object, newest: int, code: Code) -> None:
    """Refuse a format version that this seedb does not know."""
    if not isinstance(version, int):
        raise Error(code, f"the format of {source} is {version!r}, which is no number", f"write {newest}")
    if version > newest:
        raise Error(code, f"{source} was written by a newer seedb", "upgrade seedb")


def load_or_set_aside(path: Path, kind: type[S]) -> S | None:
    """As `load`, for what seedb can start afresh without."""
    try:
        return load(path, kind)
    except Damaged:
        set_aside(path)
        return None


def set_aside(path: Path) -> None:
    """Keep a damaged file under another name."""
    import logging

    kept = path.rename(numbered(path.with_name(f"{path.name}.damaged")))
    logging.warning("%s was damaged, and is kept as %s", path, kept.name)


def numbered(path: Path) -> Path:
    """`path`, or the first of `name (1).ext`, `name (2).ext`… that is free."""
    free, number = path, 0
    while free.exists():
        number += 1
        free = path.with_stem(f"{path.stem} ({number})")
    return free


def text_or_file(value: str, folder: Path, most_bytes: int) -> str:
    """A command line's value, in which `@file` is the file's text and `@@` a literal `@`."""
    if not value.startswith("@") or value.startswith("@@"):
        return value.removeprefix("@")
    file = folder / Path(value[1:]).expanduser()
    if not file.is_file():
        raise Error(Code.BAD_VALUE, f"there is no file {file}", f"for the text itself, write @{value}")
    if file.stat().st_size > most_bytes:
        raise Error(Code.TOO_LARGE, f"{file} is over {most_bytes >> 20} MiB", "use a smaller file")
    try:
        text = file.read_text("utf-8-sig")
    except UnicodeError as fault:
        raise Error(Code.BAD_VALUE, f"{file} is not UTF-8 text", "save it as UTF-8") from fault
    if "\0" in text:
        raise Error(Code.BAD_VALUE, f"{file} is not UTF-8 text", "save it as UTF-8")
    return text


def is_same_file(path: str, before: os.stat_result) -> bool:
    """False once it was deleted, even if another has its name."""
    try:
        return os.path.samestat(os.stat(path), before)
    except FileNotFoundError:
        return False
