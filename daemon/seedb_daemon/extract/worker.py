"""An extraction worker's own side: it answers jobs from stdin until that closes."""

import gc
import os
import pickle
import signal
import sys

from seedb.common.errors import Error
from seedb.common.limits import READ_DEPTH
from seedb.protocol.read import Read, Reading
from seedb_daemon.extract.document import Document, Source
from seedb_daemon.extract.excerpt import excerpt
from seedb_daemon.extract.formats import extract


def answer(given: Source | Document, request: Read) -> tuple[Document, Reading]:
    if isinstance(given, Source):
        document = extract(given, whole=request.all)
        document.partial = given.partial
    else:
        document = given
    return document, excerpt(document, request)


def prepare_process() -> None:
    # markdownify takes a few calls for each level of nesting.
    sys.setrecursionlimit(READ_DEPTH * 10)
    # A large tree would be searched for garbage again and again as it grows.
    gc.set_threshold(200_000)


def _end_with_daemon() -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        # A pattern that backtracks never reads or writes again, and lets no thread run, but it heeds signals.
        daemon = os.getppid()
        signal.signal(signal.SIGVTALRM, lambda *_: os.getppid() == daemon or os._exit(1))
        signal.setitimer(signal.ITIMER_VIRTUAL, 1, 1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _end_with_daemon()
    prepare_process()
    jobs, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A library's print must not reach the answers.
    while size := int.from_bytes(jobs.read(8)):
        outcome: tuple[Document, Reading] | Error
        try:
            outcome = answer(*pickle.loads(jobs.read(size)))
        except Error as error:
            outcome = error
        except Exception as fault:
            outcome = Error.unexpected(fault, "try `seedb read --all`, or `seedb get text`")
        packed = pickle.dumps(outcome)
        answers.write(len(packed).to_bytes(8) + packed)
        answers.flush()


if __name__ == "__main__":
    main()
