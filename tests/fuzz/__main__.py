"""Runs atheris, a coverage-guided fuzzer, on seedb's own parsers, one after another.

A fault does not end a run. The shortest input for each place that raised is kept as a finding.
"""

import argparse
import logging
import os
import re
import resource
import subprocess
import sys
import time
import traceback
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def fuzz(name, folder, seconds):
    """Runs in a process of its own, since libFuzzer ends by exiting."""
    import atheris

    with atheris.instrument_imports(include=["seedb", "seedb_daemon"]):
        from tests.fuzz.harnesses import HARNESSES

    harness = HARNESSES[name]
    for number, seed in enumerate(harness.seeds):
        (folder / "corpus" / f"seed{number}").write_bytes(seed.encode())
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in harness.words)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))

    def run(data):
        try:
            harness.run(data)
        except Exception as fault:
            ours = [one for one in traceback.extract_tb(fault.__traceback__) if ".venv" not in one.filename]
            place = [one for one in ours if one.filename.startswith(str(ROOT))][-1]
            file = folder / "findings" / f"{type(fault).__name__}-{Path(place.filename).stem}-{place.lineno}"
            if not file.exists() or len(data) < file.stat().st_size:
                file.write_bytes(data)

    logging.disable()
    os.chdir(folder)
    flags = [f"-max_total_time={seconds}", "-timeout=60", "-dict=words", "-artifact_prefix=findings/"]
    atheris.Setup([name, *flags, "-print_final_stats=1", "corpus"], run)
    atheris.Fuzz()


def measure(name, folder, seconds):
    """Fuzz one parser, print its figures, and say whether it ended cleanly with no finding."""
    for part in ("corpus", "findings"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for old in (folder / "findings").iterdir():
        old.rename(folder / "corpus" / old.name)
    began, before, status = time.monotonic(), _cpu_seconds(), 0
    with open(folder / "log", "wb") as log:
        # libFuzzer goes by the clock, so on a busy machine it runs again, from the corpus so far.
        while not status and (left := round(seconds - _cpu_seconds() + before)) > 0:
            command = [sys.executable, "-m", "tests.fuzz", name, "--seconds", str(left), "--in", folder]
            status = subprocess.run(command, stdout=log, stderr=log).returncode
    runs = sum(map(int, re.findall(rb"number_of_executed_units: (\d+)", (folder / "log").read_bytes())))
    findings = sorted((folder / "findings").iterdir())
    times = f"{time.monotonic() - began:.0f} s, {_cpu_seconds() - before:.0f} s of CPU"
    print(f"{name}: {times}, {runs:,} executions, {len(findings)} findings")
    print(*findings, *([f"it failed: see {folder / 'log'}"] if status else []), sep="\n", flush=True)
    return not (status or findings)


def _cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PARSER", help="default: all")
    parser.add_argument("--seconds", type=int, default=600, help="of CPU, for each parser")
    parser.add_argument("--in", dest="folder", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.folder:
        fuzz(options.names[0], options.folder, options.seconds)
    from tests.fuzz.harnesses import HARNESSES

    if set(options.names) - HARNESSES.keys():
        parser.error(f"the parsers are {', '.join(HARNESSES)}")
    names = options.names or HARNESSES
    clean = [measure(name, ROOT / ".cache" / "fuzz" / name, options.seconds) for name in names]
    sys.exit(not all(clean))


main()
