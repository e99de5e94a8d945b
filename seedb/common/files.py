"""Files that seedb keeps: private to their owner, written whole, and marked with a format version."""

import errno
import io
import os
import re
import shutil
import unicodedata
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from seedb.common import limits
from seedb.common.drafts import draft_in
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


def create(path: Path, *, private: bool = True) -> BinaryIO:
    """Open a new file for writing. One that is not private gets the permissions of any user's file."""
    return open(path, "xb", opener=_open_private if private else None)


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def write_whole(path: Path, content: bytes, *, private: bool = True) -> None:
    """Replace the file in one step, so that a kill or a full disk leaves the old one. A link is followed."""
    target = Path(os.path.realpath(path))
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise OSError(errno.EINVAL, "A device or a pipe cannot be replaced", str(path))
    if private:
        private_folder(target.parent)
    target.parent.mkdir(parents=True, exist_ok=True)
    with draft_in(target.parent, path) as draft:
        with create(draft, private=private) as file:
            file.write(content)
        if not private and target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def append_line(path: Path, line: bytes) -> int:
    """Add a whole line to a private log, or nothing. Gives the log's new size."""
    with open(path, "a+b", buffering=0, opener=_open_private) as file:
        if size := file.seek(0, os.SEEK_END):
            file.seek(size - 1)
        # A kill can leave half a line, which must not spoil the next.
        rest = memoryview(b"\n" * (file.read(1) not in (b"", b"\n")) + line + b"\n")
        try:
            while rest:
                rest = rest[file.write(rest) :]
        except OSError:
            file.truncate(size)
            raise
        return file.tell()


def move_into(folder: Path, file: Path) -> Path:
    """Move a file into a folder, beside any that has its name. It arrives whole or not at all."""
    folder.mkdir(parents=True, exist_ok=True)
    if folder.samefile(file.parent):
        return file
    try:
        return file.rename(numbered(folder / file.name))
    except OSError:
        with draft_in(folder) as draft:
            shutil.copy2(file, draft)
            moved = draft.rename(numbered(folder / file.name))
    file.unlink()
    return moved


def safe_name(name: str) -> str:
    """A file name from a page or server that stays in its folder, is not hidden, and reads as what it is."""
    name = re.split(r"[/\\]", name)[-1]
    name = "".join("_" if char in '<>:"|?*' or _is_unseen(char) else char for char in name)
    stem, ending = os.path.splitext(name.strip(". ") or "download")
    return stem.encode()[: limits.FILE_NAME_BYTES].decode(errors="ignore") + ending[:12]


def _is_unseen(char: str) -> bool:
    """True for controls, line breaks and the marks that reorder text. Some scripts and emoji need joiners."""
    return unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp") and char not in "\u200c\u200d"


def save(path: Path, value: Stored) -> None:
    write_whole(path, msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def load(path: Path, kind: type[S], code: Code = Code.DAEMON) -> S | None:
    """The file's value, or None if there is no file. A damaged or newer file is left as it is."""
    try:
        return decode(read_text(path), kind, path, code)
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
    while os.path.lexists(free):
        number += 1
        free = path.with_stem(f"{path.stem} ({number})")
    return free


def encoding_of(start: bytes) -> str:
    """The codec for text that a user saved: UTF-8, or the UTF-16 with a BOM that PowerShell writes."""
    return "utf-16" if start[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"


def decode_text(data: bytes, errors: str = "strict") -> str:
    return data.decode(encoding_of(data), errors)


def read_text(path: Path) -> str:
    """A file that a user may have saved, with its line ends as `\\n`."""
    with path.open("rb") as file:
        return io.TextIOWrapper(file, encoding_of(file.peek(2))).read()


def text_or_file(value: str, folder: Path, most_bytes: int) -> str:
    """A command line's value, in which `@file` is the file's text and `@@` a literal `@`."""
    if not value.startswith("@") or value.startswith("@@"):
        return value.removeprefix("@")
    file = folder / os.path.expanduser(value[1:])
    if not os.path.isfile(file):
        raise Error(Code.BAD_VALUE, f"there is no file {file}", f"for the text itself, write @{value}")
    if file.stat().st_size > most_bytes:
        raise Error(Code.TOO_LARGE, f"{file} is over {most_bytes >> 20} MiB", "use a smaller file")
    try:
        text = read_text(file)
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
