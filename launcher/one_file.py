"""Builds dist/seedb, the launcher with a Python inside, and this system's wheel: `./dev dist`."""

import hashlib
import importlib.metadata
import os
import shutil
import struct
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import zstandard

from launcher import compiler, runtime
from launcher.release import build_wheel, zig

_ROOT = Path(__file__).parent.parent
_CACHE, _DIST = _ROOT / ".cache/dist", _ROOT / "dist"
_LARGEST_BYTES = 60_000_000
# Higher levels take minutes.
_LEVEL = 12
# The largest that zstd reads without being asked to.
_WINDOW_BITS = 27


def pack(folder: Path, system: str, program: Path) -> None:
    """Compile the launcher with `folder` inside it."""
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, "runtime.zst")
        _write_archive(folder, archive)
        name = hashlib.sha256(archive.read_bytes()).hexdigest()[:16]
        zstd = _zstd_source()
        defines = [f'-DARCHIVE="{archive.as_posix()}"', f'-DRUNTIME="{name}"', "-Wno-c23-extensions"]
        small = ["-s", "-ffunction-sections", "-fdata-sections"]
        library = zstd / f"{system}.o"
        if not library.exists():
            command = [*zig(system), "-Os", "-g0", *small[1:], "-c", str(zstd / "zstd.c"), "-o", str(library)]
            subprocess.run(command, check=True)
        compiler.build(zig(system), program, f"-I{zstd}", *defines, *small, str(library), home="unpack.c")


def _write_archive(folder: Path, archive: Path) -> None:
    """In the form that unpack.c reads."""
    settings = zstandard.ZstdCompressionParameters.from_level(
        _LEVEL, window_log=_WINDOW_BITS, enable_ldm=True, write_checksum=True
    )
    with zstandard.ZstdCompressor(compression_params=settings).stream_writer(archive.open("wb")) as packed:
        # Folders come first, and then files of one kind together, which packs smaller.
        for path in sorted(folder.rglob("*"), key=lambda path: (path.suffix if path.is_file() else "", path)):
            kind = "d" if path.is_dir() else "x" if os.access(path, os.X_OK) else "f"
            name = f"/{path.relative_to(folder).as_posix()}".encode()
            packed.write(struct.pack("<II", ord(kind), len(name)) + name)
            if kind != "d":
                content = path.read_bytes()
                packed.write(struct.pack("<I", len(content)) + content)
        # The end, and the byte that is read to reach the checksum.
        packed.write(bytes(5))


def _zstd_source() -> Path:
    """zstd as one C file, which the source of its Python package has."""
    version = importlib.metadata.version("zstandard")
    release = _CACHE / f"zstandard-{version}"
    if not release.exists():
        download = ["download", "--quiet", "--no-deps", "--no-binary=zstandard", f"--dest={_CACHE}"]
        subprocess.run([sys.executable, "-m", "pip", *download, f"zstandard=={version}"], check=True)
        with tarfile.open(f"{release}.tar.gz") as source:
            source.extractall(_CACHE, filter="data")
    return release / "zstd"


def main() -> None:
    _CACHE.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(_DIST, ignore_errors=True)
    program = _DIST / ("seedb.exe" if sys.platform == "win32" else "seedb")
    wheel = build_wheel(sys.platform, _DIST)
    with tempfile.TemporaryDirectory() as folder:
        runtime.build(Path(folder), wheel, _CACHE)
        pack(Path(folder), sys.platform, program)
    size = program.stat().st_size
    print(f"{wheel}\n{program}: {size / 1e6:.1f} MB")
    if size > _LARGEST_BYTES:
        sys.exit(f"that is over {_LARGEST_BYTES / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
