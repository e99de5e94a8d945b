"""The process in which DBOS takes one job's items off its queue. DBOS allows one set-up for a process.

The first line of stdin is the `Setup`. The process prints `ready` once it runs, or else `!CAUSE`.
For each item it then prints `TICKET NUMBER`, and the workflow ends when the daemon answers `TICKET`.
"""

import itertools
import os
import signal
import sys
import threading

import msgspec
from dbos import DBOS, DBOSPortableJSONSerializer

APPLICATION, VERSION, SCHEMA, WORKFLOW = "seedb", "1", "seedb_queue", "item"
# DBOS counts a workflow as running until a moment after it returns.
_WAKE_SECONDS = 0.01


class Setup(msgspec.Struct):
    url: str
    queue: str
    worker: str


def _refuse_pickles(event: str, _: object) -> None:
    """DBOS unpickles a row that asks for it, which would let a shared database run code here."""
    if event == "pickle.find_class":
        raise RuntimeError("a job holds no pickles")


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.addaudithook(_refuse_pickles)
    daemon = os.dup(1)
    os.dup2(2, 1)  # A library's print must not reach the daemon.
    if not (line := sys.stdin.readline()):
        return
    setup = msgspec.json.decode(line, type=Setup)
    tickets, answered = itertools.count(), dict[int, threading.Event]()

    # It has no steps to keep: the ledger tells a repeated delivery from a new one.
    @DBOS.workflow(name=WORKFLOW)
    def deliver(number: int) -> None:
        ticket = next(tickets)
        answer = answered[ticket] = threading.Event()
        os.write(daemon, b"%d %d\n" % (ticket, number))
        answer.wait()
        threading.Timer(_WAKE_SECONDS, DBOS.wake_queue, [setup.queue]).start()

    def listen() -> None:
        for line in sys.stdin:
            answered.pop(int(line)).set()
        # The daemon is gone. What is pending goes to the next worker.
        os._exit(0)

    threading.Thread(target=listen).start()
    try:
        DBOS(
            config={
                "name": APPLICATION,
                "application_version": VERSION,
                "executor_id": setup.worker,
                "system_database_url": setup.url,
                "dbos_system_schema": SCHEMA,
                "serializer": DBOSPortableJSONSerializer(),
                "use_listen_notify": False,
                "sys_db_pool_size": 4,
                "log_level": "ERROR",
            }
        )
        DBOS.listen_queues([setup.queue])
        DBOS.launch()
    except Exception as fault:
        os.write(
            daemon, f"!{' '.join(str(getattr(fault, 'orig', fault)).split())}\n".encode(errors="replace")
        )
        os._exit(1)
    os.write(daemon, b"ready\n")
    threading.Event().wait()


if __name__ == "__main__":
    main()
