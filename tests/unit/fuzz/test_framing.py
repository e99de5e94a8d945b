import json
import re
from types import SimpleNamespace

import msgspec

from seedb.protocol import rpc
from seedb_daemon.browsers.pipe import _MessageSplitter

LETTERS = [*'a"\\\n\r\0\u2028', "é", "😀", "ud800", "\\u"]
HALVES = ["\ud83d", "\ude00", "\udbff", "\udc00"]


def test_a_message_is_one_line_and_comes_back_the_same(noise):
    for _ in range(500):
        id, value = noise(LETTERS), {noise(LETTERS): [noise(LETTERS), None, 2**70]}

        line = rpc.notification(rpc.RECORD, id, value)

        assert line.splitlines(keepends=True) == [line] and line.endswith(b"\n") and b"\0" not in line
        piece = rpc.decode(rpc.decode(line, rpc.Message).params, rpc.Piece)
        assert (piece.id, rpc.decode(piece.value, dict)) == (id, value)


def test_only_half_a_surrogate_pair_is_replaced(noise):
    for _ in range(2000):
        sent = json.dumps(noise(LETTERS + HALVES))

        assert rpc.decode(sent.encode(), str) == re.sub("[\ud800-\udfff]", "\ufffd", json.loads(sent))


def test_a_damaged_line_is_a_message_or_a_bad_value(mutate):
    line = rpc.line(id=1, method="tab.list", params={"version": "é", "request": [1.5, None]})
    pieces = [b'"', b"\\", b"\xff", b"\\ud800", b"{", b"]", b",", b"1e999", b"null", b"\0", b"9" * 30]
    outcomes = set()
    for _ in range(2000):
        try:
            outcomes.add(type(rpc.decode(mutate(line, pieces), rpc.Message)))
        except (ValueError, msgspec.DecodeError):
            outcomes.add(ValueError)
    assert outcomes == {rpc.Message, ValueError}


def test_chromes_messages_are_the_same_however_the_pipe_cuts_them(chance, noise):
    for _ in range(500):
        messages, received = [noise("{}é\n").encode() for _ in range(chance.randrange(6))], []
        frames = _MessageSplitter(SimpleNamespace(receive=received.append), lambda: None)
        stream = b"".join(message + b"\0" for message in messages) + b"unfinished"

        while stream:
            size = chance.randint(1, 12)
            frames.data_received(stream[:size])
            stream = stream[size:]

        assert received == messages
