"""What a launcher and the daemon say to each other. launcher/relay.c speaks this too.

The launcher sends the greeting and a call. A frame is one byte for its kind and a number of four bytes,
lowest first. That is the size of the data that follows, or for `EXIT` the status.
"""

GREETING = b"seedb launcher 1\n"
HEADER_BYTES = 5

# From the launcher. `INPUT` answers `READ` with the next piece of stdin, which is empty at its end.
CALL, INPUT = b"c", b"i"
# From the daemon. Nothing has run before `STARTED`, nor after `REFUSED`.
STARTED, STDOUT, STDERR, READ, EXIT, REFUSED = b"s", b"1", b"2", b"r", b"x", b"n"

# A call's data is fields, each of which is one of these letters, its text and a NUL.
WORD, VARIABLE, DIRECTORY, TERMINAL = "w", "e", "d", "t"
# The Python launcher names its build, and the native one its own file. After a hand-over both are there.
BUILD, LAUNCHER = "b", "l"


def header(kind: bytes, number: int = 0) -> bytes:
    return kind + number.to_bytes(4, "little")


def frame(kind: bytes, data: bytes) -> bytes:
    return header(kind, len(data)) + data


def parse_header(data: bytes) -> tuple[bytes, int]:
    return data[:1], int.from_bytes(data[1:], "little")
