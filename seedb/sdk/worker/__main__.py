"""Starts workers. With a socket as its argument this process forks them; without, it is one."""

import asyncio
import contextlib
import faulthandler
import gc
import importlib
import os
import signal
import socket
import sys
from typing import NoReturn

from seedb.protocol.worker import CallJob, ExampleJob, Finished, ProofJob, ScriptJob, WorkerStarted
from seedb.sdk.functions import as_error
from seedb.sdk.worker.calls import run_calls, run_example
from seedb.sdk.worker.link import Link, encode
from seedb.sdk.worker.proof import run_proof
from seedb.sdk.worker.scripts import run_script
from seedb.web import tls

_Job = CallJob | ExampleJob | ProofJob | ScriptJob
# What most jobs would otherwise import for themselves.
_PRELOADED = "anyio._backends._asyncio concurrent.futures.thread httpcore lxml.cssselect seedb.web.text"


def work() -> NoReturn:
    link = Link()
    faulthandler.enable()
    link.send(WorkerStarted(os.getpid()))
    job: _Job = link.receive(_Job)  # type: ignore[arg-type]

    def finish(line: bytes) -> NoReturn:
        link.flush()
        link.write(line)
        os._exit(0)

    async def run(job: CallJob | ExampleJob | ProofJob) -> None:
        # Finishing inside the loop, as closing it would wait for threads and tasks that the job left.
        try:
            if isinstance(job, ProofJob):
                finish(encode(await run_proof(job)))
            finish(
                encode(await (run_calls(job, link) if isinstance(job, CallJob) else run_example(job, link)))
            )
        except BaseException as fault:
            finish(encode(Finished(error=as_error(fault).to_dict())))

    try:
        os.environ.clear()
        os.environ.update(job.caller.env)
        os.chdir(job.caller.cwd)
        if home := os.environ.get("SEEDB_HOME"):
            # It must name this daemon's home even after the job changes directory.
            os.environ["SEEDB_HOME"] = str(job.caller.path(home))
        sys.path[:0] = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        if isinstance(job, ScriptJob):
            finish(encode(run_script(job, link)))
        asyncio.run(run(job))
    except BaseException as fault:
        finish(encode(Finished(error=as_error(fault).to_dict())))
    os._exit(1)


def fork_workers(daemon: socket.socket) -> None:
    """Fork a worker for each three pipes that the daemon sends, and end them all when it goes."""
    if sys.platform == "win32":
        return
    workers: set[int] = set()

    def reap(*_: object) -> None:
        with contextlib.suppress(ChildProcessError):
            while pid := os.waitpid(-1, os.WNOHANG)[0]:
                workers.discard(pid)

    signal.signal(signal.SIGCHLD, reap)
    gc.freeze()
    while pipes := socket.recv_fds(daemon, 1, 3)[1]:
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGCHLD})
        if pid := os.fork():
            workers.add(pid)
        else:
            os.setsid()
            daemon.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for number, pipe in enumerate(pipes):
                os.dup2(pipe, number)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGCHLD})
        for pipe in pipes:
            os.close(pipe)
        if not pid:
            work()
    for pid in list(workers):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)


if __name__ == "__main__":
    for name in _PRELOADED.split():
        importlib.import_module(name)
    with contextlib.suppress(OSError):
        tls.context()
    if sys.argv[1:]:
        fork_workers(socket.socket(fileno=int(sys.argv[1])))
    else:
        work()
