import shlex
import sys

import pytest

from seedb.common import limits
from seedb.common.errors import Error
from seedb_daemon.commands.batch_lines import split_lines

LETTERS = [*"ab  '\"\\#$`\t", "é", "\xa0", "\u2028"]


def test_quoted_words_come_back_with_their_line_numbers(chance, noise):
    for _ in range(500):
        text, meant = "", []
        for _ in range(chance.randrange(5)):
            text += noise(["\n", " \r\n", " # it's a comment\\\n"], 2)
            words = ["fill", *(noise([*LETTERS, "\n"]) for _ in range(chance.randrange(3)))]
            meant.append((text.count("\n") + 1, words))
            text += chance.choice(["", " seedb "]) + chance.choice([" ", "\t", " \\\n  "]).join(
                map(shlex.quote, words)
            )
            text += chance.choice(["\n", "\r\n"])

        assert split_lines(text) == meant, text


@pytest.mark.skipif(sys.platform == "win32", reason="a backslash is an ordinary character there")
def test_any_line_is_split_as_shlex_splits_it(noise):
    for _ in range(3000):
        line = "a" + noise(LETTERS, 12)
        try:
            meant = [(1, shlex.split(line))]
        except ValueError:
            with pytest.raises(Error, match="line 1"):
                split_lines(line)
        else:
            assert split_lines(line) == meant, line


@pytest.mark.parametrize("piece", ["x", 'say "hi"\n'])
def test_the_largest_value_does_not_hang_the_daemon(piece):
    value = piece * (limits.BATCH_BYTES // len(piece) - 20)

    assert split_lines(f"fill e1 '{value}'") == [(1, ["fill", "e1", value])]


def test_a_lone_carriage_return_ends_a_line():
    assert split_lines("type a\rpress Enter") == [(1, ["type", "a"]), (2, ["press", "Enter"])]
